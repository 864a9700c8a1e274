#include <sametick/gtest.hpp>

extern "C" void register_abacus();

SAMETICK_SCENARIO_TESTS(Abacus, "scenarios", "--checks", "repeat,clock");

int main() {
  register_abacus();
  testing::InitGoogleTest();
  return RUN_ALL_TESTS();
}
