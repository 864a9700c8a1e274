#include "records.hpp"

#include <algorithm>

#include "fail.hpp"
#include "families.hpp"
#include "packing.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

const Scope& commanding_scope(const Storage& storage) {
  const Scope* scope = Scope::current(storage);
  if (scope == nullptr || scope->node == nullptr) fail({"commands can be queued only by a running system"});
  if (!scope->node->queues_commands()) fail({"queues commands without declaring it: add .uses<Commands>()"});
  scope->lane->used = true;
  return *scope;
}

void append_record(Bytes& queue, Record record, const Type* type, const void* values, std::size_t count) {
  const std::size_t size = count == 0 ? 0 : count * type->shape->packed_size;
  if (size > UINT32_MAX) fail({"cannot queue more than 4 GiB of ", type->name, " at once"});
  record.size = static_cast<std::uint32_t>(size);
  append_bytes(queue, &record, sizeof record);
  if (size != 0) pack(*type->shape, values, count, queue);
}

bool valid_command(const Storage& storage, const Record& record, const std::byte* packed) {
  if (record.op == Op::Spawn) return record.size == 0 && is_placeholder(record.entity);
  if (record.op == Op::Destroy || record.op == Op::DestroyFamily) return record.size == 0;
  const Table* table = storage.find_table(record.type);
  if (record.op > Op::Disable || table == nullptr || table->type().kind != Kind::Component) return false;
  if (record.op != Op::Add && record.op != Op::Append) return record.size == 0;
  const Shape& shape = *table->type().shape;
  if (!table->type().buffer)
    return record.op == Op::Add && record.size == shape.packed_size && valid_packed(shape, packed, 1);
  return record.size % shape.packed_size == 0 && valid_packed(shape, packed, record.size / shape.packed_size);
}

}  // namespace

Entity record_spawn(Storage& storage, std::uint64_t set_key) {
  const Scope& scope = commanding_scope(storage);
  Lane& lane = *scope.lane;
  if (lane.spawns >= storage.entities_max() || lane.spawns == kPlaceholderBit) {
    fail({"too many entities: it has queued more spawns than WorldOptions::entities_max allows"});
  }
  const Entity placeholder{kPlaceholderBit | lane.spawns++,
                           storage.scheduler->systems.queue_tag(*scope.node) + lane.serial};
  append_record(lane.commands, {lane.sort_key, set_key, placeholder, Op::Spawn}, nullptr, nullptr, 0);
  return placeholder;
}

void record(Storage& storage, Op op, Entity entity, const Type* type, const void* values, std::size_t count) {
  Lane& lane = *commanding_scope(storage).lane;
  if (type != nullptr) {
    const Table* table = storage.find_table(type->key);
    const bool known = table != nullptr && same_type(table->type(), *type);
    if (!known && std::find(lane.new_types.begin(), lane.new_types.end(), type) == lane.new_types.end())
      lane.new_types.push_back(type);
    if (!is_placeholder(entity)) storage.require_alive(entity, type);
  }
  append_record(lane.commands, {lane.sort_key, type != nullptr ? type->key : 0, entity, op}, type, values,
                count);
}

void record_event(Storage& storage, const Type& type, const void* event, std::uint64_t sort_key) {
  const Scope* scope = Scope::current(storage);
  if (scope == nullptr || scope->node == nullptr) fail({"an EventWriter lasts only while its system runs"});
  scope->lane->used = true;
  append_record(scope->lane->events, {sort_key, type.key, {}, Op::Event}, &type, event, 1);
}

void set_sort_key(Storage& storage, std::uint64_t key) { commanding_scope(storage).lane->sort_key = key; }

// Within one queue, addresses ascend in the order of recording, so they break ties.
void RecordPlayer::sort(std::span<const std::byte> queue) {
  sorted_.clear();
  for_each_record(queue, [&](const Record& each, const std::byte* values) {
    sorted_.emplace_back(each.sort_key, values - sizeof each);
  });
  if (!std::is_sorted(sorted_.begin(), sorted_.end())) std::sort(sorted_.begin(), sorted_.end());
}

void RecordPlayer::append_sorted(std::span<const std::byte> queue, Bytes& to) {
  sort(queue);
  for (const auto& [key, at] : sorted_) append_bytes(to, at, sizeof(Record) + record_at(at).size);
}

