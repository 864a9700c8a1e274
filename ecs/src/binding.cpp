// Whatever a system needs to carry from one tick to the next lives in a table named after it.
#include <algorithm>

#include "access.hpp"
#include "fail.hpp"
#include "scheduler.hpp"

namespace sametick::detail {

Table& Scheduler::bind(const Node& node, const Type& type, const std::string& suffix) {
  Table& table = storage_.own_table(type, concat({node.name(), "/", suffix}));
  table.local = node.per_frame() || type.shape->local;
  if (!node.bound) {
    // A removed system of the same name may have left something here.
    std::byte* value = table.columns[0].insert(0);
    if (type.buffer) {
      table.columns[0].buffer_at(0).size = 0;
    } else {
      type.construct(value);
    }
  }
  return table;
}

// A filter keeps the pages that it has yet to see, and not a counter. So nothing wraps, and nothing in it
// depends on how many systems or frames have run.
void Scheduler::bind_watch(Node& node, Table& watched) {
  const std::size_t tables_before = storage_.tables().size();
  Table& pending = bind(node, type_of<Buffer<PageBits>, Kind::Singleton>(), "changed/" + watched.name);
  pending.local |= watched.local;
  const bool first_run = !node.bound || storage_.tables().size() != tables_before;
  for (std::size_t side = 0; side < (node.per_frame() ? kSides : 1); ++side) {
    if (!pending.columns[side].has(0)) pending.columns[side].insert(0);
    if (!first_run) continue;
    auto& mask = write_own<Buffer<PageBits>>(pending, side);
    const Column& column = watched.columns[side];
    for (std::size_t word = 0; word < column.summary_words(); ++word) {
      if (column.occupied[word] == 0) continue;
      mask.resize(word + 1);
      mask[word].pages = column.occupied[word];
    }
  }
  node.watches.push_back({&watched, &pending});
  Storage::add_watcher(watched, {&pending, node.per_frame()});
}

void Scheduler::bind_inbox(Node& node, const Type& buffer) {
  const Table* event = storage_.find_table(type_key(buffer.name, Kind::Event));
  const auto same_event = [&](const Inbox& known) { return known.event == event; };
  if (std::any_of(node.inboxes.begin(), node.inboxes.end(), same_event)) return;
  Inbox inbox{event, &bind(node, buffer, "events/" + event->name), {}};
  for (const Node* sender : declared_order_) {
    const auto& accesses = sender->spec.declaration.accesses;
    const auto sends = [&](const Access& access) {
      return access.table == event->id && access.use == Use::Send;
    };
    if (sender->exclusive() || std::any_of(accesses.begin(), accesses.end(), sends))
      inbox.sources.push_back({sender, 0});
  }
  if (node.inboxes.empty()) readers_.push_back(&node);
  node.inboxes.push_back(std::move(inbox));
}

void Scheduler::bind_playback(Node& node) {
  Node* group = node.parent;
  if (node.spec.playback_group.empty()) {
    while (!group->built_in) group = group->parent;
  } else {
    group = find(node.spec.playback_group);
    if (group == nullptr || !group->spec.group) {
      fail({node.name(), " plays its commands in ", node.spec.playback_group,
            ", but there is no group of that name"});
    }
    node.queue = &bind(node, type_of<Buffer<QueuedByte>, Kind::Singleton>(), "commands");
    queue_owners_.push_back(&node);
  }
  (node.spec.playback_at_begin ? group->plays_at_begin : group->plays_at_end).push_back(&node);
}

void Scheduler::bind_tables() {
  for (const auto& table : storage_.tables()) {
    storage_.drain(*table);
    table->watchers.clear();
  }
  readers_.clear();
  queue_owners_.clear();
  for (Node* node : declared_order_) {
    node->pace = node->queue = nullptr;
    node->turns = 0;
    node->states.clear();
    node->inboxes.clear();
    node->watches.clear();
    node->watched_writes.clear();
    node->plays_at_begin.clear();
    node->plays_at_end.clear();
  }
  for (Node* node : declared_order_) {
    const Declaration& declared = node->spec.declaration;
    if (node->spec.rate.mode != Pacing::Mode::WithParent && node != fixed_step_)
      node->pace = &bind(*node, type_of<Pace, Kind::Singleton>(), "pace");
    for (const Type* state : declared.states) {
      node->states.push_back(&bind(*node, *state, "state/" + std::string(state->name)));
      node->states.back()->bookkeeping = false;
    }
    for (const Type* buffer : declared.inboxes) bind_inbox(*node, *buffer);
    for (const std::uint32_t table : declared.watched) bind_watch(*node, *storage_.tables()[table]);
    if (node->queues_commands()) bind_playback(*node);
    node->bound = true;
  }
  for (Node* node : declared_order_) {
    if (!node->per_frame()) continue;
    const auto& accesses = node->spec.declaration.accesses;
    for (const auto& table : storage_.tables()) {
      const auto writes = [&](const Access& access) {
        return access.table == table->id && changes(access.use);
      };
      if (!table->watchers.empty() &&
          (node->exclusive() || std::any_of(accesses.begin(), accesses.end(), writes))) {
        node->watched_writes.push_back(table.get());
      }
    }
  }
}

void Scheduler::settle() {
  for (const ServiceSlot& slot : services_) {
    if (slot.state != nullptr)
      std::memcpy(slot.state->columns[0].insert(0), slot.state_of(slot.object.get()),
                  slot.state->type().stride);
  }
  if (std::exchange(disabled_changed_, false)) {
    auto& names = write_own<Buffer<NameHash>>(*disabled_);
    names.clear();
    for (const Node* node : declared_order_) {
      if (!node->per_frame() && !node->enabled && !node->removed) names.push_back({node->key});
    }
    std::sort(names.begin(), names.end(), [](NameHash a, NameHash b) { return a.name < b.name; });
  }
  // Draining a watched table writes to its watchers' tables, which come later as they were made later.
  for (const auto& table : storage_.tables()) storage_.drain(*table);
}

void Scheduler::adopt() {
  for (const ServiceSlot& slot : services_) {
    if (slot.state != nullptr)
      std::memcpy(slot.state_of(slot.object.get()), slot.state->columns[0].data, slot.state->type().stride);
  }
  const auto& names = read_own<Buffer<NameHash>>(*disabled_);
  for (Node* node : declared_order_) {
    if (!node->per_frame())
      node->enabled =
          std::none_of(names.begin(), names.end(), [&](NameHash each) { return each.name == node->key; });
  }
  // What the hooks did to the world is already in the state that was restored.
  update_running(false);
}

void* system_state(Storage& storage, const Type& type) {
  for (const Table* table : Scope::current(storage)->node->states) {
    if (same_type(table->type(), type)) return Storage::singleton(*table);
  }
  fail({"has no state ", type.name});
}

}  // namespace sametick::detail
