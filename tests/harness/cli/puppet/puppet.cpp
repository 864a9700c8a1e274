// A simulation that misbehaves on request. Parameters stand for what a scenario asks; PUPPET_ variables in
// the environment stand for changes to the program's code.
#include <unistd.h>

#include <bit>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <sametick/engine.hpp>
#include <string>
#include <utility>
#include <vector>

namespace {
using namespace sametick::engine;

std::int64_t code_change(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? -1 : std::atoll(value);
}

bool has_played = false;

class Puppet {
 public:
  explicit Puppet(Run run)
      : body_(run.schema().component<Body>("Body", {{"x", &Body::x}, {"hp", &Body::hp}})),
        push_(run.schema().input<std::int64_t>("push", 0, 3)),
        move_(run.phase({.name = "Move", .reads = "", .writes = "Body"})),
        wear_(run.phase({.name = run.param("wear_name", "Wear"),
                         .reads = "",
                         .writes = "Body",
                         .after = run.param("wear_after", "Move")})),
        deed_(run.param("deed", "")),
        deed_tick_(run.param("deed_tick", 5)),
        bodies_(static_cast<std::size_t>(run.param("bodies", 3))),
        random_(run.seed()) {
    if (code_change("PUPPET_ADD_FIELD") > 0) age_ = run.schema().field<std::int32_t>("Body", "age");
    if (const std::string check = run.param("skip", ""); !check.empty())
      sametick_skip_check(run.get(), check.c_str(), "on request");
    for (Body& body : bodies_) body = {static_cast<float>(roll() % 8), 1000};
    if (deed_ == "warm up") static_cast<void>(run.enter(wear_));
    if (deed_ == "one match" && std::exchange(has_played, true)) throw std::runtime_error("played twice");
  }
  Puppet(const Puppet&) = delete;
  Puppet& operator=(const Puppet&) = delete;
  ~Puppet() {
    if (deed_ == "crash at the end" && is_loaded_) std::abort();
    if (deed_ == "differ, then crash" && is_loaded_) std::abort();
  }

  void tick(Run run) {
    ++tick_;
    {
      const PhaseScope scope = run.enter(move_);
      for (Body& body : bodies_) body.x += static_cast<float>(run.input(push_) + roll() % 4096) / 4;
    }
    const PhaseScope scope = run.enter(wear_);
    for (Body& body : bodies_) body.hp -= 1;
    if (tick_ == code_change("PUPPET_FLIP_TICK")) bodies_[1].hp ^= 1;
    if (sleep_us_ > 0) usleep(static_cast<useconds_t>(sleep_us_));
    if (tick_ == deed_tick_) do_deed(run);
    if (deed_ == "substeps") {
      sametick_phase_end(run.get());
      sametick_phase_begin(run.get(), move_);
    }
  }

  void show(State state) const {
    for (std::size_t id = 0; id < bodies_.size(); ++id) {
      state.put(body_, id, bodies_[id]);
      if (age_.get() >= 0) state.put(age_, id, 7);
    }
    if (deed_ == "blink" && tick_ == deed_tick_) state.put(body_, bodies_.size(), Body{0, getpid()});
  }
  void save(Writer out) const {
    out.write(bodies_, tick_, random_);
    if (deed_ == "draw on save" && tick_ == deed_tick_) ++random_;
  }
  void load(Reader in) {
    if (deed_ == "crash on load") std::abort();
    in.read(bodies_, tick_, random_);
    is_loaded_ = true;
    if (deed_ == "differ, then crash") ++random_;
  }

 private:
  struct Body {
    float x;
    std::int32_t hp;
  };

  std::uint32_t roll() {
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>(random_ >> 33);
  }

  void do_deed(Run run) {
    if (deed_ == "crash") std::abort();
    if (deed_ == "exit") std::exit(0);
    if (deed_ == "throw") throw std::runtime_error("the strings are tangled");
    if (deed_ == "nan") bodies_[0].x = std::numeric_limits<float>::quiet_NaN();
    if (deed_ == "process id") bodies_[0].hp = getpid();
    if (deed_ == "odd seeds" && run.seed() % 2 == 1) bodies_[0].hp = getpid();
    if (deed_ == "only seed 7" && run.seed() != 7) throw std::runtime_error("no such map");
    if (deed_ == "once only" && std::exchange(has_done_it_, true)) bodies_[0].hp = 0;
    if (deed_ == "suspend") {
      kill(getppid(), SIGSTOP);
      sleep(4);
      kill(getppid(), SIGCONT);
    }
    if (deed_ == "hang" || deed_ == "flood") hang();
  }

  [[noreturn]] void hang() const {
    if (const char* path = std::getenv("PUPPET_PID_FILE")) {
      std::FILE* file = std::fopen(path, "a");
      std::fprintf(file, "%d\n", getpid());
      std::fclose(file);
    }
    const std::string noise(1 << 16, 'x');
    while (deed_ == "flood") std::puts(noise.c_str());
    for (;;) pause();
  }

  Component<Body> body_;
  Field<std::int32_t> age_;
  Input<std::int64_t> push_;
  sametick_phase move_;
  sametick_phase wear_;
  std::string deed_;
  std::int64_t deed_tick_;
  std::vector<Body> bodies_;
  mutable std::uint64_t random_;
  bool is_loaded_ = false;
  bool has_done_it_ = false;
  std::int64_t tick_ = 0;
  std::int64_t sleep_us_ = code_change("PUPPET_SLEEP_US");
};

struct StubbornPuppet : Puppet {
  using Puppet::Puppet;
  void reorder(std::span<const sametick_phase> /*order*/) {}
};

const Simulation<Puppet> kPuppet("puppet", "misbehaves on request");
const Simulation<StubbornPuppet> kStubborn("stubborn", "is given another order, and keeps its own");

}  // namespace
