#include "support.hpp"

namespace sametick::test {
namespace {

struct Ordering : testing::Test {
  SystemBuilder add(const std::string& name) { return logger(world, name, log); }

  // Logs "+name" on starting and "-name" on stopping.
  template <class Builder>
  void log_starts(const Builder& builder, const std::string& name) {
    builder.on_start([this, name](World&) { log += "+" + name; }).on_stop([this, name](World&) {
      log += "-" + name;
    });
  }

  std::string one_tick() {
    world.tick();
    return std::exchange(log, "");
  }

  std::string log;
  World world;
};

TEST(Conformance, Case08_AConstraintBeatsRegistration) {
  std::string log;
  World world;
  logger(world, "A", log).after("B");
  logger(world, "B", log);
  world.tick();
  EXPECT_EQ(log, "BA");
}

TEST(Conformance, Case09_ACycleErrorNamesExactlyTheCycle) {
  World world;
  script(world, "3").before("4");
  script(world, "6");
  script(world, "2").before("3");
  script(world, "4").before("5");
  script(world, "1").before("2");
  script(world, "5").before("3").before("6");
  EXPECT_EQ(error_of([&] { world.tick(); }),
            "the constraints in FixedStep form a cycle: 3 -> 4 -> 5 -> 3; remove one of them");
}

TEST(Conformance, Case10_ConstraintsHoldWithinAndAcrossBuckets) {
  std::string log;
  World world;
  logger(world, "i", log).last().after("h");
  logger(world, "h", log).last().after("e");
  logger(world, "g", log).last().before("h");
  logger(world, "f", log).after("e");
  logger(world, "e", log);
  logger(world, "d", log).before("e");
  logger(world, "c", log).first().after("b");
  logger(world, "b", log).first().before("e");
  logger(world, "a", log).first().before("b");
  world.tick();
  EXPECT_EQ(log, "abcdefghi");
  EXPECT_TRUE(world.schedule().findings.empty());
}

std::string schedule_error(const Script& set_up) {
  World world;
  set_up(world);
  return error_of([&] { world.start(); });
}

TEST(Conformance, Case11_ImpossiblePlacementsAreErrors) {
  EXPECT_EQ(schedule_error([](World& w) { script(w, "A").first().after("B"), script(w, "B"); }),
            "A is to run after B, but A is first in FixedStep");
  EXPECT_EQ(schedule_error([](World& w) { script(w, "A").last().before("B"), script(w, "B"); }),
            "A is to run before B, but A is last in FixedStep");
  EXPECT_EQ(schedule_error([](World& w) { script(w, "A").after("A"); }), "A is to run after itself");
  EXPECT_EQ(schedule_error([](World& w) { script(w, "A").first().last(); }),
            "A cannot be both first and last in FixedStep");
  EXPECT_EQ(schedule_error([](World& w) { w.group("G").in("G"); }), "group G is inside itself: G -> G");
  EXPECT_EQ(schedule_error([](World& w) { w.group("G").in("H"), w.group("H").in("G"); }),
            "group G is inside itself: G -> H -> G");
}

TEST(Conformance, Case12_NoSystemOvertakesIntoAnEarlierBatch) {
  World world;
  world.set_workers(4);
  world.system("C", [](const Y& y, Z& z) { z.value = y.value; }).priority(2);
  world.system("B", [](const X& x, Y& y) { y.value = x.value; }).priority(1);
  world.system("A", [](X& x) { x.value = 7; }).priority(0);
  const Entity entity = world.spawn(X{}, Y{}, Z{});
  world.tick();
  EXPECT_EQ(world.get<Z>(entity).value, 7);
  EXPECT_EQ(entry_of(world, "A").batch, 1U);
  EXPECT_EQ(entry_of(world, "B").batch, 2U);
  EXPECT_EQ(entry_of(world, "C").batch, 3U);
}

TEST(Conformance, Case13_DisablingAGroupStopsEachRunningChildOnce) {
  std::string log;
  World world;
  const auto note = [&](const std::string& text) { return [&log, text](World&) { log += text; }; };
  world.group("G").on_start(note("+G")).on_stop(note("-G"));
  logger(world, "a", log).in("G").on_start(note("+a")).on_stop(note("-a"));
  logger(world, "b", log).in("G").on_start(note("+b")).on_stop(note("-b"));
  world.disable("b");
  world.tick();
  EXPECT_EQ(std::exchange(log, ""), "+G+aa");
  world.disable("G");
  world.disable("G");
  tick(world, 2);
  EXPECT_EQ(std::exchange(log, ""), "-G-a");
  world.enable("G");
  world.tick();
  EXPECT_EQ(log, "+G+aa");
}

TEST_F(Ordering, AFrameRunsTheBuiltInGroupsInOrder) {
  add("p").in(Presentation);
  add("s").in(Simulation);
  add("v").in(VariableRate);
  add("f");
  add("i").in(Initialization);
  world.set_step(500ms);
  world.frame(1s);
  EXPECT_EQ(log, "iffvsp");
}

TEST_F(Ordering, BucketsThenConstraintsThenPriorityThenRegistration) {
  add("g").last().priority(-1'000'000);
  add("d");
  add("e").priority(128);
  add("c").priority(127);
  add("f").priority(0).after("e");
  add("b").priority(-1'000'000);
  add("a").first().priority(1'000'000);
  EXPECT_EQ(one_tick(), "abcdefg");
}

TEST_F(Ordering, StagesAreGroupsThatNestAnywhere) {
  add("d").in("PostPhysics");
  add("c").in("Solver");
  add("b").in("PrePhysics");
  add("a").in("FrameStart");
  add("e").in("FrameEnd");
  world.group("FrameEnd").in(Simulation).last();
  world.group("PostPhysics").after("DuringPhysics");
  world.group("Solver").in("DuringPhysics");
  world.group("DuringPhysics").after("PrePhysics");
  world.group("PrePhysics");
  world.group("FrameStart").in(Initialization);
  world.frame(world.step());
  EXPECT_EQ(log, "abcde");
}

TEST_F(Ordering, AConstraintAcrossGroupsNamesBothGroupsAndTheFix) {
  world.group("AI");
  world.group("Physics");
  add("Steer").in("AI");
  add("Move").in("Physics").after("Steer");
  EXPECT_EQ(error_of([&] { world.tick(); }),
            "Move (in Physics) is to run after Steer (in AI), but only siblings can be ordered: put them in "
            "one group, or declare Physics after AI");
}

TEST_F(Ordering, AMisspeltNameIsAnError) {
  EXPECT_TRUE(mentions(schedule_error([](World& w) { script(w, "A").after("Typo"); }), {"A", "Typo"}));
  EXPECT_TRUE(mentions(schedule_error([](World& w) { script(w, "A").in("Typo"); }), {"A", "Typo"}));
  EXPECT_TRUE(mentions(schedule_error([](World& w) { script(w, "A").init_after("Typo"); }), {"A", "Typo"}));
  EXPECT_TRUE(
      mentions(schedule_error([](World& w) { script(w, "A").commands_at_end_of("Typo"); }), {"A", "Typo"}));
  EXPECT_REFUSED(world.disable("Typo"), "no system or group named Typo");
  EXPECT_REFUSED(world.disable(""), "no system or group named");
  EXPECT_REFUSED(add("a,b"), "without commas");
}

TEST_F(Ordering, ACycleCanDropAnEdgeWithAWarning) {
  world.group(FixedStep).drop_cycles();
  add("a").after("c");
  add("b").after("a");
  add("c").after("b");
  add("d");
  EXPECT_EQ(one_tick(), "abcd");
  const auto findings = world.schedule().findings;
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].kind, Lint::DroppedEdge);
  EXPECT_TRUE(mentions(findings[0].message, {"a -> b -> c -> a", "a no longer runs after c"}));
}

