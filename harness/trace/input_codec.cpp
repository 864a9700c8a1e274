#include "trace/input_codec.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

#include "base/error.hpp"
#include "trace/limits.hpp"

namespace sametick::harness {
namespace {

template <class InputOfPlayer>
std::uint64_t input_key(const InputOfPlayer& input) {
  return std::uint64_t{input.input} << 32 | input.player;
}

std::string stored_value(Type type, const Literal& value) {
  if (type == Type::kBytes) return std::get<std::string>(value);
  std::string bytes;
  if (type == Type::kBool && std::get<bool>(value)) bytes = "\1";
  if (type == Type::kF64 && std::bit_cast<std::uint64_t>(std::get<double>(value)) != 0) {
    append_fixed(bytes, std::get<double>(value));
  }
  if (type == Type::kI64 && std::get<std::int64_t>(value) != 0) {
    const std::int64_t number = std::get<std::int64_t>(value);
    append_varint(bytes, static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63));
  }
  return bytes;
}

Literal input_value(Type type, std::string_view bytes) {
  if (type == Type::kBytes) return std::string(bytes);
  WireReader in(bytes);
  const std::uint64_t bits = type == Type::kF64 ? in.fixed<std::uint64_t>() : in.varint();
  if (in.left() != 0 || bits == 0 || (type == Type::kBool && bits != 1)) {
    malformed("an input's value does not fit its type");
  }
  if (type == Type::kBool) return true;
  if (type == Type::kF64) return std::bit_cast<double>(bits);
  return static_cast<std::int64_t>(bits >> 1 ^ (0 - (bits & 1)));
}

}  // namespace

std::vector<StoredInput> stored_inputs(const Schema& schema, const std::vector<InputValue>& inputs) {
  check_limit(inputs.size(), kTickInputsMax, "inputs in one tick");
  std::vector<StoredInput> stored;
  stored.reserve(inputs.size());
  for (const InputValue& each : inputs) {
    SAMETICK_ASSERT(each.input < schema.inputs.size() && each.player < schema.players);
    StoredInput input{each.input, each.player, stored_value(schema.inputs[each.input].type, each.value)};
    const auto place = std::partition_point(stored.begin(), stored.end(), [&](const StoredInput& other) {
      return input_key(other) < input_key(input);
    });
    if (place != stored.end() && input_key(*place) == input_key(input)) {
      *place = std::move(input);
    } else {
      stored.insert(place, std::move(input));
    }
  }
  std::erase_if(stored, [](const StoredInput& input) { return input.bytes.empty(); });
  return stored;
}

void append_input_changes(const std::vector<StoredInput>& before, const std::vector<StoredInput>& now,
                          std::string& out) {
  const auto append_change = [&](const StoredInput& input, std::string_view bytes) {
    append_varint(out, input.input + 1);
    append_varint(out, input.player);
    append_string(out, bytes);
  };
  auto old = before.begin();
  for (const StoredInput& input : now) {
    for (; old != before.end() && input_key(*old) < input_key(input); ++old) append_change(*old, {});
    const bool known = old != before.end() && input_key(*old) == input_key(input);
    if (!known || old->bytes != input.bytes) append_change(input, input.bytes);
    if (known) ++old;
  }
  for (; old != before.end(); ++old) append_change(*old, {});
  append_varint(out, 0);
}

void apply_input_changes(const Schema& schema, WireReader& in, std::vector<InputValue>& inputs) {
  std::vector<InputValue> next;
  next.reserve(inputs.size() + 1);
  auto old = inputs.begin();
  std::uint64_t lowest_key = 0;
  while (const std::uint32_t number = in.index(schema.inputs.size() + 1, "an input is not in the schema")) {
    InputValue change{number - 1, in.index(schema.players, "an input is for a player who does not exist")};
    if (input_key(change) < lowest_key) malformed("the inputs of a tick are out of order");
    lowest_key = input_key(change) + 1;
    for (; old != inputs.end() && input_key(*old) < lowest_key; ++old) {
      if (input_key(*old) != input_key(change)) next.push_back(std::move(*old));
    }
    const std::string_view bytes = in.string();
    if (bytes.empty()) continue;
    change.value = input_value(schema.inputs[change.input].type, bytes);
    next.push_back(std::move(change));
    check_limit(next.size(), kTickInputsMax, "inputs in one tick");
  }
  std::move(old, inputs.end(), std::back_inserter(next));
  inputs = std::move(next);
}

}  // namespace sametick::harness
