sametick_test(checks sametick_checks)
