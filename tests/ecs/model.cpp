// Drives a world and a map with the same random operations. The map says what must be there; a
// twin that is never restored says which ids must come next.
#include <map>
#include <memory>
#include <sametick/changes.hpp>
#include <sametick/grid.hpp>
#include <sametick/hierarchy.hpp>
#include <sametick/player_commands.hpp>
#include <set>

#include "support.hpp"

namespace sametick::test {
namespace {

// A component as the reference keeps it: one number, none for a tag, or a buffer's elements.
struct Held {
  Numbers values;
  bool enabled = true;
  bool operator==(const Held&) const = default;
};

enum class Which { X, Mark, Items, Parent };  // A Parent is held as its index and generation.
using Row = std::map<Which, Held>;
using Reference = std::map<Entity, Row>;  // In ascending order of index.

// The rest of the state, as the reference keeps it.
struct Surroundings {
  static constexpr int kWidth = 300;
  static constexpr int kHeight = 70;

  Numbers cells = Numbers(kWidth * kHeight);
  std::set<Entity> marked;  // As of the last tick.
};

enum class Verb { Destroy, Add, Remove, Enable, Disable, Append };

struct Edit {
  Verb verb;
  Which which;
  Entity entity;
  int value;
};

void apply(const Edit& edit, Reference& reference) {
  const auto found = reference.find(edit.entity);
  if (found == reference.end()) return;
  Row& row = found->second;
  if (edit.verb == Verb::Destroy) {
    reference.erase(found);
  } else if (edit.verb == Verb::Add) {
    row[edit.which] = {edit.which == Which::Mark ? Numbers{} : Numbers{edit.value}};
  } else if (edit.verb == Verb::Remove) {
    row.erase(edit.which);
  } else if (edit.verb == Verb::Append) {
    row[Which::Items].values.push_back(edit.value);
  } else if (row.contains(edit.which)) {
    row[edit.which].enabled = edit.verb == Verb::Enable;
  }
}

// The target is a World or a Commands.
template <class T, class Target>
void apply_as(const T& component, const Edit& edit, Target& target) {
  if (edit.verb == Verb::Add) return static_cast<void>(target.add(edit.entity, component));
  if (edit.verb == Verb::Remove) return target.template remove<T>(edit.entity);
  if constexpr (std::is_same_v<Target, World>) {
    if (!target.template has<T>(edit.entity)) return;
  }
  target.template set_enabled<T>(edit.entity, edit.verb == Verb::Enable);
}

void append(const Edit& edit, Commands& commands) { commands.append(edit.entity, Item{edit.value}); }

void append(const Edit& edit, World& world) {
  auto* items = world.find<Buffer<Item>>(edit.entity);
  (items != nullptr ? *items : world.add<Buffer<Item>>(edit.entity)).push_back({edit.value});
}

template <class Target>
void apply(const Edit& edit, Target& target) {
  if (edit.verb == Verb::Destroy) return target.destroy(edit.entity);
  if (edit.verb == Verb::Append) return append(edit, target);
  if (edit.which == Which::X) return apply_as(X{edit.value}, edit, target);
  if (edit.which == Which::Mark) return apply_as(Mark{}, edit, target);
  apply_as(Buffer<Item>{{edit.value}}, edit, target);
}

Held held(Entity parent) { return {{static_cast<int>(parent.index), static_cast<int>(parent.generation)}}; }

void erase_family(Entity root, Reference& reference) {
  reference.erase(root);
  std::vector<Entity> children;
  for (const auto& [entity, row] : reference) {
    if (row.contains(Which::Parent) && row.at(Which::Parent) == held(root)) children.push_back(entity);
  }
  for (const Entity child : children) erase_family(child, reference);
}

Reference read_back(const World& world) {
  Reference found;
  for (const Entity entity : world.query<Entity>()) {
    Row& row = found[entity];
    if (const X* x = world.find<X>(entity)) row[Which::X] = {{x->value}, world.enabled<X>(entity)};
    if (world.has<Mark>(entity)) row[Which::Mark] = {{}, world.enabled<Mark>(entity)};
    if (const Parent* parent = world.find<Parent>(entity)) row[Which::Parent] = held(parent->entity);
    if (const auto* items = world.find<Buffer<Item>>(entity)) {
      row[Which::Items].enabled = world.enabled<Buffer<Item>>(entity);
      for (const Item& item : *items) row[Which::Items].values.push_back(item.value);
    }
  }
  return found;
}

class Model {
 public:
  explicit Model(std::uint64_t seed) : dice_(Random(seed, 0).stream("model")) {
    world_->declare<X, Mark, Buffer<Item>, Link>();
    world_->prefab("Pup", X{7}, Mark{});
    world_->prefab("Wolf", X{8}).child("Pup").child("Pup", X{9});
    make_grid<Score>(*world_, Surroundings::kWidth, Surroundings::kHeight);
    declare_command<Ping>(*world_);
    world_->system("Notice", [this](Gained<Mark> gained, Lost<Mark> lost) {
      EXPECT_TRUE(std::ranges::equal(gained, gained_));
      EXPECT_TRUE(std::ranges::equal(lost, lost_));
    });
    world_->system("Obey", [](PlayerCommands<Ping> pings, Grid<Score> map) {
      for (const auto& [player, ping] : pings) map.set(0, 0, {map.at(0, 0).value / 2 + ping.value});
    });
    script(*world_, "Queue", [this](World& world) { queued_(world); });
    twin_.reset(new World(world_->clone()));
    for (Saved& saved : saved_) save(saved);
  }

