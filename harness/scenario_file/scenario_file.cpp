#include "scenario_file/scenario_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "base/files.hpp"
#include "base/text.hpp"
#include "scenario/limits.hpp"
#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "scenario_file/script.hpp"
#include "scenario_file/typed_values.hpp"

namespace sametick::harness {
namespace {

using Keys = std::initializer_list<std::string_view>;

// The order in which one tick's edits are applied, whatever their order in the file.
constexpr EditKind kEditOrder[] = {EditKind::kSpawn,   EditKind::kSet,     EditKind::kEnable,
                                   EditKind::kDisable, EditKind::kDestroy, EditKind::kPause,
                                   EditKind::kResume};

class ScenarioParser {
 public:
  ScenarioParser(const std::string& path, const std::vector<std::string>& checks)
      : path_(path), checks_(checks), flattener_(path) {}

  Scenario parse(std::string_view bytes) {
    scenario_.path = path_;
    scenario_.name = scenario_name(path_);
    read_toml(bytes, path_, [&](const TomlNode& root) { read_root(root); });
    const auto place = [](const Edit& edit) {
      return std::pair(edit.tick, std::find(std::begin(kEditOrder), std::end(kEditOrder), edit.kind));
    };
    std::stable_sort(scenario_.edits.begin(), scenario_.edits.end(),
                     [&](const Edit& a, const Edit& b) { return place(a) < place(b); });
    LabelBook(scenario_).check_targets();
    for (const Expectation& each : scenario_.expectations) {
      if (each.tick >= scenario_.first_tick()) continue;
      refuse_line(path_, each.line,
                  fmt::format("tick {} never comes: the scenario starts from the checkpoint of tick {}",
                              each.tick, scenario_.first_tick()));
    }
    return std::move(scenario_);
  }

 private:
  [[noreturn]] void fail(const TomlNode& node, const std::string& cause) const {
    refuse_line(path_, node.line, cause);
  }

  void allow_only(const TomlNode& table, Keys keys) const {
    for (const TomlNode& child : table.children) {
      if (contains(keys, child.key)) continue;
      const std::vector<std::string> names(keys.begin(), keys.end());
      fail(child, fmt::format("unknown key `{}`{}", child.key, suggest_name(child.key, names)));
    }
  }

  const TomlNode& required(const TomlNode& table, std::string_view key) const {
    if (const TomlNode* node = table.find(key)) return *node;
    fail(table, fmt::format("this table needs `{}`", key));
  }

  std::uint64_t number(const TomlNode& node, std::uint64_t min, std::uint64_t max) const {
    const auto value = node.kind == TomlNode::kValue ? number_as(node.value, Type::kU64) : std::nullopt;
    const std::uint64_t whole = value ? std::get<std::uint64_t>(*value) : 0;
    if (!value || whole < min || whole > max) {
      fail(node, fmt::format("`{}` must be a whole number from {} to {}", node.key, min, max));
    }
    return whole;
  }

  std::uint64_t number_or(const TomlNode& table, std::string_view key, std::uint64_t fallback,
                          std::uint64_t min, std::uint64_t max) const {
    const TomlNode* node = table.find(key);
    return node != nullptr ? number(*node, min, max) : fallback;
  }

  bool flag_or(const TomlNode& table, std::string_view key, bool fallback) const {
    const TomlNode* node = table.find(key);
    if (node == nullptr) return fallback;
    if (node->kind != TomlNode::kValue || !std::holds_alternative<bool>(node->value)) {
      fail(*node, fmt::format("`{}` must be true or false, without quotes", key));
    }
    return std::get<bool>(node->value);
  }

  const std::string& words(const TomlNode& node, std::string_view what) const {
    const auto* text = std::get_if<std::string>(&node.value);
    if (text == nullptr || text->find_first_not_of(" \t\n") == std::string::npos) {
      fail(node, fmt::format("{} must be text in quotes, and not empty", what));
    }
    return *text;
  }

  Tick tick_of(const TomlNode& table) const {
    const TomlNode& node = required(table, "tick");
    const Tick tick = number(node, 0, kTicksMax);
    if (tick > scenario_.ticks) {
      fail(node, fmt::format("tick {} never comes: the scenario ends at tick {}", tick, scenario_.ticks));
    }
    return tick;
  }

  Target target_of(const TomlNode* node) const {
    if (node == nullptr) return {};
    if (node->kind == TomlNode::kValue) {
      if (const auto id = number_as(node->value, Type::kId)) return std::get<std::uint64_t>(*id);
      if (const auto* label = std::get_if<std::string>(&node->value)) return *label;
    }
    fail(*node, "`entity` must be the label of a [[spawn]], or an id");
  }

