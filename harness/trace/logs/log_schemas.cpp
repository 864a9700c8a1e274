#include "trace/logs/log_schemas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace sametick::harness {
namespace {

using ValueKind = ColumnValues::Kind;

// For Latin, Greek and Cyrillic letters.
char32_t lower_letter(char32_t letter) {
  const auto is_in = [&](char32_t first, char32_t last) { return letter >= first && letter <= last; };
  if ((is_in(0xC0, 0xDE) && letter != 0xD7) || is_in(0x391, 0x3AB) || is_in(0x410, 0x42F))
    return letter + 0x20;
  if (is_in(0x400, 0x40F)) return letter + 0x50;
  if (is_in(0x100, 0x12F) || is_in(0x132, 0x137) || is_in(0x14A, 0x177)) return letter | 1U;
  if (is_in(0x139, 0x148) || is_in(0x179, 0x17E)) return letter + letter % 2;
  return letter;
}

std::string lower_name(const std::string& name) {
  std::string lower = ascii_lower(name);
  for (std::size_t at = 0; at + 1 < lower.size(); ++at) {
    if ((lower[at] & 0xE0) != 0xC0 || (lower[at + 1] & 0xC0) != 0x80) continue;  // Not of two bytes.
    const char32_t letter =
        lower_letter(static_cast<char32_t>((lower[at] & 0x1F) << 6 | (lower[at + 1] & 0x3F)));
    lower[at] = static_cast<char>(0xC0 | letter >> 6);
    lower[at + 1] = static_cast<char>(0x80 | (letter & 0x3F));
  }
  return lower;
}

// The spellings of names so far. A CSV header may have any letter case, so it takes the first that fits.
class KnownNames {
 public:
  std::string spelling(const std::string& name, bool any_case) {
    const std::string& first = by_lower_case_.try_emplace(lower_name(name), name).first->second;
    return *exact_.insert(any_case && !exact_.contains(name) ? first : name).first;
  }

