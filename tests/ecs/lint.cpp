#include <sametick/grid.hpp>

#include "support.hpp"

namespace sametick::test {
namespace {

// "a,b" for each pair that conflicts with nothing to order it.
Names unordered_pairs(World& world) {
  Names pairs;
  for (const LintFinding& finding : world.schedule().findings) {
    if (finding.kind == Lint::Ambiguous || finding.kind == Lint::LateRead)
      pairs.push_back(finding.systems.at(0) + "," + finding.systems.at(1));
  }
  return pairs;
}

void read_world(const World&) {}

TEST(Conformance, Case14_OnlyAWriterMakesAConflict) {
  World readers;
  for (const char* name : {"a", "b", "c"}) script(readers, name).reads<X>();
  EXPECT_EQ(unordered_pairs(readers), Names{});

  World disjoint;
  script(disjoint, "a").writes<X>();
  script(disjoint, "b").writes<Y>();
  script(disjoint, "c").writes<Z>();
  EXPECT_EQ(unordered_pairs(disjoint), Names{});

  World mixed;
  script(mixed, "a").reads<X>();
  script(mixed, "b").writes<X>();
  EXPECT_EQ(unordered_pairs(mixed), Names{"a,b"});
}

TEST(Conformance, Case15_TheWholeWorldConflictsWithEverything) {
  World read;
  script(read, "a").writes<X>();
  script(read, "b").writes<Y>();
  script(read, "c").writes<Z>();
  read.system("all", read_world);
  EXPECT_EQ(unordered_pairs(read), (Names{"a,all", "b,all", "c,all"}));

  World exclusive;
  script(exclusive, "a");
  script(exclusive, "b");
  script(exclusive, "c").reads<X>();
  EXPECT_EQ(unordered_pairs(exclusive), (Names{"a,b", "a,c", "b,c"}));
}

TEST(Conformance, Case16_OrderIsTransitiveAndFiltersSplitWriters) {
  World chain;
  script(chain, "a").writes<X>();
  script(chain, "b").writes<X>().after("a");
  script(chain, "c").writes<X>().after("b");
  EXPECT_EQ(unordered_pairs(chain), Names{});

  World split;
  split.system("with", [](X&, With<Mark>) {});
  split.system("without", [](X&, Without<Mark>) {});
  EXPECT_EQ(unordered_pairs(split), Names{});
  EXPECT_NE(entry_of(split, "with").batch, entry_of(split, "without").batch);
}

TEST(Conformance, Case17_WaiversSilenceOnlyTheirOwnPairs) {
  World world;
  script(world, "a").writes<X>();
  script(world, "b").writes<X>();
  script(world, "c").writes<X>().waive(Lint::Ambiguous);
  script(world, "d").writes<X>().waive(Lint::Ambiguous, "b");
  script(world, "e").writes<X>().after("a");
  EXPECT_EQ(unordered_pairs(world), (Names{"a,b", "a,d", "b,e", "d,e"}));
}

struct Linting : testing::Test {
  void expect_finding(Lint kind, const Names& systems, const std::string& component, const char* problem,
                      const char* fix) {
    const auto findings = world.schedule().findings;
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].kind, kind);
    EXPECT_EQ(findings[0].systems, systems);
    EXPECT_EQ(findings[0].component, component);
    EXPECT_TRUE(mentions(findings[0].message, {problem}));
    EXPECT_TRUE(mentions(findings[0].fix, {fix}));
  }

  void expect_quiet() {
    for (const LintFinding& finding : world.schedule().findings) ADD_FAILURE() << finding.message;
  }

  World world;
};

TEST_F(Linting, TwoUnorderedWritersAreAmbiguousUntilTheFixIsMade) {
  script(world, "Move").writes<X>();
  const auto collide = script(world, "Collide").writes<X>();
  expect_finding(Lint::Ambiguous, {"Move", "Collide"}, "X", "Move and Collide both write X",
                 "declare Collide after Move");
  collide.after("Move");
  expect_quiet();
}

