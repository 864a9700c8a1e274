// The floor: `drift` on plain arrays, with no entities that can come and go.
#include <cstring>

#include "state/hash.hpp"
#include "workloads.hpp"

namespace bench {
namespace {

struct Arrays {
  explicit Arrays(std::size_t entities)
      : positions(entities, kPosition), velocities(entities, kVelocity), healths(entities, kHealth) {}

  void tick() {
    for (std::size_t i = 0; i < positions.size(); ++i) drift::kMove(positions[i], velocities[i], kTime);
    for (Health& health : healths) drift::kRegen(health);
  }

  // Of only what a tick writes.
  [[nodiscard]] std::uint64_t digest() const {
    using namespace sametick::harness;
    return hash_bytes(bytes_of(positions.data(), positions.size())) +
           hash_bytes(bytes_of(healths.data(), healths.size()));
  }

  void copy_written(const Arrays& from) {
    std::memcpy(positions.data(), from.positions.data(), positions.size() * sizeof(Position));
    std::memcpy(healths.data(), from.healths.data(), healths.size() * sizeof(Health));
  }

  std::vector<Position> positions;
  std::vector<Velocity> velocities;
  std::vector<Health> healths;
};

struct SavedArrays {
  explicit SavedArrays(std::size_t entities) : live(entities), saved(entities) {}

  Arrays live;
  Arrays saved;
};

[[maybe_unused]] const bool kAdded = [] {
  benchmark::AddCustomContext("compiler", SAMETICK_COMPILER);
  benchmark::AddCustomContext("hash", sametick::harness::hash_kernels().back().name);
  const auto plain = subjects([](std::size_t entities) { return std::make_unique<Arrays>(entities); });
  add_case("tick/arrays", plain, kTick);
  add_case("tick_digest/arrays", plain, kTickDigest);

  // The least that a digest of every page can cost.
  const auto bytes = subjects([](std::size_t entities) {
    return std::make_unique<std::string>(
        entities * (sizeof(Position) + sizeof(Velocity) + sizeof(Health) + sizeof(Cold)), 1);
  });
  add_case("digest_all/arrays", bytes, [](const std::string& all, Pause) {
    benchmark::DoNotOptimize(sametick::harness::hash_bytes(all));
  });

  const auto saved = subjects([](std::size_t entities) { return std::make_unique<SavedArrays>(entities); });
  add_case("save/arrays", saved, [](SavedArrays& both, Pause pause) {
    pause([&] { both.live.tick(); });
    both.saved.copy_written(both.live);
  });
  add_case("restore/arrays", saved, [](SavedArrays& both, Pause pause) {
    pause([&] { both.live.tick(); });
    both.live.copy_written(both.saved);
  });
  return true;
}();

}  // namespace
}  // namespace bench
