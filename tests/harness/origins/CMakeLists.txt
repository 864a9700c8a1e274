# The search needs the shim, which cannot load beside a sanitizer, and libdw.
if(SAMETICK_SANITIZE OR NOT TARGET sametick_dw OR NOT TARGET sametick_shim)
  return()
endif()

sametick_test(origins sametick_base nlohmann_json::nlohmann_json)

# One game, with debug information and without.
foreach(build farm farm-bare)
  add_executable(sametick-${build} farm/farm.cpp)
  sametick_target(sametick-${build} OPTIMIZE 2)
  target_link_libraries(sametick-${build} PRIVATE sametick::c Threads::Threads)
  set_target_properties(sametick-${build} PROPERTIES UNITY_BUILD OFF)
  add_dependencies(test-origins sametick-${build})
endforeach()
target_compile_options(sametick-farm PRIVATE -g)
target_compile_options(sametick-farm-bare PRIVATE -g0)

add_library(quarry-luck SHARED quarry/luck.c)
sametick_target(quarry-luck)
target_link_options(quarry-luck PRIVATE -s)
add_executable(sametick-quarry quarry/quarry.cpp quarry/mine.cpp)
sametick_target(sametick-quarry OPTIMIZE 2)
target_compile_options(sametick-quarry PRIVATE -g)
target_link_libraries(sametick-quarry PRIVATE sametick::harness quarry-luck)
set_target_properties(sametick-quarry PROPERTIES UNITY_BUILD OFF)
add_dependencies(test-origins sametick-quarry)
