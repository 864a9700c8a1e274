// Box2D and Bullet are deterministic on one machine, depend on libm, and keep state that is not in their
// bodies.
#include "corpus/verdict.hpp"

namespace sametick::harness::test {
namespace {

class RealEngine : public CorpusTest, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!path_exists(program("sametick-engines"))) GTEST_SKIP() << "Box2D or Bullet is not installed";
  }

  [[nodiscard]] Verdict verify_engine(const std::string& variant, const std::string& flags) const {
    return ask(verify_line("sametick-engines", "scenarios/engines/" + GetParam() + variant + ".toml") + " " +
               flags);
  }

  static void expect_step_is_blamed(const Verdict& verdict, const std::string& cause) {
    EXPECT_EQ(verdict.output.exit_code, 1) << verdict.output.all();
    EXPECT_THAT(verdict.causes(), ::testing::ElementsAre(cause));
    const auto divergence = verdict.check(cause).value("divergence", nlohmann::json::object());
    EXPECT_EQ(divergence.value("system", ""), "Step") << verdict.output.all();
    EXPECT_EQ(divergence.value("component", ""), "Body");
  }
};

TEST_P(RealEngine, AgreesWithItselfOnOneMachine) {
  const Verdict verdict = verify_engine("", "");
  EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output.all();
  for (const char* check : {"expect", "repeat", "reuse", "memory", "address", "clock", "entropy", "host"}) {
    EXPECT_EQ(verdict.status_of(check), "pass") << check << ": " << verdict.check(check);
  }
  EXPECT_EQ(verdict.status_of("restore"), "skipped");
}

TEST_P(RealEngine, DependsOnTheMathsLibrary) {
  expect_step_is_blamed(verify_engine("", "--checks libm --ticks 90"), "libm");
}

TEST_P(RealEngine, IsNotRestoredByTransformsAndVelocities) {
  expect_step_is_blamed(verify_engine("-restore", "--checks restore,rollback --ticks 90"), "restore");
}

INSTANTIATE_TEST_SUITE_P(Corpus, RealEngine, ::testing::Values("box2d", "bullet"),
                         [](const auto& engine) { return engine.param; });

// Debian's core is stripped, so the counter has no name here. scripts/real-origins builds one with -g.
TEST_F(CorpusTest, NestopiaLosesTheCounterOfItsTurboButtons) {
  const std::string core = "/usr/lib/x86_64-linux-gnu/libretro/nestopia_libretro.so";
  if (!path_exists(core) || !path_exists(program("sametick-engines")))
    GTEST_SKIP() << "the core is not installed";
  const Verdict verdict = ask(verify_line("sametick-engines", "scenarios/engines/nestopia-turbo.toml") +
                              " --checks restore --set core=" + core);
  EXPECT_THAT(verdict.causes(), ::testing::ElementsAre("restore")) << verdict.output.all();
  EXPECT_THAT(verdict.check("restore").value("unread", nlohmann::json()).dump(),
              ::testing::HasSubstr("nestopia_libretro.so, which has no debug information"));
}

}  // namespace
}  // namespace sametick::harness::test
