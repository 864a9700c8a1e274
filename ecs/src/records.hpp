// Commands and events are queued as records: a header, then packed values. Nothing in them is an address or
// depends on the order of registering types, so a queue can be saved as it stands, and digested.
#pragma once

#include <cstring>
#include <functional>

#include "node.hpp"
#include "placeholders.hpp"

namespace sametick::detail {

struct Record {
  std::uint64_t sort_key;
  std::uint64_t type;  // A type's key; for a spawn, that of its set of components.
  Entity entity;
  Op op;
  std::uint32_t size;
};
static_assert(std::has_unique_object_representations_v<Record>, "a saved record must have no padding");

inline Record record_at(const std::byte* at) {
  Record record{};
  std::memcpy(&record, at, sizeof record);
  return record;
}

// Calls visit(record, values) in the order of recording.
template <class F>
void for_each_record(std::span<const std::byte> queue, F&& visit) {
  for (const std::byte* at = queue.data(); at != queue.data() + queue.size();) {
    const Record record = record_at(at);
    visit(record, at + sizeof record);
    at += sizeof record + record.size;
  }
}

// Keeps its memory between uses.
class RecordPlayer {
 public:
  void play_commands(Storage& storage, std::span<const std::byte> queue);
  void append_sorted(std::span<const std::byte> queue, Bytes& to);

 private:
  void sort(std::span<const std::byte> queue);
  void apply(Storage& storage, const Record& record, const std::byte* packed) const;
  void store_values(const Shape& shape, const std::byte* packed, std::size_t count, std::byte* to) const;
  [[nodiscard]] Entity resolve(Entity entity) const;

  std::vector<std::pair<std::uint64_t, const std::byte*>> sorted_;
  Placeholders placeholders_;
  std::vector<Entity> doomed_roots_;
};

// Gives the shape of the type that has a key.
using ShapeByKey = std::function<const Shape&(std::uint64_t)>;
ShapeByKey shapes_in(const Storage& storage);

// Whether a table of this type is a queue of commands that wait to play.
bool holds_commands(const Type& type);
// What a digest or a peer may see of a queue: no records of local types, and zeroes for local fields.
Bytes synced_records(const ShapeByKey& shape_of, std::span<const std::byte> queue);

// For a queue that came from outside the process.
bool valid_commands(const Storage& storage, std::span<const std::byte> queue);

}  // namespace sametick::detail
