sametick_test(trace sametick_compare sametick::c reference_messages)
