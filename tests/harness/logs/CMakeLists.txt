sametick_test(logs sametick_compare)
