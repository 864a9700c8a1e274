sametick_test(trace sametick_result sametick::c)
target_compile_definitions(test-trace PRIVATE $<$<BOOL:${SAMETICK_SANITIZE}>:SAMETICK_SANITIZED>)
add_dependencies(test-trace sametick record-balls)
