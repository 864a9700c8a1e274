// Faults that no one build can see: each build agrees with itself, and not with another.
// This file needs only the C API and its wrapper, so that any toolchain can build it.
#include <algorithm>
#include <random>
#include <sametick/engine.hpp>

#include "dice.h"

namespace {
using namespace sametick::engine;

struct Spark {
  float x, y;
  std::int32_t rank;
};

// One phase, which applies a rule to a shower of sparks.
class Shower {
 public:
  void show(State state) const { state.put_all(spark_, sparks_); }
  void save(Writer out) const { out.write(sparks_, dice_); }
  void load(Reader in) { in.read(sparks_, dice_); }

 protected:
  Shower(Run run, const char* phase)
      : fixed_(run.param("fixed", false)),
        phase_(run.phase({.name = phase})),
        dice_{run.seed()},
        spark_(run.schema().component<Spark>("Spark",
                                             {{"x", &Spark::x}, {"y", &Spark::y}, {"rank", &Spark::rank}})) {
    for (Spark& spark : sparks_) {
      spark.x = roll_between(&dice_, -10, 10);
      spark.y = roll_between(&dice_, -10, 10);
    }
  }

  bool fixed_;
  sametick_phase phase_;
  Dice dice_;
  std::array<Spark, 40> sparks_{};

 private:
  Component<Spark> spark_;
};

// On x86-64, GCC evaluates arguments from the right, and Clang from the left.
class ArgumentOrder : public Shower {
 public:
  explicit ArgumentOrder(Run run) : Shower(run, "Scatter") {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(phase_);
    for (Spark& spark : sparks_) {
      if (fixed_) {
        const float dx = roll_between(&dice_, -1, 1);
        nudge(spark, dx, roll_between(&dice_, -1, 1));
      } else {
        nudge(spark, roll_between(&dice_, -1, 1), roll_between(&dice_, -1, 1));
      }
    }
  }

 private:
  static void nudge(Spark& spark, float dx, float dy) {
    spark.x += dx;
    spark.y += dy;
  }
};

// The standard leaves the default engine, and the arithmetic of distributions, to each library.
// Between libstdc++ 12 and libc++ 19 it is the engine that differs.
class Distribution : public Shower {
 public:
  explicit Distribution(Run run) : Shower(run, "Gust") {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(phase_);
    std::default_random_engine generator(static_cast<std::uint32_t>(roll_bits(&dice_)));
    std::uniform_real_distribution<float> gust(-1, 1);
    for (Spark& spark : sparks_) spark.x += fixed_ ? roll_between(&dice_, -1, 1) : gust(generator);
  }
};

// Sparks are ranked by the row that they are in, and std::sort leaves ties in an order of its own.
class SortTies : public Shower {
 public:
  explicit SortTies(Run run) : Shower(run, "Rank") {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(phase_);
    std::vector<Spark*> ranking;
    ranking.reserve(sparks_.size());
    for (Spark& spark : sparks_) {
      spark.y += roll_between(&dice_, -1, 1);
      ranking.push_back(&spark);
    }
    const auto lower = [](const Spark* a, const Spark* b) {
      return static_cast<int>(a->y / 4) < static_cast<int>(b->y / 4);
    };
    if (fixed_) {
      std::stable_sort(ranking.begin(), ranking.end(), lower);
    } else {
      std::sort(ranking.begin(), ranking.end(), lower);
    }
    for (std::int32_t rank = 0; Spark * spark : ranking) spark->rank = rank++;
  }
};

// -1 marks a spark that is outside every zone. A plain char is unsigned on AArch64 Linux, so there it is 255.
class CharMarker : public Shower {
 public:
  explicit CharMarker(Run run) : Shower(run, "Score") {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(phase_);
    for (Spark& spark : sparks_) {
      spark.x += roll_between(&dice_, -1, 1);
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): this misuse is the fault.
      const int zone = fixed_ ? zone_of<std::int8_t>(spark) : zone_of<char>(spark);
      if (zone >= 0) spark.rank += zone;
    }
  }

 private:
  template <class Zone>
  static Zone zone_of(const Spark& spark) {
    return static_cast<Zone>(spark.x >= 0 && spark.x < 8 ? static_cast<int>(spark.x) : -1);
  }
};

// Stands for code that was built without -ffp-contract=off: where the CPU can, a * b + c is rounded once.
#if defined(__clang__)
float contracted(float a, float b, float c) {
#pragma clang fp contract(on)
  return a * b + c;
}
#elif defined(__GNUC__)
__attribute__((noinline, optimize("O2", "fp-contract=fast"))) float contracted(float a, float b, float c) {
  return a * b + c;
}
#else
float contracted(float a, float b, float c) { return a * b + c; }
#endif

class FusedMultiplyAdd : public Shower {
 public:
  explicit FusedMultiplyAdd(Run run) : Shower(run, "Drift") {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(phase_);
    for (Spark& spark : sparks_)
      spark.x = fixed_ ? spark.y * 0.37F + spark.x : contracted(spark.y, 0.37F, spark.x);
  }
};

const Simulation<ArgumentOrder> kArgumentOrder("argument-order",
                                               "two random draws are arguments of one call");
const Simulation<Distribution> kDistribution("distribution", "std::uniform_real_distribution moves things");
const Simulation<SortTies> kSortTies("sort-ties", "std::sort breaks ties");
const Simulation<CharMarker> kCharMarker("char-marker", "a negative marker is kept in a plain char");
const Simulation<FusedMultiplyAdd> kFused("fused-multiply-add", "a multiply and an add are fused");

}  // namespace
