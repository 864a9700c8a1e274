sametick_test(suite sametick_suite)