TEST_F(Ordering, TheScheduleDescribesRatesAccessAndPredecessors) {
  world.group("AI").rate(Rate::fixed(hertz(10), {.steps_max = 2}));
  script(world, "Look").in("AI").reads<X>();
  script(world, "Think").in("AI").reads<X>().writes<Y>().after("Look");
  script(world, "Act").in("AI").reads<Y>().after("Think").after("Look");
  EXPECT_EQ(entry_of(world, "FixedStep").rate, "60 Hz");
  EXPECT_EQ(entry_of(world, "AI").rate, "10 Hz, at most 2 steps at once");
  const ScheduleEntry think = entry_of(world, "Think");
  EXPECT_EQ(think.parent, "AI");
  EXPECT_EQ(think.reads, Names{"X"});
  EXPECT_EQ(think.writes, Names{"Y"});
  EXPECT_EQ(entry_of(world, "Act").after, Names{"Think"});
}

TEST_F(Ordering, CreationHasAnOrderOfItsOwnAndDestructionReversesIt) {
  {
    World brief;
    for (const std::string name : {"a", "b", "c"}) {
      script(brief, name).on_init([&, name](World&) { log += "+" + name; }).on_shutdown([&, name](World&) {
        log += "-" + name;
      });
    }
    script(brief, "a").init_after("c").before("c");
    brief.start();
  }
  EXPECT_EQ(log, "+c+a+b-b-a-c");
}

struct Lifecycle {
  static constexpr std::string_view kName = "Lifecycle";
  void init(World&) const { *log += "init "; }
  void start(World&) const { *log += "start "; }
  void update(const Time&) { *log += std::to_string(++runs) + " "; }
  void stop(World&) const { *log += "stop "; }
  void shutdown(World&) const { *log += "shutdown "; }

  std::string* log;
  int runs = 0;
};

TEST_F(Ordering, AClassIsASystemWithHooksAndRegisteringItTwiceIsHarmless) {
  add("after ").after<Lifecycle>();
  world.system(Lifecycle{&log});
  world.system(Lifecycle{&log});
  EXPECT_EQ(one_tick(), "init start 1 after ");
  world.remove_system("Lifecycle");
  EXPECT_EQ(one_tick(), "stop shutdown after ");
  EXPECT_REFUSED(script(world, "after "), "two different systems or groups are named after");
}