 private:
  std::set<std::string> exact_;
  std::map<std::string, std::string> by_lower_case_;
};

struct ColumnUse {
  std::size_t log_number = 0;
  const LogSurvey* log = nullptr;
  std::uint32_t column = 0;
  [[nodiscard]] const ColumnValues& values() const { return log->columns[column]; }
};

struct SharedField {
  const Field* in_trace = nullptr;
  std::vector<ColumnUse> uses;
};

struct SharedComponent {
  const Component* in_trace = nullptr;
  bool global = false;
  KnownNames names;
  std::map<std::string, SharedField> fields;
};

const ColumnUse* first_with(const std::vector<ColumnUse>& uses, ValueKind kind) {
  const auto found = std::find_if(uses.begin(), uses.end(),
                                  [&](const ColumnUse& use) { return use.values().first[kind].line != 0; });
  return found == uses.end() ? nullptr : &*found;
}

void refuse_mixture(const std::vector<ColumnUse>& uses, ValueKind one, ValueKind other) {
  constexpr std::array kWords{"a number", "true or false", "text", "text", "an array", "a single value"};
  const ColumnUse* a = first_with(uses, one);
  const ColumnUse* b = first_with(uses, other);
  if (a == nullptr || b == nullptr) return;
  if (std::pair(a->log_number, a->values().first[one].line) >
      std::pair(b->log_number, b->values().first[other].line)) {
    std::swap(a, b);
    std::swap(one, other);
  }
  const Sighting& was = a->values().first[one];
  const Sighting& is = b->values().first[other];
  b->log->file.refuse(
      is.line, fmt::format("`{}` changes type: it is {} here ({}), and {} at {}{} ({})",
                           b->log->layout.column_name(b->column), kWords.at(other), excerpt_of(is.text),
                           kWords.at(one), a->log == b->log ? "line " : a->log->file.name() + ':', was.line,
                           excerpt_of(was.text)));
}

// A column of hashes has values that look like numbers among those that do not.
bool holds_hashes(const std::vector<ColumnUse>& uses, const std::string& name) {
  const auto is_hex = [](const ColumnUse& use) {
    return use.values().hex_width >= 8 && use.values().hex_width != SIZE_MAX;
  };
  const auto is_csv_of_hashes = [&](const ColumnUse& use) {
    return use.log->layout.separator != 0 && (is_hex(use) || column_role(name) == ColumnRole::kHash);
  };
  return first_with(uses, ValueKind::kArray) == nullptr &&
         std::any_of(uses.begin(), uses.end(), is_csv_of_hashes) &&
         std::all_of(uses.begin(), uses.end(), [&](const ColumnUse& use) {
           return is_csv_of_hashes(use) ||
                  (use.log->layout.separator == 0 && !use.values().first[ValueKind::kNumber]);
         });
}

std::pair<Type, Spelling> shared_type(const SharedField& shared, const std::string& name) {
  const std::vector<ColumnUse>& uses = shared.uses;
  const Field* traced = shared.in_trace;
  if (traced != nullptr && is_string(traced->type)) return {traced->type, Spelling::kAsWritten};
  // An array of texts is kept as one text, and so exported.
  const ColumnUse* single = first_with(uses, ValueKind::kSingle);
  if (single != nullptr && !single->values().first[ValueKind::kSingle].text.starts_with('[')) {
    refuse_mixture(uses, ValueKind::kArray, ValueKind::kSingle);
  }
  const ColumnUse* text = first_with(uses, ValueKind::kText);
  if (text != nullptr && traced != nullptr) {
    const Sighting& seen = text->values().first[ValueKind::kText];
    text->log->file.refuse(seen.line,
                           fmt::format("`{}` changes type: it is text here ({}), and {} in the trace",
                                       text->log->layout.column_name(text->column), excerpt_of(seen.text),
                                       type_name(traced->type)));
  }
  if (text != nullptr && holds_hashes(uses, name)) return {Type::kText, Spelling::kHash};
  refuse_mixture(uses, ValueKind::kNumber, ValueKind::kText);
  refuse_mixture(uses, ValueKind::kTruth, ValueKind::kText);
  NumberNeeds needs;
  for (const ColumnUse& use : uses) {
    refuse_mixture({use}, ValueKind::kNumber, ValueKind::kTruth);
    needs.add(use.values().numbers);
  }
  if (traced != nullptr && (is_float(traced->type) || needs.fits(traced->type)))
    return {traced->type, Spelling::kNumber};
  // A number that the trace's type cannot hold is a difference, which a wider type will show.
  if (traced != nullptr)
    return {needs.type() == Type::kText || needs.type() == Type::kF32 ? Type::kF64 : needs.type(),
            Spelling::kNumber};
  const bool has_truth = first_with(uses, ValueKind::kTruth) != nullptr;
  if (!has_truth && first_with(uses, ValueKind::kNumber) == nullptr)
    return {Type::kText, Spelling::kAsWritten};
  return {has_truth && needs.fits(Type::kBool) ? Type::kBool : needs.type(), Spelling::kNumber};
}

void choose_count(const SharedField& shared, Field& field) {
  if (is_string(field.type)) {
    field.count = 0;
    return;
  }
  const bool is_array = first_with(shared.uses, ValueKind::kArray) != nullptr;
  field.count = !is_array ? 1 : shared.in_trace != nullptr ? shared.in_trace->count : 0;
  for (const ColumnUse& use : shared.uses) {
    const ColumnValues& values = use.values();
    const bool has_gaps = values.cells < use.log->rows_of(use.log->layout.columns[use.column].component);
    if (has_gaps || (values.cells > 0 && (values.shortest != field.count || values.longest != field.count)))
      field.count = 0;
  }
  field.optional = !is_array && field.count == 0;
}

void check_decimal_marks(const LogSurvey& log, const LogSchema& typed) {
  Sighting point;
  Sighting comma;
  bool is_certain = log.layout.separator == ';';
  for (std::size_t i = 0; i < log.columns.size(); ++i) {
    if (typed.spellings[i] != Spelling::kNumber) continue;
    if (!point) point = log.columns[i].decimal_point;
    if (!comma) comma = log.columns[i].decimal_comma;
    is_certain = is_certain || log.columns[i].comma_is_certain;
  }
  if (comma && point) {
    log.file.refuse(comma.line, fmt::format("{} has a comma, and {} at line {} has a point; write all "
                                            "numbers with one decimal mark, and no thousands separator",
                                            excerpt_of(comma.text), excerpt_of(point.text), point.line));
  }
  if (comma && !is_certain) {
    log.file.refuse(comma.line, fmt::format("the comma in {} could be a decimal mark or a thousands "
                                            "separator; use decimal points, or semicolons between cells",
                                            excerpt_of(comma.text)));
  }
}

class SchemaCatalog {
 public:
  void add_trace(const Schema& schema) {
    for (const Component& component : schema.components) {
      SharedComponent& shared = components_[names_.spelling(component.name, false)];
      if (shared.in_trace == nullptr) shared.in_trace = &component;
      shared.global = shared.global || component.global;
      for (const Field& field : component.fields) {
        SharedField& shared_field = shared.fields[shared.names.spelling(field.name, false)];
        if (shared_field.in_trace == nullptr) shared_field.in_trace = &field;
      }
    }
  }

