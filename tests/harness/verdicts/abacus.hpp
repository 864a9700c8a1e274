// Verifies the abacus, a tiny game with habits to choose from, in a scratch folder.
#pragma once

#include "corpus/verdict.hpp"

namespace sametick::harness::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Abacus : public CorpusTest {
 protected:
  Abacus() { write_scenario(""); }

  void write_scenario(const std::string& rest, bool has_golden = false) const {
    const std::string text = std::string("simulation = 'abacus'\nseed = 1\nticks = 60\n") +
                             (has_golden ? "" : "golden = false\n") + rest;
    EXPECT_EQ(sh("mkdir -p scenarios; printf %s " + shell_word(text) + " >scenarios/sum.toml").exit_code, 0);
  }

  [[nodiscard]] static std::string abacus(const std::string& kind = "") {
    return shell_word(program("sametick-abacus" + kind));
  }

  [[nodiscard]] Verdict verify(const std::string& habits, const std::string& flags = "") const {
    return ask(abacus() + " verify --set habits=" + shell_word(habits) + " " + flags);
  }

  [[nodiscard]] static std::string error_of(const Verdict& verdict) {
    return verdict.scenario.value("error", "");
  }
};

}  // namespace sametick::harness::test
