#include "state/state_diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "state/cells.hpp"
#include "state/entity_ids.hpp"
#include "state/names.hpp"
#include "state/value_diff.hpp"

namespace sametick::harness {
namespace {

struct KeyedRow {
  std::uint64_t key;
  const Page* page;
  std::uint8_t slot;
  std::uint8_t row;
};

// One component of one of the two states.
struct DiffSide {
  DiffSide(StateRef state, std::uint32_t index)
      : schema(state.schema),
        snapshot(state.state),
        component_index(index),
        component(state.schema.components[index]),
        pages(pages_of(state.state, index)),
        layout(component),
        ids(state.schema, state.state, index) {}

  void add_rows(const Page* page, bool by_slot) {
    if (page == nullptr) return;
    std::uint8_t row = 0;
    page->present.for_each([&](std::size_t slot) {
      const std::uint64_t id = page->id_at(slot);
      rows.push_back({by_slot ? id : ids.with_generation(id), page, static_cast<std::uint8_t>(slot), row++});
    });
  }
  void sort_rows() {
    const auto by_key = [](const KeyedRow& a, const KeyedRow& b) { return a.key < b.key; };
    if (!std::is_sorted(rows.begin(), rows.end(), by_key)) std::sort(rows.begin(), rows.end(), by_key);
  }
  [[nodiscard]] FieldItems items(std::uint32_t field) const {
    return {component.fields[field].type, fields[field]};
  }

  const Schema& schema;
  const Snapshot& snapshot;
  const std::uint32_t component_index;
  const Component& component;
  const Pages& pages;
  const RowLayout layout;
  const EntityIds ids;
  std::vector<KeyedRow> rows;            // Those that may differ.
  std::vector<std::string_view> fields;  // Of the row that is being compared.
};

struct FieldPair {
  std::uint32_t a;
  std::uint32_t b;
  std::uint64_t entities = 0;
};

// An array of characters as the text that it holds, and anything else as it is.
FieldItems as_text(const Field& field, FieldItems items) {
  const auto text = characters_in(field, items.bytes);
  return text ? FieldItems{Type::kText, *text} : items;
}

Cell optional_cell(const Field& field, FieldItems items) {
  if (items.count() == 0) return {"none"};
  Cell cell = item_cell(items, 0);
  cell.name = value_name(field, items.bits(0));
  return cell;
}

class ComponentDiff {
 public:
  ComponentDiff(DiffSide a, DiffSide b, const DiffOptions& options, StateDiff& out,
                std::vector<std::uint64_t>& entities)
      : a_(std::move(a)), b_(std::move(b)), options_(options), out_(out), entities_(entities) {
    for (std::uint32_t f = 0; f < a_.component.fields.size(); ++f) {
      const std::string& name = a_.component.fields[f].name;
      const bool is_in_place = f < b_.component.fields.size() && b_.component.fields[f].name == name;
      const auto other = is_in_place ? std::optional(f) : b_.component.find_field(name);
      if (!other || a_.component.fields[f].local || b_.component.fields[*other].local) continue;
      pairs_.push_back({f, *other});
    }
  }

  void run() {
    collect_rows();
    for (std::size_t i = 0, j = 0; i < a_.rows.size() || j < b_.rows.size();) {
      const bool in_a = j == b_.rows.size() || (i < a_.rows.size() && a_.rows[i].key <= b_.rows[j].key);
      const bool in_b = i == a_.rows.size() || (j < b_.rows.size() && b_.rows[j].key <= a_.rows[i].key);
      compare_rows(in_a ? &a_.rows[i++] : nullptr, in_b ? &b_.rows[j++] : nullptr);
    }
    count("", whole_rows_);
    count("length", list_lengths_);
    for (const FieldPair& pair : pairs_) count(a_.component.fields[pair.a].name, pair.entities);
  }

 private:
  void collect_rows() {
    // A slot whose generations differ is one difference, and not one in each of its components.
    const bool by_slot = a_.schema.dense_ids && b_.schema.dense_ids;
    const bool alike = a_.schema.dense_ids == b_.schema.dense_ids && same_layout(a_.component, b_.component);
    for_each_page_pair(a_.pages, b_.pages, [&](const auto& a, const auto& b) {
      if (alike && same_pages(a.get(), b.get())) return;
      a_.add_rows(a.get(), by_slot);
      b_.add_rows(b.get(), by_slot);
    });
    a_.sort_rows();
    b_.sort_rows();
  }

