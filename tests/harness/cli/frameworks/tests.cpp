#include <sametick/gtest.hpp>

SAMETICK_SCENARIO_TESTS(Game, "scenarios", "--runs", "1");