TEST_F(Linting, ManySystemsThatShareAComponentAreOneFinding) {
  Names all;
  for (int i = 0; i < 300; ++i) script(world, all.emplace_back("S" + std::to_string(i))).writes<X>();
  script(world, "Waived").writes<X>().waive(Lint::Ambiguous);
  expect_finding(Lint::Ambiguous, all, "X", "S0, S1, S2 and 297 more systems conflict over X", "chained()");
  script(world, "a").writes<Y>();
  script(world, "b").writes<Y>();
  EXPECT_EQ(unordered_pairs(world), (Names{"a,b", "S0,S1"}));
  world.group(FixedStep).chained();
  expect_quiet();
}

TEST_F(Linting, ManyWritersOfASingletonAreOneFinding) {
  Names all;
  for (int i = 0; i < 30; ++i)
    script(world, all.emplace_back("S" + std::to_string(i))).uses<Single<Score>>().priority(i);
  expect_finding(Lint::SingletonWriters, all, "Score", "27 more systems all write the singleton", "events");
}

TEST_F(Linting, AConflictAcrossGroupsIsFixedByOrderingTheGroups) {
  world.group("AI");
  world.group("Physics");
  script(world, "Steer").in("AI").writes<X>();
  script(world, "Move").in("Physics").reads<X>();
  expect_finding(Lint::Ambiguous, {"Steer", "Move"}, "X", "Steer writes X and Move reads it",
                 "declare Physics after AI");
  world.group("Physics").after("AI");
  expect_quiet();
}

TEST_F(Linting, ChainedGroupsAndPrioritiesCountAsOrder) {
  world.group("Pipeline").chained().first();
  script(world, "a").in("Pipeline").writes<X>();
  script(world, "b").in("Pipeline").writes<X>();
  script(world, "c").writes<X>().priority(1);
  script(world, "d").writes<X>().priority(2);
  expect_quiet();
}

TEST_F(Linting, TogglingConflictsWithFiltering) {
  script(world, "Wake").uses<Toggle<Mark>>();
  script(world, "Act").uses<Query<const X, With<Mark>>>();
  expect_finding(Lint::Ambiguous, {"Wake", "Act"}, "Mark", "nothing orders them", "declare Act after Wake");
}

TEST_F(Linting, SendersDoNotConflictButAReaderOfTheirEventsDoes) {
  script(world, "a").uses<EventWriter<Ping>, Commands>();
  script(world, "b").uses<EventWriter<Ping>, Commands>();
  expect_quiet();
  script(world, "c").uses<EventReader<Ping>>().after("a");
  EXPECT_EQ(unordered_pairs(world), Names{"b,c"});
}

TEST_F(Linting, AReaderBeforeItsWriterIsLateUnlessThatIsDeclared) {
  const auto aim = script(world, "Aim").reads<X>();
  script(world, "Move").writes<X>();
  expect_finding(Lint::LateRead, {"Aim", "Move"}, "X", "sees it a tick late", "declare Aim after Move");
  aim.before("Move");
  expect_quiet();
}

TEST_F(Linting, APerFrameWriteOfSyncedStateIsFound) {
  script(world, "Smooth").in(Presentation).writes<X>();
  expect_finding(Lint::FrameWritesSynced, {"Smooth"}, "X", "writes X, which is synced state", "make X local");
  script(world, "Smooth").waive(Lint::FrameWritesSynced);
  expect_quiet();
}

TEST_F(Linting, AWaiverCanNameAComponent) {
  script(world, "Smooth").in(Presentation).writes<X, Y>().waive(Lint::FrameWritesSynced, "Y");
  expect_finding(Lint::FrameWritesSynced, {"Smooth"}, "X", "writes X, which is synced state", "make X local");
}

TEST_F(Linting, PerFrameCommandsAreFoundOutsidePresentation) {
  const auto spawn = script(world, "Spawn").in(Simulation).uses<Commands>();
  expect_finding(Lint::FrameWritesSynced, {"Spawn"}, "commands", "can change synced entities", "FixedStep");
  spawn.in(Presentation);
  expect_quiet();
}

TEST_F(Linting, APerFrameSystemMayReadAnythingAndWriteLocalState) {
  script(world, "Follow").in(Presentation).reads<X>().writes<Camera>();
  expect_quiet();
}

