// The stacks of crashes, and of the calls that the shim sees.
#include "symbols/debug_file.hpp"
#include "symbols/names.hpp"
#include "symbols/places.hpp"
#include "yard.hpp"

namespace sametick::harness::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::StartsWith;

class Stacks : public Yard {
 protected:
  [[nodiscard]] RunFailure failure_of(const std::string& simulation, bool is_pinned = true) const {
    Plan plan = plan_of(simulation);
    plan.variation.pinned = is_pinned;
    try {
      ChildRun(launcher_, plan).finish();
    } catch (const RunFailure& failure) {
      return failure;
    }
    throw std::logic_error("the run did not fail");
  }

  // The call of time() in a plug-in that is unloaded again before the run ends.
  [[nodiscard]] ShimReport::Site site_in(const std::string& plugin) const {
    setenv("PLUGIN", plugin.c_str(), 1);
    Plan plan = plan_of("plugin");
    plan.name_callers = true;
    for (const ShimReport::Site& site : ChildRun(launcher_, plan).finish().shim.sites) {
      if (site.function == "time") return site;
    }
    throw std::logic_error("the call was not seen");
  }

  static void objcopy(const std::vector<std::string>& words) {
    ASSERT_EQ(std::system(("objcopy " + shell_line(words)).c_str()), 0);
  }
};

TEST_F(Stacks, ACrashHasItsLineAndTheInlinedCallsButNothingOfTheHarness) {
  for (const bool is_pinned : {true, false}) {
    const std::vector<SourceLocation> stack = failure_of("crashes", is_pinned).stack;
    ASSERT_GE(stack.size(), 2U);
    EXPECT_THAT(place_text(stack[0]), EndsWith(marked("write")));
    EXPECT_EQ(stack[0].function, "yard::Train::couple");
    EXPECT_THAT(place_text(stack[1]), EndsWith(marked("couple")));
    EXPECT_EQ(stack[1].function, "yard::crashes");
    for (const SourceLocation& frame : stack) {
      EXPECT_THAT(frame.file, EndsWith("game/game.cpp"));
      EXPECT_NE(frame.function, "main");
    }
  }
}

TEST_F(Stacks, AnAbortInsideTheStandardLibraryBeginsAtTheUsersLine) {
  EXPECT_THAT(place_text(failure_of("aborts").stack.at(0)), EndsWith(marked("at")));
}

TEST_F(Stacks, AStackOverflowGivesItsInnermostFrames) {
  const std::vector<SourceLocation> stack = failure_of("recurses").stack;
  ASSERT_GE(stack.size(), kStackFramesMax);
  EXPECT_THAT(place_text(stack.back()), EndsWith(marked("recursion")));
}

#ifdef __x86_64__
TEST_F(Stacks, ACallOfANullPointerNamesTheCaller) {
  EXPECT_THAT(place_text(failure_of("calls-null").stack.at(0)), EndsWith(marked("null")));
}
#endif

TEST_F(Stacks, AnExitHasItsLineAndItsFatalMessageLast) {
  const RunFailure failure = failure_of("exits");
  EXPECT_THAT(place_text(failure.stack.at(0)), EndsWith(marked("exit")));
  EXPECT_THAT(failure.what(), EndsWith("loading piece 49\nfatal: no track"));
}

TEST_F(Stacks, AStrippedProgramGetsNoOtherFunctionsName) {
  objcopy({"--strip-all", GAME_PATH, scratch("game")});
  launcher_.command = {scratch("game")};
  const SourceLocation top = failure_of("crashes").stack.at(0);
  EXPECT_EQ(top, (SourceLocation{.module = scratch("game"), .offset = top.offset}));
  EXPECT_THAT(place_text(look_up({.module = GAME_PATH, .offset = top.offset}).at(0)),
              EndsWith(marked("write")));
}

TEST_F(Stacks, ALibraryThatWasUnloadedKeepsItsLines) {
  const std::vector<SourceLocation> calls = site_in(PLUGIN_PATH).locations;
  ASSERT_EQ(calls.size(), 3U);
  EXPECT_THAT(place_text(calls[0]), EndsWith(marked("plugin", "plugin.c")));
  EXPECT_EQ(calls[0].function, "hidden_reading");
  EXPECT_THAT(place_text(calls[2]), EndsWith(marked("entry")));
}

TEST_F(Stacks, AStrippedLibraryNamesOnlyWhatItExports) {
  objcopy({"--strip-all", PLUGIN_PATH, scratch("plugin.so")});
  const ShimReport::Site site = site_in(scratch("plugin.so"));
  EXPECT_THAT(place_text(site.locations.at(0)), EndsWith(marked("entry")));
  const std::vector<SourceLocation> calls = users_frames(site.frames);
  ASSERT_GE(calls.size(), 3U);
  EXPECT_THAT(place_text(calls[0]), StartsWith("plugin.so+0x"));
  EXPECT_EQ(calls[0].function, "");
  EXPECT_EQ(calls[1].function, "plugin_entry");
}

TEST_F(Stacks, DebugInformationMayLieInAFileBesideTheLibrary) {
  objcopy({"--only-keep-debug", PLUGIN_PATH, scratch("plugin.debug")});
  objcopy(
      {"--strip-all", "--add-gnu-debuglink=" + scratch("plugin.debug"), PLUGIN_PATH, scratch("plugin.so")});
  EXPECT_THAT(place_text(site_in(scratch("plugin.so")).locations.at(0)),
              EndsWith(marked("plugin", "plugin.c")));
}

TEST_F(Stacks, AnotherBuildAtTheSamePathIsNotRead) {
  CodeAddress address = site_in(PLUGIN_PATH).frames.at(0);
  ASSERT_NE(look_up(address).at(0).line, 0U);
  address.build_id = "another";
  EXPECT_THAT(look_up(address), ElementsAre(SourceLocation{.module = PLUGIN_PATH, .offset = address.offset}));
}

TEST(Places, ThoseOfTheFirstReleaseBecomeLocations) {
  ShimReport report;
  report.sites.push_back(
      {.places = {"C:/my: game.cpp:41", "game+0x1a2b, in Train::go", "generated code+0x7f"}});
  locate_sites(report);
  EXPECT_THAT(report.sites[0].locations, ElementsAre(SourceLocation{.file = "C:/my: game.cpp", .line = 41},
                                                     SourceLocation{.module = "game", .offset = 0x1a2b},
                                                     SourceLocation{.offset = 0x7f}));
}

TEST(Places, AFunctionIsNamedAsInItsSource) {
  EXPECT_EQ(function_name("_ZN5Train6coupleEi.cold"), "Train::couple");
  EXPECT_EQ(function_name("_ZNK12_GLOBAL__N_15TrainclEPFviE"), "Train::operator()");
  EXPECT_EQ(function_name("_Z5splitIiESt4pairIT_S1_ES1_"), "split<int>");
  EXPECT_EQ(function_name("f.part.0"), "f");
}

}  // namespace
}  // namespace sametick::harness::test
