// Verifies the mill and the examples of scenarios/connecting, in a scratch folder.
#pragma once

#include "corpus/verdict.hpp"

namespace sametick::harness::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Connected : public CorpusTest {
 protected:
  Connected() {
    EXPECT_EQ(
        sh("printf 'simulation = \"mill\"\nseed = 1\nticks = 30\ngolden = false\n' >mill.toml").exit_code, 0);
  }

  [[nodiscard]] static std::string mill(const std::string& kind = "") {
    return shell_word(program("sametick-mill" + kind));
  }

  [[nodiscard]] Verdict verify(const std::string& habits, const std::string& flags = "",
                               const std::string& variables = "") const {
    return ask(variables + " " + mill() + " verify mill.toml --set habits=" + shell_word(habits) + " " +
               flags);
  }

  [[nodiscard]] Verdict verify_example(const std::string& name, const std::string& flags = "") const {
    return ask(verify_line(name, "scenarios/connecting/" + name + ".toml") + " " + flags);
  }

  // The text of the line that has this role in the check's first origin.
  [[nodiscard]] static std::string line_of(const Verdict& verdict, const std::string& check,
                                           const std::string& role) {
    const nlohmann::json origin = verdict.check(check).at("origins").at(0);
    for (const auto& place : origin.at("places")) {
      if (place.at("role") == role)
        return run({"sed", "-n", place.at("line").dump() + "p", place.at("file")}).out;
    }
    return {};
  }
};

}  // namespace sametick::harness::test

#ifdef SAMETICK_SANITIZED
#define SKIP_WITHOUT_SHIM() GTEST_SKIP() << "the shim cannot load beside a sanitizer"
#else
#define SKIP_WITHOUT_SHIM() static_cast<void>(0)
#endif
