sametick_test(trace sametick_result sametick::c)
add_dependencies(test-trace sametick record-balls)
