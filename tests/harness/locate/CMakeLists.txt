sametick_test(locate sametick_base nlohmann_json::nlohmann_json)
add_dependencies(test-locate sametick)

# Two builds of one game, which differ in the arithmetic of one system.
foreach(build fleet fleet-other)
  add_executable(sametick-${build} fleet/fleet.cpp)
  sametick_target(sametick-${build} OPTIMIZE 0)
  target_link_libraries(sametick-${build} PRIVATE sametick::c)
  add_dependencies(test-locate sametick-${build})
endforeach()
target_compile_options(sametick-fleet PRIVATE -g1)
target_compile_definitions(sametick-fleet-other PRIVATE FLEET_DIVIDES)
