// A game with the faults that need no save: in memory, and in calls. The parameter `fault` chooses one. A
// comment at the end of a line marks it for the tests.
#include <cstring>
#include <ctime>
#include <memory>
#include <sametick/engine.hpp>
#include <string>
#include <thread>
#include <vector>

extern "C" long quarry_luck();

namespace {
using namespace sametick::engine;

struct Cart {
  int wheels;
  float load;
  bool is_full;
};

struct Survey {
  int depth;
  int veins[3];
};

// The compiler must not see which members these leave unset.
template <class Type>
[[gnu::noinline]] Type* hidden(Type* pointer) {
  __asm__ volatile("" : "+r"(pointer) : : "memory");
  return pointer;
}

[[gnu::noinline]] int survey() {
  Survey found;  // declares found
  Survey* filled = hidden(&found);
  filled->depth = filled->veins[0] = filled->veins[2] = 1;
  return hidden(&found)->veins[1];  // reads veins
}

class Quarry {
 public:
  explicit Quarry(Run run)
      : fault_(run.param("fault", "none")),
        bonus_(run.param("bonus", 1)),
        stone_field_(run.schema().global<std::int64_t>("Quarry", "stone")),
        dig_(run.phase({.name = "Dig"})) {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(dig_);
    if (++day_ == 2) carts_.push_back({4, 1, false});  // grows carts
    if (day_ == 3) first_ = carts_.data();
    if (day_ == 4) carts_.resize(100);   // moves carts
    stone_ += day_ == 6 ? dig() : 1000;  // writes stone
  }
  void show(State state) const { state.put(stone_field_, 0, stone_); }

 private:
  std::int64_t dig() {
    if (fault_ == "local") return survey();
    if (fault_ == "passing") {
      const std::unique_ptr<Cart> cart(new Cart);  // allocates cart
      hidden(cart.get())->wheels = 4;
      cart->is_full = false;
      return hidden(cart.get())->load > 0 ? 1 : 0;  // reads load
    }
    if (fault_ == "stale") return first_->wheels;                       // reads wheels
    if (fault_ == "library") return quarry_luck() % 1000;               // calls library
    if (fault_ == "cores") return std::thread::hardware_concurrency();  // counts cores
    if (fault_ == "zone") {
      const std::time_t noon = 1'000'000'000;
      static_cast<void>(std::localtime(&noon));
      return std::localtime(&noon)->tm_hour;  // reads zone
    }
    return bonus_;
  }

  std::string fault_;
  std::int64_t bonus_;
  Field<std::int64_t> stone_field_;
  sametick_phase dig_;
  int day_ = 0;
  std::int64_t stone_ = 0;
  std::vector<Cart> carts_;
  const Cart* first_ = nullptr;
};

const Simulation<Quarry> kQuarry("quarry", "a quarry with a choice of faults");

}  // namespace

int main(int argc, char** argv) { return sametick_main(argc, argv); }
