#include <numeric>

#include "sametick/detail/inspector.hpp"
#include "support.hpp"

namespace sametick::test {
namespace {

TEST(Conformance, Case18_SortKeysOrderTheSpawnsOfParallelJobs) {
  constexpr int kCount = 10'000;
  Numbers ascending(kCount);
  std::iota(ascending.begin(), ascending.end(), 0);
  for (const std::size_t workers : {1, 2, 8}) {
    World world;
    world.set_workers(workers);
    for (int i = 0; i < kCount; ++i) world.spawn(Y{i * 7919 % kCount});
    const auto emit = [](const Y& y, Commands commands) {
      commands.sort_key(y.value);
      commands.spawn(X{y.value});
    };
    world.system("Emit", emit).parallel();
    world.tick();
    EXPECT_EQ(values_of_x(world), ascending) << workers << " workers";
  }
}

TEST(Conformance, Case19_DestroyingTwiceIsNoErrorAndTheLastAddWins) {
  World world;
  const Entity doomed = world.spawn();
  const Entity kept = world.spawn();
  script(world, "Edit", [&](World& w) {
    w.commands().destroy(doomed);
    w.commands().destroy(doomed);
    w.commands().add(kept, X{17});
    w.commands().add(kept, X{42});
  });
  tick(world, 2);
  EXPECT_FALSE(world.alive(doomed));
  EXPECT_EQ(values_of_x(world), Numbers{42});
}

TEST(Conformance, Case20_APlaceholderBecomesRealOnlyInItsOwnBuffer) {
  World world;
  const Entity holder = world.spawn();
  Entity placeholder;
  script(world, "Make", [&](World& w) {
    placeholder = w.commands().spawn(X{7});
    w.commands().add(holder, Link{placeholder});
  });
  world.tick();
  EXPECT_EQ(world.get<X>(world.get<Link>(holder).to).value, 7);

  script(world, "Borrow", [&](World& w) {
    w.commands().spawn(X{8});
    w.commands().add(placeholder, Y{});
  }).after("Make");
  EXPECT_REFUSED(world.tick(), "system Borrow", "a placeholder entity from another system's commands");
}

struct Squad {
  bool ready;
  std::array<Link, 2> members;
};
SAMETICK_COMPONENT(Squad, ready, members);

TEST(Commanding, PlaceholdersAreResolvedInNestedFieldsAndBuffers) {
  World world;
  const Entity holder = world.spawn();
  script(world, "Make", [&](World& w) {
    const Entity made = w.commands().spawn(X{7});
    w.commands().add(holder, Squad{true, {Link{holder}, Link{made}}});
    w.commands().append(holder, Link{});
    w.commands().append(holder, Link{made});
  });
  world.tick();
  const Entity made = world.get<Squad>(holder).members[1].to;
  EXPECT_EQ(world.get<X>(made).value, 7);
  EXPECT_EQ(world.get<Squad>(holder).members[0].to.id(), holder.id());
  EXPECT_FALSE(world.get<Buffer<Link>>(holder)[0].to);
  EXPECT_EQ(world.get<Buffer<Link>>(holder)[1].to.id(), made.id());
}

TEST(Commanding, APlaceholderIsNoUseOnceItHasPlayed) {
  World world;
  Entity kept;
  script(world, "Keep", [&](World& w) {
    const Entity made = w.commands().spawn();
    if (kept) w.commands().add(kept, X{});
    kept = made;
  });
  world.tick();
  EXPECT_REFUSED(world.get<X>(kept), "a placeholder entity");
  EXPECT_REFUSED(world.tick(), "system Keep", "commands that have already played");
}

TEST(Commanding, PlayInTheOrderOfSystemThenKeyThenSequence) {
  World world;
  const auto spawner = [](int base) {
    return [base](World& w) {
      for (const int i : {2, 0, 3, 1}) {
        w.commands().sort_key(i / 2);
        w.commands().spawn(X{base + i});
      }
    };
  };
  script(world, "Second", spawner(10)).after("First");
  script(world, "First", spawner(0));
  world.tick();
  EXPECT_EQ(values_of_x(world), (Numbers{0, 1, 2, 3, 10, 11, 12, 13}));
}

// How many entities systems see before, inside and after a group, in two ticks.
Numbers counts_around(const std::function<void(SystemBuilder)>& place) {
  World world;
  Numbers counts;
  const Script count = [&](World& w) { counts.push_back(static_cast<int>(w.entity_count())); };
  world.group(FixedStep).chained();
  script(world, "Before", count);
  place(script(world, "Spawn", [](World& w) { w.commands().spawn(); }));
  world.group("Middle");
  script(world, "Inside", count).in("Middle");
  script(world, "After", count);
  tick(world, 2);
  return counts;
}

TEST(Commanding, PlayAtTheBeginOrEndOfAGroup) {
  EXPECT_EQ(counts_around([](SystemBuilder) {}), (Numbers{0, 0, 0, 1, 1, 1}));
  EXPECT_EQ(counts_around([](SystemBuilder s) { s.commands_at_begin_of("Middle"); }),
            (Numbers{0, 1, 1, 1, 2, 2}));
  EXPECT_EQ(counts_around([](SystemBuilder s) { s.commands_at_end_of("Middle"); }),
            (Numbers{0, 0, 1, 1, 1, 2}));
}

TEST(Commanding, ThoseThatWaitForTheNextTickAreSaved) {
  const auto set_up = [](World& world) {
    world.declare<X>();
    script(world, "Later", [](World& w) {
      w.commands().spawn(X{static_cast<int>(w.time().tick)});
    }).commands_at_begin_of(FixedStep);
  };
  World original;
  set_up(original);
  original.tick();
  EXPECT_EQ(values_of_x(original), Numbers{});
  World other;
  set_up(other);
  other.restore(other.decode(state_of(original)));
  other.tick();
  EXPECT_EQ(values_of_x(other), Numbers{1});
}

TEST(Commanding, PlaceholdersOfSubstepsThatShareAQueueStayApart) {
  World world({.step = 30ms});
  world.group("Fast").rate(Rate::fixed(10ms));
  script(world, "Spawn", [made = 0](World& w) mutable { w.commands().spawn(X{++made}); })
      .in("Fast")
      .commands_at_begin_of(FixedStep);
  tick(world, 3);
  EXPECT_EQ(values_of_x(world), (Numbers{1, 2, 3, 4, 5, 6}));
}

struct QueueWatcher : detail::Observer {
  bool tick_begin() override { return true; }
  void tick_end() override {}
  bool watching() override { return true; }
  void begin(std::uint32_t, detail::Activity) override {}
  void visiting() override {}
  void queued(std::span<const std::byte> bytes) override {
    seen.insert(seen.end(), bytes.begin(), bytes.end());
  }
  void drew(const char*, std::uint64_t) override {}
  void end() override {}

