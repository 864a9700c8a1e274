#include "trace/logs/shared_keys.hpp"

namespace sametick::harness {
namespace {

void take_keys(LogSurvey& taker, const LogSurvey& giver) {
  for (std::size_t i = 0; i < giver.components.size(); ++i) {
    const ComponentUse& use = giver.components[i];
    const bool some_ticks_lack_it = use.records > 0 && use.records < giver.records;
    const bool some_entities_lack_it = use.with_entity && use.rows < giver.entities;
    if (some_ticks_lack_it || some_entities_lack_it) taker.layout.component(giver.layout.components[i]);
  }
  taker.fit_to_layout();
  for (std::size_t i = 0; i < giver.columns.size(); ++i) {
    const auto& [owner, field] = giver.layout.columns[i];
    const auto component = taker.layout.find_component(giver.layout.components[owner]);
    if (!component) continue;
    const bool comes_and_goes =
        giver.columns[i].cells < giver.rows_of(owner) || field.find('[') != std::string::npos;
    if (comes_and_goes || taker.components[*component].rows == 0) taker.layout.column(*component, field);
  }
}

// An export names the components that had no row, but not their fields.
void take_fields_of_unused(LogSurvey& taker, const Schema& trace) {
  for (const Component& declared : trace.components) {
    const auto component = taker.layout.find_component(declared.name);
    if (!component || taker.components[*component].rows > 0) continue;
    for (const Field& field : declared.fields) {
      if (!field.local) taker.layout.column(*component, field.name);
    }
  }
}

}  // namespace

void share_keys(const std::vector<LogSurvey*>& logs, const std::vector<const Schema*>& traces) {
  const auto has_keys = [](const LogSurvey* log) {
    return log->layout.separator == 0 && !log->layout.is_hash_log;
  };
  for (LogSurvey* taker : logs) {
    if (!has_keys(taker)) continue;
    try {
      for (const LogSurvey* giver : logs) {
        if (giver != taker && has_keys(giver)) take_keys(*taker, *giver);
      }
      for (const Schema* trace : traces) take_fields_of_unused(*taker, *trace);
    } catch (const BadRow& error) {
      taker->file.refuse(0, std::string("with the keys of the other files, ") + error.what());
    }
    taker->fit_to_layout();
  }
}

}  // namespace sametick::harness
