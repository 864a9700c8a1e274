// Games with two mistakes, each of which must get its own name.
#include <ctime>
#include <random>

#include "herd.hpp"

namespace {
using namespace sametick::engine;

// A holiday changes the pasture early on, and a stampede draws from the system later. Both move the goals.
class HolidayAndStampede : public faults::Herd {
 public:
  explicit HolidayAndStampede(Run run) : Herd(run), fixed_(run.param("fixed", false)) {}

  void tick(Run run) {
    ++tick_;
    graze(run, [&](const Animal& /*animal*/) {
      const std::int32_t goal = roll_goal();
      if (fixed_) return goal;
      if (tick_ >= kStampede) return static_cast<std::int32_t>(std::random_device()() % kPasture);
      return (goal + static_cast<std::int32_t>(std::time(nullptr) / kSecondsPerDay % 7)) % kPasture;
    });
  }
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): hooks are found by name.
  void save(Writer out) const {
    Herd::save(out);
    out.write(tick_);
  }
  void load(Reader in) { in.read(animals_, dice_, tick_); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  static constexpr int kStampede = 40;
  static constexpr int kSecondsPerDay = 86400;
  bool fixed_;
  int tick_ = 0;
};

// A rocket burns for three ticks in the whole match. Its heat is a static, which is neither saved nor reset.
// Only a save, or a match abandoned, on one of two ticks shows that.
class StaticBurn {
 public:
  explicit StaticBurn(Run run)
      : fixed_(run.param("fixed", false)),
        component_(run.schema().component<Rocket>("Rocket", {{"height", &Rocket::height}})),
        fly_(run.phase({.name = "Fly"})) {}

  void tick(Run run) {
    static std::int32_t shared_heat = 0;
    std::int32_t& heat = fixed_ ? rocket_.heat : shared_heat;
    const PhaseScope scope = run.enter(fly_);
    ++rocket_.tick;
    const bool burns = rocket_.tick >= kIgnition && rocket_.tick < kIgnition + 3;
    rocket_.height += 1 + (burns ? ++heat : 0);
    if (rocket_.tick == kIgnition + 2) heat = 0;
  }
  void show(State state) const { state.put(component_, 1, rocket_); }
  void save(Writer out) const { out.write(rocket_); }
  void load(Reader in) { in.read(rocket_); }

 private:
  static constexpr std::int32_t kIgnition = 170;
  struct Rocket {
    std::int32_t tick, height, heat;
  };

  bool fixed_;
  Component<Rocket> component_;
  sametick_phase fly_;
  Rocket rocket_{};
};

const Simulation<HolidayAndStampede> kHolidayAndStampede("holiday-and-stampede",
                                                         "the date and entropy both move a herd");
const Simulation<StaticBurn> kStaticBurn("static-burn", "a static is neither saved nor reset");

}  // namespace
