#include "scenario/input_feed.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "scenario/draws.hpp"
#include "scenario/limits.hpp"
#include "scenario/literal.hpp"
#include "scenario/packed_inputs.hpp"
#include "scenario/player_commands.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

// Any change to how these values are drawn changes users' goldens.
Literal draw_input(const Input& input, std::uint64_t seed, std::uint32_t player, Tick tick) {
  SeededRandom random(seed, chain(chain(hash_bytes(input.name), player), tick));
  if (input.type == Type::kBool) return random.below(2) == 1;
  if (input.type == Type::kI64) return draw_integer(random, input.min, input.max);
  if (input.type == Type::kF64) return draw_real(random, input.min, input.max);
  if (input.is_command) return draw_commands(input, random);
  const auto length = [](double value) {
    return value > 0 ? std::min<double>(value, kRandomInputBytesMax) : 0;
  };
  std::string bytes(static_cast<std::size_t>(draw_integer(random, length(input.min), length(input.max))),
                    '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.next());
  return bytes;
}

bool is_neutral_input(const Literal& value) {
  const auto* bytes = std::get_if<std::string>(&value);
  return bytes != nullptr ? bytes->empty() : literal_bits(value, Type::kF64) == 0;
}

}  // namespace

struct InputFeed::Impl {
  // Maps a tick to the span that holds from then until the next entry, if any does.
  using Timeline = std::map<Tick, const InputSpan*>;

  static const InputSpan* holder(const Timeline& timeline, Tick tick) {
    const auto later = timeline.upper_bound(tick);
    return later == timeline.begin() ? nullptr : std::prev(later)->second;
  }

  static void paint(Timeline& timeline, const InputSpan& span) {
    if (span.until < UINT64_MAX) timeline.emplace(span.until + 1, holder(timeline, span.until + 1));
    timeline.erase(timeline.lower_bound(span.tick), timeline.upper_bound(span.until));
    timeline.emplace(span.tick, &span);
  }

  std::uint64_t seed = 0;
  std::vector<Input> inputs;
  std::vector<InputSpan> spans;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Timeline> timelines;  // By input and player.
  std::vector<InputValue> values;
};

InputFeed::InputFeed(const Scenario& scenario, const Schema& schema)
    : impl_(std::make_unique<Impl>(Impl{scenario.seed, schema.inputs, scenario.inputs})) {
  for (const InputSpan& span : impl_->spans) {
    if (span.until < span.tick) continue;
    Impl::paint(impl_->timelines[{schema.find_input(span.name).value(), span.player}], span);
  }
}

InputFeed::~InputFeed() = default;

const std::vector<InputValue>& InputFeed::at(Tick tick) {
  impl_->values.clear();
  for (const auto& [key, timeline] : impl_->timelines) {
    const InputSpan* span = Impl::holder(timeline, tick);
    if (span == nullptr) continue;
    const auto [input, player] = key;
    // A value is held for its period, but a command is given once.
    if (impl_->inputs[input].is_command && span->random_every > 0 && (tick - 1) % span->random_every != 0)
      continue;
    // Periods count from tick 1 and not from the span's start, so that cutting a span keeps its values.
    Literal value = !span->cells.empty() ? packed_input_at(*span, tick)
                    : span->random_every == 0
                        ? span->value
                        : draw_input(impl_->inputs[input], impl_->seed, player,
                                     tick == 0 ? 0 : tick - (tick - 1) % span->random_every);
    if (!is_neutral_input(value)) impl_->values.push_back({input, player, std::move(value)});
  }
  return impl_->values;
}

std::vector<InputValue> random_inputs(const Schema& schema, std::uint64_t seed, Tick tick) {
  std::vector<InputValue> values;
  for (std::uint32_t input = 0; input < schema.inputs.size(); ++input) {
    for (std::uint32_t player = 0; player < schema.players; ++player) {
      Literal value = draw_input(schema.inputs[input], seed, player, tick);
      if (!is_neutral_input(value)) values.push_back({input, player, std::move(value)});
    }
  }
  return values;
}

void InputSpans::add(Tick tick, const std::vector<InputValue>& inputs) {
  for (const InputValue& given : inputs) {
    std::size_t& latest = latest_.try_emplace({given.input, given.player}, SIZE_MAX).first->second;
    if (latest < spans_.size() && spans_[latest].until + 1 == tick &&
        same_literal(spans_[latest].value, given.value)) {
      spans_[latest].until = tick;
    } else {
      latest = spans_.size();
      spans_.push_back({inputs_.at(given.input).name, given.player, tick, tick, given.value});
    }
  }
}

std::optional<std::vector<InputSpan>> spelled_out_inputs(const Scenario& scenario, const Schema& schema,
                                                         std::size_t spans_max) {
  InputFeed feed(scenario, schema);
  InputSpans spans(schema);
  for (Tick tick = 1; tick <= scenario.ticks; ++tick) {
    spans.add(tick, feed.at(tick));
    if (spans.size() > spans_max) return std::nullopt;
  }
  return spans.take();
}

}  // namespace sametick::harness
