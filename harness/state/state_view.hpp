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

// As memcpy, but with no call for the sizes that most values have.
inline void copy_few(char* to, const char* from, std::size_t bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else if (bytes >= 8 && bytes <= 16) {
    std::memcpy(to, from, 8);
    std::memcpy(to + bytes - 8, from + bytes - 8, 8);
  } else if (bytes == 1) {
    *to = *from;
  } else if (bytes == 2) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, bytes);
  }
}

// How to copy a struct of the engine's into a packed row.
struct StructTarget {
  struct Run {
    std::size_t from, to, bytes;
  };
  MemberLayout layout;
  RowCursor* cursor = nullptr;  // One that never expects a row, unless the members are all the synced fields.
  std::vector<Run> runs;        // Members that lie side by side are one run.

  void copy(const void* object, char* row) const {
    for (const Run& run : runs)
      copy_few(row + run.to, static_cast<const char*>(object) + run.from, run.bytes);
  }
};

// Implements sametick_state. An engine shows its state between begin and end, any number of times, and each
// is digested. Throws Misuse.
class StateView {
 public:
  StateView(Schema schema, const std::vector<FieldPlace>& fields,
            const std::vector<MemberLayout>& layouts = {});
  ~StateView();

  // What the engine is given, and the way back. Null stays null.
  [[nodiscard]] sametick_state* handle();
  [[nodiscard]] static StateView* from_handle(sametick_state* state) {
    return state == nullptr
               ? nullptr
               : reinterpret_cast<StateView*>(reinterpret_cast<sametick_target_*>(state)->cursor.place);
  }

  void begin(const ShowOptions& options);
  void put_table(const sametick_table& table);
  void put_int(std::int32_t field, std::uint64_t id, std::int64_t value);
  void put_uint(std::int32_t field, std::uint64_t id, std::uint64_t value);
  void put_f32(std::int32_t field, std::uint64_t id, float value);
  void put_f64(std::int32_t field, std::uint64_t id, double value);
  void put_items(std::int32_t field, std::uint64_t id, const void* items, std::size_t count);
  void put_members(std::int32_t layout, std::uint64_t id, const void* object);
  void put_component(std::int32_t component, std::uint64_t id, bool enabled);

  // Most puts are of a valid value, for the entity that is expected. This carries out such a put of members,
  // and throws nothing. If it returns false it has done nothing, and put_members must be called.
  [[nodiscard]] bool put_expected_members(std::uint32_t layout, std::uint64_t id, const void* object) const {
    if (layout >= open_structs_.size() || object == nullptr) return false;
    const StructTarget& target = open_structs_[layout];
    if (*target.cursor->id != id || id == kEndOfIds) return false;
    target.copy(object, advance_cursor(*target.cursor));
    return true;
  }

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

  std::span<const StructTarget> open_structs_;  // Empty outside a show.
  std::unique_ptr<Impl> impl_;
};

}  // namespace sametick::harness
