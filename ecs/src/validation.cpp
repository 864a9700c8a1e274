// What the rest of the runtime takes for granted about its state, checked for a snapshot that came from
// outside.
#include <algorithm>

#include "allocator.hpp"
#include "image.hpp"

namespace sametick::detail {
namespace {

constexpr std::int64_t kStepsAtOnceMax = 65536;

const Column& saved_column(const Image& image, const Table& table) { return image.find(table.name)->column; }

template <class T>
const T& saved_value(const Image& image, const Table& table) {
  return *reinterpret_cast<const T*>(saved_column(image, table).data);
}

bool within(const Column& inner, const Column& outer) {
  for (std::size_t word = 0; word < inner.pages * kPageWords; ++word) {
    if ((inner.present[word] & ~(word < outer.pages * kPageWords ? outer.present[word] : 0)) != 0)
      return false;
  }
  return true;
}

void validate_allocator(const Image& image, const Storage& storage) {
  const Column& alive = saved_column(image, *storage.entities);
  const Column& slots = saved_column(image, *storage.slot_table);
  const Column& owners = saved_column(image, *storage.owners);
  std::size_t opened = 0;
  while (opened < slots.pages && test_bit(slots.full, opened)) ++opened;
  for (std::size_t page = opened; page < slots.pages; ++page) {
    if (slots.occupies(page)) refuse_snapshot("its slots have a gap");
  }
  if (opened > kPagesMax || !within(alive, slots)) refuse_snapshot("it has an entity without a slot");
  for (std::size_t page = 0; page < std::max(opened, owners.capacity); ++page) {
    if (owners.has(page) != (page >= kSharedPages && alive.occupies(page)))
      refuse_snapshot("its pages' owners do not fit its entities");
  }
  std::size_t count = 0;
  for (const std::uint64_t word : std::span(alive.present, alive.pages * kPageWords))
    count += static_cast<std::size_t>(std::popcount(word));
  if (count > storage.entities_max())
    refuse_snapshot("it has more entities than WorldOptions::entities_max allows");
}

bool valid_time(std::int64_t time) { return time >= 0 && time <= kTimeMax; }

// Whether the snapshot would hand the group so much time at once that it would keep stepping for hours. An
// amount that this world is set up for, or has reached by itself, is accepted.
bool is_flooded(const Image& image, const Storage& storage, const Node& group) {
  const auto floods = [&](std::int64_t time, std::int64_t usual) {
    return time > usual && time / group.spec.rate.step.count() > kStepsAtOnceMax;
  };
  for (const Node* above = group.parent; above != nullptr; above = above->parent) {
    if (above->pace == nullptr) continue;
    const Pacing& rate = above->spec.rate;
    if (rate.mode == Pacing::Mode::Fixed || rate.mode == Pacing::Mode::OneStep) return false;
    const std::int64_t usual = std::max(rate.step.count(), read_own<Pace>(*above->pace).backlog);
    if (floods(saved_value<Pace>(image, *above->pace).backlog / rate.runs, usual)) return true;
  }
  const Table& clock = storage.scheduler->clock.table();
  return floods(saved_value<Clock>(image, clock).step, read_own<Clock>(clock).step);
}

void validate_node(const Image& image, const Storage& storage, const Node& node) {
  if (node.pace != nullptr) {
    const auto& pace = saved_value<Pace>(image, *node.pace);
    const Pacing& rate = node.spec.rate;
    // Such a group would catch up on a forged backlog all at once, for hours.
    const bool unlimited = rate.mode == Pacing::Mode::Fixed && rate.catch_up.steps_max == 0;
    const bool behind =
        unlimited && pace.backlog >= std::max(rate.step.count(), read_own<Pace>(*node.pace).backlog + 1);
    if (!valid_time(pace.backlog) || !valid_time(pace.elapsed) || behind)
      refuse_snapshot("group " + node.name() + " has an impossible time");
    if (unlimited && is_flooded(image, storage, node)) {
      refuse_snapshot("group " + node.name() + " would take more than " + std::to_string(kStepsAtOnceMax) +
                      " steps in one tick");
    }
  }
  if (node.queue != nullptr) {
    const auto& queue = saved_value<RawBuffer>(image, *node.queue);
    if (!valid_commands(storage, {static_cast<const std::byte*>(queue.data), queue.size})) {
      refuse_snapshot("the commands of " + node.name() +
                      " are malformed, or use a component that this world has not declared");
    }
  }
}

}  // namespace

void validate_image(const Image& image, const Storage& storage) {
  validate_allocator(image, storage);
  const Column& alive = saved_column(image, *storage.entities);
  for (const auto& table : image.tables) {
    const bool single = table->column.type->kind == Kind::Singleton;
    if (single && table->own && !table->column.has(0))
      refuse_snapshot("it lacks " + table->name + ", so it is from a world that was set up differently");
    if (table->column.type->kind == Kind::Component && !table->own && !within(table->column, alive))
      refuse_snapshot("it has " + table->name + " on an entity that is not alive");
  }
  for (const auto& table : storage.tables()) {
    if (table->type().kind != Kind::Grid || !table->saved()) continue;
    const Column& cells = saved_column(image, *table);
    if (!fits_grid(image, *table) || !within(cells, table->columns[0]) || !within(table->columns[0], cells))
      refuse_snapshot("its grid of " + table->name + " has another size than this world's");
  }
  const auto& clock = saved_value<Clock>(image, storage.scheduler->clock.table());
  if (clock.step == 0 || !valid_time(clock.step) || !valid_time(clock.elapsed))
    refuse_snapshot("its clock has an impossible time");
  for (const Node* node : storage.scheduler->tree.declared_order()) {
    if (!node->per_frame()) validate_node(image, storage, *node);
  }
}

}  // namespace sametick::detail
