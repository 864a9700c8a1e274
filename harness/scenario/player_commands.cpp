#include "scenario/player_commands.hpp"

#include <sametick/sametick.h>

#include <algorithm>
#include <cmath>

#include "scenario/draws.hpp"
#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "state/hash.hpp"
#include "state/names.hpp"

namespace sametick::harness {
namespace {

constexpr char kCommandMark = 1;
constexpr std::uint64_t kLabelIds = std::uint64_t{1} << 48;
constexpr std::uint64_t kFirstLabelId = SAMETICK_ANY_ENTITY - kLabelIds;
constexpr std::uint64_t kRandomListMax = 8;

std::uint64_t draw_item(const Field& field, SeededRandom& random) {
  const FieldNotes& notes = *field.notes;
  if (field.type == Type::kId) return SAMETICK_ANY_ENTITY + random.below(65536);
  if (field.type == Type::kBool) return random.below(2);
  if (is_string(field.type)) return 'a' + random.below(26);
  if (is_float(field.type))
    return literal_bits(notes.has_range ? draw_real(random, notes.min, notes.max) : draw_real(random, -1, 1),
                        field.type);
  if (const auto named = named_values(field); !notes.has_range && !named.empty())
    return named[random.below(named.size())].second;
  if (!notes.has_range) return random.below(10);
  const double values = std::ldexp(1, 8 * static_cast<int>(item_bytes(field.type)));
  const double least = is_signed(field.type) ? -values / 2 : 0;
  const auto within_type = [&](double end) { return std::clamp(end, least, least + values - 1); };
  return static_cast<std::uint64_t>(draw_integer(random, within_type(notes.min), within_type(notes.max)));
}

PlayerCommand draw_command(const Input& input, SeededRandom& random) {
  PlayerCommand command;
  std::map<std::string, std::uint64_t> lengths;  // The fields of one list have one length.
  for (const Field& field : input.fields) {
    std::uint64_t count = field.count;
    if (count == 0) {
      const std::uint64_t most = std::min<std::uint64_t>(field.notes->items_max, kRandomListMax);
      const std::string& list = field.notes->list.empty() ? field.name : field.notes->list;
      count = std::min(most, lengths.emplace(list, random.below(most + 1)).first->second);
    }
    std::string& items = command.emplace_back();
    for (; count > 0; --count) append_item(items, field.type, draw_item(field, random));
  }
  return command;
}

std::string with_entities(const Field& field, std::string_view items, const Labels& labels) {
  std::string replaced;
  for (std::size_t index = 0; index < items.size() / sizeof(std::uint64_t); ++index) {
    const std::uint64_t id = item_bits(Type::kId, items, index);
    std::vector<std::uint64_t> ids = {id};
    if (is_label_id(id)) {
      const auto found =
          std::ranges::find_if(labels, [&](const auto& label) { return label_id(label.first) == id; });
      ids = found != labels.end() ? found->second : std::vector<std::uint64_t>();
      if (!is_entity_list(field)) ids.resize(1, field.notes->fallback);
    }
    replaced += bytes_of(ids.data(), ids.size());
  }
  return is_entity_list(field) ? replaced.substr(0, field.notes->items_max * sizeof(std::uint64_t))
                               : replaced;
}

}  // namespace

std::optional<std::vector<PlayerCommand>> decode_commands(const Input& input, std::string_view bytes) {
  bool is_whole = true;
  const auto take = [&](std::size_t size) {
    is_whole = is_whole && size <= bytes.size();
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(taken.size());
    return taken;
  };
  std::vector<PlayerCommand> commands;
  while (!bytes.empty()) {
    if (take(1)[0] != kCommandMark) return std::nullopt;
    PlayerCommand& command = commands.emplace_back();
    for (const Field& field : input.fields) {
      std::size_t count = field.count;
      if (count == 0) {
        const std::string_view length = take(sizeof(std::uint32_t));
        count = is_whole ? item_bits(Type::kU32, length, 0) : 0;
        if (count > field.notes->items_max) return std::nullopt;
      }
      command.emplace_back(take(count * item_bytes(field.type)));
      if (!is_whole) return std::nullopt;
    }
  }
  return commands;
}

std::string encode_commands(const Input& input, const std::vector<PlayerCommand>& commands) {
  std::string bytes;
  for (const PlayerCommand& command : commands) {
    bytes += kCommandMark;
    for (std::size_t index = 0; index < input.fields.size(); ++index) {
      const Field& field = input.fields[index];
      if (field.count == 0) append_item(bytes, Type::kU32, command[index].size() / item_bytes(field.type));
      bytes += command[index];
    }
  }
  return bytes;
}

std::string draw_commands(const Input& input, SeededRandom& random) {
  std::vector<PlayerCommand> commands(random.below(3));
  for (PlayerCommand& command : commands) command = draw_command(input, random);
  return encode_commands(input, commands);
}

bool is_allowed(const Field& field, std::uint64_t bits) {
  if (field.type == Type::kBool) return bits <= 1;
  if (field.type == Type::kId || is_string(field.type)) return true;
  const double number = item_number(field.type, bits);
  if (!field.notes->has_range)
    return std::isfinite(number) && (field.value_names.empty() || !value_name(field, bits).empty());
  // The float nearest to 0.1 is above it, and must not be refused by a range that ends at 0.1.
  const auto rounded = [&](double end) {
    return field.type == Type::kF32 ? widen_float(narrow_float(end)) : end;
  };
  return number >= rounded(field.notes->min) && number <= rounded(field.notes->max);
}

std::uint64_t label_id(std::string_view label) { return kFirstLabelId + hash_bytes(label) % kLabelIds; }

bool is_label_id(std::uint64_t id) { return id - kFirstLabelId < kLabelIds; }

bool is_entity_list(const Field& field) {
  const FieldNotes& notes = *field.notes;
  return field.type == Type::kId && field.count == 0 && !notes.is_optional &&
         (notes.list.empty() || notes.list == field.name);
}

std::vector<InputValue> with_labels_replaced(const Schema& schema, std::vector<InputValue> inputs,
                                             const Labels& labels) {
  for (InputValue& given : inputs) {
    const Input& input = schema.inputs[given.input];
    auto commands =
        input.is_command ? decode_commands(input, std::get<std::string>(given.value)) : std::nullopt;
    if (!commands) continue;
    for (PlayerCommand& command : *commands) {
      for (std::size_t index = 0; index < command.size(); ++index) {
        if (input.fields[index].type == Type::kId)
          command[index] = with_entities(input.fields[index], command[index], labels);
      }
    }
    given.value = encode_commands(input, *commands);
  }
  return inputs;
}

}  // namespace sametick::harness