  void compare_rows(const KeyedRow* a, const KeyedRow* b) {
    row_ = a != nullptr ? a : b;
    row_side_ = a != nullptr ? &a_ : &b_;
    bool differs = true;
    if (a == nullptr || b == nullptr) {
      report_row(a != nullptr ? "present" : "absent", b != nullptr ? "present" : "absent");
    } else {
      const bool enabled = a->page->enabled.has(a->slot);
      differs = enabled != b->page->enabled.has(b->slot);
      if (differs) report_row(enabled ? "enabled" : "disabled", enabled ? "disabled" : "enabled");
      a->page->read_row(a_.layout, a->row, a_.fields);
      b->page->read_row(b_.layout, b->row, b_.fields);
      differs |= compare_fields();
    }
    if (differs && a_.component.belongs_to_entities()) entities_.push_back(row_->key);
  }

  bool compare_fields() {
    bool differs = false;
    bool list_length_differs = false;
    for (FieldPair& pair : pairs_) {
      const FieldItems a = a_.items(pair.a);
      const FieldItems b = b_.items(pair.b);
      if (a.type == b.type && a.bytes == b.bytes) continue;
      const Field& field = a_.component.fields[pair.a];
      bool field_differs = false;
      if (is_string(a.type) || is_string(b.type)) {
        field_differs = compare_strings(field, a, b);
      } else if (characters_in(field, a.bytes) && characters_in(b_.component.fields[pair.b], b.bytes)) {
        field_differs = compare_strings(field, as_text(field, a), as_text(field, b));
      } else if (field.notes->is_optional && a.count() + b.count() == 1) {
        field_differs = true;
        if (has_room())
          report(field.name, optional_cell(field, a), optional_cell(b_.component.fields[pair.b], b));
      } else {
        const bool in_list = a_.component.list && field.count == 0;
        if (a.count() != b.count() && !(in_list && list_length_differs)) {
          report_length(field, in_list ? "length" : field.name + ".length", a, b);
          (in_list ? list_length_differs : field_differs) = true;
        }
        field_differs |= compare_items(field, b_.component.fields[pair.b], a, b);
      }
      pair.entities += field_differs ? 1 : 0;
      differs |= field_differs;
    }
    list_lengths_ += list_length_differs ? 1 : 0;
    return differs || list_length_differs;
  }

  bool compare_strings(const Field& field, FieldItems a, FieldItems b) {
    const auto byte = first_differing_byte(a, b);
    if (byte && has_room()) {
      FieldDifference& difference = report(field.name, string_cell(a, *byte), string_cell(b, *byte));
      if (a.type == Type::kBytes || *byte >= kTextBytesShown) difference.offset = byte;
      if (const auto before = items_before(field))
        difference.before = string_cell(as_text(field, *before), *byte);
    }
    return byte.has_value();
  }

  bool compare_items(const Field& field, const Field& other, FieldItems a, FieldItems b) {
    bool differs = false;
    const std::size_t common = std::min(a.count(), b.count());
    for (std::size_t i = 0; i < common; ++i) {
      if (same_item(a, b, i)) continue;
      differs = true;
      if (!has_room()) break;
      FieldDifference& difference = report(item_name(field, i), item_cell(a, i), item_cell(b, i));
      difference.ulps = item_ulps(a, b, i);
      difference.a.name = value_name(field, a.bits(i));
      difference.b.name = value_name(other, b.bits(i));
      const auto before = items_before(field);
      if (before && i < before->count()) difference.before = item_cell(*before, i);
    }
    return differs;
  }

  [[nodiscard]] std::string item_name(const Field& field, std::size_t index) const {
    if (field.count == 1) return field.name;
    if (field.count == 0 && a_.component.list) return fmt::format("[{}].{}", index, field.name);
    return element_name(field, index);
  }

  [[nodiscard]] std::uint64_t entity() const {
    return row_side_->ids.with_generation(row_->page->id_at(row_->slot));
  }

  [[nodiscard]] std::optional<FieldItems> items_before(const Field& field) const {
    if (options_.before == nullptr) return std::nullopt;
    const Schema& schema = options_.before->schema;
    const auto component = schema.find_component(a_.component.name);
    const auto index = component ? schema.components[*component].find_field(field.name) : std::nullopt;
    if (!index) return std::nullopt;
    const Field& old = schema.components[*component].fields[*index];
    const auto row = find_row(schema, options_.before->state, *component, entity());
    if (!row || old.local) return std::nullopt;
    return FieldItems{old.type, row->fields[*index]};
  }

