#include "binding.hpp"

#include <algorithm>

#include "access.hpp"
#include "fail.hpp"
#include "own_types.hpp"

namespace sametick::detail {
namespace {

class Binder {
 public:
  Binder(Storage& storage, const NodeTree& tree) : storage_(storage), tree_(tree) {}
  BoundSystems bind_all();

 private:
  Table& bind(const Node& node, const Type& type, const std::string& suffix);
  void bind_watch(Node& node, Table& watched);
  void bind_tracker(Node& node, const Table& tracked);
  void bind_inbox(Node& node, const Type& buffer);
  void bind_playback(Node& node);

  Storage& storage_;
  const NodeTree& tree_;
  BoundSystems bound_;
};

Table& Binder::bind(const Node& node, const Type& type, const std::string& suffix) {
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

// A Changed<T> filter keeps a mask of the pages that it has yet to see, and not a version counter. So nothing
// wraps around, and its state does not depend on how many systems or frames have run.
void Binder::bind_watch(Node& node, Table& watched) {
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

void Binder::bind_tracker(Node& node, const Table& tracked) {
  Table& seen = storage_.own_table(type_of<Slot>(), concat({node.name(), "/seen/", tracked.name}));
  seen.local = node.per_frame() || tracked.local;
  for (Column& column : seen.columns) {
    // A removed system of the same name may have left something here.
    if (!node.bound)
      for_each_bit({column.present, column.pages * kPageWords},
                   [&](std::size_t slot) { column.erase(slot); });
  }
  node.trackers.push_back({&tracked, &seen});
}

void Binder::bind_inbox(Node& node, const Type& buffer) {
  const Table* event = storage_.find_table(type_key(buffer.name, Kind::Event));
  const auto same_event = [&](const Inbox& known) { return known.event == event; };
  if (std::any_of(node.inboxes.begin(), node.inboxes.end(), same_event)) return;
  Inbox inbox{event, &bind(node, buffer, "events/" + event->name), {}};
  for (const Node* sender : tree_.declared_order()) {
    const auto& accesses = sender->spec.declaration.accesses;
    const auto sends = [&](const Access& access) {
      return access.table == event->id && access.use == Use::Send;
    };
    if (sender->exclusive() || std::any_of(accesses.begin(), accesses.end(), sends))
      inbox.sources.push_back({sender, 0});
  }
  if (node.inboxes.empty()) bound_.event_readers.push_back(&node);
  node.inboxes.push_back(std::move(inbox));
}

void Binder::bind_playback(Node& node) {
  Node* group = node.parent;
  if (node.spec.playback_group.empty()) {
    while (!group->built_in) group = group->parent;
  } else {
    group = tree_.find(node.spec.playback_group);
    if (group == nullptr || !group->spec.group) {
      fail({node.name(), " plays its commands in ", node.spec.playback_group,
            ", but there is no group of that name"});
    }
    node.queue = &bind(node, type_of<Buffer<QueuedByte>, Kind::Singleton>(), "commands");
    bound_.queue_owners.push_back(&node);
  }
  (node.spec.playback_at_begin ? group->plays_at_begin : group->plays_at_end).push_back(&node);
}

BoundSystems Binder::bind_all() {
  for (const auto& table : storage_.tables()) {
    storage_.drain(*table);
    table->watchers.clear();
  }
  for (Node* node : tree_.declared_order()) {
    node->pace = node->queue = nullptr;
    node->turns = 0;
    node->states.clear();
    node->inboxes.clear();
    node->watches.clear();
    node->trackers.clear();
    node->watched_writes.clear();
    node->plays_at_begin.clear();
    node->plays_at_end.clear();
  }
  for (Node* node : tree_.declared_order()) {
    const Declaration& declared = node->spec.declaration;
    if (node->spec.rate.mode != Pacing::Mode::WithParent && node != &tree_.fixed_step())
      node->pace = &bind(*node, type_of<Pace, Kind::Singleton>(), "pace");
    for (const Type* state : declared.states) {
      node->states.push_back(&bind(*node, *state, "state/" + std::string(state->name)));
      node->states.back()->bookkeeping = false;
    }
    for (const Type* buffer : declared.inboxes) bind_inbox(*node, *buffer);
    for (const std::uint32_t table : declared.watched) bind_watch(*node, *storage_.tables()[table]);
    for (const std::uint32_t table : declared.tracked) bind_tracker(*node, *storage_.tables()[table]);
    if (node->queues_commands()) bind_playback(*node);
    node->bound = true;
  }
  for (Node* node : tree_.declared_order()) {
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
  return std::move(bound_);
}

}  // namespace

BoundSystems bind_tables(Storage& storage, const NodeTree& tree) { return Binder(storage, tree).bind_all(); }

void* system_state(Storage& storage, const Type& type) {
  for (const Table* table : Scope::current(storage)->node->states) {
    if (same_type(table->type(), type)) return Storage::singleton(*table);
  }
  fail({"has no state ", type.name});
}

}  // namespace sametick::detail
