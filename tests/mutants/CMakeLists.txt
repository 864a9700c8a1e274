find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Mutants.StillFitTheCode COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/tools/mutants.py --fit)
