find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME Format.AnotherReaderAgrees COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_reader.py)
set_tests_properties(Format.AnotherReaderAgrees PROPERTIES LABELS format TIMEOUT 300
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
