// An engine that is written in C, under the command line.
#include <sametick/sametick.h>

#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Driven : public testing::Test {
 protected:
  Driven() {
    replace_file(folder_.path() + "/town.toml",
                 "simulation = \"town\"\nseed = 1\nticks = 8\ngolden = false\n"
                 "[[input]]\ntick = 2\nname = \"gift\"\nvalue = \"0102030405\"\n"
                 "[[expect]]\ntick = 8\nentity = 7\nHouse = { gold = 33 }\n");
  }

  // In the line, $TOWN is the engine, and $TOOL a program that knows nothing of it.
  [[nodiscard]] Output sh(const std::string& line) const {
    return shell("TOWN=" + shell_word(program("sametick-town")) + " TOOL=" + shell_word(program("sametick")) +
                     "\n" + line,
                 folder_.path());
  }
  std::string record(const std::string& name, const std::string& engine) const {
    const Output output =
        sh("$TOOL record town.toml --detail state -o " + name + " --exec \"" + engine + '"');
    EXPECT_EQ(output.exit_code, 0) << output;
    return read_file(folder_.path() + "/" + name, 1 << 20);
  }

  TempFolder folder_;
};

TEST_F(Driven, DirectlyOrThroughExec) {
  for (const char* line : {"$TOWN verify town.toml --checks expect,repeat",
                           "$TOOL verify town.toml --checks expect,repeat --exec $TOWN"}) {
    const Output output = sh(line);
    EXPECT_EQ(output.exit_code, 0) << output;
  }
}

TEST_F(Driven, FieldsAndColumnsGiveTheSameTrace) {
  EXPECT_EQ(record("fields", "$TOWN"), record("columns", "env TOWN_BY_COLUMNS=1 $TOWN"));
}

TEST_F(Driven, WhatTheEnginePrintsNeverReachesATrace) {
  EXPECT_EQ(record("quiet", "$TOWN"), record("loud", "env TOWN_CHATTERS=1 $TOWN"));
}

TEST_F(Driven, DiffNamesThePhaseAStringAndTheBuilds) {
  record("a", "$TOWN");
  record("b", "env TOWN_RENAMES=1 $TOWN");
  const Output output = sh("$TOOL diff a b");
  EXPECT_EQ(output.exit_code, 1);
  EXPECT_THAT(output.all(), AllOf(HasSubstr("tick 4"), HasSubstr("Trade"), HasSubstr("House.name"),
                                  HasSubstr("inn"), HasSubstr("ink"), HasSubstr("1.0"), HasSubstr("1.1")));
}

TEST_F(Driven, AMistakeFailsTheRunThoughNoHookChecks) {
  const std::pair<std::string, const char*> mistakes[] = {
      {"duplicate id", "duplicate id: `House` is shown twice for entity 7"},
      {"field type", "`House.gold` changes type from i32 to f32"},
      {"column layout", "the column of `House.gold` has a stride of 1 bytes"},
      {"phase flag", "the phase `Trade` has unknown flags"},
      {"phase size", "sametick_phase_info has the unknown struct_size 0"},
      {"phase handle", "no phase's handle"},
      {"open phase", "the phase `Trade` was still open"},
      {"input type", "the input `gift` is read as another type than bytes"},
      {"input player", "the input `gift` is read for player 1"},
      {"late param", "the parameter `late` must first be asked for in the setup hook"},
      {"stray save", "sametick_write_save can only be called in the save hook"},
      {"stray tick", "sametick_tick_begin belongs in the frame hook"},
      {"own reason", "the well is dry"}};
  for (const auto& [mistake, message] : mistakes) {
    const Output output = sh("$TOWN record town.toml -o t --set 'mistake=" + mistake + "'");
    EXPECT_EQ(output.exit_code, 3) << output;
    EXPECT_THAT(output.all(), HasSubstr(message));
    EXPECT_FALSE(path_exists(folder_.path() + "/t")) << mistake;
  }
}

TEST_F(Driven, ARegistrationThatFailedIsReportedThoughMainDidNotCheck) {
  const Output output = sh("TOWN_HIDES=1 $TOWN verify town.toml");
  EXPECT_NE(output.exit_code, 0);
  EXPECT_THAT(output.all(), HasSubstr("the simulation `town` has no show hook"));
}

TEST(Library, ExportsExactlyWhatItsHeaderDeclares) {
  const Output exported = shell(shell_line({SAMETICK_NM, "-D", "--defined-only", "--format=just-symbols",
                                            program("../lib/libsametick.so")}) +
                                " | sed 's/@.*//' | grep -v '^SAMETICK_' | sort");
  const Output declared = shell(
      "sed -n 's/^SAMETICK_API [^(]* \\(sametick_[a-z0-9_]*\\)(.*/\\1/p'"
      " harness/include/sametick/sametick.h harness/include/sametick/runtime.h | sort");
  EXPECT_THAT(declared.out, HasSubstr("sametick_main\n"));
  EXPECT_EQ(exported.out, declared.out);
  EXPECT_THAT(sametick_version(), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

}  // namespace
}  // namespace sametick::harness::test