// Spawns go first, so that any command can refer to any placeholder.
void RecordPlayer::play_commands(Storage& storage, std::span<const std::byte> queue) {
  sort(queue);
  placeholders_.clear();
  for (const auto& [key, at] : sorted_) {
    const Record each = record_at(at);
    if (each.op == Op::Spawn) placeholders_.add(each.entity, storage.create(each.type));
  }
  placeholders_.sort();
  doomed_roots_.clear();
  for (const auto& [key, at] : sorted_) {
    const Record each = record_at(at);
    if (each.op == Op::DestroyFamily) {
      doomed_roots_.push_back(resolve(each.entity));
    } else if (each.op != Op::Spawn) {
      apply(storage, each, at + sizeof each);
    }
  }
  placeholders_.replace_in_state(storage);
  if (!doomed_roots_.empty()) destroy_families(storage, doomed_roots_);
}

Entity RecordPlayer::resolve(Entity entity) const {
  if (is_placeholder(entity) && !placeholders_.replace(entity)) {
    fail(
        {"its commands use a placeholder entity from another system's commands, or from commands that have "
         "already played"});
  }
  return entity;
}

void RecordPlayer::store_values(const Shape& shape, const std::byte* packed, std::size_t count,
                                std::byte* to) const {
  unpack(shape, packed, count, to);
  for (std::size_t i = 0; i < count && shape.has_entities; ++i) {
    change_entities(shape, to + i * shape.size, false, [this](Entity& entity) {
      entity = resolve(entity);
      return true;
    });
  }
}

void RecordPlayer::apply(Storage& storage, const Record& record, const std::byte* packed) const {
  const Entity entity = resolve(record.entity);
  if (!storage.alive(entity)) return;
  if (record.op == Op::Destroy) return storage.destroy(entity);

  Table& table = *storage.find_table(record.type);
  Column& column = table.columns[side_of(entity)];
  const Shape& shape = *table.type().shape;
  const bool held = column.has(slot_of(entity));
  if (record.op == Op::Remove) {
    if (held) storage.detach(table, entity);
  } else if (record.op == Op::Enable || record.op == Op::Disable) {
    if (held) column.set_enabled(slot_of(entity), record.op == Op::Enable, false);
  } else if (!table.type().buffer) {
    store_values(shape, packed, 1, storage.attach(table, entity));
  } else {
    if (record.op == Op::Add || !held) reinterpret_cast<RawBuffer*>(storage.attach(table, entity))->size = 0;
    column.touch(slot_of(entity));
    const std::size_t count = record.size / shape.packed_size;
    store_values(shape, packed, count, column.buffer_at(slot_of(entity)).extend(count, shape.size));
  }
}

ShapeByKey shapes_in(const Storage& storage) {
  return [&storage](std::uint64_t key) -> const Shape& { return *storage.find_table(key)->type().shape; };
}

bool holds_commands(const Type& type) {
  return same_type(type, type_of<Buffer<QueuedByte>, Kind::Singleton>());
}

Bytes synced_records(const ShapeByKey& shape_of, std::span<const std::byte> queue) {
  Bytes synced;
  synced.reserve(queue.size());
  for_each_record(queue, [&](const Record& each, const std::byte* values) {
    const bool typed = each.op != Op::Spawn && each.op != Op::Destroy && each.op != Op::DestroyFamily;
    const Shape* shape = typed ? &shape_of(each.type) : nullptr;
    if (typed && shape->local) return;
    append_bytes(synced, values - sizeof each, sizeof each + each.size);
    for (std::size_t left = each.size; typed && left != 0; left -= shape->packed_size)
      clear_local_fields(*shape, &synced[synced.size() - left]);
  });
  return synced;
}

bool valid_commands(const Storage& storage, std::span<const std::byte> queue) {
  while (!queue.empty()) {
    if (queue.size() < sizeof(Record)) return false;
    const Record each = record_at(queue.data());
    queue = queue.subspan(sizeof each);
    if (each.size > queue.size() || !valid_command(storage, each, queue.data())) return false;
    queue = queue.subspan(each.size);
  }
  return true;
}

}  // namespace sametick::detail