  void step() {
    const int roll = below(120);
    if (roll >= 114) return write_cells();
    if (roll >= 108) return destroy_family();
    if (roll >= 100) return spawn_family();
    if (roll < 25) return spawn(below(4) == 0 ? below(600) : below(5));
    if (roll < 30) return die_off();
    if (roll < 55) return edit_directly();
    if (roll < 70) return edit_by_commands();
    if (roll < 75) return write_by_query();
    if (roll < 85) return save(saved_[below(3)]);
    if (roll < 96) return restore(saved_[below(3)], below(3));
    world_.reset(new World(world_->clone()));
  }

  void check() const {
    ASSERT_TRUE(read_back(*world_) == reference_);
    ASSERT_EQ(world_->entity_count(), reference_.size());
    ASSERT_TRUE(state_of(*world_) == state_of(*twin_));
    ASSERT_TRUE(std::ranges::equal(grid_of<Score>(std::as_const(*world_)).cells(), surroundings_.cells, {},
                                   &Score::value));
    std::vector<Entity> expected;
    for (const auto& [entity, row] : reference_) {
      if (on(row, Which::X) && !on(row, Which::Mark)) expected.push_back(entity);
    }
    std::vector<Entity> visited;
    for (const Entity entity : world_->query<Entity, With<X>, Without<Mark>>()) visited.push_back(entity);
    ASSERT_TRUE(visited == expected);
  }

  [[nodiscard]] std::size_t size() const { return reference_.size(); }

 private:
  struct Saved {
    Snapshot snapshot;
    Reference reference;
    Surroundings surroundings;
    std::unique_ptr<World> twin;
  };

  static bool on(const Row& row, Which which) { return row.contains(which) && row.at(which).enabled; }
  int below(int bound) { return static_cast<int>(dice_.below(bound)); }

  void both(const Script& action) {
    action(*world_);
    action(*twin_);
  }

  void spawn(int count) {
    const bool marked = below(2) == 0;
    for (int i = 0; i < count; ++i) {
      const auto make = [&](World& world) { return marked ? world.spawn(X{i}, Mark{}) : world.spawn(X{i}); };
      const Entity entity = make(*world_);
      ASSERT_EQ(entity.id(), make(*twin_).id());
      const auto same_slot = reference_.lower_bound({entity.index, 0});
      ASSERT_TRUE(same_slot == reference_.end() || same_slot->first.index != entity.index);
      reference_[entity][Which::X] = {{i}};
      if (marked) reference_[entity][Which::Mark] = {};
    }
  }

  // Runs a tick with these commands, and some from players.
  void tick(Script queue) {
    queued_ = std::move(queue);
    std::set<Entity> marked;
    for (const auto& [entity, row] : reference_) {
      if (on(row, Which::Mark)) marked.insert(entity);
    }
    gained_.clear();
    lost_.clear();
    std::ranges::set_difference(marked, surroundings_.marked, std::back_inserter(gained_));
    std::ranges::set_difference(surroundings_.marked, marked, std::back_inserter(lost_));
    surroundings_.marked = marked;
    std::multimap<int, int> by_player;
    for (int left = below(4); left > 0; --left) {
      const int player = below(2);
      const int value = by_player.emplace(player, below(1000))->second;
      both([&](World& world) { world.latch().command(Ping{value}, player); });
    }
    for (const auto& [player, value] : by_player) surroundings_.cells[0] = surroundings_.cells[0] / 2 + value;
    both([](World& world) { world.tick(); });
  }

  void write_cells() {
    for (int left = below(5); left > 0; --left) {
      const int cell = below(Surroundings::kWidth * Surroundings::kHeight);
      const int value = surroundings_.cells[cell] = below(1000);
      both([&](World& world) {
        grid_of<Score>(world).set(cell % Surroundings::kWidth, cell / Surroundings::kWidth, {value});
      });
    }
  }

