#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "state/schema_builder.hpp"
#include "state/snapshot.hpp"

namespace sametick::harness {

struct ShowOptions {
  bool trust_stamps = false;  // Otherwise everything is hashed again.
  bool keep = false;          // Copy the rows too, for snapshot().
  bool find_nan = false;      // Costs as much as `keep`.
  // Only these components are looked at, and the others keep their digests. Their stamps are remembered.
  const std::vector<std::uint32_t>* only = nullptr;
};

// What stands behind sametick_state: takes an engine's state again and again, and digests it. Throws Misuse.
class StateView {
 public:
  StateView(Schema schema, std::vector<FieldPlace> fields);
  ~StateView();

  void begin(const ShowOptions& options);
  void put_table(const sametick_table& table);
  void put_int(std::int32_t field, std::uint64_t id, std::int64_t value);
  void put_uint(std::int32_t field, std::uint64_t id, std::uint64_t value);
  void put_f32(std::int32_t field, std::uint64_t id, float value);
  void put_f64(std::int32_t field, std::uint64_t id, double value);
  void put_items(std::int32_t field, std::uint64_t id, const void* items, std::size_t count);
  void put_component(std::int32_t component, std::uint64_t id, bool enabled);
  // Also throws the first error given to remember_error since begin.
  void end();
  // For the C API, which cannot throw: a state that was shown wrongly must never get a digest.
  void remember_error(const std::string& message);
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
  std::unique_ptr<Impl> impl_;
};

}  // namespace sametick::harness
