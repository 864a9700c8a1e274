# The shim cannot load beside a sanitizer, and the walker reads memory that it should not.
if(SAMETICK_SANITIZE OR NOT SAMETICK_HAS_GLIBC OR CMAKE_CROSSCOMPILING)
  return()
endif()
sametick_test(program sametick_launch nlohmann_json::nlohmann_json)
add_dependencies(test-program sametick)

# It links nothing of ours.
set(walkers sametick-walker sametick-walker-static)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)  # Clang's sanitizers are another package.
  list(APPEND walkers sametick-walker-sanitized)
endif()
foreach(walker IN LISTS walkers)
  add_executable(${walker} walker/walker.c)
  target_compile_options(${walker} PRIVATE -O0 -g)
  target_link_libraries(${walker} PRIVATE Threads::Threads m)
  add_dependencies(test-program ${walker})
endforeach()
target_link_options(sametick-walker-static PRIVATE -static)
if(TARGET sametick-walker-sanitized)
  target_link_options(sametick-walker-sanitized PRIVATE -fsanitize=address)
endif()

add_test(NAME Program.RealOnes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/real_programs.sh $<TARGET_FILE:sametick>
  CONFIGURATIONS Slow)
set_tests_properties(Program.RealOnes PROPERTIES LABELS program TIMEOUT 1800)
