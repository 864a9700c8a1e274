#pragma once

#include "events.hpp"
#include "sametick/detail/command_kind.hpp"

namespace sametick::detail {

// Players' commands. They wait here, and are sent as events when the next tick begins.
class CommandQueues {
 public:
  explicit CommandQueues(Storage& storage) : storage_(storage) {}
  // The storage must already have the same tables as the original's.
  void copy_from(const CommandQueues& original) { kinds_ = original.kinds_; }

  // Returns the index of the kind.
  std::size_t declare(const Type& command, const Type& event);
  // The fields of a kind that have this name or lie within it, and do or do not hold entities. Fails if none.
  std::vector<CommandKind::Field*> fields_named(std::size_t kind, std::string_view name, bool entities);

  void give(const Type& type, const void* command, std::uint32_t player);
  void latch(const EventRouter& events);

  [[nodiscard]] std::span<const CommandKind> kinds() const { return kinds_; }

 private:
  Storage& storage_;
  std::vector<CommandKind> kinds_;
  Bytes event_;  // Scratch space for latch.
};

}  // namespace sametick::detail
