# A sanitized library cannot be linked by a plain program.
if(SAMETICK_SANITIZE OR NOT SAMETICK_INSTALL)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(package_test case)
  add_test(NAME Package.${case} ${ARGN} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${case})
  set_tests_properties(Package.${case} PROPERTIES LABELS package TIMEOUT 900
    ENVIRONMENT "SAMETICK_BUILD_DIR=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endfunction()

foreach(case IN ITEMS Install Archives InGame PkgConfig Init FindPackage MissingDependency)
  package_test(${case})
endforeach()
# These build sametick once more, so they run only with `scripts/test -C Slow`.
package_test(FromSource CONFIGURATIONS Slow)
package_test(RecorderAlone CONFIGURATIONS Slow)
