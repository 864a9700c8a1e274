#include "child/script.hpp"

#include <fmt/format.h>

#include "scenario/literal.hpp"
#include "state/cells.hpp"

namespace sametick::harness {
namespace {

// An edit's components and values, as the C API passes them.
struct PackedEdit {
  std::vector<sametick_component> components;
  std::vector<sametick_value> values;
  std::vector<std::uint64_t> cells;
  std::deque<std::vector<std::uint64_t>> storage;  // Words, so that items of any type are aligned.
};

const std::vector<std::uint64_t>& labelled(const Labels& labels, const std::string& label) {
  const auto found = labels.find(label);
  if (found == labels.end() || found->second.empty()) {
    throw RunError(fmt::format("the script uses the label `{}` before it is spawned", label));
  }
  return found->second;
}

sametick_field field_handle(const Subject& subject, std::uint32_t component, std::uint32_t field) {
  sametick_field handle = 0;
  for (const FieldPlace& place : subject.fields()) {
    if (place.component == component && place.field == field) break;
    ++handle;
  }
  return handle;
}

std::string items_of(const FieldValue& value, Type type, const Labels& labels) {
  std::string bytes;
  for (const Literal& item : value.items) {
    const auto* label = type == Type::kId ? std::get_if<std::string>(&item) : nullptr;
    bytes += literal_bytes(label != nullptr ? Literal(labelled(labels, *label).front()) : item, type);
  }
  return bytes;
}

PackedEdit pack(const Edit& edit, const Subject& subject, const Labels& labels) {
  const Schema& schema = subject.description().schema;
  if (!edit.prefab.empty() && !contains(schema.prefabs, edit.prefab))
    throw RunError(fmt::format("the script names the prefab `{}`, which this build lacks", edit.prefab));
  PackedEdit packed;
  for (const ComponentValue& given : edit.components) {
    const auto component = schema.find_component(given.component);
    if (!component)
      throw RunError(fmt::format("the script names `{}`, which this build lacks", given.component));
    packed.components.push_back(static_cast<sametick_component>(*component));
    for (const FieldValue& value : given.fields) {
      const auto field = find_field_or_cell(schema.components[*component], value.field);
      if (!field)
        throw RunError(
            fmt::format("the script names `{}.{}`, which this build lacks", given.component, value.field));
      const Field& declared = schema.components[*component].fields[*field];
      const std::string bytes = items_of(value, declared.type, labels);
      const std::size_t count = bytes.size() / item_bytes(declared.type);
      if (declared.count != 0 && count != declared.count) {
        throw RunError(fmt::format("the script gives `{}.{}` {}, but it has {}", given.component, value.field,
                                   counted(count, "item"), declared.count));
      }
      std::vector<std::uint64_t>& words = packed.storage.emplace_back(bytes.size() / 8 + 1);
      std::memcpy(words.data(), bytes.data(), bytes.size());
      packed.values.push_back({field_handle(subject, *component, *field), words.data(), count});
      const auto cell = find_cell(schema.components[*component], value.field);
      packed.cells.push_back(cell ? cell->index : SAMETICK_NO_CELL);
    }
  }
  return packed;
}

}  // namespace

void apply_edit(const Edit& edit, Subject& subject, Labels& labels) {
  const PackedEdit packed = pack(edit, subject, labels);
  const auto send = [&](std::uint64_t id) {
    sametick_edit call{sizeof(sametick_edit),
                       static_cast<sametick_edit_kind>(edit.kind),
                       id,
                       packed.components.data(),
                       packed.components.size(),
                       packed.values.data(),
                       packed.values.size(),
                       edit.prefab.empty() ? nullptr : edit.prefab.c_str(),
                       packed.cells.data()};
    subject.edit(call);
    return call.id;
  };
  const auto* label = std::get_if<std::string>(&edit.target);
  if (edit.kind == EditKind::kSpawn) {
    for (std::uint64_t made = 0; made < edit.count; ++made) {
      const std::uint64_t id = send(0);
      if (label != nullptr) labels[*label].push_back(id);
    }
  } else if (label != nullptr) {
    for (const std::uint64_t id : labelled(labels, *label)) send(id);
  } else {
    const auto* id = std::get_if<std::uint64_t>(&edit.target);
    send(id != nullptr ? *id : 0);
  }
}

}  // namespace sametick::harness
