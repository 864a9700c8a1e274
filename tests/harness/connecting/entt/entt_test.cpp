// A whole EnTT registry as state, and in a save.
#include <sametick/entt.hpp>

#include "../mill.hpp"
#include "../recording.hpp"
#include "base/random.hpp"

namespace sametick::harness::test {
namespace {

struct Place {
  int x;
};
struct Label {
  std::string text;
  entt::entity owner = entt::null;
};
struct Anchor {
  static constexpr bool in_place_delete = true;
  int depth;
};
struct Hostile {};
struct Shadow {
  void* texture;
};
struct Census {
  int labels = 0;
};
namespace other {
template <class T, int N>
struct Timer {
  T left;
};
struct Place {
  int y;
};
}  // namespace other

using View = engine::EnttView<Label, Place, Anchor, Hostile, engine::Context<Census>, engine::Local<Shadow>>;

void count_and_equip(entt::registry& registry, entt::entity entity) {
  ++registry.ctx().get<Census>().labels;
  registry.emplace_or_replace<Hostile>(entity);
  registry.emplace_or_replace<Shadow>(registry.create());
}

// With a group, and a listener that adds components and entities of its own.
struct World {
  World() {
    registry.ctx().emplace<Census>();
    registry.group<Place>(entt::get<Label>);
    registry.on_construct<Label>().connect<count_and_equip>();
  }

  template <class T, class... Values>
  void toggle(entt::entity entity, const Values&... values) {
    if (registry.remove<T>(entity) == 0) registry.emplace<T>(entity, values...);
  }

  void play(SeededRandom random, int moves) {
    for (int move = 0; move < moves; ++move) {
      const auto& entities = registry.storage<entt::entity>();
      const std::uint64_t kind = entities.free_list() == 0 ? 0 : random.below(8);
      const entt::entity entity =
          kind == 0 ? registry.create() : entities.data()[random.below(entities.free_list())];
      if (kind == 1) registry.destroy(entity);
      if (kind == 2 || kind == 3) toggle<Place>(entity, move);
      if (kind == 4) toggle<Label>(entity, std::to_string(move), entity);
      if (kind == 5 || kind == 6) toggle<Anchor>(entity, move);
      if (kind == 7) toggle<Hostile>(entity);
      int turn = 0;
      for (auto [each, place, label] : registry.group<Place>(entt::get<Label>).each()) place.x += ++turn;
    }
  }

  entt::registry registry;
};

class Entt : public testing::Test {
 protected:
  std::uint64_t digest_of(const entt::registry& registry) {
    return recording_.add([&](engine::State state) { view_.show(state, registry); });
  }

  Recording recording_;
  View view_{recording_.schema()};
};

TEST_F(Entt, ALoadedRegistryGoesOnAsTheSavedOneDoes) {
  World used;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    World saved;
    World fresh;
    saved.play(SeededRandom(seed), static_cast<int>(seed) * 8);
    const std::string save = Recording::saved([&](engine::Writer out) { view_.save(out, saved.registry); });
    for (World* world : {&fresh, &used}) {
      engine::Reader in(save.data(), save.size());
      view_.load(in, world->registry);
      ASSERT_EQ(digest_of(world->registry), digest_of(saved.registry)) << seed;
    }
    for (World* world : {&saved, &fresh, &used}) world->play(SeededRandom(seed, 1), 60);
    ASSERT_EQ(digest_of(fresh.registry), digest_of(saved.registry)) << seed;
    ASSERT_EQ(digest_of(used.registry), digest_of(saved.registry)) << seed;
  }
}

TEST_F(Entt, TheOrderOfAStorageIsStateUnlessItIsLeftOut) {
  Recording unordered;
  const View careless(unordered.schema(), SAMETICK_LOCAL);
  entt::registry registry;
  for (const int x : {1, 2}) registry.emplace<Place>(registry.create(), x);
  const auto show_carelessly = [&](engine::State state) { careless.show(state, registry); };
  const std::uint64_t before = unordered.add(show_carelessly);
  digest_of(registry);
  registry.sort<Place>([](const Place& a, const Place& b) { return a.x < b.x; });
  digest_of(registry);
  EXPECT_EQ(recording_.differences().at(0).name(), "Order.Place[0]");
  EXPECT_EQ(unordered.add(show_carelessly), before);
}

TEST_F(Entt, AnEntityHasItsVersionAndItsTagAsItsKind) {
  entt::registry registry;
  registry.destroy(registry.create());
  const entt::entity entity = registry.create();
  registry.emplace<Hostile>(entity);
  auto& label = registry.emplace<Label>(entity, "", entity);
  digest_of(registry);
  label.owner = entt::null;
  digest_of(registry);
  const FieldDifference found = recording_.differences().at(0);
  EXPECT_EQ(found.entity_text + " " + found.kind + " " + found.name() + " " + found.b.text,
            "0v1 Hostile Label.owner null");
}

TEST_F(Entt, AStorageThatIsNotListedIsRefusedOnceItHoldsAnything) {
  entt::registry registry;
  const auto show = [&](engine::State state) { view_.show(state, registry); };
  auto& unlisted = registry.storage<other::Place>();
  digest_of(registry);
  unlisted.emplace(registry.create());
  EXPECT_THAT(recording_.refusal(show), HasSubstr("other::Place, which the EnttView does not list"));
  unlisted.clear();
  registry.storage<Place>(7).emplace(registry.create());
  EXPECT_THAT(recording_.refusal(show), HasSubstr("a named storage"));
}

TEST(EnttNames, AreDistinctAndHoldNothingThatACompilerChooses) {
  Recording recording;
  const engine::EnttView<Place, other::Place, other::Timer<int, 3>> view(recording.schema());
  EXPECT_THAT(recording.fields(),
              testing::IsSupersetOf({"Place.x i32", "Place#2.y i32", "Timer<int;3>.left i32"}));
}

TEST_F(Connected, TheSwarmPassesWithUnder25LinesOfGlue) {
  const Verdict verdict = verify_example("swarm");
  EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output;
  EXPECT_EQ(verdict.status_of("rollback"), "pass");
  EXPECT_LT(std::ranges::count(read_file("scenarios/connecting/swarm/glue.cpp", 1 << 20), '\n'), 25);
}

}  // namespace
}  // namespace sametick::harness::test
