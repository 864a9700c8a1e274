// Jobs that a tool has split into single entities.
#include <sametick/detail/inspector.hpp>

#include "support.hpp"

namespace sametick::test {
namespace {

struct LastJobFirst : Executor {
  void run(std::size_t count, Job job, void* context) override {
    while (count-- > 0) job(context, count);
  }
  [[nodiscard]] std::size_t workers() const override { return 1; }
};

Bytes state_after_ticks(int entities, bool split, const Script& add_systems) {
  World world;
  for (int i = 0; i < entities; ++i) world.spawn(X{i}, Link{{static_cast<std::uint32_t>(i / 2), 0}});
  add_systems(world);
  world.set_executor(std::make_shared<LastJobFirst>());
  if (split) detail::Inspector::split_jobs(world);
  tick(world, 2);
  return state_of(world);
}

TEST(Pieces, ShowThatTwoEntitiesOfOneJobDependOnEachOther) {
  const Script race = [](World& world) {
    world
        .system("Race",
                [](X& x, const Link& link, Lookup<const X> all) { x.value += all.get(link.to).value + 1; })
        .parallel();
  };
  EXPECT_NE(state_after_ticks(2, true, race), state_after_ticks(2, false, race));
}

TEST(Pieces, ChangeNeitherCommandsNorEventsNorPlaceholders) {
  const Script spawn = [](World& world) {
    const auto body = [](const X& x, Link& link, Commands commands, EventWriter<Link> events) {
      if (x.value % 7 == 3) commands.sort_key(static_cast<std::uint64_t>(1000 - x.value));
      if (x.value % 3 == 0) return;
      link.to = commands.spawn(Y{x.value});
      commands.spawn(Link{link.to}, Buffer<Item>{{x.value}});
      events.send({link.to});
    };
    world.system("Spawn", body).parallel().commands_at_begin_of(FixedStep);
    world.system("Hear", [](EventReader<Link>) {}).before("Spawn");
  };
  for (const int entities : {10, 1500})
    EXPECT_TRUE(state_after_ticks(entities, true, spawn) == state_after_ticks(entities, false, spawn))
        << entities;
}

TEST(Pieces, LeaveThePartsOfAReductionAlone) {
  const Script sum = [](World& world) {
    world.system("Sum", [](Query<const X> all, State<Score> score) {
      const auto fold = [](std::uint32_t& part, const X& x) {
        part = part * 31 + static_cast<std::uint32_t>(x.value);
      };
      score->value = static_cast<std::int32_t>(all.reduce(0U, fold, std::plus()));
    });
  };
  EXPECT_EQ(state_after_ticks(100, true, sum), state_after_ticks(100, false, sum));
}

}  // namespace
}  // namespace sametick::test
