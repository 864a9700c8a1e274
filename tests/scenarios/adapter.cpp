#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using testing::HasSubstr;

Output verify_case(const std::string& simulation, const std::string& script,
                   const std::string& checks = "expect") {
  const TempFolder folder;
  replace_file(folder.path() + "/case.toml",
               "simulation = \"" + simulation + "\"\nticks = 10\ngolden = false\n" + script);
  return run({program("../tests/bin/adapter-cases"), "verify", "case.toml", "--checks", checks},
             folder.path());
}

constexpr const char* kTwoShapes = R"(
[[spawn]]
tick = 0
label = "first"
Shapes = {}

[[spawn]]
tick = 1
label = "second"
Shapes = { flag = true, mood = 1, "corners[1].tilt" = -20, "grid[1]" = [1, 2, 300], other = "first" }
Leg = [{ "codes[1]" = 7 }, { to = { y = 2.5 }, "codes[1]" = 40 }]
)";

TEST(Adapter, ScriptsSystemsAndExpectationsAgreeOnEveryShapeOfField) {
  const Output output = verify_case("shapes", kTwoShapes + std::string(R"(
[[expect]]
tick = 1
Total = { sum = 328 }

[[expect]]
tick = 1
entity = "second"
Shapes = { flag = true, mood = 1, "corners[1].weight" = 0.5, "grid[1]" = [1, 2, 300], other = "first", untouched = 9 }
Leg = [{ "codes[1]" = 7 }, { to = { y = 2.5 } }]

[[set]]
tick = 2
entity = "second"
Leg = [{ "codes[1]" = 8 }]

[[set]]
tick = 2
"Abacus/Counter" = { count = 1000 }

[[expect]]
tick = 2
Total = { sum = 1289 }

[[disable]]
tick = 3
entity = "second"
components = ["Shapes"]

[[set]]
tick = 4
entity = "second"
Shapes = { flag = false }

[[input]]
tick = 4
name = "gear"
player = 1
value = 2

[[expect]]
tick = 4
Total = { sum = 201011 }
count = { Shapes = 1 }
)"),
                                    "expect,repeat,presentation,pacing,restore,rollback");
  EXPECT_EQ(output.exit_code, 0) << output.all();
}

TEST(Adapter, ALabelKeepsItsGeneration) {
  const std::string script = kTwoShapes + std::string(R"(
[[destroy]]
tick = 2
entity = "first"

[[spawn]]
tick = 3
label = "heir"
Shapes = { untouched = 1 }

[[destroy]]
tick = 4
entity = 0

[[expect]]
tick = 5
entity = "heir"
Shapes = { untouched = 1 }
)");
  const Output output = verify_case("shapes", script);
  EXPECT_EQ(output.exit_code, 0) << output.all();
  const Output stale =
      verify_case("shapes", script + "[[set]]\ntick = 6\nentity = 0\nShapes = { flag = true }");
  EXPECT_EQ(stale.exit_code, 3);
  EXPECT_THAT(stale.all(), HasSubstr("the script changes entity 0, which has been destroyed"));
}

TEST(Adapter, RefusesWhatAScriptMustNotDo) {
  const std::pair<const char*, const char*> cases[] = {
      {"[[destroy]]\ntick = 1\nentity = 77", "entity 77, which does not exist"},
      {"[[destroy]]\ntick = 1\nentity = 2147483648", "which does not exist"},
      {"[[set]]\ntick = 1\n\"World/Clock\" = { step = 0 }", "`World/Clock` is the engine's own record"},
      {"[params]\nbeads = 10", "`beads` is 10, but must be from 0 to 9"}};
  for (const auto& [script, message] : cases) {
    const Output output = verify_case("shapes", script, "repeat");
    EXPECT_GE(output.exit_code, 2) << script;
    EXPECT_THAT(output.all(), HasSubstr(message));
  }
}