  void read_root(const TomlNode& root) {
    allow_only(root, {"simulation", "seed",    "ticks",      "tick_rate", "portable", "manual", "golden",
                      "params",     "skip",    "checkpoint", "input",     "command",  "expect", "spawn",
                      "set",        "destroy", "enable",     "disable",   "pause",    "resume"});
    if (scenario_.simulation.empty()) {
      read_settings(root);
    } else if (const auto key = root.children.empty() ? "" : root.children[0].key; is_setting(key)) {
      fail(root.children[0], fmt::format("`{}` is a key before the first table, and not a table", key));
    }
    for (const TomlNode& node : root.children) {
      if (is_setting(node.key)) continue;
      if (node.key != "params" && node.key != "skip" && node.key != "checkpoint") {
        read_entries(node);
      } else if (node.kind != TomlNode::kTable) {
        fail(node, fmt::format("write [{}], with single brackets", node.key));
      } else if (node.key == "params") {
        read_params(node);
      } else if (node.key == "checkpoint") {
        read_checkpoint(node);
      } else {
        read_skips(node);
      }
    }
  }

  static bool is_setting(std::string_view key) {
    return contains(Keys{"simulation", "seed", "ticks", "tick_rate", "portable", "manual", "golden"}, key);
  }

  void read_settings(const TomlNode& root) {
    for (const std::string_view key : {"simulation", "ticks"}) {
      if (root.find(key) == nullptr)
        fail(root, fmt::format("a scenario needs `{}`, before its first table", key));
    }
    scenario_.simulation = words(*root.find("simulation"), "`simulation`");
    scenario_.simulation_line = root.find("simulation")->line;
    scenario_.ticks = number(*root.find("ticks"), 1, kTicksMax);
    scenario_.seed = number_or(root, "seed", 0, 0, UINT64_MAX);
    scenario_.tick_rate = static_cast<std::uint32_t>(number_or(root, "tick_rate", 60, 1, kTickRateMax));
    if (root.find("portable") != nullptr) scenario_.portable = flag_or(root, "portable", false);
    scenario_.manual = flag_or(root, "manual", false);
    scenario_.golden = flag_or(root, "golden", true);
  }

  void read_params(const TomlNode& table) {
    flattener_.walk(table, "", [&](const TomlNode& node, const std::string& name) {
      if (&node == &table) return false;
      if (node.kind != TomlNode::kValue) {
        fail(node, fmt::format("the parameter `{}` must be a number, text, true or false", name));
      }
      if (!scenario_.params.emplace(name, ParamValue{node.value, node.line}).second) {
        fail(node, fmt::format("the parameter `{}` is given twice", name));
      }
      return false;
    });
  }

  void read_checkpoint(const TomlNode& table) {
    allow_only(table, {"tick", "save", "labels"});
    if (scenario_.start) fail(table, "a scenario has only one [checkpoint]");
    Checkpoint& start = scenario_.start.emplace();
    start.tick = number(required(table, "tick"), 0, scenario_.ticks - 1);
    const TomlNode& save = required(table, "save");
    const auto* text = std::get_if<std::string>(&save.value);
    std::optional<std::string> bytes = text != nullptr ? bytes_from_hex(*text) : std::nullopt;
    if (!bytes) fail(save, "`save` must be hexadecimal text, with two digits for each byte");
    start.save = std::move(*bytes);
    const TomlNode* labels = table.find("labels");
    if (labels == nullptr) return;
    const auto is_list = [](const TomlNode& node) { return node.kind == TomlNode::kArray; };
    if (labels->kind != TomlNode::kTable || !std::ranges::all_of(labels->children, is_list))
      fail(*labels, "`labels` must give the ids of each label, as in labels = { boss = [17] }");
    for (const TomlNode& label : labels->children) {
      std::vector<std::uint64_t>& ids = start.labels[label.key];
      for (TomlNode id : label.children) {
        id.key = label.key;
        ids.push_back(number(id, 0, UINT64_MAX));
      }
    }
  }

  void read_skips(const TomlNode& table) {
    for (const TomlNode& node : table.children) {
      if (!contains(checks_, node.key)) {
        fail(node, fmt::format("unknown check `{}`{}", node.key, suggest_name(node.key, checks_)));
      }
      const std::string& reason = words(node, fmt::format("the reason for skipping `{}`", node.key));
      if (!scenario_.skips.emplace(node.key, reason).second) {
        fail(node, fmt::format("`{}` is skipped twice", node.key));
      }
    }
  }

