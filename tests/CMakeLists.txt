find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(GoogleTest)

# One GoogleTest program, test-NAME, from the .cpp files of the current folder.
function(sametick_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test-${name} ${sources})
  sametick_target(test-${name} OPTIMIZE 0)
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  file(RELATIVE_PATH bin ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/bin)
  target_compile_definitions(test-${name} PRIVATE SAMETICK_BIN_DIR="${bin}")
  target_link_libraries(test-${name} PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

if(NOT SAMETICK_HARNESS)
  add_subdirectory(ecs)
  return()
endif()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt harness/*/CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/consumer/CMakeLists.txt$")  # A project of its own.
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
