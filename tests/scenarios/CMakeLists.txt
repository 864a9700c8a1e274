sametick_program(adapter-cases adapter/simulations.cpp)
sametick_target(adapter-cases OPTIMIZE 0)
set_target_properties(adapter-cases PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

sametick_test(scenarios sametick::harness sametick_base)
target_include_directories(test-scenarios PRIVATE ${PROJECT_SOURCE_DIR}/scenarios)
add_dependencies(test-scenarios sametick adapter-cases)
