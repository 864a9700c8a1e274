// A sender's events wait in its outbox until the tick ends. Each reader takes from the outboxes in the
// declared order of their senders, just before it runs and when the tick ends. So the order in which senders
// really ran cannot show, and all that is in flight between ticks is in readers' inboxes, which are tables.
#include "access.hpp"
#include "fail.hpp"
#include "packing.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

// A headless world never runs its per-frame systems, whose inboxes must not grow for ever. One that is being
// read loses nothing, however many events a frame has.
constexpr std::size_t kUnreadEventsMax = 1 << 16;
constexpr std::uint64_t kUnreadTicksMax = 1024;

std::byte* add_to_inbox(const Node& reader, const Inbox& inbox) {
  auto& queue = write_own<RawBuffer>(*inbox.queue);
  const std::size_t event_bytes = inbox.event->type().shape->size;
  if (reader.per_frame() && reader.ticks_idle > kUnreadTicksMax && queue.size >= kUnreadEventsMax)
    queue.erase(0, queue.size - kUnreadEventsMax / 2, event_bytes);
  return queue.extend(1, event_bytes);
}

}  // namespace

void Scheduler::collect_events(Node& reader) {
  for (Inbox& inbox : reader.inboxes) {
    const Type& type = inbox.event->type();
    for (auto& [sender, taken] : inbox.sources) {
      const std::span<const std::byte> unread = std::span(sender->outbox).subspan(taken);
      taken = sender->outbox.size();
      if (!reader.running) continue;
      for_each_record(unread, [&](const Record& record, const std::byte* packed) {
        if (record.type == type.key) unpack(*type.shape, packed, 1, add_to_inbox(reader, inbox));
      });
    }
  }
}

void Scheduler::deliver_events() {
  if (senders_.empty()) return;
  for (Node* reader : readers_) {
    collect_events(*reader);
    for (Inbox& inbox : reader->inboxes) {
      for (Inbox::Source& source : inbox.sources) source.taken = 0;
    }
  }
  for (Node* sender : senders_) sender->outbox.clear();
  senders_.clear();
}

void Scheduler::send(const Table& event, const void* value) {
  if (Scope::current(storage_) != nullptr) return record_event(storage_, event.type(), value, 0);
  if (!in_hook_) start();
  for (const Node* reader : readers_) {
    bool listening = true;  // Not `running`, as an init hook may send before any system has started.
    for (const Node* at = reader; at != nullptr; at = at->parent) listening &= at->enabled && !at->removed;
    for (const Inbox& inbox : reader->inboxes) {
      if (inbox.event == &event && listening)
        std::memcpy(add_to_inbox(*reader, inbox), value, event.type().shape->size);
    }
  }
}

const RawBuffer& system_inbox(Storage& storage, const Type& type) {
  for (const Inbox& inbox : Scope::current(storage)->node->inboxes) {
    if (same_type(inbox.queue->type(), type)) return read_own<RawBuffer>(*inbox.queue);
  }
  fail({"has no inbox for ", type.name});
}

}  // namespace sametick::detail
