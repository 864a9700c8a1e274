sametick_test(ecs sametick::ecs)
# Most of the time goes on headers and templates that the files share.
set_target_properties(test-ecs PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# The guide's programs link the runtime and nothing else.
foreach(name IN ITEMS falling tour)
  add_executable(ecs-${name} programs/${name}.cpp)
  sametick_target(ecs-${name} OPTIMIZE 0)
  target_link_libraries(ecs-${name} PRIVATE sametick::ecs)
  set_target_properties(ecs-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME Standalone.${name} COMMAND ecs-${name})
  set_tests_properties(Standalone.${name} PROPERTIES LABELS ecs)
endforeach()

if(UNIX)
  add_executable(ecs-host programs/modules/host.cpp)
  add_library(ecs-plugin MODULE programs/modules/plugin.cpp)
  foreach(module IN ITEMS ecs-host ecs-plugin)
    sametick_target(${module} OPTIMIZE 0)
    target_link_libraries(${module} PRIVATE sametick::ecs ${CMAKE_DL_LIBS})
    set_target_properties(${module} PROPERTIES CXX_VISIBILITY_PRESET hidden
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  endforeach()
  add_test(NAME Standalone.modules COMMAND ecs-host $<TARGET_FILE:ecs-plugin>)
  set_tests_properties(Standalone.modules PROPERTIES LABELS ecs)
endif()

add_executable(engine-padding programs/padding.cpp)
sametick_target(engine-padding OPTIMIZE 1)
target_include_directories(engine-padding PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
set_target_properties(engine-padding PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME Standalone.padding COMMAND engine-padding)
set_tests_properties(Standalone.padding PROPERTIES LABELS ecs)

if(TARGET sametick::recorder)
  add_executable(engine-recorder-only programs/recorder_only.cpp)
  sametick_target(engine-recorder-only OPTIMIZE 0)
  target_link_libraries(engine-recorder-only PRIVATE sametick::recorder)
  set_target_properties(engine-recorder-only PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME Standalone.recorder_only COMMAND engine-recorder-only)
  set_tests_properties(Standalone.recorder_only PROPERTIES LABELS ecs)
endif()

# Compiles programs/mistakes.cpp with one mistake switched on, and expects the compiler to say this.
function(expect_compile_error mistake message)
  add_test(NAME DoesNotCompile.${mistake} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -D${mistake} ${ARGN}
    -I${PROJECT_SOURCE_DIR}/ecs/include ${CMAKE_CURRENT_SOURCE_DIR}/programs/mistakes.cpp)
  set_tests_properties(DoesNotCompile.${mistake} PROPERTIES LABELS ecs PASS_REGULAR_EXPRESSION "error.*${message}")
endfunction()

# Likewise, and expects no other error.
function(expect_one_compile_error mistake message)
  expect_compile_error(${mistake} ${message})
  set_tests_properties(DoesNotCompile.${mistake} PROPERTIES FAIL_REGULAR_EXPRESSION "error:.*error:")
endfunction()

if(NOT MSVC AND NOT SAMETICK_SANITIZE)
  expect_one_compile_error(STRING_FIELD "a field cannot be a string: use Text")
  expect_one_compile_error(VECTOR_FIELD "a field cannot be a container: use List")
  expect_one_compile_error(BUFFER_FIELD "a field cannot be a container: use List")
  expect_one_compile_error(HUGE_TEMPORARY "would overflow the stack")
  expect_compile_error(PRIVATE_FIELD_LEFT_OUT "(structured binding|decomposes into)")
  expect_compile_error(FIELD_LEFT_OUT "a field of Health is not listed")
  expect_compile_error(INHERITED_FIELD_LEFT_OUT "(structured binding|decomposes into)")
  expect_one_compile_error(POINTER_FIELD "a component cannot hold a pointer")
  expect_one_compile_error(UNDESCRIBED_FIELD "this type cannot be a field: describe it")
  expect_compile_error(TAG_WITH_FIELDS "a tag has no fields")
  expect_one_compile_error(UNDESCRIBED_COMPONENT "this type is not described")
  expect_compile_error(SYSTEM_WITH_RESULT "a system returns nothing")
  expect_compile_error(FAST_MATH "cannot be deterministic under -ffast-math" -ffast-math)
  expect_compile_error(MSVC_FAST_MATH "cannot be deterministic" -D_M_FP_FAST)
  expect_compile_error(TAG_SENT "an event needs a field")
  expect_compile_error(TAG_READ "an event needs a field")
  expect_compile_error(HOOK_WITHOUT_WORLD "(no matching function|too many arguments)")
  add_test(NAME Standalone.foreign_macros COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
    -I${PROJECT_SOURCE_DIR}/ecs/include -I${PROJECT_SOURCE_DIR}/harness/include
    ${CMAKE_CURRENT_SOURCE_DIR}/programs/foreign_macros.cpp)
  set_tests_properties(Standalone.foreign_macros PROPERTIES LABELS ecs)
  # Clang has no macro for these.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    expect_compile_error(UNSAFE_MATH "cannot be deterministic" -funsafe-math-optimizations)
    expect_compile_error(RECIPROCAL_MATH "cannot be deterministic" -freciprocal-math)
  endif()
endif()