TEST_F(Ordering, AHookReplacesTheOneBeforeIt) {
  log_starts(world.system(Lifecycle{&log}), "first ");
  log_starts(world.system(Lifecycle{&log}), "second ");
  EXPECT_EQ(one_tick(), "init +second 1 ");
}

struct Overloaded {
  void init(World& world) const { init(world, "init "); }
  void init(World&, const char* word) const { *log += word; }
  void start(auto&) const { *log += "start "; }
  void update() const { *log += "update "; }

  std::string* log;
};

TEST_F(Ordering, OverloadsAndTemplatesAreHooksToo) {
  world.system("Overloaded", Overloaded{&log});
  EXPECT_EQ(one_tick(), "init start update ");
  EXPECT_TRUE(entry_of(world, "Overloaded").exclusive);
}

TEST_F(Ordering, OnlyTheHooksOfPresentationSpawnEntitiesOfItsOwn) {
  const auto spawn = [](World& w) { w.spawn(X{}); };
  add("Hud").in(Presentation).on_init(spawn).on_start(spawn);
  add("Rule").on_init(spawn);
  world.start();
  EXPECT_EQ(world.entity_count(), 1U);
  const Bytes before = state_of(world);
  world.disable("Hud");
  world.enable("Hud");
  EXPECT_EQ(state_of(world), before);
  world.spawn();
  EXPECT_EQ(world.entity_count(), 2U);
}

struct Countdown {
  void update(State<Score> done) const { *log += std::to_string(start - done->value++); }

  int start;  // Not the hook.
  std::string* log;
};

TEST_F(Ordering, ASystemThatIsRemovedAndAddedAgainBeginsAfresh) {
  world.system("Countdown", Countdown{9, &log});
  tick(world, 2);
  world.remove_system("Countdown");
  world.system("Countdown", Countdown{5, &log});
  EXPECT_EQ(one_tick(), "985");
}

TEST_F(Ordering, ASystemCanBeAddedToARunningWorld) {
  add("b");
  EXPECT_EQ(one_tick(), "b");
  log_starts(add("a").before("b"), "a");
  EXPECT_EQ(one_tick(), "+aab");
}

TEST_F(Ordering, RemovingASystemInATickIsRefusedAsNoRollbackCouldUndoIt) {
  add("a");
  script(world, "Remover", [](World& w) { w.remove_system("a"); });
  EXPECT_REFUSED(world.tick(), "system Remover", "cannot remove a in a tick", "disable it");
}

TEST_F(Ordering, APerFrameSystemCanRemoveItself) {
  log_starts(script(world, "Once", [](World& w) { w.remove_system("Once"); }).in(Initialization), "Once");
  world.frame(0s);
  world.frame(0s);
  EXPECT_EQ(log, "+Once-Once");
}

TEST_F(Ordering, WithFixedStepDisabledFramesStillGiveTicks) {
  add("a");
  world.disable(FixedStep);
  world.frame(1s);
  EXPECT_EQ(world.time().tick, 60U);
  EXPECT_EQ(log, "");
  EXPECT_REFUSED(world.disable(Simulation), "disable FixedStep, or pause the world");
}

TEST_F(Ordering, RunConditionsGateASystem) {
  add("x").run_if_any<const X>();
  add("e").run_if([](const Time& time) { return time.tick % 2 == 0; });
  EXPECT_EQ(one_tick(), "");
  EXPECT_EQ(one_tick(), "e");
  world.spawn(X{});
  EXPECT_EQ(one_tick(), "x");
}

TEST_F(Ordering, AScriptRunsOnItsOwnEntityForAsLongAsThatLives) {
  world.spawn(X{});
  const Entity scripted = world.spawn(X{});
  world.system("Script", [](X& x) { ++x.value; }).only(scripted);
  add("s").only(scripted);
  add("never").only(Entity{});
  EXPECT_EQ(one_tick(), "s");
  EXPECT_EQ(values_of_x(world), (Numbers{0, 1}));
  world.destroy(scripted);
  ASSERT_EQ(world.spawn(X{}).index, scripted.index);
  EXPECT_EQ(one_tick(), "");
  EXPECT_EQ(values_of_x(world), (Numbers{0, 0}));
}

TEST_F(Ordering, DebugLinesLastAFrameAndAreNotState) {
  script(world, "Draw", [](World& w) { w.draw_line({.to = {1, 2, 3}}); });
  world.frame(2 * world.step());
  ASSERT_EQ(world.debug_lines().size(), 2U);
  EXPECT_EQ(world.debug_lines()[1].to.z, 3);
  const Bytes with_lines = state_of(world);
  world.frame(0s);
  EXPECT_TRUE(world.debug_lines().empty());
  EXPECT_EQ(state_of(world), with_lines);
}

}  // namespace
}  // namespace sametick::test