TEST_F(Linting, ATickThatReadsPerFrameStateIsFound) {
  const auto aim = script(world, "Aim").reads<Camera>();
  expect_quiet();
  script(world, "Zoom").in(Presentation).writes<Camera>();
  expect_finding(Lint::TickReadsFrame, {"Aim", "Zoom"}, "Camera", "which Zoom writes once a frame",
                 "as an input");
  aim.waive(Lint::TickReadsFrame, "Zoom");
  expect_quiet();
}

TEST_F(Linting, ATickWhoseCommandsPlayPerFrameIsFound) {
  script(world, "Fire").uses<Commands>().commands_at_end_of(Simulation);
  expect_finding(Lint::TickReadsFrame, {"Fire"}, "commands", "play once a frame", "play them in FixedStep");
}

TEST_F(Linting, ATickWhoseLengthFollowsTheFramesIsFound) {
  world.group(FixedStep).rate(Rate::variable(10ms));
  expect_finding(Lint::TickReadsFrame, {"FixedStep"}, "Time", "depend on the frames", "Rate::fixed");
  world.group(FixedStep).rate(Rate::one_step(10ms));
  expect_quiet();
}

TEST_F(Linting, ASingletonHasOneWriter) {
  script(world, "Kills").uses<Single<Score>>();
  script(world, "Show").uses<Single<const Score>>().last();
  expect_quiet();
  const auto bonus = script(world, "Bonus").uses<Single<Score>>().after("Kills");
  expect_finding(Lint::SingletonWriters, {"Kills", "Bonus"}, "Score", "both write the singleton Score",
                 "send it an event");
  bonus.waive(Lint::Ambiguous);
  EXPECT_EQ(world.schedule().findings.size(), 1U);
  bonus.waive(Lint::SingletonWriters, "Kills");
  expect_quiet();
}

TEST_F(Linting, ParallelJobsAreManyWritersOfASingleton) {
  script(world, "Aim").uses<Single<const Score>>().parallel().last();
  const auto sum = script(world, "Sum").uses<Single<Score>>();
  expect_quiet();
  sum.parallel();
  expect_finding(Lint::SingletonWriters, {"Sum"}, "Score", "can all write the singleton Score", "reduce");
  sum.waive(Lint::SingletonWriters, "Score").uses<State<Item>>();
  expect_finding(Lint::SingletonWriters, {"Sum"}, "Item", "can all write its state Item", "reduce");
}

TEST_F(Linting, AChainedGroupMayHaveSeveralWritersOfASingleton) {
  world.group("Rules").chained();
  script(world, "Kills").uses<Single<Score>>().in("Rules");
  script(world, "Bonus").uses<Single<Score>>().in("Rules");
  expect_quiet();
  script(world, "Late").uses<Single<Score>>().last();
  expect_finding(Lint::SingletonWriters, {"Kills", "Late"}, "Score", "both write the singleton", "event");
}

struct Solver {
  static constexpr std::string_view kName = "Solver";
};

TEST_F(Linting, ParallelJobsMayWriteOnlyTheirOwnEntity) {
  const auto push =
      world.system("Push", [](X&, Y*, Lookup<const Z>, Service<const Solver>, Grid<const Item>) {})
          .parallel();
  expect_quiet();
  push.uses<Lookup<X>>();
  expect_finding(Lint::ParallelWriters, {"Push"}, "X", "can all write any entity's X", "as const");
  push.waive(Lint::ParallelWriters, "X").uses<Query<Z>>();
  expect_finding(Lint::ParallelWriters, {"Push"}, "Z", "can all write any entity's Z", "as const");
  push.waive(Lint::ParallelWriters, "Z").uses<Service<Solver>>();
  expect_finding(Lint::ParallelWriters, {"Push"}, "Solver", "can all write the service Solver", "as const");
  push.waive(Lint::ParallelWriters, "Solver").uses<Grid<Item>>();
  expect_finding(Lint::ParallelWriters, {"Push"}, "Item", "can all write the grid of Item", "as const");
}

TEST_F(Linting, AnEdgeIsDroppedOnlyWhereThereIsACycle) {
  world.group(FixedStep).drop_cycles();
  const auto a = script(world, "a");
  script(world, "b").after("a");
  expect_quiet();
  a.after("b");
  expect_finding(Lint::DroppedEdge, {"a", "b"}, "", "a -> b -> a", "remove one constraint");
}

}  // namespace
}  // namespace sametick::test
