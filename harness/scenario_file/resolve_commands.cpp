// The part of FieldResolver that turns players' commands into the bytes of their inputs.
#include <fmt/format.h>
#include <sametick/sametick.h>

#include <algorithm>

#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "scenario/player_commands.hpp"
#include "scenario_file/field_resolver.hpp"
#include "scenario_file/toml_reader.hpp"

namespace sametick::harness {
namespace {

// "any:17", which is how a random command's entity is spelled out.
std::optional<std::uint64_t> any_entity(std::string_view text) {
  constexpr std::string_view kStart = "any:";
  const auto number = text.starts_with(kStart) ? parse_unsigned(text.substr(kStart.size())) : std::nullopt;
  return number && *number < 65536 ? std::optional(SAMETICK_ANY_ENTITY + *number) : std::nullopt;
}

}  // namespace

std::string FieldResolver::command_items(const FieldValue& given, const Component& command,
                                         const Field& field, Tick tick) const {
  const std::size_t edits = labels_.edits_up_to(tick);
  std::string items;
  std::uint64_t entities = 0;
  for (const Literal& typed_item : given.items) {
    const auto* text = field.type == Type::kId && !number_as(typed_item, Type::kId)
                           ? std::get_if<std::string>(&typed_item)
                           : nullptr;
    if (text == nullptr) {
      items += literal_bytes(item(typed_item, command, field, true, edits, given.line), field.type);
      ++entities;
      continue;
    }
    const std::optional<std::uint64_t> any = any_entity(*text);
    if (!any && !is_entity_list(field))
      static_cast<void>(item(typed_item, command, field, true, edits, given.line));
    entities += any ? 1 : labels_.require(*text, edits, given.line);
    append_item(items, Type::kId, any.value_or(label_id(*text)));
  }
  if (is_entity_list(field) && entities > field.notes->items_max) {
    refuse_line(path_, given.line,
                fmt::format("`{}.{}` has room for {} entities, and is given {}", command.name, field.name,
                            field.notes->items_max, entities));
  }
  return items;
}

std::string FieldResolver::resolve(TypedCommand command, const Input& input) {
  const Component declared{.name = input.name, .fields = input.fields};
  arrange(declared, command.value);
  PlayerCommand fields;
  for (const Field& field : input.fields) {
    const auto given = std::ranges::find(command.value.fields, field.name, &FieldValue::field);
    std::string& items = fields.emplace_back();
    if (given != command.value.fields.end()) {
      items = command_items(*given, declared, field, command.tick);
    } else {
      for (std::uint32_t index = 0; index < field.count; ++index)
        append_item(items, field.type, field.notes->fallback);
    }
  }
  const std::string bytes = encode_commands(input, {fields});
  check_commands(input, bytes, command.value.line);
  return bytes;
}

void FieldResolver::check_commands(const Input& input, std::string_view bytes, Line line) const {
  const auto commands = decode_commands(input, bytes);
  if (!commands)
    refuse_line(path_, line,
                fmt::format("the bytes given for `{0}` are not commands of that type", input.name));
  for (const PlayerCommand& command : *commands) {
    for (std::size_t index = 0; index < command.size(); ++index) {
      const Field& field = input.fields[index];
      for (std::size_t at = 0; at < command[index].size() / item_bytes(field.type); ++at) {
        const std::uint64_t bits = item_bits(field.type, command[index], at);
        if (is_allowed(field, bits)) continue;
        std::string rule = field.value_names.empty() ? "a finite number" : "one of its named values";
        if (field.type == Type::kBool) rule = "true or false";
        if (field.notes->has_range) rule = fmt::format("from {} to {}", field.notes->min, field.notes->max);
        refuse_line(path_, line,
                    fmt::format("`{}.{}` is {}, but must be {}", input.name, field.name,
                                item_text(field.type, bits), rule));
      }
    }
  }
}

}  // namespace sametick::harness
