#pragma once

#include <vector>

#include "state/schema_builder.hpp"
#include "trace/logs/survey.hpp"

namespace sametick::harness {

// Components are numbered as in the log's layout, and so are the fields that stand for its columns.
struct LogSchema {
  Schema schema;
  std::vector<FieldPlace> fields;
  std::vector<Spelling> spellings;
};

// Gives each column one name and one type in all the logs: a trace's, if one has the field.
[[nodiscard]] std::vector<LogSchema> agree_on_schemas(const std::vector<const LogSurvey*>& logs,
                                                      const std::vector<const Schema*>& traces);

}  // namespace sametick::harness
