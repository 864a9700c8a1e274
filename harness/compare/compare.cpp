#include "compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/signals.hpp"
#include "base/text.hpp"
#include "compare/blame.hpp"
#include "compare/pictures.hpp"
#include "logs/ignore.hpp"
#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "scenario_file/scenario_file.hpp"
#include "state/hash.hpp"
#include "state/page.hpp"

namespace sametick::harness {
namespace {

bool shares_a_field(const Component& component, const Schema& b) {
  const auto other = b.find_component(component.name);
  if (component.local || !other || b.components[*other].local) return false;
  const Component& twin = b.components[*other];
  if (component.fields.empty() && twin.fields.empty()) return true;
  return std::ranges::any_of(component.fields, [&](const Field& field) {
    const auto index = twin.find_field(field.name);
    return !field.local && index && !twin.fields[*index].local;
  });
}

// A trace leaves out the inputs that are zero. Long bytes are shown from where they leave the other run's.
std::string input_text(const TraceHeader& header, const std::string& name, const Literal* value,
                       const Literal* other) {
  constexpr std::size_t kBytesShown = 16;
  const Schema& schema = header.schema;
  const auto input = schema.find_input(name);
  if (!input) return "not declared";
  const Type type = schema.inputs[*input].type;
  if (value == nullptr) return type == Type::kBytes ? "empty" : type == Type::kBool ? "false" : "0";
  const auto* bytes = std::get_if<std::string>(value);
  if (bytes == nullptr) return literal_text(*value);
  if (const auto commands = format_commands(schema.inputs[*input], *value, header.scenario);
      !commands.empty())
    return join(commands, ", then ");
  std::size_t from = 0;
  if (const auto* others = std::get_if<std::string>(other)) {
    const auto alike = std::ranges::mismatch(*bytes, *others).in1 - bytes->begin();
    from = static_cast<std::size_t>(alike) / kBytesShown * kBytesShown;
  }
  return fmt::format("{}{}{}", from > 0 ? "..." : "", bytes_as_hex(bytes->substr(from, kBytesShown)),
                     bytes->size() > from + kBytesShown ? "..." : "");
}

std::string describe_input_difference(const TraceHeader& header_a, const std::vector<InputValue>& a,
                                      const TraceHeader& header_b, const std::vector<InputValue>& b) {
  std::map<std::pair<std::string, std::uint32_t>, std::pair<const Literal*, const Literal*>> both;
  for (const InputValue& each : a)
    both[{header_a.schema.inputs[each.input].name, each.player}].first = &each.value;
  for (const InputValue& each : b)
    both[{header_b.schema.inputs[each.input].name, each.player}].second = &each.value;
  for (const auto& [key, values] : both) {
    if (values.first != nullptr && values.second != nullptr && same_literal(*values.first, *values.second))
      continue;
    return fmt::format("input {} of player {} is {} vs {}", key.first, key.second,
                       input_text(header_a, key.first, values.first, values.second),
                       input_text(header_b, key.first, values.second, values.first));
  }
  return {};
}

void add_components(const StateDiff& diff, Divergence& divergence) {
  for (const FieldCount& count : diff.counts) {
    if (!contains(divergence.components, count.component)) divergence.components.push_back(count.component);
  }
}

// Whether it has something synced that the other schema lacks, and that is not ignored.
bool has_unshared_fields(const Schema& schema, const Schema& other, const std::vector<std::string>& ignored) {
  IgnoreFilter filter(ignored);
  const std::vector<std::string> local = local_names(schema);
  return std::ranges::any_of(local_names(restricted_to(schema, other)), [&](const std::string& name) {
    return !contains(local, name) && !filter.covers(name);
  });
}

class Comparer {
 public:
  Comparer(TickSource& a, TickSource& b, const CompareOptions& options)
      : a_(a), b_(b), schema_a_(a.header().schema), schema_b_(b.header().schema), options_(options) {
    result_.schema_changes = schema_changes(schema_a_, schema_b_);
    digests_compare_ = result_.schema_changes.empty();
    result_.has_each_unshared_fields = has_unshared_fields(schema_a_, schema_b_, options.ignore) &&
                                       has_unshared_fields(schema_b_, schema_a_, options.ignore);
    if (!options.ignore.empty()) leave_out_ignored();
    inputs_align_ = schema_a_.inputs == schema_b_.inputs;
    for (std::uint32_t index = 0; index < schema_a_.components.size(); ++index) {
      const Component& component = schema_a_.components[index];
      const bool is_shared = shares_a_field(component, schema_b_);
      states_compare_ |= is_shared;
      if (!component.local && !component.bookkeeping && (is_shared || (digests_compare_ && !ignores_)))
        synced_.push_back(index);
      const auto other = schema_b_.find_component(component.name);
      if (!component.local && other && same_layout(component, schema_b_.components[*other]) &&
          schema_a_.dense_ids == schema_b_.dense_ids) {
        twins_.emplace_back(index, *other);
      }
    }
  }

