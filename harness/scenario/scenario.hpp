#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "state/schema.hpp"

namespace sametick::harness {

// A value as typed. Once resolved it has the one form of its type: bool; int64 for signed integers; uint64
// for unsigned ones and ids; double (rounded as its field rounds it); string for text, raw bytes or a label.
using Literal = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;

// A line of the scenario file, or 0. It is no part of what a scenario means, so lines always compare equal.
struct Line {
  std::uint32_t number = 0;
  bool operator==(const Line& /*other*/) const { return true; }
};

// Until it is resolved, this field holds the length of a component that was written as an array of tables.
constexpr std::string_view kListLength = "[]";

// Bytes are hexadecimal here, and in an InputSpan, until resolving them sets their line to 0.
struct FieldValue {
  std::string field;
  std::vector<Literal> items;  // One string for text or bytes.
  Line line;
  bool operator==(const FieldValue&) const = default;
};

struct ComponentValue {
  std::string component;
  std::vector<FieldValue> fields;
  Line line;
  bool operator==(const ComponentValue&) const = default;
};

// The values of sametick_edit_kind.
enum class EditKind : std::uint8_t { kSpawn = 1, kSet, kDestroy, kEnable, kDisable, kPause, kResume };

// Nothing (globals), a label (every entity spawned under it), or an id.
using Target = std::variant<std::monostate, std::string, std::uint64_t>;

struct Edit {
  EditKind kind = EditKind::kSpawn;
  Tick tick = 0;
  Target target;  // For a spawn, the label that it gives.
  std::uint64_t count = 1;
  std::vector<ComponentValue> components;
  Line line;
  std::string prefab{};  // Of a spawn; or empty.
  bool operator==(const Edit&) const = default;
};

// A player's command as it was typed.
struct TypedCommand {
  Tick tick = 0;
  std::uint32_t player = 0;
  ComponentValue value;
};

// Holds an input from `tick` to `until`, both included. Where spans overlap, the later in the list wins.
struct InputSpan {
  std::string name;
  std::uint32_t player = 0;
  Tick tick = 0;
  Tick until = 0;
  Literal value;
  std::uint32_t random_every = 0;  // Above 0: no value, but a new seeded one after every so many ticks.
  Line line;
  std::string cells;  // Only in a replay's plan: a value for each tick, of the type of `value`.
  bool operator==(const InputSpan&) const = default;
};

// The player of random input that names none, until it is resolved.
constexpr std::uint32_t kEveryPlayer = UINT32_MAX;

// Bound::item for the length of a field; with no field, for "the entity has this component, enabled".
constexpr std::uint32_t kWholeField = UINT32_MAX;
// Bound::item until it is resolved: the field is then as typed, such as "v[2].min".
constexpr std::uint32_t kItemAsTyped = UINT32_MAX - 1;

// A range for one item of one field, or for a count. Equality is min == max.
struct Bound {
  std::string component;
  std::string field;  // Empty: the number of entities on which the component is present and enabled.
  std::uint32_t item = 0;
  std::optional<Literal> min;
  std::optional<Literal> max;
  Line line;
  bool operator==(const Bound&) const = default;
};

struct Expectation {
  Tick tick = 0;
  bool every_run = false;
  Target target;
  std::vector<Bound> bounds;
  Line line;
  bool operator==(const Expectation&) const = default;
};

struct ParamValue {
  Literal value;
  // 0 if the value came from --set or a recorder. It is then text, still to be parsed as the parameter's
  // type.
  Line line;
  bool operator==(const ParamValue&) const = default;
};

// The ids that the script's spawns were given.
using Labels = std::map<std::string, std::vector<std::uint64_t>>;

struct Checkpoint {
  Tick tick = 0;
  std::string save;
  Labels labels;
};

struct Scenario {
  std::string path;  // Never stored in a trace.
  std::string name;
  std::string simulation;
  Line simulation_line;
  std::uint64_t seed = 0;
  Tick ticks = 0;
  std::uint32_t tick_rate = 60;
  std::optional<bool> portable;  // Unset if the file does not say either way.
  bool manual = false;
  bool golden = true;
  std::map<std::string, ParamValue> params;
  std::vector<Edit> edits;  // In the order in which they happen.
  std::vector<InputSpan> inputs;
  std::vector<Expectation> expectations;
  std::map<std::string, std::string> skips;  // The reason for skipping each check, by its name.
  std::vector<TypedCommand> commands{};      // Until the scenario is resolved, which makes them inputs.
  std::optional<Checkpoint> start;           // The match begins by loading this, after set-up.

  // Never stored: the globs of --ignore, and the schema in which what they match is local.
  std::vector<std::string> ignore;
  std::optional<Schema> digested;

  [[nodiscard]] Tick first_tick() const { return start ? start->tick : 0; }
};

// A parameter that a simulation declares: a bool, int64, double or string, as its default is.
struct Param {
  std::string name;
  Literal fallback;
};

// An input that is not zero or empty on some tick.
struct InputValue {
  std::uint32_t input = 0;  // Its index in the schema.
  std::uint32_t player = 0;
  Literal value;
  bool operator==(const InputValue&) const = default;
};

}  // namespace sametick::harness
