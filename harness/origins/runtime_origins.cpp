#include "origins/runtime_origins.hpp"

#include <algorithm>
#include <map>

#include "origins/halving.hpp"
#include "origins/paused_run.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kRuntimeUnreadMax = 4;
constexpr std::size_t kListsTriedMax = 32;

// "units[3].path" gives "units[].path".
std::string without_subscripts(std::string_view name) {
  std::string member;
  int depth = 0;
  for (const char letter : name) {
    if (letter == ']' && depth > 0) --depth;
    if (depth == 0) member += letter;
    if (letter == '[') ++depth;
  }
  return member;
}

// The first line after which two trials went different ways, or had computed different values.
std::optional<SourceLocation> first_parting(const RuntimeAnswer& a, const RuntimeAnswer& b) {
  for (std::size_t at = 0; at + 1 < std::min(a.steps.size(), b.steps.size()); at += 2) {
    if (a.steps[at] != b.steps[at] || a.steps[at] >= a.places.size()) break;
    if (a.steps[at + 1] != b.steps[at + 1]) return a.places[a.steps[at]];
  }
  return std::nullopt;
}

class VariableSearch {
 public:
  explicit VariableSearch(const Search& search)
      : runtime_(search.source.runtime),
        search_(search),
        finding_(search.finding),
        good_(search.source.launcher, search.good, {.tick = search.tick}),
        bad_(search.source.launcher, search.bad, {.tick = search.tick}) {}

  void run() {
    list_differences();
    const auto began = std::chrono::steady_clock::now();
    good_digest_ = good_.try_tick({}).digest;
    const InspectAnswer control = bad_.try_tick({});
    if (!good_digest_ || !control.digest || agrees(control)) {
      finding_.unread = {"the variables, as the divergence did not come back in runs that were paused"};
      return;
    }
    const auto taken = std::chrono::steady_clock::now() - began;
    cpu_ms_ = 5000 + 5 * std::chrono::duration_cast<std::chrono::milliseconds>(taken).count();
    const Subset guilty = guilty_members();
    if (guilty.empty()) return add_suspect();
    finding_.unread.clear();
    for (std::size_t index = 0; index < std::min(guilty.size(), kOriginsMax); ++index)
      add_origin(members_[guilty[index]], guilty.size() - 1);
    if (!runtime_.follows_lines) return;
    for (std::size_t index = 0; index < finding_.origins.size(); ++index) add_lines(guilty, index);
  }

 private:
  // All the instances of one attribute that differ. The first stands for them.
  struct Member {
    RuntimeVariable good;
    RuntimeVariable bad;
    std::vector<RuntimeValue> values;  // The good run's.
  };

  [[nodiscard]] bool agrees(const InspectAnswer& answer) const { return answer.digest == good_digest_; }

  void list_differences() {
    const RuntimeAnswer good = good_.ask_runtime({.lists_variables = true});
    const RuntimeAnswer bad = bad_.ask_runtime({.lists_variables = true});
    for (const std::string& part : bad.unread) note_unread(part);
    std::map<std::string_view, const RuntimeVariable*> unpaired;
    for (const RuntimeVariable& variable : bad.variables) unpaired[variable.key] = &variable;
    const RuntimeVariable absent{.text = "absent"};
    std::vector<std::pair<const RuntimeVariable*, const RuntimeVariable*>> differing;
    RuntimeOrder order;
    for (const RuntimeVariable& variable : good.variables) {
      const auto twin = unpaired.extract(variable.key);
      if (twin && twin.mapped()->digest == variable.digest) continue;
      differing.emplace_back(&variable, twin ? twin.mapped() : &absent);
      order.wanted_values.push_back(variable.key);
    }
    std::map<std::string, std::string> copies;
    for (RuntimeValue& value : good_.ask_runtime(std::move(order)).values)
      copies[value.key] = std::move(value.bytes);
    for (const auto& [in_good, in_bad] : differing) {
      if (copies.contains(in_good->key)) {
        add_difference(*in_good, *in_bad, {in_good->key, std::move(copies[in_good->key])});
      } else {
        note_unread("`" + in_good->name + "`, which differs and cannot be copied");
      }
    }
    for (const RuntimeVariable& variable : bad.variables) {
      if (unpaired.contains(variable.key)) add_difference(absent, variable, {variable.key, {}});
    }
  }

  void add_difference(const RuntimeVariable& good, const RuntimeVariable& bad, RuntimeValue value) {
    const std::string member = without_subscripts(good.key.empty() ? bad.name : good.name);
    const auto [number, is_new] = member_numbers_.try_emplace(member, members_.size());
    if (is_new) members_.push_back({good, bad, {}});
    members_[number->second].values.push_back(std::move(value));
  }

  void note_unread(const std::string& what) {
    if (finding_.unread.size() < kRuntimeUnreadMax) finding_.unread.push_back(what);
  }

  [[nodiscard]] TickTrial trial_copying(Subset numbers) const {
    std::ranges::sort(numbers);  // A holder is set before what it holds.
    TickTrial trial;
    for (const std::size_t number : numbers) {
      const std::vector<RuntimeValue>& values = members_[number].values;
      trial.runtime.values.insert(trial.runtime.values.end(), values.begin(), values.end());
    }
    return trial;
  }

  Subset guilty_members() {
    const auto is_enough = [&](const Subset& numbers) {
      TickTrial trial = trial_copying(numbers);
      trial.cpu_ms = cpu_ms_;
      if (search_.on_trial) search_.on_trial();
      return agrees(bad_.try_tick(std::move(trial)));
    };
    for (const Subset& suspects : lists_to_try()) {
      if (!is_enough(suspects)) continue;
      Subset least = least_subset(suspects, is_enough);
      if (least == suspects || (!least.empty() && is_enough(least))) return least;
    }
    return {};
  }

