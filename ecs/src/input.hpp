#pragma once

#include "node.hpp"
#include "own_types.hpp"

namespace sametick::detail {

// Fails unless the caller may give an input or a command now, and the player can exist.
void require_giver(const Storage& storage, std::string_view name, std::uint32_t player);

// Players' input. What is given waits here, and is copied into tables as each tick begins. Only the tables
// are state.
class InputChannels {
 public:
  explicit InputChannels(Storage& storage) : storage_(storage) {}
  // The storage must already have the same tables as the original's.
  void copy_from(const InputChannels& original);

  void declare(std::string_view name);
  // Every tick sees a value that is `held`, until another is given. Otherwise one tick sees it.
  void give(std::string_view name, double value, std::uint32_t player, bool held);
  void latch();
  // As of the last latch.
  [[nodiscard]] double value(std::string_view name, std::uint32_t player) const;

 private:
  struct Channel {
    std::string name;
    Table* latched;
    std::vector<InputValue> held{};                           // Indexed by player.
    std::vector<std::pair<std::uint32_t, double>> presses{};  // Each with its player, oldest first.
  };

  [[nodiscard]] std::size_t channel_index(std::string_view name, std::uint32_t player) const;

  Storage& storage_;
  std::vector<Channel> channels_;
  std::vector<std::uint32_t> latched_players_;  // Scratch space for latch.
};

}  // namespace sametick::detail
