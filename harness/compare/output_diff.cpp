#include "compare/output_diff.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

using Value = OutputRecord::Value;

void add_difference(const Value* a, const Value* b, StateDiff& state) {
  const Value& value = a != nullptr ? *a : *b;
  FieldDifference difference{.entity_text = value.entity, .component = value.component, .field = value.field};
  if (const LogEntity entity = LogEntity::read(value.entity); entity.kind == LogEntity::kNumbered)
    difference.entity = entity.id;
  if (a != nullptr && b != nullptr) {
    show_values({a->text}, {b->text}, {}, difference);
  } else {
    const std::string text = value.text.empty() ? "present" : value.text;
    difference.a.text = a != nullptr ? text : "absent";
    difference.b.text = b != nullptr ? text : "absent";
  }
  auto count = std::ranges::find_if(state.counts, [&](const FieldCount& each) {
    return each.component == value.component && each.field == value.field;
  });
  if (count == state.counts.end()) count = state.counts.insert(count, {value.component, value.field});
  if (!value.entity.empty()) ++count->entities;
  if (state.first.size() < DiffOptions().limit) state.first.push_back(std::move(difference));
}

StateDiff diff_values(const std::vector<Value>& a, const std::vector<Value>& b) {
  const auto key = [](const Value& value) { return std::tuple(value.entity, value.component, value.field); };
  std::map<std::tuple<std::string, std::string, std::string>, const Value*> only_in_b;
  for (const Value& value : b) only_in_b[key(value)] = &value;
  StateDiff state;
  std::set<std::string> entities;
  const auto add = [&](const Value* in_a, const Value* in_b) {
    add_difference(in_a, in_b, state);
    entities.insert((in_a != nullptr ? in_a : in_b)->entity);
  };
  for (const Value& value : a) {
    const auto twin = only_in_b.extract(key(value));
    if (twin.empty() || twin.mapped()->text != value.text)
      add(&value, twin.empty() ? nullptr : twin.mapped());
  }
  for (const Value& value : b) {
    if (only_in_b.contains(key(value))) add(nullptr, &value);
  }
  state.entities = entities.size() - entities.count("");
  return state;
}

// "t=\d+" for "t=12".
std::string shape_of(std::string_view text, bool keeps_letters) {
  std::string shape;
  const auto add_run = [&](std::string_view run) {
    if (!shape.ends_with(run)) shape += run;
  };
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 && !keeps_letters) {
      add_run(R"(\w+)");
    } else if (std::isdigit(byte) != 0) {
      add_run(R"(\d+)");
    } else if (std::isspace(byte) != 0) {
      add_run(R"(\s+)");
    } else {
      if (contains(std::string_view(R"(\.+*?()[]{}|^$)"), c)) shape += '\\';
      shape += c;
    }
  }
  return shape;
}

}  // namespace

Divergence record_divergence(const MaskedLine& a, const MaskedLine& b) {
  OutputRecord in_a = OutputRecord::from_piece(a.text);
  OutputRecord in_b = OutputRecord::from_piece(b.text);
  // A log that has ended, or has gone on to a later tick, lacks the other's row.
  const auto place = [](const OutputRecord& each) {
    return std::tuple(each.match == 0, each.match, each.tick);
  };
  if (place(in_a) != place(in_b)) (place(in_a) < place(in_b) ? in_b : in_a) = {};
  const OutputRecord& record = in_a.match > 0 ? in_a : in_b;
  return {.tick = record.tick.whole,
          .state = diff_values(in_a.values, in_b.values),
          .time = record.time,
          .match = record.match > 1 ? record.match : 0};
}

std::string mask_for(const std::string& a, const std::string& b) {
  constexpr const char* kGaps = " \t,;";
  const auto alike = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const auto alike_at_end =
      static_cast<std::size_t>(std::mismatch(a.rbegin(), a.rend() - static_cast<std::ptrdiff_t>(alike),
                                             b.rbegin(), b.rend() - static_cast<std::ptrdiff_t>(alike))
                                   .first -
                               a.rbegin());
  const std::size_t begin = alike == 0 ? 0 : a.find_last_of(kGaps, alike - 1) + 1;
  const std::size_t tail = a.size() - std::min(a.size(), a.find_first_of(kGaps, a.size() - alike_at_end));
  const auto differing = [&](const std::string& line) {
    return line.substr(begin, line.size() - tail - begin);
  };
  std::string shape = shape_of(differing(a), true);
  if (shape != shape_of(differing(b), true)) shape = shape_of(differing(a), false);
  if (shape != shape_of(differing(b), true) && shape != shape_of(differing(b), false))
    shape = ".*" + shape_of(a.substr(a.size() - tail), true);
  // Something must keep the mask from hiding every other number too: an end of the line, or a label.
  const auto has_label = [](std::string_view text) {
    return std::ranges::any_of(text, [](unsigned char c) { return std::isalpha(c) != 0 || c == ':'; });
  };
  const std::size_t word_end = begin == 0 ? std::string::npos : a.find_last_not_of(kGaps, begin - 1);
  const std::size_t word = word_end == std::string::npos ? 0 : a.find_last_of(kGaps, word_end) + 1;
  const std::string before = a.substr(word, begin - word);
  if (word_end == std::string::npos || has_label(before))
    shape = (word == 0 ? "^" : "") + shape_of(before, true) + shape;
  else if (tail > 0 && !has_label(differing(a)))
    return "REGEX";
  return shape + (tail == 0 ? "$" : "");
}

}  // namespace sametick::harness
