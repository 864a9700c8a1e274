// Birds steer by their neighbours, whom a grid finds. It shows heavy work as parallel jobs.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <sametick/ecs.hpp>
#include <span>
#include <vector>

namespace flock {
using namespace sametick;

inline constexpr float kSight = 1;  // Also the size of a cell.
inline constexpr float kSpeed = 2;
inline constexpr int kBirdsPerCell = 6;

struct Bird {
  Vec2 at;
  Vec2 velocity;
};
SAMETICK_COMPONENT(Bird, at, velocity);

// From 0, when each bird flies its own way, to 1, when each flies as its neighbours do.
struct Harmony {
  float mean;
};
SAMETICK_COMPONENT(Harmony, mean);

struct Agreement {
  float cosine;
};
SAMETICK_COMPONENT(Agreement, cosine);

// A copy of the birds, sorted by cell. Jobs read the copy while they move the birds, so none sees another's
// work. It is built anew on each tick, so it need not be saved.
class Grid {
 public:
  static constexpr std::string_view kName = "Grid";

  explicit Grid(std::size_t side) : side_(side), ends_(side * side + 1) {}

  [[nodiscard]] float size() const { return static_cast<float>(side_) * kSight; }

  void build(const Query<const Bird>& birds) {
    std::fill(ends_.begin(), ends_.end(), 0);
    birds.each([&](const Bird& bird) { ++ends_[cell_of(bird.at)]; });
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    sorted_.resize(ends_.back());
    birds.each([&](const Bird& bird) { sorted_[--ends_[cell_of(bird.at)]] = bird; });
  }

  // Visits the birds of the nine cells around a point, always in the same order.
  template <class Visit>
  void visit_around(Vec2 at, Visit visit) const {
    const auto [left, right] = lines_around(at.x);
    const auto [top, bottom] = lines_around(at.y);
    for (std::size_t row = top; row < bottom; ++row) {
      for (std::size_t i = ends_[row * side_ + left]; i < ends_[row * side_ + right]; ++i) visit(sorted_[i]);
    }
  }

 private:
  [[nodiscard]] std::size_t line_of(float coordinate) const {
    if (!(coordinate > 0)) return 0;
    return coordinate < size() ? static_cast<std::uint32_t>(coordinate / kSight) : side_ - 1;
  }
  [[nodiscard]] std::pair<std::size_t, std::size_t> lines_around(float coordinate) const {
    const std::size_t line = line_of(coordinate);
    return {line > 0 ? line - 1 : 0, std::min(line + 2, side_)};
  }
  [[nodiscard]] std::size_t cell_of(Vec2 at) const { return line_of(at.y) * side_ + line_of(at.x); }

  std::size_t side_;
  std::vector<std::uint32_t> ends_;  // Where each cell's birds end while building, and begin after it.
  std::vector<Bird> sorted_;
};

inline void fly(Bird& bird, Agreement& agreement, Service<const Grid> grid, const Time& time) {
  Vec2 heading, closer, apart;
  grid->visit_around(bird.at, [&](const Bird& other) {
    const Vec2 gap = other.at - bird.at;
    const float squared = dot(gap, gap);
    if (squared == 0 || squared > kSight * kSight) return;
    heading += other.velocity;
    closer += gap;
    apart -= gap / (squared + 0.01F);
  });
  heading = normalized(heading);
  const Vec2 steering = heading * 8 + normalized(closer) + apart * 0.5F;
  bird.velocity = normalized(bird.velocity + steering * time.dt) * kSpeed;
  agreement.cosine = dot(bird.velocity, heading) / kSpeed;

  // The sky wraps around.
  const auto wrapped = [size = grid->size()](float x) { return x < 0 ? x + size : x >= size ? x - size : x; };
  const Vec2 next = bird.at + bird.velocity * time.dt;
  bird.at = {wrapped(next.x), wrapped(next.y)};
}

inline void measure(Query<const Agreement> birds, Single<Harmony> harmony) {
  const float sum = birds.reduce(
      0.0F, [](float& part, const Agreement& each) { part += each.cosine; },
      [](float a, float b) { return a + b; });
  harmony->mean = sum / static_cast<float>(std::max<std::size_t>(birds.count(), 1));
}

inline void set_up(World& world, int birds) {
  std::size_t side = 1;
  while (side * side * kBirdsPerCell < static_cast<std::size_t>(birds)) ++side;
  const float size = world.provide(Grid(side)).size();
  world.set_singleton(Harmony{});

  world.system("BuildGrid", [](Query<const Bird> all, Service<Grid> grid) { grid->build(all); });
  world.system("Fly", fly).parallel().after("BuildGrid");
  world.system("Measure", measure).after("Fly");

  RandomStream random = world.random().stream("start");
  for (int i = 0; i < birds; ++i) {
    const Vec2 at{random.uniform(0, size), random.uniform(0, size)};
    const float angle = random.uniform(-math::kPi, math::kPi);
    world.spawn(Bird{at, Vec2{math::cos(angle), math::sin(angle)} * kSpeed}, Agreement{});
  }
}

}  // namespace flock