  // Settles the names, but not yet the types.
  LogSchema add_log(const LogSurvey& log, std::size_t log_number) {
    LogSchema typed;
    const bool is_csv = log.layout.separator != 0;
    std::set<std::string> seen;
    for (std::size_t i = 0; i < log.components.size(); ++i) {
      const std::string name = names_.spelling(log.layout.components[i], is_csv);
      const ComponentUse& use = log.components[i];
      if (!seen.insert(name).second)
        log.file.refuse(0, fmt::format("the header spells `{}` in two ways", name));
      if (use.with_entity && use.without_entity) {
        log.file.refuse(use.without_entity.line,
                        fmt::format("the row has no entity, but line {} has one for the same fields",
                                    use.with_entity.line));
      }
      Component component{.name = name, .global = use.without_entity.line != 0};
      if (const Component* traced = components_[name].in_trace) {
        component.list = traced->list;
        component.bookkeeping = traced->bookkeeping;
      }
      if (component.global) components_[name].global = true;
      typed.schema.components.push_back(std::move(component));
    }
    for (std::uint32_t column = 0; column < log.columns.size(); ++column) {
      const auto& [index, written] = log.layout.columns[column];
      Component& component = typed.schema.components[index];
      SharedComponent& shared = components_[component.name];
      const std::string name = shared.names.spelling(written, is_csv);
      std::vector<ColumnUse>& uses = shared.fields[name].uses;
      if (!uses.empty() && uses.back().log == &log)
        log.file.refuse(0, fmt::format("two columns are named `{}`, but for letter case", name));
      uses.push_back({log_number, &log, column});
      typed.fields.push_back({index, static_cast<std::uint32_t>(component.fields.size())});
      component.fields.push_back({.name = name});
    }
    typed.spellings.resize(typed.fields.size());
    return typed;
  }

  void assign_types(std::vector<LogSchema>& schemas) const {
    for (const auto& component : components_) {
      for (const auto& [name, shared] : component.second.fields) {
        if (shared.uses.empty()) continue;
        const auto [type, spelling] = shared_type(shared, name);
        Field field{.name = name, .type = type};
        choose_count(shared, field);
        for (const ColumnUse& use : shared.uses) {
          LogSchema& typed = schemas[use.log_number];
          const FieldPlace place = typed.fields[use.column];
          typed.schema.components[place.component].fields[place.field] = field;
          typed.spellings[use.column] = spelling;
        }
      }
    }
  }

  // A component with no row is global if it is so in another file.
  void assign_scopes(const LogSurvey& log, Schema& schema) const {
    for (std::size_t i = 0; i < schema.components.size(); ++i) {
      if (log.rows_of(i) == 0) schema.components[i].global = components_.at(schema.components[i].name).global;
    }
  }

 private:
  KnownNames names_;
  std::map<std::string, SharedComponent> components_;
};

// The order of columns means nothing, so that two logs with the same ones get the same fields.
void sort_fields(LogSchema& typed) {
  std::vector<std::size_t> columns(typed.fields.size());
  std::iota(columns.begin(), columns.end(), 0);
  const Schema unsorted = typed.schema;
  const auto field_of = [&](std::size_t column) -> const Field& {
    return unsorted.components[typed.fields[column].component].fields[typed.fields[column].field];
  };
  std::sort(columns.begin(), columns.end(),
            [&](std::size_t a, std::size_t b) { return field_of(a).name < field_of(b).name; });
  for (Component& component : typed.schema.components) component.fields.clear();
  for (const std::size_t column : columns) {
    std::vector<Field>& fields = typed.schema.components[typed.fields[column].component].fields;
    fields.push_back(field_of(column));
    typed.fields[column].field = static_cast<std::uint32_t>(fields.size() - 1);
  }
}

}  // namespace

std::vector<LogSchema> agree_on_schemas(const std::vector<const LogSurvey*>& logs,
                                        const std::vector<const Schema*>& traces) {
  SchemaCatalog catalog;
  for (const Schema* schema : traces) catalog.add_trace(*schema);
  std::vector<LogSchema> schemas(logs.size());
  // Keys of JSON are exact, so they set the spelling for CSV.
  for (const bool is_csv : {false, true}) {
    for (std::size_t i = 0; i < logs.size(); ++i) {
      if ((logs[i]->layout.separator != 0) == is_csv) schemas[i] = catalog.add_log(*logs[i], i);
    }
  }
  catalog.assign_types(schemas);
  for (std::size_t i = 0; i < logs.size(); ++i) {
    catalog.assign_scopes(*logs[i], schemas[i].schema);
    check_decimal_marks(*logs[i], schemas[i]);
    sort_fields(schemas[i]);
  }
  return schemas;
}

}  // namespace sametick::harness
