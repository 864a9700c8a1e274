sametick_test(trace sametick_result sametick::c)
