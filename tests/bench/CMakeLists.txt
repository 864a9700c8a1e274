find_package(benchmark CONFIG REQUIRED)
find_package(box2d CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT sources)
  return()
endif()
add_executable(sametick-bench ${sources})
sametick_target(sametick-bench)
set_target_properties(sametick-bench PROPERTIES UNITY_BUILD OFF)
target_link_libraries(sametick-bench PRIVATE
  $<TARGET_NAME_IF_EXISTS:sametick::harness> sametick::c sametick_result box2d::box2d benchmark::benchmark_main)