TEST(Adapter, ATypeThatAppearsAfterSetUpIsAnErrorAndNotLeftOut) {
  const Output late = verify_case("late", "", "repeat");
  EXPECT_EQ(late.exit_code, 3);
  EXPECT_THAT(late.all(), HasSubstr("add world.declare<Late>() to the set-up"));
  const Output declared = verify_case("late", "[params]\ndeclared = true", "repeat");
  EXPECT_EQ(declared.exit_code, 0) << declared.all();
}

// The digest of a whole run.
std::string recorded_digest(const std::string& simulation, const std::string& flags) {
  const TempFolder folder;
  replace_file(folder.path() + "/case.toml",
               "simulation = \"" + simulation + "\"\nticks = 10\ngolden = false\n");
  const Output output = shell(
      shell_word(program("../tests/bin/adapter-cases")) + " record case.toml -o case.trace --json " + flags,
      folder.path());
  EXPECT_EQ(output.exit_code, 0) << output;
  return output.out.substr(output.out.find("\"digest\":\"") + 10, 16);
}

TEST(Adapter, AWriteThroughAReferenceFromEarlierInTheTickIsDigestedAtEveryDetail) {
  const std::string digest = recorded_digest("handover", "");
  EXPECT_EQ(recorded_digest("handover", "--detail systems"), digest);
  EXPECT_EQ(recorded_digest("handover", "--detail state"), digest);
  const Output output = verify_case("handover", "", "repeat");
  EXPECT_EQ(output.exit_code, 0) << output;
}

TEST(Adapter, WaitingCommandsAreDigestedButForWhatIsLocalInThem) {
  const std::string digest = recorded_digest("waiting", "--ticks 1");
  EXPECT_EQ(recorded_digest("waiting", "--ticks 1 --set local=3"), digest);
  EXPECT_NE(recorded_digest("waiting", "--ticks 1 --set tilt=0.1"), digest);
  const Output output = verify_case("waiting", "[params]\nlocal = 3", "repeat,restore,rollback");
  EXPECT_EQ(output.exit_code, 0) << output;
}

TEST(Adapter, AnotherOrderShowsWhatDiffersAndNotWhatRanMeanwhile) {
  const Output output = verify_case("noticing", "", "order");
  EXPECT_THAT(output.out, HasSubstr("diverged at tick 5, in system Notice"));
  EXPECT_THAT(output.out, testing::AllOf(HasSubstr("Total.sum"), testing::Not(HasSubstr("Counter.count"))));
}

TEST(Adapter, TheRuntimesOwnWritesAreNotBlamedForATraceThatCannotBeRunAgain) {
  const TempFolder folder;
  replace_file(folder.path() + "/case.toml", "simulation = 'noticing'\nticks = 10\n");
  const std::string cases = shell_word(program("../tests/bin/adapter-cases"));
  const Output output = shell(cases + " record case.toml --detail systems -o old.trace; NOTICE_EARLY=1 " +
                                  cases + " bisect old.trace",
                              folder.path());
  EXPECT_THAT(output.out, HasSubstr("diverged at tick 4, in system Notice"));
}

TEST(Adapter, ARealParameterHasARangeToo) {
  const Output output = verify_case("waiting", "[params]\ntilt = 20.5", "repeat");
  EXPECT_EQ(output.exit_code, 2);
  EXPECT_THAT(output.all(), HasSubstr("case.toml:5: the parameter `tilt` is 20.5, but must be from 0.1"));
}

TEST(Engine, OverloadsAndTemplatesAreHooksToo) {
  const Output output = verify_case("overloaded", "", "restore");
  EXPECT_EQ(output.exit_code, 1);
  EXPECT_THAT(output.all(), HasSubstr("error[restore]"));
}

TEST(Engine, OnlyASaveThatStaysInItsInstanceHasASlot) {
  EXPECT_EQ(verify_case("keeper", "", "restore,rollback").exit_code, 0);
  EXPECT_EQ(verify_case("keeper", "[params]\nforgets = true", "restore").exit_code, 0);
  EXPECT_THAT(verify_case("keeper", "[params]\nforgets = true", "rollback").all(),
              HasSubstr("error[rollback]"));
}