  // The new wolf is the child of some entity. Queued, it is found through the placeholder in that one's Link.
  void spawn_family() {
    if (reference_.empty()) return;
    const Entity elder = random_edit().entity;
    if (below(2) == 0) {
      both([&](World& world) { world.add(elder, Link{world.spawn_prefab("Wolf", Parent{elder})}); });
    } else {
      tick([=](World& world) {
        world.add(elder, Link{world.commands().spawn_prefab("Wolf", Parent{elder})});
      });
    }
    const Entity wolf = world_->get<const Link>(elder).to;
    both([&](World& world) { world.remove<Link>(elder); });
    ASSERT_TRUE(reference_.insert({wolf, {{Which::X, {{8}}}, {Which::Parent, held(elder)}}}).second);
    std::multiset<int> pups;
    for (const auto& [pup, parent, x] : world_->query<Entity, const Parent, const X>()) {
      if (parent.entity != wolf) continue;
      pups.insert(x.value);
      reference_[pup] = {{Which::X, {{x.value}}}, {Which::Mark, {}}, {Which::Parent, held(wolf)}};
    }
    ASSERT_EQ(pups, (std::multiset{7, 9}));
  }

  void destroy_family() {
    std::vector<Entity> parents;
    for (const Parent& parent : world_->query<const Parent>()) {
      if (world_->alive(parent.entity)) parents.push_back(parent.entity);
    }
    if (parents.empty()) return;
    const Entity root = parents[dice_.below(parents.size())];
    if (below(2) == 0) {
      both([&](World& world) { world.destroy_with_children(root); });
    } else {
      tick([=](World& world) { world.commands().destroy_with_children(root); });
    }
    erase_family(root, reference_);
  }

  // Empties whole pages, which scattered edits never would.
  void die_off() {
    auto doomed = reference_.lower_bound({static_cast<std::uint32_t>(below(2000)), 0});
    for (int left = below(700); left > 0 && doomed != reference_.end(); --left) {
      both([&](World& world) { world.destroy(doomed->first); });
      doomed = reference_.erase(doomed);
    }
  }

  Edit random_edit() {
    auto chosen = reference_.lower_bound({static_cast<std::uint32_t>(below(2) == 0 ? 0 : below(2000)), 0});
    if (chosen == reference_.end()) --chosen;
    return {static_cast<Verb>(below(6)), static_cast<Which>(below(3)), chosen->first, below(1000)};
  }

  void edit_directly() {
    for (int left = below(40); left > 0 && !reference_.empty(); --left) {
      const Edit edit = random_edit();
      apply(edit, reference_);
      both([&](World& world) { apply(edit, world); });
      ASSERT_EQ(world_->alive(edit.entity), edit.verb != Verb::Destroy);
    }
  }

  void edit_by_commands() {
    std::vector<std::pair<int, Edit>> keyed;
    for (int left = below(40); left > 0 && !reference_.empty(); --left)
      keyed.push_back({below(3), random_edit()});
    tick([&](World& world) {
      Commands commands = world.commands();
      for (const auto& [key, edit] : keyed) {
        commands.sort_key(key);
        apply(edit, commands);
      }
      const Entity made = commands.spawn(X{-1});
      commands.add(made, Link{made});
    });
    for (int turn = 0; turn < 3; ++turn) {
      for (const auto& [key, edit] : keyed) {
        if (key == turn) apply(edit, reference_);
      }
    }
    ASSERT_EQ(world_->query<const Link>().count(), 1U);
    const Entity made = (*world_->query<const Link>().begin()).to;
    both([&](World& world) { world.remove<Link>(made); });
    ASSERT_TRUE(reference_.insert({made, {{Which::X, {{-1}}}}}).second);
  }

  void write_by_query() {
    both([](World& world) { world.query<X, With<Mark>>().each([](X& x) { ++x.value; }); });
    for (auto& [entity, row] : reference_) {
      if (on(row, Which::X) && on(row, Which::Mark)) ++row[Which::X].values[0];
    }
  }

  void save(Saved& into) {
    world_->save(into.snapshot);
    into.reference = reference_;
    into.surroundings = surroundings_;
    into.twin.reset(new World(twin_->clone()));
  }

  // As it stands, through bytes, or through a delta against the present.
  void restore(const Saved& from, int way) {
    const Snapshot base = way == 2 ? world_->save() : Snapshot();
    if (way == 0) {
      world_->restore(from.snapshot);
    } else {
      world_->restore(world_->decode(from.snapshot.encode_delta(base, LocalValues::Include), base));
    }
    reference_ = from.reference;
    surroundings_ = from.surroundings;
    twin_.reset(new World(from.twin->clone()));
  }

  RandomStream dice_;
  Script queued_;
  Reference reference_;
  Surroundings surroundings_;
  std::vector<Entity> gained_;  // What the coming tick must be told.
  std::vector<Entity> lost_;
  std::unique_ptr<World> world_ = std::make_unique<World>();
  std::unique_ptr<World> twin_;  // Is never restored.
  std::array<Saved, 3> saved_;
};

TEST(Model, AgreesWithAMapThroughRandomOperations) {
  std::size_t largest = 0;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Model model(seed);
    for (int step = 1; step <= 300; ++step) {
      model.step();
      if (step % 5 == 0) model.check();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
      largest = std::max(largest, model.size());
    }
  }
  EXPECT_GT(largest, 1500U) << "no world outgrew the pages that all kinds of entity share";
}

}  // namespace
}  // namespace sametick::test
