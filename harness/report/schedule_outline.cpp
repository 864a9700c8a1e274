#include "report/schedule_outline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/json_document.hpp"
#include "report/words.hpp"

namespace sametick::harness {
namespace {

std::vector<std::uint32_t> members_of(const std::vector<Phase>& phases, std::int32_t group) {
  std::vector<std::uint32_t> members;
  for (std::uint32_t index = 0; index < phases.size(); ++index) {
    if (phases[index].group == group) members.push_back(index);
  }
  return members;
}

// Those that it follows directly, and not only through another.
std::vector<std::uint32_t> predecessors_of(const std::vector<Phase>& phases, const Phase& phase) {
  std::vector<std::uint32_t> direct = phase.after;
  for (const std::uint32_t earlier : phase.after) {
    std::erase_if(direct, [&](std::uint32_t other) { return contains(phases[earlier].after, other); });
  }
  return direct;
}

std::vector<std::string> facts_of(const std::vector<Phase>& phases, const Phase& phase) {
  std::vector<std::string> facts;
  if (!phase.rate.empty()) facts.push_back(phase.rate);
  if (phase.is_group) return facts;
  if (phase.playback) return {"plays queued commands"};
  const auto shares_batch = [&](const Phase& other) {
    return &other != &phase && other.group == phase.group && other.batch == phase.batch;
  };
  if (phase.batch > 0 && std::any_of(phases.begin(), phases.end(), shares_batch))
    facts.push_back(fmt::format("parallel batch {}", phase.batch));
  std::vector<std::string> reads = phase.reads.value_or(std::vector<std::string>{"everything"});
  const std::vector<std::string> writes = phase.writes.value_or(std::vector<std::string>{"everything"});
  std::erase_if(reads, [&](const std::string& name) { return contains(writes, name); });
  if (!reads.empty()) facts.push_back("reads " + join(reads, ", "));
  if (!writes.empty()) facts.push_back("writes " + join(writes, ", "));
  return facts;
}

void write_branch(const std::vector<Phase>& phases, std::int32_t group, const std::string& indent,
                  ByteSink& out) {
  const std::vector<std::uint32_t> members = members_of(phases, group);
  std::size_t width = 0;
  for (const std::uint32_t member : members) width = std::max(width, printable(phases[member].name).size());
  for (const std::uint32_t member : members) {
    const Phase& phase = phases[member];
    std::vector<std::string> facts = facts_of(phases, phase);
    std::vector<std::string> earlier;
    for (const std::uint32_t index : predecessors_of(phases, phase)) earlier.push_back(phases[index].name);
    if (!earlier.empty() && !phase.playback) facts.push_back("after " + join(earlier, ", "));
    out.write(fmt::format("{}{:<{}}{}\n", indent, printable(phase.name), facts.empty() ? 1 : width + 2,
                          printable(join(facts, "; "))));
    if (phase.is_group) write_branch(phases, static_cast<std::int32_t>(member), indent + "  ", out);
  }
}

std::string dot_label(const std::vector<std::string>& lines) {
  std::string label = "\"";
  for (const std::string& line : lines) {
    for (const char letter : printable(line)) {
      if (letter == '"' || letter == '\\') label += '\\';
      label += letter == '&' ? "&amp;" : std::string(1, letter);
    }
    label += "\\l";
  }
  return label + "\"";
}

// A group is a cluster, headed by a node that its edges attach to.
void write_cluster(const std::vector<Phase>& phases, std::int32_t group, const std::string& indent,
                   ByteSink& out) {
  for (const std::uint32_t member : members_of(phases, group)) {
    const Phase& phase = phases[member];
    std::vector<std::string> lines = facts_of(phases, phase);
    lines.insert(lines.begin(), phase.name);
    if (phase.is_group) {
      out.write(fmt::format("{0}subgraph cluster{1} {{\n{0}  n{1} [shape=plaintext, label={2}];\n", indent,
                            member, dot_label(lines)));
      write_cluster(phases, static_cast<std::int32_t>(member), indent + "  ", out);
      out.write(indent + "}\n");
    } else {
      out.write(fmt::format("{}n{} [label={}];\n", indent, member, dot_label(lines)));
    }
    for (const std::uint32_t earlier : predecessors_of(phases, phase))
      out.write(fmt::format("{}n{} -> n{};\n", indent, earlier, member));
  }
}

void write_name_list(JsonWriter& json, const char* key,
                     const std::optional<std::vector<std::string>>& names) {
  if (!names) return;
  json.key(key).begin_array();
  for (const std::string& name : *names) json.text(name);
  json.end_array();
}

}  // namespace

bool ScheduleOutline::has_error() const {
  return std::any_of(lint.begin(), lint.end(), [](const LintFinding& finding) { return finding.is_error; });
}

void write_schedule_text(const ScheduleOutline& outline, ByteSink& out) {
  if (outline.phases.empty() && !outline.has_error())
    out.write(fmt::format("`{}` declares no phases\n", printable(outline.simulation)));
  write_branch(outline.phases, -1, "", out);
  for (const LintFinding& finding : outline.lint) {
    out.write(fmt::format("\n{}: {}\n", finding.is_error ? "error" : "warning", printable(finding.message)));
    if (!finding.fix.empty()) out.write(fmt::format("  help: {}\n", printable(finding.fix)));
  }
}

void write_schedule_json(const ScheduleOutline& outline, ByteSink& out) {
  JsonWriter json(out);
  begin_document(json, "schedule", outline.has_error() ? Status::kFail : Status::kPass);
  json.key("simulation").text(outline.simulation).key("phases").begin_array();
  for (const Phase& phase : outline.phases) {
    json.begin_object().key("name").text(phase.name).key("kind").text(phase_kind(phase));
    json.key("per_frame").boolean(phase.per_frame).key("presentation").boolean(phase.presentation);
    if (phase.group >= 0) json.key("group").text(outline.phases[static_cast<std::size_t>(phase.group)].name);
    if (!phase.rate.empty()) json.key("rate").text(phase.rate);
    if (phase.batch > 0) json.key("batch").number(phase.batch);
    write_name_list(json, "reads", phase.reads);
    write_name_list(json, "writes", phase.writes);
    json.key("after").begin_array();
    for (const std::uint32_t earlier : phase.after) json.text(outline.phases[earlier].name);
    json.end_array().end_object();
  }
  json.end_array().key("lint").begin_array();
  for (const LintFinding& finding : outline.lint) {
    json.begin_object()
        .key("level")
        .text(finding.is_error ? "error" : "warning")
        .key("message")
        .text(finding.message);
    json.key("help").text(finding.fix).end_object();
  }
  json.end_array().end_object();
}

void write_schedule_dot(const ScheduleOutline& outline, ByteSink& out) {
  out.write("digraph schedule {\n  node [shape=box, fontname=\"sans-serif\"];\n");
  write_cluster(outline.phases, -1, "  ", out);
  out.write("}\n");
}

}  // namespace sametick::harness
