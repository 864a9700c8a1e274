// A noisy game that keeps state in many kinds of variable, and saves none of them. The parameter `fault` says
// which of them the harvest depends on. All the others differ after a load too, and are harmless.
#include <sys/stat.h>

#include <chrono>
#include <cstdlib>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <sametick/engine.hpp>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

namespace {
using namespace sametick::engine;

struct Weather {
  enum class Sky : std::uint8_t { kClear, kStorm };
  Sky sky = Sky::kClear;
  unsigned windy : 1 = 0;
  int frost : 5 = 0;
  float rain = 0;
};
Weather g_weather;
thread_local int t_luck;

struct Animal {
  virtual ~Animal() = default;
  virtual void feed() = 0;
  [[nodiscard]] virtual int yield() const = 0;
};
struct Cow final : Animal {
  void feed() override { milk = 4; }
  [[nodiscard]] int yield() const override { return milk; }
  int milk = 0;
};

struct Plot {
  int seeds = 0;
  int weeds = 0;
};
struct Order {
  int amount;
  std::unique_ptr<Order> next;
};

struct Profiler {
  std::vector<std::int64_t> samples;
  std::map<std::string, int> calls;
  std::string log;
  std::unordered_map<int, int> squares;  // A cache that is always right.
};

class Farm {
 public:
  explicit Farm(Run run)
      : fault_(run.param("fault", "none")),
        barn_component_(run.schema().component<Barn>("Barn", {{"grain", &Barn::grain}})),
        harvest_(run.phase({.name = "Harvest"})) {
    barn_.grain = static_cast<std::int32_t>(run.seed() % 100);
    if (run.param("threaded", false))
      std::thread([] { std::this_thread::sleep_for(std::chrono::hours(1)); }).detach();
    favourite_ = &plots_[0];
    umask(022);
    if (const std::int64_t mebibytes = run.param("ballast", 0); mebibytes > 0)
      ballast_.assign(mebibytes << 17, 1.5);
  }

  void tick(Run run) {
    const PhaseScope scope = run.enter(harvest_);
    ++barn_.day;
    profile();
    if (barn_.day == 3) sow();
    if (barn_.day == 9) seedlings_ = saplings_ + 1;
    barn_.grain += profiler_.squares.try_emplace(barn_.day, barn_.day * barn_.day).first->second;
    if (barn_.day == 20) barn_.grain += bonus();
  }
  void present(Run /*run*/, std::uint32_t /*player*/) {
    if (barn_.day == 5) saplings_ = 7;  // writes saplings
    profile();
  }
  void show(State state) const { state.put(barn_component_, 1, barn_); }
  void save(Writer out) const { out.write(barn_); }
  void load(Reader in) { in.read(barn_); }

 private:
  struct Barn {
    std::int32_t grain, day;
  };

  void profile() {
    profiler_.samples.push_back(std::chrono::steady_clock::now().time_since_epoch().count());
    ++profiler_.calls["day " + std::to_string(barn_.day % 7)];
    profiler_.log += "another day has passed\n";
  }

  void sow() {
    g_weather.rain = 1.5F;  // writes rain
    g_weather.sky = Weather::Sky::kStorm;
    g_weather.windy = 1;
    g_weather.frost = -3;
    t_luck = 2;
    shed_->weeds = 3;
    umask(027);
    static_cast<void>(std::rand() + lrand48());
    for (Plot& plot : plots_) plot = {5, 6};
    for (std::size_t row = 0; row < 4; ++row) rows_[row].seeds = 9;
    favourite_ = &plots_[2];
    prices_["oats"] = 8;
    animal_->feed();
    name_ = "a name that is too long to lie inside its string";
    queue_ = {1, 2, 3};
    chores_ = {4, 5};
    orders_ = std::make_unique<Order>(Order{1, std::make_unique<Order>(Order{2, nullptr})});
    std::swap(rota_[0], rota_[2]);
    sun_ = water_ = 1;
  }

  [[nodiscard]] int bonus() const {
    if (fault_ == "global") return static_cast<int>(g_weather.rain * 2);  // reads rain
    if (fault_ == "enum") return g_weather.sky == Weather::Sky::kStorm ? 1 : 0;
    if (fault_ == "bits") return g_weather.frost;
    if (fault_ == "element") return plots_[3].weeds;
    if (fault_ == "array") return rows_[2].seeds;
    if (fault_ == "pointer") return static_cast<int>(favourite_ - plots_.data());
    if (fault_ == "map") return prices_.at("oats");
    if (fault_ == "virtual") return animal_->yield();
    if (fault_ == "string") return name_.back();
    if (fault_ == "deque") return queue_.empty() ? 0 : queue_.back();
    if (fault_ == "list") return chores_.empty() ? 0 : chores_.back();
    if (fault_ == "chain") return orders_ ? orders_->next->amount : 0;
    if (fault_ == "order") return rota_.front();
    if (fault_ == "pair") return sun_ * water_;
    if (fault_ == "arena") return shed_->weeds;
    if (fault_ == "rand") return std::rand() % 1000;
    if (fault_ == "drand48") return static_cast<int>(lrand48() % 1000);
    if (fault_ == "seedlings") return seedlings_;
    if (fault_ == "umask") return static_cast<int>(umask(022));
    return fault_ == "luck" ? t_luck : 0;
  }

  std::string fault_;
  Component<Barn> barn_component_;
  sametick_phase harvest_;
  Barn barn_{};
  Profiler profiler_;
  std::vector<Plot> plots_{6};
  std::unique_ptr<Plot[]> rows_ = std::make_unique<Plot[]>(4);
  const Plot* favourite_ = nullptr;
  std::map<std::string, int> prices_{{"barley", 1}, {"oats", 2}};
  std::unique_ptr<Animal> animal_ = std::make_unique<Cow>();
  std::string name_ = "farm";
  std::deque<int> queue_;
  std::list<int> chores_;
  std::unique_ptr<Order> orders_;
  std::vector<int> rota_{1, 2, 3};
  int sun_ = 0;
  int water_ = 0;
  alignas(Plot) char arena_[512] = {};
  Plot* shed_ = new (arena_ + 64) Plot;
  int saplings_ = 0;
  int seedlings_ = 0;
  std::vector<double> ballast_;
};

const Simulation<Farm> kFarm("farm", "a farm that saves only its barn");

}  // namespace

int main(int argc, char** argv) { return sametick_main(argc, argv); }
