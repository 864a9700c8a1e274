#include "compare/pictures.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <utility>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kPointsMax = 1500;  // A frame has more only if its table lists more.
constexpr std::size_t kRowsOfComponent = 60;
constexpr std::size_t kRowsOfTick = 240;

// A component with the fields x, y and perhaps z, all after one prefix.
struct PositionFields {
  std::string component;
  std::string prefix;
};

std::optional<PositionFields> find_positions(const Schema& schema) {
  std::optional<PositionFields> found;
  for (const Component& component : schema.components) {
    for (const Field& field : component.fields) {
      if (component.local || !component.belongs_to_entities() || field.local || field.count != 1 ||
          !field.name.ends_with('x'))
        continue;
      const std::string prefix = field.name.substr(0, field.name.size() - 1);
      if (!component.find_field(prefix + "y")) continue;
      std::string name = component.name + "." + prefix;
      for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
      const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
      if (mentions("pos") || mentions("location") || mentions("transl"))
        return PositionFields{component.name, prefix};
      if (!found && !mentions("vel") && !mentions("scale")) found = {component.name, prefix};
    }
  }
  return found;
}

using Positions = std::map<std::uint64_t, std::pair<float, float>>;

Positions positions_of(StateRef state, const std::string& name, const std::string& across,
                       const std::string& up) {
  Positions positions;
  const auto index = state.schema.find_component(name);
  if (!index) return positions;
  const Component& component = state.schema.components[*index];
  const auto x = component.find_field(across);
  const auto y = component.find_field(up);
  if (!x || !y) return positions;
  for_each_row(state.schema, state.state, *index, [&](const Row& row) {
    const auto number = [&](std::uint32_t field) {
      const Type type = component.fields[field].type;
      return static_cast<float>(item_number(type, item_bits(type, row.fields[field], 0)));
    };
    if (row.fields[*x].empty() || row.fields[*y].empty()) return;
    positions.emplace_hint(positions.end(), row.id, std::pair(number(*x), number(*y)));
  });
  return positions;
}

// Some rows of each component, as a table of every tick would make the page too large.
StateDiff first_rows_of(StateDiff diff) {
  std::map<std::string, std::size_t> rows;
  std::erase_if(diff.first, [&](const FieldDifference& difference) {
    return ++rows[difference.component] > kRowsOfComponent;
  });
  diff.first.resize(std::min(diff.first.size(), kRowsOfTick));
  return diff;
}

// The map must show what the table lists: `listed` at this tick, and `listed_first` as the runs parted.
PositionFrame frame_of(const Positions& a, const Positions& b, const StateDiff& diff, const StateDiff& listed,
                       const StateDiff& listed_first) {
  std::map<std::uint64_t, PositionFrame::Point> rest;
  for (const auto& [id, position] : a) rest[id].a = position;
  for (const auto& [id, position] : b) rest[id].b = position;
  for (auto& [id, point] : rest) point = {id, point.a, point.b, point.a != point.b};
  for (const FieldDifference& difference : diff.first) {
    if (difference.entity && rest.contains(*difference.entity)) rest[*difference.entity].differs = true;
  }
  PositionFrame frame{.entities = rest.size()};
  const auto take_listed = [&](const StateDiff& table, std::size_t most) {
    for (const FieldDifference& difference : table.first) {
      if (!difference.entity || frame.points.size() >= most) continue;
      if (const auto point = rest.extract(*difference.entity)) frame.points.push_back(point.mapped());
    }
  };
  take_listed(listed, SIZE_MAX);
  take_listed(listed_first, kPointsMax / 3);

  std::vector<PositionFrame::Point> others;
  others.reserve(rest.size());
  for (const auto& [id, point] : rest) others.push_back(point);
  // By id and not by turn, so that the same entities stay in view from frame to frame.
  std::ranges::sort(others, {},
                    [](const PositionFrame::Point& point) { return point.entity * 0x9E3779B97F4A7C15; });
  const std::size_t room = kPointsMax - std::min(frame.points.size(), kPointsMax * 2 / 3);
  // Those that differ get half of the room, and compete with the others for the remainder.
  auto favoured_end = others.begin();
  for (std::size_t favoured = 0; favoured < room / 2 && favoured_end != others.end(); ++favoured_end)
    favoured += favoured_end->differs ? 1 : 0;
  std::stable_partition(others.begin(), favoured_end, std::mem_fn(&PositionFrame::Point::differs));
  others.resize(std::min(others.size(), room));
  frame.points.insert(frame.points.end(), others.begin(), others.end());
  return frame;
}

void add_picture(Tick tick, StateRef a, StateRef b, Divergence& divergence) {
  const StateDiff diff = diff_states(a, b);
  std::map<std::string, std::uint64_t> entities = diff.entities_by_component;
  // Globals and grids count their rows.
  for (const FieldCount& count : diff.counts)
    entities[count.component] = std::max(entities[count.component], count.entities);
  const bool has_own_table = tick != divergence.values_tick.value_or(divergence.tick);
  SpreadSample& sample = divergence.spread.emplace_back(
      SpreadSample{tick, {entities.begin(), entities.end()}, first_rows_of(diff)});
  if (!has_own_table) sample.state.first.clear();

  const std::optional<PositionFields> fields = find_positions(a.schema);
  if (!fields) return;
  const std::string across = fields->prefix + "x";
  const std::string up = fields->prefix + "y";
  const std::string owner = fields->component.empty() ? "" : fields->component + ".";
  divergence.position_fields = owner + across + ", " + owner + up;
  divergence.frames.push_back(frame_of(positions_of(a, fields->component, across, up),
                                       positions_of(b, fields->component, across, up), diff,
                                       has_own_table ? sample.state : divergence.state, divergence.state));
  divergence.frames.back().tick = tick;
}

}  // namespace

bool is_pictured(Tick ticks_after_divergence) {
  const Tick stride = std::max<Tick>(std::bit_floor(ticks_after_divergence) / 4, 1);
  return ticks_after_divergence <= kPicturedTicks && ticks_after_divergence % stride == 0;
}

bool Pictures::may_want(Tick tick, const Divergence& divergence) {
  return tick - divergence.tick <= kPicturedTicks || tick == divergence.values_tick;
}

void Pictures::see(Tick tick, StateRef a, StateRef b, Divergence& divergence) {
  offer(tick, divergence,
        [tick, &schema_a = a.schema, &schema_b = b.schema, state_a = a.state, state_b = b.state](
            Divergence& into) { add_picture(tick, {schema_a, state_a}, {schema_b, state_b}, into); });
}

void Pictures::see(Tick tick, const std::vector<std::string>& differing, Divergence& divergence) {
  SpreadSample sample{.tick = tick};
  for (const std::string& name : differing) sample.components.emplace_back(name, 0);
  offer(tick, divergence, [sample](Divergence& into) { into.spread.push_back(sample); });
}

void Pictures::offer(Tick tick, Divergence& divergence, std::function<void(Divergence&)> take) {
  latest_ = std::move(take);
  if (is_pictured(tick - divergence.tick) || tick == divergence.values_tick) finish(divergence);
}

void Pictures::finish(Divergence& divergence) {
  if (latest_) std::exchange(latest_, nullptr)(divergence);
}

}  // namespace sametick::harness
