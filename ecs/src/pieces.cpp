#include "pieces.hpp"

#include <algorithm>

#include "packing.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

constexpr std::size_t kPiecesMax = 1024;  // Of all the jobs of one query.

// A piece cannot know the sort key that the pieces before it will have set, so it starts with this stand-in.
constexpr std::uint64_t kInheritedKey = hash_name("inherited sort key");

std::vector<Run> run_for_each_entity(std::span<const Run> runs) {
  std::vector<Run> single;
  for (const Run& run : runs) {
    for (std::uint32_t begin = run.begin; begin != run.end; begin += 64) {
      for_each_bit(run.bits == 0 ? kAllBits : run.bits, 0,
                   [&](std::size_t bit) { single.push_back({begin, begin + 64, bit_of(bit)}); });
    }
  }
  return single;
}

// Each piece numbers its placeholders from 0, where the whole job would have counted on. Placeholders can end
// up in a digest, so they get the whole job's numbers.
class Renumbering {
 public:
  Renumbering(const Scope& job, const Lane& piece)
      : storage_(*job.storage),
        piece_(piece),
        generation_(job.node != nullptr ? storage_.scheduler->systems.queue_tag(*job.node) + piece.serial
                                        : 0),
        earlier_(piece.spawns != 0 ? job.lane->spawns : 0) {}

  void apply(Record& record, std::byte* packed) const {
    if (earlier_ == 0) return;
    renumber(record.entity);
    if (record.size == 0) return;
    const Shape& shape = shape_of(record.type);
    for (std::size_t at = 0; at < record.size; at += shape.packed_size) apply(shape, packed + at, true);
  }

  // Renumbers the placeholders that the piece stored in its own entities.
  void apply(std::span<const Run> entities) const {
    if (earlier_ == 0) return;
    for (const auto& table : storage_.tables()) {
      const Type& type = table->type();
      if (type.kind != Kind::Component || !type.shape->has_entities) continue;
      for (const Run& run : entities) {
        const Entity entity{run.begin + static_cast<std::uint32_t>(std::countr_zero(run.bits))};
        const Column& column = table->columns[side_of(entity)];
        if (!column.has(slot_of(entity))) continue;
        const RawBuffer values = column.values_at(slot_of(entity));
        for (std::size_t i = 0; i < values.size; ++i)
          apply(*type.shape, static_cast<std::byte*>(values.data) + i * type.shape->size, false);
      }
    }
  }

 private:
  bool renumber(Entity& entity) const {
    const bool is_ours = entity.generation == generation_ && entity.index - kPlaceholderBit < piece_.spawns;
    if (is_ours) entity.index += earlier_;
    return is_ours;
  }

  void apply(const Shape& shape, std::byte* value, bool is_packed) const {
    change_entities(shape, value, is_packed, [this](Entity& entity) { return renumber(entity); });
  }

  [[nodiscard]] const Shape& shape_of(std::uint64_t key) const {
    const auto& unknown = piece_.new_types;
    const auto found =
        std::find_if(unknown.begin(), unknown.end(), [&](const Type* type) { return type->key == key; });
    return *(found != unknown.end() ? **found : storage_.find_table(key)->type()).shape;
  }

  const Storage& storage_;
  const Lane& piece_;
  std::uint32_t generation_;
  std::uint32_t earlier_;
};

void join_piece(const Scope& job, Lane& piece, std::span<const Run> entities) {
  if (piece.failure) std::rethrow_exception(piece.failure);
  Lane& whole = *job.lane;
  const Renumbering renumbering(job, piece);
  for (Bytes* queue : {&piece.commands, &piece.events}) {
    for (std::size_t at = 0; at < queue->size();) {
      Record record = record_at(queue->data() + at);
      if (record.sort_key == kInheritedKey) record.sort_key = whole.sort_key;
      renumbering.apply(record, queue->data() + at + sizeof record);
      std::memcpy(queue->data() + at, &record, sizeof record);
      at += sizeof record + record.size;
    }
  }
  renumbering.apply(entities);
  whole.spawns += piece.spawns;
  if (piece.sort_key != kInheritedKey) whole.sort_key = piece.sort_key;
  whole.absorb(piece);
}

}  // namespace

void run_in_pieces(const Scope& job, std::span<const Run> runs, std::size_t jobs,
                   const std::function<void(std::span<const Run>)>& visit) {
  const std::vector<Run> entities = run_for_each_entity(runs);
  std::vector<Lane> lanes(std::min(entities.size(), kPiecesMax / jobs));
  const auto entities_of = [&](std::size_t piece) {
    const std::size_t begin = entities.size() * piece / lanes.size();
    return std::span(entities).subspan(begin, entities.size() * (piece + 1) / lanes.size() - begin);
  };
  job.storage->scheduler->workers.run(lanes.size(), [&](std::size_t piece) {
    Lane& lane = lanes[piece];
    lane.sort_key = kInheritedKey;
    lane.serial = job.lane->serial;
    const Scope scope(*job.storage, job.node, lane, job.time, true);
    try {
      visit(entities_of(piece));
    } catch (...) {
      lane.failure = std::current_exception();
    }
  });
  for (std::size_t piece = 0; piece < lanes.size(); ++piece)
    join_piece(job, lanes[piece], entities_of(piece));
}

}  // namespace sametick::detail
