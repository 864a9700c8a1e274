// The workloads on our runtime. Digests come from the flight recorder, as they would in a game.
#include <cmath>
#include <optional>
#include <sametick/detail/inspector.hpp>
#include <sametick/grid.hpp>

#include "flock.hpp"
#include "support/spare_types.hpp"
#include "support/world_digest.hpp"
#include "workloads.hpp"

namespace bench {
namespace {

class Runtime {
 public:
  using Handle = sametick::Entity;

  template <class... Ts>
  Handle spawn(const Ts&... components) {
    return world.spawn(components...);
  }
  void destroy(Handle entity) { world.destroy(entity); }
  template <class T>
  void add(Handle entity, const T& component) {
    world.add(entity, component);
  }
  template <class T>
  void remove(Handle entity) {
    world.remove<T>(entity);
  }
  template <class T>
  const T& get(Handle entity) {
    return world.get<const T>(entity);
  }
  template <class T>
  void declare() {
    world.declare<T>();
  }
  template <int kCount>
  void declare_spare_types() {
    spare::with_types<kCount>([&](auto... types) { world.declare<decltype(types)...>(); });
  }

  template <class... Ts, class Function>
  void system(Function function) {
    world.system(std::to_string(systems_++), function);
  }
  void tick() { world.tick(); }

  template <class... Ts>
  void keep() {
    digest_.emplace(world);
  }
  // The entities' own tables too.
  void touch_all() {
    for (const auto& table : sametick::detail::Inspector::storage(world).tables()) {
      const sametick::detail::Column& column = table->columns[0];
      std::copy_n(column.occupied, column.summary_words(), column.fresh);
    }
  }
  std::uint64_t digest() { return (*digest_)(); }

  sametick::World world;
  sametick::Snapshot saved;

 private:
  std::optional<sametick::WorldDigest> digest_;
  int systems_ = 0;
};

// Stamps the pages of 1% of the entities, side by side, in all four components.
void digest_one_percent(Runtime& ecs, Pause /*pause*/) {
  const auto entities = static_cast<std::uint32_t>(ecs.world.entity_count());
  for (std::uint32_t index = entities / 2; index <= entities / 2 + entities / 100; index += 100) {
    const sametick::Entity entity{index, 0};
    ++ecs.world.get<Position>(entity).x;
    ++ecs.world.get<Velocity>(entity).x;
    ++ecs.world.get<Health>(entity).hp;
    ++ecs.world.get<Cold>(entity).words[0];
  }
  benchmark::DoNotOptimize(ecs.digest());
}

void add_save_cases() {
  const auto worlds = subjects([](std::size_t entities) {
    auto ecs = make_drift<Runtime>(entities);
    ecs->world.save(ecs->saved);
    return ecs;
  });
  add_case("save/sametick", worlds, [](Runtime& ecs, Pause pause) {
    pause([&] { ecs.tick(); });
    ecs.world.save(ecs.saved);
  });
  add_case("restore/sametick", worlds, [](Runtime& ecs, Pause pause) {
    pause([&] { ecs.tick(); });
    ecs.world.restore(ecs.saved);
  });
  add_case("encode/sametick", worlds,
           [](Runtime& ecs, Pause) { benchmark::DoNotOptimize(ecs.saved.encode()); }, {10'000, 100'000});
}

// A square map with as many cells as other cases have entities.
void add_grid_cases() {
  const auto maps = subjects([](std::size_t cells) {
    auto ecs = std::make_unique<Runtime>();
    const auto side = static_cast<int>(std::sqrt(cells));
    sametick::make_grid<Health>(ecs->world, side, side);
    ecs->keep();
    return ecs;
  });
  const auto write_cell = [](Runtime& ecs) {
    const auto map = sametick::grid_of<Health>(ecs.world);
    map.set(50, 50, {map.at(50, 50).hp + 1, 0});
  };
  add_case("grid_digest/sametick", maps, [=](Runtime& ecs, Pause) {
    write_cell(ecs);
    benchmark::DoNotOptimize(ecs.digest());
  });
  add_case("grid_save/sametick", maps, [=](Runtime& ecs, Pause) {
    write_cell(ecs);
    ecs.world.save(ecs.saved);
  });
}

// A tick of 100 such systems, in a world of entities that they do not match.
template <class Function>
void add_idle_case(const std::string& work, Function function) {
  const auto make = [function](std::size_t entities) {
    auto ecs = std::make_unique<Runtime>();
    for (int i = 0; i < 100; ++i) ecs->system(function);
    for (std::size_t i = 0; i < entities; ++i) ecs->spawn(kPosition);
    return ecs;
  };
  add_case(work + "/sametick", subjects(make), kTick);
}

// Always the same tick, since birds that have gathered take longer.
void add_flock_case(const std::string& work, std::size_t workers) {
  const auto make = [workers](std::size_t birds) {
    auto ecs = std::make_unique<Runtime>();
    flock::set_up(ecs->world, static_cast<int>(birds));
    ecs->world.set_workers(workers);
    ecs->world.save(ecs->saved);
    return ecs;
  };
  const auto tick = [](Runtime& ecs, Pause pause) {
    pause([&] { ecs.world.restore(ecs.saved); });
    ecs.tick();
  };
  add_case(work + "/sametick", subjects(make), tick, {10'000, 100'000});
}

[[maybe_unused]] const bool kAdded = [] {
  add_all_cases<Runtime>("sametick");
  add_case("digest_one_percent/sametick", subjects(make_drift<Runtime>), digest_one_percent);
  add_save_cases();
  add_grid_cases();
  add_idle_case("empty_systems", [](const Time&) {});
  add_idle_case("unmatched_systems", drift::kMove);
  add_flock_case("flock_1_worker", 1);
  add_flock_case("flock_2_workers", 2);
  return true;
}();

}  // namespace
}  // namespace bench