  Comparison run() {
    const TickRecord* a = advance(a_, result_.range_a);
    const TickRecord* b = advance(b_, result_.range_b);
    while (a != nullptr || b != nullptr) {
      const bool takes_a = a != nullptr && (b == nullptr || a->tick <= b->tick);
      const bool takes_b = b != nullptr && (a == nullptr || b->tick <= a->tick);
      if (takes_a && takes_b && a->tick >= options_.first) visit(*a, *b);
      if (result_.divergence && !is_load_in_doubt_ && options_.stop_at_divergence) break;
      if (takes_a && takes_b && a->tick >= options_.first && digests_compare_ && !ignores_ &&
          !is_load_in_doubt_)
        skip_more_of_the_same(a->digest == b->digest);
      if (takes_a) a = advance(a_, result_.range_a);
      if (takes_b) b = advance(b_, result_.range_b);
    }
    if (result_.divergence) pictures_.finish(*result_.divergence);
    if (result_.divergence && !result_.schema_changes.empty()) result_.divergence->rejoined_tick.reset();
    if (result_.divergence && options_.stop_at_divergence) result_.divergence->differing_ticks = 0;
    return std::move(result_);
  }

 private:
  void leave_out_ignored() {
    IgnoreFilter filter(options_.ignore);
    const Schema whole = schema_a_;
    schema_a_ = filter.hide_in(whole);
    std::ignore = filter.hide_in(schema_b_);  // Only so that the notes list its names too.
    ignores_ = schema_a_ != whole;
    result_.ignore_notes = filter.notes();
  }

  static const TickRecord* advance(TickSource& source, std::optional<std::pair<Tick, Tick>>& range) {
    const TickRecord* record = source.next();
    if (record == nullptr) return nullptr;
    range = {range ? range->first : record->tick, record->tick};
    if (record->tick % 64 == 0) throw_if_interrupted();
    return record;
  }

  [[nodiscard]] std::vector<std::string> differing_components(const TickRecord& a,
                                                              const TickRecord& b) const {
    std::vector<std::string> names;
    if (a.component_digests.empty() || b.component_digests.empty()) return names;
    for (const auto& [in_a, in_b] : twins_) {
      if (a.component_digests[in_a] != b.component_digests[in_b])
        names.push_back(schema_a_.components[in_a].name);
    }
    return names;
  }

  [[nodiscard]] StateDiff diff(const TickRecord& a, const TickRecord& b, const DiffOptions& options) const {
    return diff_states({schema_a_, *a.state}, {schema_b_, *b.state}, options);
  }

  [[nodiscard]] bool have_states(const TickRecord& a, const TickRecord& b) const {
    return states_compare_ && a.state && b.state;
  }

  // Nothing if the records hold no evidence of agreement.
  [[nodiscard]] std::optional<bool> agree(const TickRecord& a, const TickRecord& b) const {
    if (digests_compare_ && a.digest && b.digest && (!ignores_ || *a.digest == *b.digest))
      return *a.digest == *b.digest;
    if (have_states(a, b)) return diff(a, b, {.limit = 0}).empty();
    if (!differing_components(a, b).empty()) return false;
    return std::nullopt;
  }

  // Of a tick that agrees, so one side speaks for both.
  [[nodiscard]] bool shows_synced_state(const TickRecord& a) const {
    if (a.digest == hash_bytes({}) || (ignores_ && synced_.empty())) return false;
    if (!a.state && a.component_digests.empty()) return true;
    return std::ranges::any_of(synced_, [&](std::uint32_t index) {
      return a.state ? !a.state->components[index].empty() : a.component_digests[index] != 0;
    });
  }

  void visit(const TickRecord& a, const TickRecord& b) {
    ++result_.common_ticks;
    if (std::exchange(is_load_in_doubt_, false)) settle_load(a, b);
    // No step leads to tick 0, so whatever inputs a recorder gave it had no effect.
    if (a.tick > 0 && !result_.divergence && !result_.inputs_tick) compare_inputs(a, b);
    const std::optional<bool> agrees = agree(a, b);
    if (!agrees && ignores_ && !result_.undecided_tick) result_.undecided_tick = a.tick;
    if (!agrees) return;
    ++result_.compared_ticks;
    result_.compared = {result_.compared ? result_.compared->first : a.tick, a.tick};
    if (*agrees && !result_.divergence) {
      result_.last_agreed = a.tick;
      result_.agreed_on_state = result_.agreed_on_state || shows_synced_state(a);
      before_.digest = a.digest.value_or(0);
      before_.state = a.state;
    } else if (*agrees) {
      if (!result_.divergence->rejoined_tick) result_.divergence->rejoined_tick = a.tick;
    } else {
      if (!result_.divergence) begin_divergence(a, b);
      follow_divergence(a, b);
    }
    if (result_.divergence && options_.pictures) picture(a, b, *agrees);
  }

