sametick_test(trace sametick_trace sametick::c)
target_compile_definitions(test-trace PRIVATE $<$<BOOL:${SAMETICK_SANITIZE}>:SAMETICK_SANITIZED>)
