#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sametick::harness {

using Tick = std::uint64_t;

// The values of sametick_type.
enum class Type : std::uint8_t {
  kBool = 1,
  kI8,
  kU8,
  kI16,
  kU16,
  kI32,
  kU32,
  kI64,
  kU64,
  kF32,
  kF64,
  kId,
  kText,
  kBytes
};

[[nodiscard]] std::size_t item_bytes(Type type);
[[nodiscard]] const char* type_name(Type type);
[[nodiscard]] constexpr bool is_float(Type type) { return type == Type::kF32 || type == Type::kF64; }
[[nodiscard]] constexpr bool is_string(Type type) { return type == Type::kText || type == Type::kBytes; }
[[nodiscard]] constexpr bool is_integer(Type type) { return type >= Type::kI8 && type <= Type::kU64; }
[[nodiscard]] constexpr bool is_signed(Type type) {
  return type == Type::kI8 || type == Type::kI16 || type == Type::kI32 || type == Type::kI64;
}

// How scenarios and reports write a field: see sametick_field_notes.
struct FieldNotes {
  std::vector<std::uint64_t> named_values;  // If there are any, Field::value_names are theirs.
  std::string list;
  std::vector<std::uint32_t> extents;
  std::uint32_t items_max = 0;
  bool is_optional = false;
  bool holds_characters = false;
  bool has_range = false;
  double min = 0;
  double max = 0;
  std::uint64_t fallback = 0;
  bool operator==(const FieldNotes&) const = default;
};

// Few fields have notes, so the others keep only a null pointer.
class SharedNotes {
 public:
  SharedNotes() = default;
  explicit SharedNotes(FieldNotes notes);
  const FieldNotes& operator*() const;
  const FieldNotes* operator->() const { return &**this; }
  bool operator==(const SharedNotes& other) const { return notes_ == other.notes_ || **this == *other; }

 private:
  std::shared_ptr<const FieldNotes> notes_;
};

struct Field {
  std::string name;
  Type type = Type::kI64;
  std::uint32_t count = 1;  // 0: variable
  bool local = false;
  // These two are for reports, and no part of the digest.
  bool kind = false;
  std::vector<std::string> value_names;  // By value; empty for a value that has none.
  SharedNotes notes{};
  bool operator==(const Field&) const = default;
};

struct Component {
  std::string name;
  std::vector<Field> fields;
  bool local = false;
  bool global = false;
  bool list = false;
  bool bookkeeping = false;
  bool generations = false;
  bool kind = false;
  // Of a grid, whose rows are cells and not entities; otherwise 0.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool operator==(const Component&) const = default;

  [[nodiscard]] bool is_grid() const { return width != 0; }
  [[nodiscard]] bool belongs_to_entities() const { return !global && !is_grid(); }
  [[nodiscard]] std::optional<std::uint32_t> find_field(std::string_view field) const;
};

struct Input {
  std::string name;
  Type type = Type::kI64;  // kBool, kI64, kF64 or kBytes
  double min = 0;
  double max = 0;
  bool is_command = false;
  std::vector<Field> fields{};  // Of each command.
  bool operator==(const Input&) const = default;
};

struct Schema {
  std::vector<Component> components;
  std::vector<Input> inputs;
  std::uint32_t players = 1;
  bool dense_ids = false;
  std::vector<std::string> prefabs{};
  bool operator==(const Schema&) const = default;
  [[nodiscard]] std::optional<std::uint32_t> find_component(std::string_view component) const;
  [[nodiscard]] std::optional<std::uint32_t> find_input(std::string_view input) const;
};

// "Position.x"; or "hp", in the nameless component of a log.
[[nodiscard]] std::string field_path(const Component& component, const Field& field);
// "f32", "f32[3]", "f32[]", "text".
[[nodiscard]] std::string field_type_name(const Field& field);

// What the digest leaves out: "Camera", "Sprite.tint".
[[nodiscard]] std::vector<std::string> local_names(const Schema& schema);
// Whether equal rows of the two have equal digests.
[[nodiscard]] bool same_layout(const Component& a, const Component& b);
// How the synced part changed, in words: "Cargo.age was added". Empty exactly when digests are comparable.
[[nodiscard]] std::vector<std::string> schema_changes(const Schema& before, const Schema& after);
// `schema` with all that is not synced in `other` marked local. Indices stay as they are.
[[nodiscard]] Schema restricted_to(const Schema& schema, const Schema& other);

}  // namespace sametick::harness