  void read_entries(const TomlNode& array) {
    const auto is_table = [](const TomlNode& node) { return node.kind == TomlNode::kTable; };
    if (array.kind != TomlNode::kArray ||
        !std::all_of(array.children.begin(), array.children.end(), is_table)) {
      fail(array,
           fmt::format("begin each {0} with [[{0}]], in double brackets, and put its parts right below",
                       array.key));
    }
    for (const TomlNode& table : array.children) {
      if (++entries_ > kScenarioEntriesMax) {
        fail(table, fmt::format("the file has more than {} tables", kScenarioEntriesMax));
      }
      if (array.key == "input") scenario_.inputs.push_back(read_input(table));
      if (array.key == "command") read_commands(table);
      if (array.key == "expect") scenario_.expectations.push_back(read_expectation(table));
      for (const EditKind kind : kEditOrder) {
        if (array.key == edit_name(kind)) scenario_.edits.push_back(read_edit(kind, table));
      }
    }
  }

  // The keys other than `keys`, each of which names a component.
  std::vector<const TomlNode*> components_in(const TomlNode& table, Keys keys) const {
    std::vector<const TomlNode*> components;
    for (const TomlNode& node : table.children) {
      if (contains(keys, node.key)) continue;
      if (node.kind == TomlNode::kValue) {
        fail(node,
             fmt::format("`{}` is neither a component's {{ field = value }} nor a known key{}", node.key,
                         suggest_name(node.key, std::vector<std::string>(keys.begin(), keys.end()))));
      }
      components.push_back(&node);
    }
    return components;
  }

  Edit read_edit(EditKind kind, const TomlNode& table) {
    Edit edit{.kind = kind, .line = table.line};
    if (kind == EditKind::kSpawn) {
      // A component may have that name too.
      if (const TomlNode* prefab = table.find("prefab");
          prefab != nullptr && prefab->kind == TomlNode::kValue) {
        edit.prefab = words(*prefab, "`prefab`");
        read_values(table, {"tick", "label", "count", "prefab"}, edit);
      } else {
        read_values(table, {"tick", "label", "count"}, edit);
      }
      read_label_and_count(table, edit);
    } else if (kind == EditKind::kSet) {
      read_values(table, {"tick", "entity"}, edit);
      edit.target = target_of(table.find("entity"));
    } else if (kind == EditKind::kPause || kind == EditKind::kResume) {
      allow_only(table, {"tick"});
    } else if (kind == EditKind::kDestroy) {
      allow_only(table, {"tick", "entity"});
      edit.target = target_of(&required(table, "entity"));
    } else {
      allow_only(table, {"tick", "entity", "components"});
      edit.target = target_of(&required(table, "entity"));
      const TomlNode& names = required(table, "components");
      if (names.kind != TomlNode::kArray || names.children.empty()) {
        fail(names, "`components` must be a list of names, such as [\"Velocity\"]");
      }
      for (const TomlNode& name : names.children) {
        edit.components.push_back({words(name, "the name of a component"), {}, name.line});
      }
    }
    edit.tick = tick_of(table);
    return edit;
  }

  void read_values(const TomlNode& table, Keys keys, Edit& edit) {
    for (const TomlNode* node : components_in(table, keys))
      edit.components.push_back(flattener_.component(*node));
    if (edit.components.empty() && edit.prefab.empty()) {
      fail(table, fmt::format("this [[{}]] has no component, such as Position = {{ x = 1.0 }}",
                              edit_name(edit.kind)));
    }
  }

  void read_label_and_count(const TomlNode& table, Edit& edit) {
    if (const TomlNode* label = table.find("label")) {
      edit.target = words(*label, "`label`");
      if (number_as(label->value, Type::kId))
        fail(*label, "a label cannot be a number, which would mean an id");
    }
    edit.count = number_or(table, "count", 1, 1, kSpawnedEntitiesMax);
    if ((spawned_ += edit.count) > kSpawnedEntitiesMax) {
      fail(table, fmt::format("the scenario spawns more than {} entities", kSpawnedEntitiesMax));
    }
  }