  // At the tick after a load that left a difference.
  void settle_load(const TickRecord& a, const TickRecord& b) {
    if (agree(a, b) == true) {
      result_.divergence.reset();
      pictures_ = {};
      result_.compared.reset();
      result_.compared_ticks = 0;
    } else if (have_states(a, b)) {
      const StateDiff later = diff(a, b, {});
      Divergence& divergence = *result_.divergence;
      put_lasting_first(divergence.state, later);
      add_components(later, divergence);
    }
  }

  // Bare ticks that go on agreeing, or differing, need only be counted. The last of them is left to be
  // visited.
  void skip_more_of_the_same(bool agrees) {
    constexpr std::size_t kTicksAtOnce = 512;
    if (!result_.divergence && !result_.agreed_on_state) return;  // Any of them may be the one with state.
    const std::string_view a = a_.bare_digests(kTicksAtOnce);
    const std::string_view b = b_.bare_digests(a.size() / 8);
    std::size_t alike = 0;
    while (alike < b.size() / 8 &&
           (load<std::uint64_t>(&a[8 * alike]) == load<std::uint64_t>(&b[8 * alike])) == agrees)
      ++alike;
    if (alike < 2) return;
    const std::size_t ticks = alike - 1;
    a_.skip_bare(ticks);
    b_.skip_bare(ticks);
    result_.common_ticks += ticks;
    result_.compared_ticks += ticks;
    if (!agrees) result_.divergence->differing_ticks += ticks;
    throw_if_interrupted();
  }

  void compare_inputs(const TickRecord& a, const TickRecord& b) {
    result_.has_inputs |= !a.inputs.empty();
    const auto same = [](const InputValue& x, const InputValue& y) {
      return x.input == y.input && x.player == y.player && same_literal(x.value, y.value);
    };
    if (inputs_align_ && std::equal(a.inputs.begin(), a.inputs.end(), b.inputs.begin(), b.inputs.end(), same))
      return;
    result_.inputs_text = describe_input_difference(a_.header(), a.inputs, b_.header(), b.inputs);
    if (!result_.inputs_text.empty()) result_.inputs_tick = a.tick;
  }

  void begin_divergence(const TickRecord& a, const TickRecord& b) {
    Divergence& divergence = result_.divergence.emplace();
    divergence.tick = a.tick;
    divergence.exact = result_.last_agreed.has_value();
    divergence.last_agreed_tick = result_.last_agreed;
    if (digests_compare_ && a.digest && b.digest) {
      divergence.digest_a = hex64(*a.digest);
      divergence.digest_b = hex64(*b.digest);
    }
    divergence.components = differing_components(a, b);
    if (have_states(a, b)) {
      divergence.state = diff(a, b, {});
      add_components(divergence.state, divergence);
    }
    if (a.tick == options_.loaded_tick) {
      is_load_in_doubt_ = true;
      divergence.hook = Hook::kLoad;
      divergence.exact = true;
      return;
    }
    // Blame needs equal states before the tick: a trace that begins in disagreement shows only the cascade.
    if (digests_compare_ && !ignores_ && (a.tick == 0 || result_.last_agreed == a.tick - 1)) {
      blame({a_.header(), a}, {b_.header(), b}, a.tick > 0 ? &before_ : nullptr, divergence);
    }
  }

  void follow_divergence(const TickRecord& a, const TickRecord& b) {
    Divergence& divergence = *result_.divergence;
    ++divergence.differing_ticks;
    if (divergence.state.empty() && !divergence.rejoined_tick && have_states(a, b)) {
      divergence.state = diff(a, b, {.components_first = divergence.components});
      if (!divergence.state.empty()) divergence.values_tick = a.tick;
    }
  }

  void picture(const TickRecord& a, const TickRecord& b, bool agrees) {
    Divergence& divergence = *result_.divergence;
    if (!Pictures::may_want(a.tick, divergence)) return;
    if (have_states(a, b)) {
      pictures_.see(a.tick, {schema_a_, *a.state}, {schema_b_, *b.state}, divergence);
    } else if (const auto names = differing_components(a, b);
               !names.empty() || (agrees && !divergence.spread.empty())) {
      pictures_.see(a.tick, names, divergence);
    }
  }

  TickSource& a_;
  TickSource& b_;
  Schema schema_a_;
  Schema schema_b_;
  const CompareOptions& options_;
  bool ignores_ = false;
  bool is_load_in_doubt_ = false;
  bool digests_compare_ = false;
  bool states_compare_ = false;
  bool inputs_align_ = false;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> twins_;  // Components whose digests compare.
  std::vector<std::uint32_t> synced_;  // Those of `a` that are compared, and are not bookkeeping.
  Before before_;
  Pictures pictures_;
  Comparison result_;
};

}  // namespace

Comparison compare(TickSource& a, TickSource& b, const CompareOptions& options) {
  return Comparer(a, b, options).run();
}

std::vector<BuildDifference> build_differences(const Build& a, const Build& b) {
  std::vector<BuildDifference> differences;
  for (const auto& [key, value] : a) {
    if (b.contains(key) && b.at(key) != value) differences.push_back({key, value, b.at(key)});
  }
  return differences;
}

}  // namespace sametick::harness
