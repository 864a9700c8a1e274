#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/schema_builder.hpp"
#include "state/snapshot.hpp"
#include "state/staged_rows.hpp"

namespace sametick::harness {

struct ShowOptions {
  bool trust_stamps = false;  // Otherwise everything is hashed again.
  bool keep = false;          // Copy the rows too, for snapshot().
  bool find_nan = false;      // Costs as much as `keep`.
  // Only these components are looked at, and the others keep their digests. Their stamps are remembered.
  const std::vector<std::uint32_t>* only = nullptr;
};

class ComponentView;

// All that a put needs to know of its field.
struct alignas(64) FieldTarget {
  ComponentView* view;
  StagedRows* rows;
  std::size_t offset;
  FieldPlace place;
  Type type;
  std::uint32_t count;
  std::uint32_t item_bytes;
  std::uint32_t synced_bytes = 0;  // 0 for a local or variable field.
  // Both 0 unless it is one integer.
  std::int64_t min = 0;
  std::uint64_t max = 0;

  // Where the value goes, if the put before was for the same entity; or null.
  [[nodiscard]] char* claim_in_open_row(std::uint64_t id) const {
    return rows->claim_in_open_row(place.field, id) ? rows->open_row() + offset : nullptr;
  }
};

// Implements sametick_state. An engine shows its state between begin and end, any number of times, and each
// is digested. Throws Misuse.
class StateView {
 public:
  StateView(Schema schema, const std::vector<FieldPlace>& fields);
  ~StateView();

  void begin(const ShowOptions& options);
  void put_table(const sametick_table& table);
  void put_int(std::int32_t field, std::uint64_t id, std::int64_t value);
  void put_uint(std::int32_t field, std::uint64_t id, std::uint64_t value);
  void put_f32(std::int32_t field, std::uint64_t id, float value) {
    if (!has_type(field, Type::kF32) || !put_quickly<4>(field, id, &value)) put_any_f32(field, id, value);
  }
  void put_f64(std::int32_t field, std::uint64_t id, double value) {
    if (!has_type(field, Type::kF64) || !put_quickly<8>(field, id, &value)) put_any_f64(field, id, value);
  }
  void put_items(std::int32_t field, std::uint64_t id, const void* items, std::size_t count);
  void put_component(std::int32_t component, std::uint64_t id, bool enabled);
  // Also throws the first error given to remember_error since begin.
  void end();
  // Keeps the error of a failed C call, so that end throws it: state that was shown wrongly must never get a
  // digest.
  void remember_error(const std::string& message);
  // The first error that remember_error was given outside a show. It is never forgotten.
  [[nodiscard]] const std::optional<std::string>& stray_error() const;
  // The next show hashes everything, whatever its stamps say.
  void forget_stamps();

  // All as of the last end().
  [[nodiscard]] const Schema& schema() const;
  [[nodiscard]] std::uint64_t digest() const;
  [[nodiscard]] std::uint64_t component_digest(std::uint32_t component) const;  // 0 if it has no rows
  [[nodiscard]] const Snapshot& snapshot() const;                               // After `keep`.
  // After `find_nan`: "entity 3 Position.x".
  [[nodiscard]] const std::optional<std::string>& first_nan() const;

 private:
  struct Impl;

  // Most puts are of one number, for the same entity as the put before. These inline paths handle them
  // without a call.
  [[nodiscard]] bool is_open(std::uint32_t field) const { return field < open_targets_.size(); }
  [[nodiscard]] bool has_type(std::uint32_t field, Type type) const {
    return is_open(field) && open_targets_[field].type == type;
  }
  template <std::size_t kBytes>
  [[nodiscard]] bool put_quickly(std::uint32_t field, std::uint64_t id, const void* value) const {
    const FieldTarget& target = open_targets_[field];
    char* place = target.synced_bytes == kBytes ? target.claim_in_open_row(id) : nullptr;
    if (place != nullptr) std::memcpy(place, value, kBytes);
    return place != nullptr;
  }
  void put_any_f32(std::int32_t field, std::uint64_t id, float value);
  void put_any_f64(std::int32_t field, std::uint64_t id, double value);
  void put_any_items(std::int32_t field, std::uint64_t id, const void* items, std::size_t count);

  std::unique_ptr<Impl> impl_;
  std::span<const FieldTarget> open_targets_;  // Empty outside a show.
};

}  // namespace sametick::harness