TEST(Threads, IsSkippedUnlessThereWasWorkToShare) {
  if (verify_case("pair", "", "memory").exit_code != 0) GTEST_SKIP() << "only the shim can count threads";
  const auto skipped = HasSubstr("threads: no job or parallel system was seen");
  const auto checked = HasSubstr("checked: repeat, threads");
  EXPECT_THAT(verify_case("pair", "", "repeat,threads").all(), skipped);
  EXPECT_THAT(verify_case("pair", "[params]\nparallel = true", "repeat,threads").all(), checked);
  EXPECT_THAT(verify_case("staffed", "[params]\nidle = true", "repeat,threads").all(), skipped);
  EXPECT_THAT(verify_case("staffed", "", "repeat,threads").all(), checked);
}

TEST(Review, TellsANewNameFromMovedIdsAndFromOtherBehaviour) {
  const TempFolder folder;
  replace_file(folder.path() + "/scenarios/case.toml", "simulation = 'crowd'\nticks = 10\n");
  const std::string cases = shell_word(program("../tests/bin/adapter-cases"));
  ASSERT_EQ(shell(cases + " accept --checks repeat --runs 1", folder.path()).exit_code, 0);
  const auto review = [&](const std::string& edit) {
    return shell("EDIT=" + edit + " " + cases + " review --json", folder.path()).out;
  };
  const auto behaviour = HasSubstr("\"verdict\":\"behaviour\"");
  const auto moved = HasSubstr("entity ids moved");
  EXPECT_THAT(review("rename"), HasSubstr("\"verdict\":\"schema\""));
  EXPECT_THAT(review("tag-all"), HasSubstr("\"verdict\":\"schema\""));
  EXPECT_THAT(review("tag-some"), testing::AllOf(behaviour, moved));
  EXPECT_THAT(review("rename,slip"), testing::AllOf(behaviour, HasSubstr("tick 6"), testing::Not(moved)));
  EXPECT_THAT(review("rename,more"), testing::AllOf(behaviour, testing::Not(moved)));
}

TEST(Review, ATagOnSomeEntitiesOfAPrefabChangesOnlyTheSchema) {
  const TempFolder folder;
  replace_file(folder.path() + "/scenarios/case.toml", "simulation = 'crowd'\nticks = 10\n");
  const std::string cases = shell_word(program("../tests/bin/adapter-cases"));
  ASSERT_EQ(shell("EDIT=prefab " + cases + " accept --checks repeat --runs 1", folder.path()).exit_code, 0);
  EXPECT_THAT(shell("EDIT=prefab,tag-some " + cases + " review --json", folder.path()).out,
              HasSubstr("\"verdict\":\"schema\""));
}

TEST(Adapter, ACycleFailsTheScheduleCheck) {
  const Output output = verify_case("cycle", "", "schedule");
  EXPECT_EQ(output.exit_code, 1);
  EXPECT_THAT(output.all(), HasSubstr("Hen -> Egg -> Hen"));
}

TEST(Adapter, AnImposedOrderOutlastsTheRemovalOfASystem) {
  const Output output = verify_case("reschedule", "", "order");
  EXPECT_EQ(output.exit_code, 1);
  EXPECT_THAT(output.all(), HasSubstr("diverged at tick 5"));
  EXPECT_THAT(output.all(), HasSubstr("Add and Double both write Counter"));
}

TEST(Adapter, MisuseInASystemEndsTheRunWithItsMessage) {
  const Output output = verify_case("stale", "[[destroy]]\ntick = 4\nentity = 0", "repeat");
  EXPECT_EQ(output.exit_code, 3);
  EXPECT_THAT(output.all(), HasSubstr("system Poke: used Counter of entity 0, but that handle is stale"));
  EXPECT_THAT(output.all(), HasSubstr("tick 4"));
}

}  // namespace
}  // namespace sametick::harness::test