  // One careless copy can spoil every trial that has it. So after all members come those of each object, and
  // then each alone.
  [[nodiscard]] std::vector<Subset> lists_to_try() const {
    std::map<std::string_view, Subset> by_holder;
    for (const auto& [name, number] : member_numbers_)
      by_holder[std::string_view(name).substr(0, name.rfind('.'))].push_back(number);
    std::vector<Subset> lists;
    const auto add = [&](const Subset& list) {
      if (!list.empty() && !contains(lists, list) && lists.size() < kListsTriedMax) lists.push_back(list);
    };
    add(first_numbers(members_.size()));
    for (const auto& [holder, numbers] : by_holder) add(numbers);
    for (std::size_t number = 0; number < members_.size(); ++number) add({number});
    return lists;
  }

  void add_origin(const Member& member, std::size_t together) {
    const bool is_in_both = !member.good.key.empty() && !member.bad.key.empty();
    finding_.origins.push_back(
        {.proved = true,
         .variable = member.good.key.empty() ? member.bad.name : member.good.name,
         .a = member.good.text,
         .b = member.bad.text,
         .reordered = is_in_both && member.good.unordered_digest == member.bad.unordered_digest,
         .others = member.values.size() - 1,
         .together = together});
  }

  InspectAnswer followed(PausedRun& run, const Subset& copied) const {
    TickTrial trial = trial_copying(copied);
    trial.runtime.follows_lines = true;
    if (finding_.divergence->system != "script") trial.system = finding_.divergence->system;
    return run.try_tick(std::move(trial));
  }

  // Two trials that differ in nothing but this member part at the line that reads it.
  void add_lines(const Subset& guilty, std::size_t index) {
    Subset others = guilty;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
    std::vector<OriginPlace>& places = finding_.origins[index].places;
    if (const auto read = first_parting(followed(bad_, guilty).runtime, followed(bad_, others).runtime))
      places.push_back({.role = Role::kRead,
                        .location = *read,
                        .tick = search_.tick,
                        .hook = search_.tick == 0 ? Hook::kSetup : Hook::kNone});
    const std::string& key = members_[guilty[index]].values.front().key;
    add_write(search_.bad, key, finding_.name_b, places);
    add_write(search_.good, key, finding_.name_a, places);
  }

  void add_write(const Plan& plan, const std::string& key, const std::string& run,
                 std::vector<OriginPlace>& places) const {
    const RuntimeAnswer write =
        PausedRun(search_.source.launcher, plan, {.tick = search_.tick, .watched_variable = key})
            .greeting()
            .runtime;
    if (write.places.empty()) return;
    const auto hook = static_cast<Hook>(write.write_hook);
    places.insert(places.begin(), {.role = Role::kWritten,
                                   .location = write.places.front(),
                                   .tick = write.write_tick,
                                   .hook = hook == Hook::kTick || hook == Hook::kFrame ? Hook::kNone : hook,
                                   .run = run});
  }

  void add_suspect() {
    finding_.unread.push_back("local variables, and what is inside " + runtime_.name +
                              " and its extensions; no other variable explains the divergence");
    if (!runtime_.follows_lines) return;
    const InspectAnswer good = followed(good_, {});
    const InspectAnswer bad = followed(bad_, {});
    const std::optional<SourceLocation> line = first_parting(good.runtime, bad.runtime);
    if (!line || !agrees(good) || agrees(bad)) return;
    finding_.origins.emplace_back(Origin{.kind = Origin::Kind::kSuspect}).places = {
        {.role = Role::kRead,
         .location = *line,
         .tick = search_.tick,
         .hook = search_.tick == 0 ? Hook::kSetup : Hook::kNone}};
  }

  const Runtime& runtime_;
  const Search& search_;
  Finding& finding_;
  PausedRun good_;
  PausedRun bad_;
  std::optional<std::uint64_t> good_digest_;
  std::vector<Member> members_;
  std::map<std::string, std::size_t> member_numbers_;
  std::uint64_t cpu_ms_ = 0;  // Copying takes time too, as the runtime has to find each variable.
};

// Those in the guilty system come first.
void add_listed_suspects(const Search& search, const std::string& topic) {
  std::vector<SourceLocation> places =
      PausedRun(search.source.launcher, search.good, {})
          .ask_runtime({.simulation = search.good.scenario.simulation, .topic = topic})
          .places;
  Finding& finding = search.finding;
  const std::string& system = finding.divergence->system;
  std::ranges::stable_partition(
      places, [&](const SourceLocation& place) { return place.function.find(system) != std::string::npos; });
  if (places.size() > kOriginsMax)
    finding.notes.push_back(counted(places.size() - kOriginsMax, "more suspect") + " not shown");
  places.resize(std::min(places.size(), kOriginsMax));
  for (SourceLocation& place : places)
    finding.origins.push_back(
        {.places = {{.role = Role::kCalled, .location = std::move(place)}}, .kind = Origin::Kind::kSuspect});
}

}  // namespace

void find_runtime_origins(const Search& search, const std::string& topic) {
  const Runtime& runtime = search.source.runtime;
  const std::vector<Origin>& origins = search.finding.origins;
  if (runtime.has_variables) VariableSearch(search).run();
  if (runtime.lists_suspects && origins.empty()) add_listed_suspects(search, topic);
  if (!runtime.has_variables && origins.empty())
    search.note_unread("the program's variables, which sametick cannot list in " + runtime.name);
}

}  // namespace sametick::harness
