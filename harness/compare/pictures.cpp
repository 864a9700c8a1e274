#include "compare/pictures.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kPointsMax = 1500;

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

void keep_sample(std::vector<PositionFrame::Point>& points, std::size_t most) {
  if (points.size() <= most) return;
  // By id and not by turn, so that the same entities stay in view from frame to frame.
  const auto rank = [](const PositionFrame::Point& point) { return point.entity * 0x9E3779B97F4A7C15; };
  std::sort(points.begin(), points.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  points.resize(most);
}

PositionFrame frame_of(const Positions& a, const Positions& b, const StateDiff& diff) {
  std::map<std::uint64_t, PositionFrame::Point> all;
  for (const auto& [id, position] : a) all[id].a = position;
  for (const auto& [id, position] : b) all[id].b = position;
  for (const FieldDifference& difference : diff.first) {
    if (difference.entity && all.contains(*difference.entity)) all[*difference.entity].differs = true;
  }
  PositionFrame frame{.entities = all.size()};
  std::vector<PositionFrame::Point> agreeing;
  for (auto& [id, point] : all) {
    point.entity = id;
    point.differs = point.differs || point.a != point.b;
    (point.differs ? frame.points : agreeing).push_back(point);
  }
  keep_sample(frame.points, kPointsMax - std::min(agreeing.size(), kPointsMax / 3));
  keep_sample(agreeing, kPointsMax - frame.points.size());
  frame.points.insert(frame.points.end(), agreeing.begin(), agreeing.end());
  return frame;
}

}  // namespace

bool is_pictured(Tick ticks_after_divergence) {
  const Tick stride = std::max<Tick>(std::bit_floor(ticks_after_divergence) / 4, 1);
  return ticks_after_divergence <= kPicturedTicks && ticks_after_divergence % stride == 0;
}

void add_picture(Tick tick, StateRef a, StateRef b, Divergence& divergence) {
  const StateDiff diff = diff_states(a, b);
  std::map<std::string, std::uint64_t> entities;
  for (const FieldCount& count : diff.counts)
    entities[count.component] = std::max(entities[count.component], count.entities);
  divergence.spread.push_back({tick, {entities.begin(), entities.end()}});

  const std::optional<PositionFields> fields = find_positions(a.schema);
  if (!fields) return;
  const std::string across = fields->prefix + "x";
  const std::string up = fields->prefix + "y";
  const std::string owner = fields->component.empty() ? "" : fields->component + ".";
  divergence.position_fields = owner + across + ", " + owner + up;
  divergence.frames.push_back(frame_of(positions_of(a, fields->component, across, up),
                                       positions_of(b, fields->component, across, up), diff));
  divergence.frames.back().tick = tick;
}

}  // namespace sametick::harness
