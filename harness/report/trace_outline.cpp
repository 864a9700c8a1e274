#include "report/trace_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "report/json_document.hpp"
#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "scenario_file/scenario_file.hpp"
#include "state/cells.hpp"
#include "state/hash.hpp"
#include "state/names.hpp"

namespace sametick::harness {
namespace {

struct TraceCensus {
  std::optional<std::pair<Tick, Tick>> range;
  std::uint64_t digest = 0;
  std::uint64_t with_state = 0;
  std::uint64_t with_systems = 0;
  std::uint64_t with_inputs = 0;
  std::uint64_t with_save = 0;
  std::optional<std::pair<Tick, Snapshot>> last_state;
};

TraceCensus take_census(TickSource& source, const std::function<void(const TickRecord&)>& visit) {
  TraceCensus census;
  while (const TickRecord* record = source.next()) {
    census.range = {census.range ? census.range->first : record->tick, record->tick};
    census.digest = chain(census.digest, record->digest.value_or(0));
    census.with_state += record->state ? 1 : 0;
    census.with_systems += record->steps.empty() ? 0 : 1;
    census.with_inputs += record->inputs.empty() ? 0 : 1;
    census.with_save += record->checkpoint ? 1 : 0;
    if (record->state) census.last_state = {record->tick, *record->state};
    if (visit) visit(*record);
  }
  return census;
}

const char* form_name(TickSource::Form form) {
  return form == TickSource::Form::kTrace     ? "trace"
         : form == TickSource::Form::kHashLog ? "hash log"
                                              : "state log";
}

void write_fact(const char* name, const std::string& text, ByteSink& out) {
  if (!text.empty()) out.write(fmt::format("{:<12}{}\n", name, printable(text)));
}

void write_header_facts(const TickSource& source, ByteSink& out) {
  const TraceHeader& header = source.header();
  const Scenario& scenario = header.scenario;
  write_fact("form", form_name(source.form()), out);
  if (source.form() == TickSource::Form::kTrace) {
    write_fact("scenario", scenario.name, out);
    write_fact(
        "simulation",
        fmt::format("{}, seed {}, {} ticks a second", scenario.simulation, scenario.seed, scenario.tick_rate),
        out);
    for (const auto& [name, param] : scenario.params)
      write_fact("param", name + " = " + literal_text(param.value), out);
    if (!scenario.edits.empty()) write_fact("script", counted(scenario.edits.size(), "edit"), out);
    for (const auto& [what, value] : header.build)
      write_fact("build", fmt::format("{}: {}", what, value), out);
  }
  for (const Component& component : header.schema.components) {
    std::vector<std::string> fields;
    fields.reserve(component.fields.size());
    for (const Field& field : component.fields)
      fields.push_back(
          fmt::format("{}: {}{}", field.name, field_type_name(field), field.local ? " (local)" : ""));
    write_fact(component.is_grid() ? "grid"
               : component.global  ? "global"
                                   : "component",
               fmt::format("{}{}{{{}}}{}", component.name, component.name.empty() ? "" : " ",
                           join(fields, ", "), component.local ? " (local)" : ""),
               out);
  }
  for (const Input& input : header.schema.inputs)
    write_fact("input",
               fmt::format("{}: {}", input.name, input.is_command ? "command" : type_name(input.type)), out);
  std::vector<std::string> systems;
  for (const Phase& phase : header.phases) {
    if (!phase.is_group && !phase.is_hook) systems.push_back(phase.name);
  }
  write_fact("systems", join(systems, ", "), out);
}

std::string tick_line(const TraceHeader& header, const TickRecord& record) {
  std::string line = fmt::format("tick {}", record.tick);
  if (record.digest) line += " " + (record.digest_text.empty() ? hex64(*record.digest) : record.digest_text);
  for (const InputValue& value : record.inputs) {
    const Input& input = header.schema.inputs[value.input];
    const std::vector<std::string> commands = format_commands(input, value.value, header.scenario);
    for (const std::string& command : commands) line += fmt::format(" player {}: {}", value.player, command);
    if (commands.empty())
      line += fmt::format(" {}[{}]={}", input.name, value.player, literal_toml(value.value, input.type));
  }
  for (const Step& step : record.steps) {
    if (step.digest != 0) line += fmt::format(" {}:{:08x}", header.phases[step.phase].name, step.digest);
  }
  return printable(line) + "\n";
}

std::string items_in_words(const Field& field, std::string_view items) {
  if (is_string(field.type)) return literal_toml(std::string(items), field.type);
  if (const auto text = characters_in(field, items)) return double_quoted(*text);
  std::vector<std::string> texts(items.size() / item_bytes(field.type));
  for (std::size_t item = 0; item < texts.size(); ++item) {
    const std::uint64_t bits = item_bits(field.type, items, item);
    texts[item] = value_name(field, bits);
    if (texts[item].empty()) texts[item] = reported_item(field.type, bits);
  }
  return field.count == 1 ? join(texts, "") : "[" + join(texts, ", ") + "]";
}

void write_state_lines(const Schema& schema, Tick tick, const Snapshot& state, ByteSink& out) {
  for (std::uint32_t index = 0; index < schema.components.size(); ++index) {
    const Component& component = schema.components[index];
    if (component.local || component.bookkeeping) continue;
    for_each_row(schema, state, index, [&](const Row& row) {
      std::string line =
          fmt::format("at {} {}{}", tick,
                      component.belongs_to_entities() ? "entity " + entity_text(schema, row.id) + " " : "",
                      component.name);
      if (component.is_grid()) line += grid_cell_name(component, row.id);
      for (std::size_t field = 0; field < component.fields.size(); ++field) {
        if (!component.fields[field].local)
          line += fmt::format(" {}={}", component.fields[field].name,
                              items_in_words(component.fields[field], row.fields[field]));
      }
      out.write(printable(line) + (row.enabled ? "\n" : " (disabled)\n"));
    });
  }
}

}  // namespace

void write_outline_text(TickSource& source, bool every_tick, ByteSink& out) {
  write_header_facts(source, out);
  const TraceCensus census = take_census(source, [&](const TickRecord& record) {
    if (every_tick) out.write(tick_line(source.header(), record));
  });
  if (every_tick && census.last_state)
    write_state_lines(source.header().schema, census.last_state->first, census.last_state->second, out);
  write_fact("ticks",
             census.range ? fmt::format("{} to {}", census.range->first, census.range->second) : "none", out);
  if (source.form() == TickSource::Form::kTrace) {
    write_fact("holds",
               fmt::format("state on {}, system digests on {}, input on {}, and {}",
                           counted(census.with_state, "tick"), census.with_systems, census.with_inputs,
                           counted(census.with_save, "checkpoint")),
               out);
    write_fact("digest", hex64(census.digest), out);
  }
  for (const std::string& note : source.notes()) write_fact("note", note, out);
  write_fact("error", source.ending().kind == Ending::kComplete ? "" : source.ending().message, out);
}

void write_outline_json(TickSource& source, ByteSink& out) {
  const TraceCensus census = take_census(source, {});
  const TraceHeader& header = source.header();
  const bool is_whole = source.ending().kind == Ending::kComplete;
  JsonWriter json(out);
  begin_document(json, "inspect", is_whole ? Status::kPass : Status::kBadInput);
  if (!is_whole) json.key("error").text(source.ending().message);
  std::string form = form_name(source.form());
  std::ranges::replace(form, ' ', '_');
  json.key("form").text(form);
  if (census.range)
    json.key("range").begin_array().number(census.range->first).number(census.range->second).end_array();
  json.key("states").number(census.with_state).key("checkpoints").number(census.with_save);
  if (source.form() == TickSource::Form::kTrace) {
    json.key("name").text(header.scenario.name).key("simulation").text(header.scenario.simulation);
    json.key("seed")
        .text(std::to_string(header.scenario.seed))
        .key("digest")
        .text(hex64(census.digest))
        .key("params")
        .begin_object();
    for (const auto& [name, param] : header.scenario.params) json.key(name).text(literal_text(param.value));
    json.end_object().key("build").begin_object();
    for (const auto& [what, value] : header.build) json.key(what).text(value);
    json.end_object();
  }
  json.key("components").begin_array();
  for (const Component& component : header.schema.components) {
    json.begin_object()
        .key("name")
        .text(component.name)
        .key("global")
        .boolean(component.global)
        .key("local")
        .boolean(component.local)
        .key("fields")
        .begin_array();
    for (const Field& field : component.fields) {
      json.begin_object()
          .key("name")
          .text(field.name)
          .key("type")
          .text(field_type_name(field))
          .key("local")
          .boolean(field.local)
          .end_object();
    }
    json.end_array().end_object();
  }
  json.end_array().key("notes").begin_array();
  for (const std::string& note : source.notes()) json.text(note);
  json.end_array().end_object();
}

}  // namespace sametick::harness
