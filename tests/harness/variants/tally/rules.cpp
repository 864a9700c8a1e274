// Five rules that give other results on other platforms. The cast is undefined behaviour on purpose.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>

namespace {

struct Flags {
  std::uint8_t team : 2;
  std::uint32_t level : 4;
};

}  // namespace

std::int64_t score(const std::string& fault, int tick) {
  if (fault == "cast") return static_cast<std::uint8_t>(300.0 * tick);
  if (fault == "marker") return static_cast<char>(-tick) < 0 ? tick : 0;
  if (fault == "flags") return tick * static_cast<std::int64_t>(sizeof(Flags));
  if (fault == "sum") return static_cast<std::int64_t>((tick * 0.1 - tick / 10.0) * 1e18) + tick;
  if (fault == "ties") {
    int order[100];
    std::iota(order, order + 100, tick);
    std::sort(order, order + 100, [](int a, int b) { return a % 3 < b % 3; });
    return order[0] + 100 * order[50];
  }
  return tick;
}
