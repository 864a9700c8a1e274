sametick_test(state sametick_state rapidcheck)
