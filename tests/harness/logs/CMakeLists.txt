sametick_test(logs sametick_result)
