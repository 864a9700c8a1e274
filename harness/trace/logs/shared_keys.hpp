#pragma once

#include <vector>

#include "trace/logs/survey.hpp"

namespace sametick::harness {

// JSON Lines has no header, so a key that one log lacks may be a column that it never writes, or state that
// its run never reached. A key that comes and goes is state: every JSON log gets it, so that it is compared.
void share_keys(const std::vector<LogSurvey*>& logs, const std::vector<const Schema*>& traces);

}  // namespace sametick::harness
