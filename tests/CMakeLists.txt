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
  target_link_libraries(test-${name} PRIVATE GTest::gmock GTest::gtest_main $<TARGET_NAME_IF_EXISTS:fmt::fmt> ${ARGN})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

if(NOT SAMETICK_HARNESS)
  add_subdirectory(ecs)
  return()
endif()

# Tests read the product's JSON with another library than the one that wrote it.
find_package(nlohmann_json CONFIG REQUIRED)

# The product has a codec of its own. Tests forge and read its messages with the real library, from the .proto files.
find_package(Protobuf REQUIRED)
set(generated ${PROJECT_BINARY_DIR}/generated)
foreach(stem IN ITEMS trace/trace shim/client/surroundings protocol/plan)
  list(APPEND protos ${PROJECT_SOURCE_DIR}/harness/${stem}.proto)
  list(APPEND proto_sources ${generated}/${stem}.pb.cc ${generated}/${stem}.pb.h)
endforeach()
add_custom_command(OUTPUT ${proto_sources} DEPENDS ${protos}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/harness --cpp_out=${generated} ${protos})
add_library(reference_messages STATIC ${proto_sources})
target_compile_features(reference_messages PUBLIC cxx_std_20)
sametick_optimize(reference_messages 0)
target_include_directories(reference_messages SYSTEM PUBLIC ${generated})
target_link_libraries(reference_messages PUBLIC protobuf::libprotobuf)
set_target_properties(reference_messages PROPERTIES UNITY_BUILD OFF)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt harness/*/CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/consumer/CMakeLists.txt$")  # A project of its own.
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
