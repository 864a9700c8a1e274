# A sanitized library cannot be linked by a plain program.
if(SAMETICK_SANITIZE OR NOT SAMETICK_INSTALL)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(variants_test case)
  add_test(NAME Variants.${case} ${ARGN} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/variants_test.py ${case})
  set_tests_properties(Variants.${case} PROPERTIES LABELS variants TIMEOUT 1800
    ENVIRONMENT "SAMETICK_BUILD_DIR=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endfunction()

variants_test(Faults)
# This compiles the ECS once more, so it runs only with `scripts/test -C Slow`.
variants_test(OnTheEcs CONFIGURATIONS Slow)
