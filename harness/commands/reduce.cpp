#include "commands/reduce.hpp"

#include <algorithm>

#include "checks/trials.hpp"
#include "scenario/input_feed.hpp"
#include "scenario/player_commands.hpp"

namespace sametick::harness {
namespace {

// A smaller whole number is more likely a mode or a rule than a count, and changing it changes the story.
constexpr std::int64_t kCountMin = 8;
constexpr std::size_t kSpelledInputsMax = 200'000;

// What lies after the last tick has no effect, nor has an input before the checkpoint.
void trim(Scenario& scenario) {
  std::erase_if(scenario.edits, [&](const Edit& edit) { return edit.tick > scenario.ticks; });
  std::erase_if(scenario.inputs, [&](const InputSpan& span) {
    return span.tick > scenario.ticks || span.until <= scenario.first_tick();
  });
  for (InputSpan& span : scenario.inputs) span.until = std::min(span.until, scenario.ticks);
}

// A label that is no longer spawned would make the whole candidate invalid.
void drop_orphaned_edits(Scenario& scenario) {
  std::vector<Target> spawned;
  std::vector<Edit> kept;
  for (Edit& edit : scenario.edits) {
    if (std::holds_alternative<std::string>(edit.target) && !contains(spawned, edit.target)) {
      if (edit.kind != EditKind::kSpawn) continue;
      spawned.push_back(edit.target);
    }
    kept.push_back(std::move(edit));
  }
  scenario.edits = std::move(kept);
}

class Reducer {
 public:
  Reducer(const Prepared& prepared, Tick tick, const StillFails& still_fails)
      : description_(prepared.description), still_fails_(still_fails), best_(prepared.scenario), tick_(tick) {
    trim(best_);
  }

  // One kind of step can open the way for another, so they take turns.
  void run() {
    for (std::uint64_t before = UINT64_MAX; std::exchange(before, steps_) != steps_;) {
      cut_ticks();
      remove_some(&Scenario::inputs);
      remove_some(&Scenario::edits);
      if (spell_out_random_inputs()) remove_some(&Scenario::inputs);
      shorten_inputs();
      remove_commands();
      lower_spawn_counts();
      simplify_params();
    }
  }

 private:
  template <class Change>
  bool attempt(Change change) {
    Scenario candidate = best_;
    change(candidate);
    trim(candidate);
    drop_orphaned_edits(candidate);
    const std::optional<Tick> tick = still_fails_(candidate);
    if (!tick) return false;
    best_ = std::move(candidate);
    tick_ = *tick;
    ++steps_;
    return true;
  }

  // Looks for the least number from 1 to `most` that fails. One is likeliest; and where the next lower number
  // passes, a search would only find that out again.
  template <class Change>
  void lower(std::uint64_t most, Change change) {
    const auto fails = [&](std::uint64_t number) {
      return attempt([&](Scenario& scenario) { change(scenario, number); });
    };
    if (most <= 1 || fails(1) || most == 2) return;
    if (most > 4 && fails(most / 2)) {
      most /= 2;
    } else if (!fails(--most)) {
      return;
    }
    static_cast<void>(least_failing(most, [&](std::size_t number) { return number > 1 && fails(number); }));
  }

  // A check chooses its trials by the length of the run, so a shorter one may fail earlier, or not at all.
  void cut_ticks() {
    const Tick start = best_.first_tick();
    const auto set_length = [start](Scenario& scenario, Tick length) { scenario.ticks = start + length; };
    const auto needed = [&] { return std::max(tick_, start + 1) - start; };
    while (start + needed() < best_.ticks) {
      if (!attempt([&](Scenario& scenario) { set_length(scenario, needed()); })) break;
    }
    lower(best_.ticks - start, set_length);
  }