  Bytes seen;
};

TEST(Commanding, AToolSeesNoLocalValueInCommandsOrEvents) {
  const auto queued = [](int synced, float local) {
    QueueWatcher watcher;
    World world;
    detail::Inspector::observe(world, &watcher);
    script(world, "Queue", [=](World& w) {
      w.commands().spawn(X{synced}, Camera{local});
      w.send(Camera{local});
    });
    world.tick();
    return watcher.seen;
  };
  EXPECT_EQ(queued(1, 1), queued(1, 2));
  EXPECT_NE(queued(1, 1), queued(2, 1));
}

using Heard = std::function<void(EventReader<Ping>)>;

SystemBuilder listener(World& world, std::string_view name, Numbers& heard) {
  return world.system(name, Heard([&heard](EventReader<Ping> pings) {
                        for (const Ping& ping : pings) heard.push_back(ping.value);
                      }));
}

void send_tick(EventWriter<Ping> pings, const Time& time) { pings.send({static_cast<int>(time.tick)}); }

TEST(Events, EachReaderSeesEachOnceHoweverManyStepsAFrameHas) {
  World world({.step = 10ms});
  std::array<Numbers, 4> heard;
  world.group("Slow").rate(Rate::every(3)).last();
  listener(world, "Earlier", heard[0]).before("Send");
  world.system("Send", send_tick);
  listener(world, "Later", heard[1]).after("Send");
  listener(world, "Seldom", heard[2]).in("Slow");
  listener(world, "Audio", heard[3]).in(Presentation);
  for (const Duration frame : {0ms, 35ms, 1ms, 0ms, 24ms}) world.frame(frame);
  EXPECT_EQ(heard[0], (Numbers{1, 2, 3, 4, 5}));
  for (const std::size_t reader : {1, 2, 3}) EXPECT_EQ(heard[reader], (Numbers{1, 2, 3, 4, 5, 6})) << reader;
}

TEST(Events, ArriveInTheOrderOfSenderThenKey) {
  World world;
  world.set_workers(4);
  for (int i = 0; i < 1000; ++i) world.spawn(X{1001 - i});
  Numbers heard;
  world.system("Tick", send_tick);
  world.system("Jobs", [](const X& x, EventWriter<Ping> pings) { pings.send({x.value}, x.value); })
      .parallel();
  listener(world, "Listen", heard).last();
  world.send(Ping{0});
  world.tick();
  Numbers ascending(1002);
  std::iota(ascending.begin(), ascending.end(), 0);
  EXPECT_EQ(heard, ascending);
}

TEST(Events, WaitWhileARunConditionFailsAndAreSavedMeanwhile) {
  World world;
  Numbers heard;
  world.system("Send", send_tick);
  listener(world, "Listen", heard).after("Send").run_if([](const Time& time) { return time.tick == 3; });
  tick(world, 2);
  const Snapshot waiting = world.save();
  world.tick();
  world.restore(waiting);
  world.tick();
  EXPECT_EQ(heard, (Numbers{1, 2, 3, 1, 2, 3}));
}

TEST(Events, PresentationLosesNoneOfABurstButDoesNotHoardWhenHeadless) {
  World world;
  Numbers heard;
  listener(world, "Audio", heard).in(Presentation);
  for (const int headless_ticks : {0, 2000}) {
    heard.clear();
    tick(world, headless_ticks);
    for (int i = 0; i < 70'000; ++i) world.send(Ping{i});
    world.present();
    EXPECT_EQ(heard.size() == 70'000, headless_ticks == 0);
    EXPECT_EQ(heard.back(), 69'999);
  }
}

TEST(Inputs, APressReachesExactlyOneTickAndAHoldEveryTick) {
  World world({.step = 10ms});
  world.declare_input("fire");
  world.declare_input("move");
  Numbers seen;
  world.system("Read", [&](Input input) {
    seen.push_back(static_cast<int>(input.axis("move", 1)) + input.down("fire"));
  });
  world.latch().hold("move", 10, 1);
  world.latch().press("fire");
  world.frame(1ms);
  world.latch().press("fire");
  world.frame(39ms);
  EXPECT_EQ(seen, (Numbers{11, 11, 10, 10}));
  EXPECT_REFUSED(world.latch().press("jump"), "no input named jump");
}

TEST(Inputs, ATickCannotGiveThemAsWaitingInputIsNotState) {
  World world;
  world.declare_input("fire");
  const auto bot = script(world, "Bot", [](World& w) { w.latch().press("fire"); });
  EXPECT_REFUSED(world.tick(), "system Bot", "gives input fire in a tick");
  bot.in(Initialization);
  world.frame(world.step());
  EXPECT_TRUE(world.input().down("fire"));
}

}  // namespace
}  // namespace sametick::test
