// Drives a world and a map with the same random operations. The map says what must be there; a
// twin that is never restored says which ids must come next.
#include <map>
#include <memory>

#include "support.hpp"

namespace sametick::test {
namespace {

// A component as the reference keeps it: one number, none for a tag, or a buffer's elements.
struct Held {
  Numbers values;
  bool enabled = true;
  bool operator==(const Held&) const = default;
};

enum class Which { X, Mark, Items };
using Row = std::map<Which, Held>;
using Reference = std::map<Entity, Row>;  // In ascending order of index.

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

Reference read_back(const World& world) {
  Reference found;
  for (const Entity entity : world.query<Entity>()) {
    Row& row = found[entity];
    if (const X* x = world.find<X>(entity)) row[Which::X] = {{x->value}, world.enabled<X>(entity)};
    if (world.has<Mark>(entity)) row[Which::Mark] = {{}, world.enabled<Mark>(entity)};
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
    script(*world_, "Queue", [this](World& world) { queued_(world); });
    twin_.reset(new World(world_->clone()));
    for (Saved& saved : saved_) save(saved);
  }

  void step() {
    const int roll = below(100);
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
    queued_ = [&](World& world) {
      Commands commands = world.commands();
      for (const auto& [key, edit] : keyed) {
        commands.sort_key(key);
        apply(edit, commands);
      }
      const Entity made = commands.spawn(X{-1});
      commands.add(made, Link{made});
    };
    both([](World& world) { world.tick(); });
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
    twin_.reset(new World(from.twin->clone()));
  }

  RandomStream dice_;
  Script queued_;
  Reference reference_;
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
