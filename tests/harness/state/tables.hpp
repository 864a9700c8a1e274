// Shows a Model as tables, with garbage in all the memory that is not state.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "support/model_state.hpp"

namespace sametick::harness::test {

struct TableForm {
  bool by_slot = false;     // Row r has id r, with a mask of those present. Otherwise ids are listed.
  bool shuffled = false;    // Of listed ids.
  std::size_t padding = 0;  // After each field, each listed id and each item of a variable field.
};

class ModelTable {
 public:
  ModelTable(const Component& component, const ModelRows& rows, TableForm form, SeededRandom& random)
      : component_(component), form_(form), random_(random) {
    std::vector<std::uint64_t> ids;
    for (const auto& entry : rows) ids.push_back(entry.first);
    if (form.shuffled) random.shuffle(ids.data(), ids.size());
    count_ = form.by_slot && !ids.empty() ? rows.rbegin()->first + 1 : ids.size();
    lay_out();
    for (std::size_t i = 0; i < ids.size(); ++i) fill(form.by_slot ? ids[i] : i, ids[i], rows.at(ids[i]));
  }

  [[nodiscard]] sametick_table table(sametick_component component) const {
    sametick_table table{sizeof table, component, count_, columns_.data(), columns_.size()};
    table.ids = form_.by_slot ? nullptr : reinterpret_cast<const std::uint64_t*>(ids_.data());
    table.id_stride = 8 + form_.padding;
    table.present = form_.by_slot ? present_.data() : nullptr;
    table.enabled = enabled_.data();
    return table;
  }

 private:
  void lay_out() {
    for (const Field& field : component_.fields) {
      offsets_.push_back(stride_);
      const std::size_t bytes =
          field.count == 0 ? sizeof(sametick_span) : field.count * item_bytes(field.type);
      stride_ += bytes + form_.padding;
    }
    memory_ = random_bytes(count_ * stride_ + stride_, random_);
    ids_ = random_bytes(count_ * (8 + form_.padding), random_);
    present_.resize(count_ / 64 + 1);
    for (std::size_t word = 0; word < present_.size(); ++word) enabled_.push_back(random_.next());
    for (std::size_t f = 0; f < offsets_.size(); ++f) {
      const std::size_t item_stride = item_bytes(component_.fields[f].type) + form_.padding;
      columns_.push_back({&memory_[offsets_[f]], stride_, form_.padding, item_stride});
    }
  }

  void fill(std::size_t row, std::uint64_t id, const ModelRow& values) {
    const std::uint64_t bit = std::uint64_t{1} << (row % 64);
    present_[row / 64] |= bit;
    enabled_[row / 64] = values.enabled ? enabled_[row / 64] | bit : enabled_[row / 64] & ~bit;
    std::memcpy(&ids_[row * (8 + form_.padding)], &id, 8);
    for (std::size_t f = 0; f < offsets_.size(); ++f) {
      const Field& field = component_.fields[f];
      const std::string bytes = field.count == 0 ? span_for(field, values.fields[f]) : values.fields[f];
      bytes.copy(&memory_[row * stride_ + offsets_[f]], bytes.size());
    }
  }

  std::string span_for(const Field& field, const std::string& bytes) {
    const std::size_t size = item_bytes(field.type);
    std::string& spread = lists_.emplace_back();
    for (std::size_t at = 0; at < bytes.size(); at += size) {
      spread += random_bytes(form_.padding, random_) + bytes.substr(at, size);
    }
    return items(sametick_span{spread.data(), bytes.size() / size});
  }

  const Component& component_;
  TableForm form_;
  SeededRandom& random_;
  std::size_t count_ = 0;
  std::size_t stride_ = 0;
  std::vector<std::size_t> offsets_;
  std::string memory_;
  std::string ids_;
  std::deque<std::string> lists_;
  std::vector<std::uint64_t> present_;
  std::vector<std::uint64_t> enabled_;
  std::vector<sametick_column> columns_;
};

// `stamps` has a word for each component.
inline void put_tables(StateView& view, const Model& model, TableForm form, SeededRandom& random,
                       const std::uint64_t* stamps = nullptr) {
  sametick_component index = 0;
  for (const Component& component : view.schema().components) {
    const ModelTable memory(component, rows_in(model, component), form, random);
    sametick_table table = memory.table(index);
    if (stamps != nullptr) table.changed_pages = stamps + index;
    view.put_table(table);
    ++index;
  }
}

// Field by field, unless a form is given.
inline std::uint64_t digest_of(const Schema& schema, const Model& model, std::optional<TableForm> form = {},
                               std::uint64_t garbage_seed = 1) {
  SeededRandom random(garbage_seed);
  const auto view = view_for(schema);
  view->begin({});
  form ? put_tables(*view, model, *form, random) : put_fields(*view, model);
  view->end();
  return view->digest();
}

}  // namespace sametick::harness::test
