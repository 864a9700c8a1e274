// The programs of scenarios/recorder, and `sametick diff` on what they record.
#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using testing::HasSubstr;

class RecorderExample : public testing::Test {
 protected:
  void record(const std::vector<std::string>& command, const std::string& bug) {
    const std::vector<std::vector<std::string>> runs = {{"a.trace"}, {"same.trace"}, {"bug.trace", bug}};
    for (std::vector<std::string> words : runs) {
      words.insert(words.begin(), command.begin(), command.end());
      const Output output = run(words, folder_.path());
      ASSERT_EQ(output.exit_code, 0) << output.all();
    }
    EXPECT_EQ(diff("same.trace").exit_code, 0);
  }
  Output diff(const std::string& other) {
    return run({program("sametick"), "diff", "a.trace", other, "--json"}, folder_.path());
  }
  void expect_located(const std::vector<std::string>& facts) {
    const Output output = diff("bug.trace");
    EXPECT_EQ(output.exit_code, 1);
    for (const std::string& fact : facts) EXPECT_THAT(output.out, HasSubstr(fact));
  }
  void expect_wrapped_ring() {
    EXPECT_THAT(diff("same.trace").out, testing::ContainsRegex(R"("compared":\[[1-9][0-9]*,3000\])"));
  }

  TempFolder folder_;
};

TEST_F(RecorderExample, InCHasItsPlantedBugLocated) {
  record({program("record-balls")}, "70");
  expect_located({R"("tick":70,"exact":true,"last_agreed_tick":69,"entity":"5")",
                  R"("component":"Ball","field":"speed")"});
}

TEST_F(RecorderExample, InPythonHasItsPlantedBugLocated) {
#ifdef SAMETICK_SANITIZED
  GTEST_SKIP() << "Python cannot load a library that is built with a sanitizer";
#endif
  record({"python3", absolute_path("scenarios/recorder/traders.py"), program("../lib/libsametick.so")},
         "2990");
  expect_located({R"("tick":2990,"exact":true,"last_agreed_tick":2989,"entity":"42")",
                  R"("component":"Purse","field":"gold")"});
  expect_wrapped_ring();
}

TEST_F(RecorderExample, WithRollbackComparesNoPrediction) {
  record({program("record-duel"), "play", "0"}, "slip");
  expect_located({R"("tick":2900,"exact":true,"last_agreed_tick":2899,"entity":"1")",
                  R"("component":"Fighter","field":"x")"});
  expect_wrapped_ring();
  ASSERT_EQ(run({program("record-duel"), "play", "1", "peer.trace"}, folder_.path()).exit_code, 0);
  EXPECT_EQ(diff("peer.trace").exit_code, 0);
}

TEST_F(RecorderExample, ATruncatedTraceNeverAgrees) {
  record({program("record-balls")}, "10");
  for (const char* name : {"/same.trace", "/bug.trace"}) {
    const std::string bytes = read_file(folder_.path() + name, 1 << 20);
    replace_file(folder_.path() + name, bytes.substr(0, bytes.size() - 1));
  }
  EXPECT_EQ(diff("same.trace").exit_code, 2);
  expect_located({R"("tick":10,)", "truncated at byte"});
}

}  // namespace
}  // namespace sametick::harness::test
