#include "input.hpp"

#include <algorithm>

#include "access.hpp"
#include "fail.hpp"
#include "scheduler.hpp"

namespace sametick {
namespace detail {
namespace {

constexpr std::uint32_t kPlayersMax = 4096;

void require_player(std::string_view name, std::uint32_t player) {
  if (player >= kPlayersMax)
    fail({"input ", name, " is for player ", std::to_string(player), ", but players end at ",
          std::to_string(kPlayersMax - 1)});
}

}  // namespace

void require_giver(const Storage& storage, std::string_view name, std::uint32_t player) {
  const Scope* scope = Scope::current(storage);
  if (Scope::in_tick(storage))
    fail({"gives input ", name, " in a tick, but waiting input is not state: send an event"});
  if (scope != nullptr &&
      (scope->job || !(scope->node->exclusive() || scope->node->spec.declaration.latches))) {
    fail({"gives input ", name,
          scope->job ? " from a parallel job" : " without declaring it: add .uses<InputLatch>()"});
  }
  require_player(name, player);
}

void InputChannels::copy_from(const InputChannels& original) {
  channels_ = original.channels_;
  for (Channel& channel : channels_) channel.latched = storage_.tables()[channel.latched->id].get();
}

void InputChannels::declare(std::string_view name) {
  require_exclusive(storage_, "declare an input");
  if (std::any_of(channels_.begin(), channels_.end(),
                  [&](const Channel& known) { return known.name == name; }))
    return;
  channels_.push_back({std::string(name), &storage_.own_table(type_of<Buffer<InputValue>, Kind::Singleton>(),
                                                              concat({"Input/", name}))});
}

std::size_t InputChannels::channel_index(std::string_view name, std::uint32_t player) const {
  require_player(name, player);
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    if (channels_[i].name == name) return i;
  }
  fail({"there is no input named ", name, ": declare it in set-up"});
}

double InputChannels::value(std::string_view name, std::uint32_t player) const {
  const auto& values = read_own<Buffer<InputValue>>(*channels_[channel_index(name, player)].latched);
  return player < values.size() ? values[player].value : 0;
}

void InputChannels::give(std::string_view name, double value, std::uint32_t player, bool held) {
  require_giver(storage_, name, player);
  Channel& channel = channels_[channel_index(name, player)];
  if (!held) return channel.presses.push_back({player, value});
  if (channel.held.size() <= player) channel.held.resize(player + 1);
  channel.held[player].value = value;
}

void InputChannels::latch() {
  for (Channel& channel : channels_) {
    auto& values = write_own<Buffer<InputValue>>(*channel.latched);
    values.clear();
    for (const InputValue& held : channel.held) values.push_back(held);

    // One press for each player. The others wait for later ticks.
    latched_players_.clear();
    std::size_t kept = 0;
    for (const auto& press : channel.presses) {
      if (std::find(latched_players_.begin(), latched_players_.end(), press.first) !=
          latched_players_.end()) {
        channel.presses[kept++] = press;
        continue;
      }
      latched_players_.push_back(press.first);
      if (values.size() <= press.first) values.resize(press.first + 1);
      values[press.first].value = press.second;
    }
    channel.presses.resize(kept);

    // A player who was never given a value must look like one who was given zero.
    while (!values.empty() && std::bit_cast<std::uint64_t>(values[values.size() - 1].value) == 0)
      values.resize(values.size() - 1);
  }
}

}  // namespace detail

double Input::value(std::string_view name, std::uint32_t player) const {
  return scheduler_->inputs.value(name, player);
}

void InputLatch::hold(std::string_view name, double value, std::uint32_t player) const {
  scheduler_->inputs.give(name, value, player, true);
}

void InputLatch::press(std::string_view name, double value, std::uint32_t player) const {
  scheduler_->inputs.give(name, value, player, false);
}

}  // namespace sametick
