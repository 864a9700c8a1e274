# A sanitized library cannot be linked by a plain program.
if(SAMETICK_SANITIZE OR NOT SAMETICK_INSTALL)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(case IN ITEMS Install Archives PkgConfig Init FindPackage MissingDependency)
  add_test(NAME Package.${case} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${case})
  set_tests_properties(Package.${case} PROPERTIES LABELS package TIMEOUT 900
    ENVIRONMENT "SAMETICK_BUILD_DIR=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endforeach()
