// A sender's events wait in its outbox until the tick ends. Each reader takes from the outboxes in the
// declared order of their senders, just before it runs and when the tick ends. So the order in which senders
// really ran cannot show, and all that is in flight between ticks is in readers' inboxes, which are tables.
#pragma once

#include "records.hpp"

namespace sametick::detail {

class EventRouter {
 public:
  // The systems that have an inbox.
  void set_readers(std::vector<Node*> readers) { readers_ = std::move(readers); }
  void begin_tick() {
    for (Node* reader : readers_) ++reader->ticks_idle;
  }

  // Puts the events that a system has just sent into its outbox, by sort key.
  void post(Node& sender, std::span<const std::byte> events);
  // Puts an event that no system sent straight into the inboxes.
  void send_from_outside(const Table& event, const void* value) const;
  // Fills one reader's inboxes with what it has not taken yet.
  static void collect(Node& reader);
  // Fills every inbox, and empties the outboxes.
  void deliver() {
    if (!senders_.empty()) deliver_posted();
  }
  // Empties the outboxes without delivering, after a failure.
  void discard();

  // The systems that have something in their outbox.
  [[nodiscard]] const std::vector<Node*>& senders() const { return senders_; }

 private:
  void deliver_posted();

  std::vector<Node*> readers_;
  std::vector<Node*> senders_;
  RecordPlayer sorter_;
};

}  // namespace sametick::detail