  // Keep some room for each component, so that one which differs everywhere does not hide the others.
  [[nodiscard]] bool has_room() const {
    return out_.first.size() < std::max(options_.limit, listed_earlier_ + options_.limit / 20);
  }

  FieldDifference& report(std::string field, Cell a, Cell b) {
    FieldDifference difference{
        .component = a_.component.name, .field = std::move(field), .a = std::move(a), .b = std::move(b)};
    if (row_side_->component.is_grid()) {
      difference.field.insert(
          0, grid_cell_name(row_side_->component, entity()) + (difference.field.empty() ? "" : "."));
    } else if (!a_.component.global) {
      difference.entity = entity();
      difference.entity_text = entity_text(row_side_->schema, *difference.entity);
      const auto kind_in = [&](const DiffSide& side) {
        return entity_kind(side.schema, side.snapshot, side.component_index, *difference.entity);
      };
      // A golden may be older than the declaration of kinds.
      difference.kind = kind_in(*row_side_);
      if (difference.kind.empty() && row_side_ == &a_) difference.kind = kind_in(b_);
    }
    return out_.first.emplace_back(std::move(difference));
  }

  void report_row(const char* a, const char* b) {
    ++whole_rows_;
    if (has_room()) report("", {a}, {b});
  }

  void report_length(const Field& field, std::string name, FieldItems a, FieldItems b) {
    if (!has_room()) return;
    FieldDifference& difference =
        report(std::move(name), {std::to_string(a.count())}, {std::to_string(b.count())});
    if (const auto before = items_before(field)) difference.before = Cell{std::to_string(before->count())};
  }

  void count(const std::string& field, std::uint64_t entities) {
    if (entities != 0) out_.counts.push_back({a_.component.name, field, entities});
  }

  DiffSide a_;
  DiffSide b_;
  const DiffOptions& options_;
  StateDiff& out_;
  std::vector<std::uint64_t>& entities_;
  const std::size_t listed_earlier_ = out_.first.size();
  std::vector<FieldPair> pairs_;
  std::uint64_t whole_rows_ = 0;
  std::uint64_t list_lengths_ = 0;
  const KeyedRow* row_ = nullptr;
  const DiffSide* row_side_ = nullptr;
};

// The synced components that both have, and that have a row in either, in the order of the report.
std::vector<std::pair<std::uint32_t, std::uint32_t>> paired_components(
    StateRef a, StateRef b, const std::vector<std::string>& first) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (std::uint32_t c = 0; c < a.schema.components.size(); ++c) {
    const Component& component = a.schema.components[c];
    const bool is_in_place = c < b.schema.components.size() && b.schema.components[c].name == component.name;
    const auto other = is_in_place ? std::optional(c) : b.schema.find_component(component.name);
    if (!other || component.local || b.schema.components[*other].local) continue;
    if (!a.state.components[c].empty() || !b.state.components[*other].empty()) pairs.emplace_back(c, *other);
  }
  std::ranges::sort(pairs, {}, [&](const auto& pair) {
    const Component& component = a.schema.components[pair.first];
    const auto named = std::find(first.begin(), first.end(), component.name);
    return std::tuple(component.bookkeeping && named == first.end(), named, std::string_view(component.name));
  });
  return pairs;
}

}  // namespace

std::string FieldDifference::name() const {
  if (component.empty() && field.empty()) return "row";
  const bool joined = component.empty() || field.empty() || field[0] == '[';
  return component + (joined ? "" : ".") + field;
}

StateDiff diff_states(StateRef a, StateRef b, const DiffOptions& options) {
  StateDiff diff;
  std::vector<std::uint64_t> entities;
  for (const auto& [in_a, in_b] : paired_components(a, b, options.components_first)) {
    const auto known = static_cast<std::ptrdiff_t>(entities.size());
    ComponentDiff({a, in_a}, {b, in_b}, options, diff, entities).run();
    if (std::ssize(entities) > known)
      diff.entities_by_component[a.schema.components[in_a].name] = std::ssize(entities) - known;
    std::inplace_merge(entities.begin(), entities.begin() + known, entities.end());
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
  }
  diff.entities = entities.size();
  return diff;
}

}  // namespace sametick::harness
