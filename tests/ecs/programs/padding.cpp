// A save holds a struct's members and none of its padding. Each compiler finds padding in its own way, so
// this program needs no library, and any compiler can build it. It exits with the number of types that are
// wrong.
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <optional>
#include <sametick/engine.hpp>
#include <string>

namespace {

std::string saved;
int wrong = 0;

// Saves a T whose every bit is set. `expected` has `#` for a byte that is kept, and `.` for one that is
// zeroed.
template <class T>
void expect(const char* name, const std::string& expected) {
  static sametick::engine::detail::BytesOf<T> memory;
  std::memset(memory.bytes, 0xff, sizeof(T));
  saved.clear();
  sametick::engine::Writer(reinterpret_cast<sametick_run*>(&saved))
      .write(*reinterpret_cast<T*>(memory.bytes));
  for (char& byte : saved) byte = byte == 0 ? '.' : byte == '\xff' ? '#' : static_cast<char>('0' + byte);
  if (saved == expected) return;
  std::printf("%s is saved as %.200s, not as %.200s\n", name, saved.c_str(), expected.c_str());
  ++wrong;
}

std::string times(std::size_t count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

enum class Team : std::uint8_t { Red };
struct Unit {
  Team team;
  float x;
  std::uint16_t hp;
};
struct Nothing {};
class Secret {
 public:
  constexpr explicit Secret(double value) : value_(value) {}
  [[nodiscard]] double value() const { return known_ != 0 ? value_ : 0; }

 private:
  char known_ = 1;
  double value_;
};
struct Army : Unit {
  Unit guards[2][1];
  std::array<Unit, 2> scouts;
  Nothing nothing;
  Secret secret;
};
struct Horde {
  std::uint8_t count;
  Unit units[1000];
  std::uint16_t wave;
  double time;
};
struct Point {
  float x, y;
};

#if !defined(__clang__) || __clang_major__ >= 15
struct Flags {
  std::uint32_t low : 3;
  Team team : 8;
  std::uint32_t : 0;
  bool last : 1;
};
struct Either {
  char kind;
  union {
    char letter;
    std::uint16_t number;
  };
  std::optional<float> maybe;
};
struct Linked {
  char kind;
  const Linked* next;
  const char* text;
  struct Unknown* unknown;
  void (*call)();
};
struct [[gnu::packed]] Packed {
  char kind;
  float x;
};
#endif

}  // namespace

extern "C" void sametick_write_save(sametick_run* /*run*/, const void* data, std::size_t size) {
  saved.append(static_cast<const char*>(data), size);
}
extern "C" void sametick_postpone_save(sametick_run* /*run*/) {}
extern "C" sametick_status sametick_recorder_postpone_save(sametick_recorder* /*recorder*/) {
  return SAMETICK_OK;
}
extern "C" sametick_status sametick_recorder_write_save(sametick_recorder* /*recorder*/, const void* /*data*/,
                                                        std::size_t /*size*/) {
  return SAMETICK_MISUSE;
}

int main() try {
  const std::string unit = "#...######..";
  expect<Unit>("Unit", unit);
  expect<Unit[3]>("Unit[3]", times(3, unit));
  expect<Army>("Army", times(5, unit) + "....#.......########");
  expect<Horde>("Horde", "#..." + times(1000, unit) + "##..########");
  expect<Point>("Point", "########");
  expect<std::uint16_t[2]>("numbers", "####");
#if !defined(__clang__) || __clang_major__ >= 15
  expect<Flags>("Flags", "7#..1...");
  expect<Either>("Either", "#.#######...");
  expect<Linked>("Linked", "#......." + times(32, "#"));
  expect<Packed>("Packed", "#####");
#endif

  std::vector<Unit> units(500);
  std::memset(static_cast<void*>(units.data()), 0xff, units.size() * sizeof(Unit));
  units.back().hp = 7;
  saved.clear();
  sametick::engine::Writer(reinterpret_cast<sametick_run*>(&saved)).write(units);
  std::vector<Unit> loaded;
  sametick::engine::Reader(saved.data(), saved.size()).read(loaded);
  if (loaded.size() != 500 || loaded.back().hp != 7 || saved.back() != 0) {
    std::puts("a vector keeps its padding, or does not load");
    ++wrong;
  }
  return wrong;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
