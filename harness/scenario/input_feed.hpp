#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "scenario/scenario.hpp"

namespace sametick::harness {

// Turns a resolved scenario's input spans into the inputs of each tick. Ticks may come in any order.
class InputFeed {
 public:
  InputFeed(const Scenario& scenario, const Schema& schema);
  ~InputFeed();
  // Ordered by input, then player. Valid until the next call.
  const std::vector<InputValue>& at(Tick tick);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// Seeded values within the declared ranges, for every input and player, that depend only on the arguments.
[[nodiscard]] std::vector<InputValue> random_inputs(const Schema& schema, std::uint64_t seed, Tick tick);

// The inverse of a feed: joins each tick's inputs, given in ascending order of ticks, into spans.
class InputSpans {
 public:
  explicit InputSpans(const Schema& schema) : inputs_(schema.inputs) {}
  void add(Tick tick, const std::vector<InputValue>& inputs);
  [[nodiscard]] std::size_t size() const { return spans_.size(); }
  [[nodiscard]] std::vector<InputSpan> take() {
    latest_.clear();
    return std::exchange(spans_, {});
  }

 private:
  std::vector<Input> inputs_;
  std::vector<InputSpan> spans_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> latest_;
};

// The same inputs as spans of plain values; or nothing, if that takes more than `spans_max`.
[[nodiscard]] std::optional<std::vector<InputSpan>> spelled_out_inputs(const Scenario& scenario,
                                                                       const Schema& schema,
                                                                       std::size_t spans_max);

}  // namespace sametick::harness