  InputSpan read_input(const TomlNode& table) const {
    allow_only(table, {"tick", "name", "value", "until", "player", "random", "every"});
    const bool random = flag_or(table, "random", false);
    if (const TomlNode* stray = table.find(random ? "value" : "every")) {
      fail(*stray,
           random ? "an input has a `value` or is `random`, not both" : "`every` needs `random = true`");
    }
    InputSpan span{.line = table.line};
    if (!random || table.find("name") != nullptr) span.name = words(required(table, "name"), "`name`");
    span.player = static_cast<std::uint32_t>(
        number_or(table, "player", random ? kEveryPlayer : 0, 0, kEveryPlayer - 1));
    span.tick = random && table.find("tick") == nullptr ? 1 : tick_of(table);
    span.until = number_or(table, "until", random ? UINT64_MAX : span.tick, span.tick, UINT64_MAX);
    if (span.until == 0)
      fail(table, "no step reads an input at tick 0, which is the state after set-up; use tick 1");
    span.tick = std::max<Tick>(span.tick, 1);
    if (random) {
      span.random_every = static_cast<std::uint32_t>(number_or(table, "every", 10, 1, kTicksMax));
      return span;
    }
    const TomlNode& value = required(table, "value");
    if (value.kind != TomlNode::kValue)
      fail(value, "`value` must be a number, true, false or hexadecimal text");
    span.value = value.value;
    return span;
  }

  void read_commands(const TomlNode& table) {
    const auto nodes = components_in(table, {"tick", "player"});
    if (nodes.empty()) fail(table, "this [[command]] has no command, such as Move = { x = 3 }");
    const Tick tick = tick_of(table);
    if (tick == 0)
      fail(table, "no step reads a command at tick 0, which is the state after set-up; use tick 1");
    const auto player = static_cast<std::uint32_t>(number_or(table, "player", 0, 0, kEveryPlayer - 1));
    for (const TomlNode* node : nodes)
      scenario_.commands.push_back({tick, player, flattener_.component(*node)});
  }

  Bound read_count(const TomlNode& node) const {
    Bound bound{.component = node.key, .line = node.line};
    std::uint64_t min = 0;
    std::uint64_t max = UINT64_MAX;
    if (node.kind == TomlNode::kTable) {
      allow_only(node, {"min", "max"});
      min = number_or(node, "min", min, 0, UINT64_MAX);
      max = number_or(node, "max", max, min, UINT64_MAX);
    } else {
      min = max = number(node, 0, UINT64_MAX);
    }
    if (min > 0 || max == 0) bound.min = min;
    if (max < UINT64_MAX) bound.max = max;
    if (!bound.min && !bound.max)
      fail(node, fmt::format("any count of `{}` would meet this expectation", node.key));
    return bound;
  }

  Expectation read_expectation(const TomlNode& table) {
    Expectation expectation{.line = table.line};
    for (const TomlNode* node : components_in(table, {"tick", "entity", "count", "every_run"})) {
      flattener_.add_bounds(*node, expectation.bounds);
    }
    expectation.tick = tick_of(table);
    expectation.every_run = flag_or(table, "every_run", false);
    expectation.target = target_of(table.find("entity"));
    if (table.find("entity") != nullptr && expectation.bounds.empty()) {
      fail(table, "this [[expect]] expects nothing of its `entity`; `count` is of all entities");
    }
    if (const TomlNode* counts = table.find("count")) {
      if (counts->kind != TomlNode::kTable)
        fail(*counts, "`count` must name components, as in count = { Position = 3 }");
      for (const TomlNode& node : counts->children) expectation.bounds.push_back(read_count(node));
    }
    if (expectation.bounds.empty())
      fail(table, "this [[expect]] expects nothing; give it a `count` or field values");
    return expectation;
  }

  const std::string& path_;
  const std::vector<std::string>& checks_;
  ValueFlattener flattener_;
  Scenario scenario_;
  std::uint64_t entries_ = 0;
  std::uint64_t spawned_ = 0;
};

}  // namespace

std::string scenario_name(const std::string& path) {
  constexpr std::string_view kFolder = "/scenarios/";
  std::string name = path.empty() ? path : absolute_path(path);
  const std::size_t folder = name.rfind(kFolder);
  name.erase(0, folder == std::string::npos ? name.rfind('/') + 1 : folder + kFolder.size());
  const std::size_t dot = name.rfind('.');
  const std::size_t stem = name.rfind('/') + 1;
  if (dot != std::string::npos && dot > stem) name.resize(dot);
  return name;
}

Scenario parse_scenario(std::string_view bytes, const std::string& path,
                        const std::vector<std::string>& checks) {
  return ScenarioParser(path, checks).parse(bytes);
}

Scenario load_scenario(const std::string& path, const std::vector<std::string>& checks) {
  return parse_scenario(read_file(path, kScenarioBytesMax), path, checks);
}

}  // namespace sametick::harness
