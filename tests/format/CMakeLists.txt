find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Arguments after the script select its cases.
function(sametick_format_test name script)
  add_test(NAME Format.${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(Format.${name} PROPERTIES LABELS format TIMEOUT 300
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
endfunction()

sametick_format_test(AnotherReaderAgrees test_reader.py)
sametick_format_test(FilesAsPeopleSaveThem test_saved.py)
sametick_format_test(ThePageStatesEveryLimit test_limits.py Page)
if(NOT SAMETICK_SANITIZE)  # Sanitizers reserve terabytes.
  sametick_format_test(RefusalsUnderAMemoryCap test_limits.py UnderAMemoryCap)
endif()