  // Delta debugging: tries to do without ever smaller runs of the list.
  template <class Item>
  void remove_some(std::vector<Item> Scenario::* list) {
    for (std::size_t length = (best_.*list).size(); length > 0; length = length == 1 ? 0 : (length + 1) / 2) {
      for (std::size_t at = 0; at < (best_.*list).size();) {
        const auto remove = [&](Scenario& scenario) {
          std::vector<Item>& items = scenario.*list;
          const auto first = items.begin() + static_cast<std::ptrdiff_t>(at);
          items.erase(first, first + static_cast<std::ptrdiff_t>(std::min(length, items.size() - at)));
        };
        if (!attempt(remove)) at += length;
      }
    }
  }

  // Longer at first, but then each value can be removed by itself, and the reader sees those that matter.
  bool spell_out_random_inputs() {
    const auto is_random = [](const InputSpan& span) { return span.random_every > 0; };
    if (std::none_of(best_.inputs.begin(), best_.inputs.end(), is_random)) return false;
    auto spans = spelled_out_inputs(best_, description_.schema, kSpelledInputsMax);
    return spans && attempt([&](Scenario& scenario) { scenario.inputs = std::move(*spans); });
  }

  void shorten_inputs() {
    for (std::size_t index = 0; index < best_.inputs.size(); ++index) {
      const auto length = [&] { return best_.inputs[index].until - best_.inputs[index].tick + 1; };
      lower(length(), [&](Scenario& scenario, Tick ticks) {
        scenario.inputs[index].until = scenario.inputs[index].tick + ticks - 1;
      });
      const Tick last = best_.inputs[index].until;
      lower(length(),
            [&](Scenario& scenario, Tick ticks) { scenario.inputs[index].tick = last + 1 - ticks; });
    }
  }

  // One input holds all of a player's commands of one type on a tick.
  void remove_commands() {
    const Schema& schema = description_.schema;
    for (std::size_t index = 0; index < best_.inputs.size(); ++index) {
      const Input& input = schema.inputs[schema.find_input(best_.inputs[index].name).value()];
      const auto* bytes = input.is_command ? std::get_if<std::string>(&best_.inputs[index].value) : nullptr;
      auto commands = bytes != nullptr ? decode_commands(input, *bytes) : std::nullopt;
      for (std::size_t at = commands ? commands->size() : 0; at-- > 0 && commands->size() > 1;) {
        std::vector<PlayerCommand> fewer = *commands;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
        if (attempt(
                [&](Scenario& scenario) { scenario.inputs[index].value = encode_commands(input, fewer); }))
          commands = std::move(fewer);
      }
    }
  }

  void lower_spawn_counts() {
    for (std::size_t index = 0; index < best_.edits.size(); ++index) {
      lower(best_.edits[index].count,
            [&](Scenario& scenario, std::uint64_t count) { scenario.edits[index].count = count; });
    }
  }

  void simplify_params() {
    for (const Param& param : description_.params) {
      const bool is_given = best_.params.contains(param.name);
      const Literal value = is_given ? best_.params.at(param.name).value : param.fallback;
      const auto* number = std::get_if<std::int64_t>(&value);
      // Going back to a larger default would undo the lowering.
      const bool is_lowered = number != nullptr && *number < std::get<std::int64_t>(param.fallback);
      if (is_given && !is_lowered && attempt([&](Scenario& scenario) { scenario.params.erase(param.name); }))
        continue;
      if (number == nullptr || *number < kCountMin) continue;
      lower(static_cast<std::uint64_t>(*number), [&](Scenario& scenario, std::uint64_t count) {
        scenario.params[param.name] = {static_cast<std::int64_t>(count)};
      });
    }
  }

  const Description& description_;
  const StillFails& still_fails_;
  Scenario best_;
  Tick tick_;
  std::uint64_t steps_ = 0;
};

}  // namespace

void reduce(const Prepared& prepared, Tick tick, const StillFails& still_fails) {
  Reducer(prepared, tick, still_fails).run();
}

}  // namespace sametick::harness
