// State as plain maps, and the ways in which an engine can show it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "state/hash.hpp"
#include "state/page.hpp"
#include "state/state_view.hpp"

namespace sametick::harness::test {

struct ModelRow {
  std::vector<std::string> fields;  // The items of each; empty for a local one.
  bool enabled = true;
  bool operator==(const ModelRow&) const = default;
};
using ModelRows = std::map<std::uint64_t, ModelRow>;
using Model = std::map<std::string, ModelRows>;  // By component; those without rows may be left out.

template <class T, class... More>
std::string items(T first, More... more) {
  const T all[] = {first, more...};
  return std::string(bytes_of(all, 1 + sizeof...(more)));
}

inline Schema every_kind_of_field(bool dense_ids) {
  const Component position{"Position", {{"x", Type::kF32}, {"y", Type::kF32}, {"z", Type::kF32}}};
  Component mixed{"Mixed", {{"trio", Type::kI16, 3}, {"tint", Type::kU32, 1, true}}};
  for (int type = SAMETICK_BOOL; type <= SAMETICK_ID; ++type) {
    mixed.fields.push_back({type_name(static_cast<Type>(type)), static_cast<Type>(type)});
  }
  const Component notes{
      "Notes",
      {{"name", Type::kText, 0}, {"rank", Type::kU8}, {"blob", Type::kBytes, 0}, {"path", Type::kF32, 0}}};
  const Component clock{.name = "Clock", .fields = {{"now", Type::kU64}}, .global = true};
  return {.components = {position, mixed, notes, {"Tag"}, clock}, .dense_ids = dense_ids};
}

inline std::string random_bytes(std::size_t count, SeededRandom& random) {
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.next());
  return bytes;
}

inline ModelRow random_row(const Component& component, SeededRandom& random) {
  ModelRow row{.enabled = random.below(8) != 0};
  for (const Field& field : component.fields) {
    const std::size_t count = field.local ? 0 : field.count != 0 ? field.count : random.below(4);
    row.fields.push_back(random_bytes(count * item_bytes(field.type), random));
    if (field.type == Type::kBool) row.fields.back()[0] &= 1;
  }
  return row;
}

// Each id below `end` has each component with this chance. Arbitrary ids are then spread over 64 bits.
inline Model random_model(const Schema& schema, std::uint64_t end, std::uint64_t percent,
                          SeededRandom& random) {
  Model model;
  for (const Component& component : schema.components) {
    for (std::uint64_t id = 0; id < (component.global ? 1 : end); ++id) {
      if (!component.global && random.below(100) >= percent) continue;
      model[component.name][schema.dense_ids ? id : id * 0x9E3779B97F4A7C15] = random_row(component, random);
    }
  }
  return model;
}

inline const ModelRows& rows_in(const Model& model, const Component& component) {
  static const ModelRows none;
  const auto found = model.find(component.name);
  return found == model.end() ? none : found->second;
}

inline Model without_empty_components(Model model) {
  std::erase_if(model, [](const auto& entry) { return entry.second.empty(); });
  return model;
}

inline Model model_of(const Schema& schema, const Snapshot& state) {
  Model model;
  for (std::uint32_t c = 0; c < schema.components.size(); ++c) {
    for_each_row(schema, state, c, [&](const Row& row) {
      model[schema.components[c].name][row.id] = {{row.fields.begin(), row.fields.end()}, row.enabled};
    });
  }
  return model;
}

// Its field handles count through the components in order.
inline std::unique_ptr<StateView> view_for(const Schema& schema) {
  std::vector<FieldPlace> places;
  for (std::uint32_t c = 0; c < schema.components.size(); ++c) {
    for (std::uint32_t f = 0; f < schema.components[c].fields.size(); ++f) places.push_back({c, f});
  }
  return std::make_unique<StateView>(schema, places);
}

inline void put_value(StateView& view, std::int32_t handle, const Field& field, std::uint64_t id,
                      const std::string& bytes) {
  if (field.count != 1)
    return view.put_items(handle, id, bytes.data(), bytes.size() / item_bytes(field.type));
  if (field.type == Type::kF32) return view.put_f32(handle, id, load<float>(bytes.data()));
  if (field.type == Type::kF64) return view.put_f64(handle, id, load<double>(bytes.data()));
  const std::uint64_t bits = item_bits(field.type, bytes, 0);
  if (is_signed(field.type)) return view.put_int(handle, id, static_cast<std::int64_t>(bits));
  view.put_uint(handle, id, bits);
}

// Entity by entity; or, with `shuffle`, in any order at all.
inline void put_fields(StateView& view, const Model& model, SeededRandom* shuffle = nullptr) {
  std::vector<std::function<void()>> puts;
  std::int32_t index = 0;
  std::int32_t first_handle = 0;
  for (const Component& component : view.schema().components) {
    for (const auto& entry : rows_in(model, component)) {
      const ModelRow& row = entry.second;
      if (!row.enabled || row.fields.empty()) {
        puts.emplace_back([&, index] { view.put_component(index, entry.first, row.enabled); });
      }
      for (std::size_t f = 0; f < row.fields.size(); ++f) {
        if (component.fields[f].local) continue;
        const std::int32_t handle = first_handle + static_cast<std::int32_t>(f);
        puts.emplace_back(
            [&, f, handle] { put_value(view, handle, component.fields[f], entry.first, row.fields[f]); });
      }
    }
    ++index;
    first_handle += static_cast<std::int32_t>(component.fields.size());
  }
  if (shuffle != nullptr) shuffle->shuffle(puts.data(), puts.size());
  for (const auto& put : puts) put();
}

inline Snapshot snapshot_of(const Schema& schema, const Model& model) {
  const auto view = view_for(schema);
  view->begin({.keep = true});
  put_fields(*view, model);
  view->end();
  return view->snapshot();
}

// Adds, removes, switches or rewrites a run of rows of one component, and says which ids it touched.
struct Change {
  std::uint32_t component = 0;
  std::vector<std::uint64_t> ids;
};

inline Change change_at_random(const Schema& schema, Model& model, SeededRandom& random) {
  Change change{static_cast<std::uint32_t>(random.below(schema.components.size()))};
  const Component& component = schema.components[change.component];
  ModelRows& rows = model[component.name];
  const std::uint64_t kind = random.below(5);
  const std::uint64_t first = component.global ? 0 : random.below(600);
  const std::uint64_t count = component.global || random.below(2) == 0 ? 1 : random.below(300);
  for (std::uint64_t id = first; id < first + count; ++id) {
    if (kind == 0) rows.erase(id);
    if (kind == 1 && rows.contains(id)) rows[id].enabled = !rows[id].enabled;
    if (kind > 2 || (kind == 2 && rows.contains(id))) rows[id] = random_row(component, random);
    change.ids.push_back(id);
  }
  return change;
}

}  // namespace sametick::harness::test
