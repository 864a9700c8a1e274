// A cell is a length byte, the value's bytes, and padding up to the width of the span's widest cell. A number
// is stored so that it tends to end in zero bytes, which are left off; so an empty cell is a neutral input.
#include "scenario/packed_inputs.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/error.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kCellBytesMax = 255;
constexpr std::size_t kBytesPerSpan = 200;  // Roughly, as a message.

// A double that came from a float has zeros in its low bytes. Reversing puts them last, where they are left
// off.
std::uint64_t reversed_bytes(std::uint64_t bits) {
  std::uint64_t reversed = 0;
  for (int byte = 0; byte < 8; ++byte, bits >>= 8) reversed = reversed << 8 | (bits & 0xFF);
  return reversed;
}

std::string cell_of(const Literal& value) {
  if (const auto* bytes = std::get_if<std::string>(&value)) return *bytes;
  std::uint64_t bits = 0;
  if (const auto* truth = std::get_if<bool>(&value)) bits = *truth ? 1 : 0;
  if (const auto* real = std::get_if<double>(&value))
    bits = reversed_bytes(std::bit_cast<std::uint64_t>(*real));
  if (const auto* number = std::get_if<std::int64_t>(&value))
    bits = std::rotl(static_cast<std::uint64_t>(*number), 1) ^ (*number < 0 ? ~std::uint64_t{1} : 0);
  std::string cell;
  for (; bits != 0; bits >>= 8) cell += static_cast<char>(bits);
  return cell;
}

Literal value_of(std::string_view cell, const Literal& type) {
  if (std::holds_alternative<std::string>(type)) return std::string(cell);
  std::uint64_t bits = 0;
  for (auto byte = cell.rbegin(); byte != cell.rend(); ++byte)
    bits = bits << 8 | static_cast<std::uint8_t>(*byte);
  if (std::holds_alternative<bool>(type)) return bits != 0;
  if (std::holds_alternative<double>(type)) return std::bit_cast<double>(reversed_bytes(bits));
  return static_cast<std::int64_t>(std::rotr(bits ^ ((bits & 1) != 0 ? ~std::uint64_t{1} : 0), 1));
}

void pack_one_input(std::vector<InputSpan>& spans) {
  SAMETICK_ASSERT(!spans.empty());
  std::size_t longest = 0;
  for (const InputSpan& span : spans) longest = std::max(longest, cell_of(span.value).size());
  const InputSpan& first = spans.front();
  const std::size_t width = longest + 1;
  const Tick ticks = spans.back().until - first.tick + 1;
  if (longest > kCellBytesMax || ticks >= (spans.size() - 1) * kBytesPerSpan / width) return;
  InputSpan packed{first.name, first.player, first.tick, spans.back().until, value_of({}, first.value)};
  packed.cells.resize(ticks * width);
  for (const InputSpan& span : spans) {
    const std::string bytes = cell_of(span.value);
    const std::string cell = static_cast<char>(bytes.size()) + bytes;
    for (Tick tick = span.tick; tick <= span.until; ++tick)
      cell.copy(&packed.cells[(tick - packed.tick) * width], cell.size());
  }
  spans = {std::move(packed)};
}

}  // namespace

std::vector<InputSpan> pack_inputs(std::vector<InputSpan> spans) {
  std::map<std::pair<std::string, std::uint32_t>, std::vector<InputSpan>> by_input;
  for (InputSpan& span : spans) by_input[{span.name, span.player}].push_back(std::move(span));
  std::vector<InputSpan> packed;
  for (auto& [key, own] : by_input) {
    pack_one_input(own);
    std::move(own.begin(), own.end(), std::back_inserter(packed));
  }
  return packed;
}

Literal packed_input_at(const InputSpan& span, Tick tick) {
  const std::size_t width = span.cells.size() / std::max<Tick>(span.until - span.tick + 1, 1);
  const std::string_view cell = std::string_view(span.cells).substr((tick - span.tick) * width, width);
  return value_of(cell.empty() ? cell : cell.substr(1, static_cast<std::uint8_t>(cell.front())), span.value);
}

}  // namespace sametick::harness
