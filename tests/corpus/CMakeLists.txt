# The faults race and read freed memory on purpose, and the shim cannot load beside a sanitizer.
if(SAMETICK_SANITIZE OR NOT TARGET sametick-faults)
  return()
endif()

sametick_test(corpus sametick_base sametick::c nlohmann_json::nlohmann_json)
add_dependencies(test-corpus sametick-faults)
if(TARGET sametick-engines)
  add_dependencies(test-corpus sametick-engines)
endif()

add_test(NAME Corpus.NoFalseAlarmInASample COMMAND ${PROJECT_SOURCE_DIR}/scripts/false-alarms 1..2 --ticks 90)
set_tests_properties(Corpus.NoFalseAlarmInASample PROPERTIES
  LABELS scenarios TIMEOUT 300 ENVIRONMENT SAMETICK=$<TARGET_FILE:sametick>)
