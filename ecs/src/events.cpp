#include "events.hpp"

#include "fail.hpp"
#include "own_types.hpp"
#include "packing.hpp"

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

void EventRouter::post(Node& sender, std::span<const std::byte> events) {
  if (sender.outbox.empty()) senders_.push_back(&sender);
  sorter_.append_sorted(events, sender.outbox);
}

void EventRouter::collect(Node& reader) {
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

void EventRouter::deliver_posted() {
  for (Node* reader : readers_) collect(*reader);
  discard();
}

void EventRouter::discard() {
  for (Node* reader : readers_) {
    for (Inbox& inbox : reader->inboxes) {
      for (Inbox::Source& source : inbox.sources) source.taken = 0;
    }
  }
  for (Node* sender : senders_) sender->outbox.clear();
  senders_.clear();
}

void EventRouter::send_from_outside(const Table& event, const void* value) const {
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
