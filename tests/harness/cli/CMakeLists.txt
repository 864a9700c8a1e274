sametick_test(cli sametick_base nlohmann_json::nlohmann_json)
add_dependencies(test-cli sametick)

add_library(puppet OBJECT puppet/puppet.cpp)
sametick_target(puppet OPTIMIZE 0)
target_link_libraries(puppet PUBLIC sametick::c)

function(puppet_program name main)
  add_executable(${name} ${main})
  sametick_target(${name} OPTIMIZE 0)
  target_link_libraries(${name} PRIVATE puppet ${ARGN})
  add_dependencies(test-cli ${name})
endfunction()

find_package(benchmark CONFIG REQUIRED)
puppet_program(sametick-puppet ${PROJECT_SOURCE_DIR}/scenarios/main.c)
puppet_program(sametick-puppet-tests frameworks/tests.cpp GTest::gtest_main)
puppet_program(sametick-puppet-benchmarks frameworks/benchmarks.cpp benchmark::benchmark_main)

add_library(saboteur MODULE saboteur/saboteur.c)
sametick_target(saboteur OPTIMIZE 0)
target_compile_definitions(saboteur PRIVATE _GNU_SOURCE)
target_link_libraries(saboteur PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test-cli saboteur)
