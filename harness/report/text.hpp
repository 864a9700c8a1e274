// The layout of text, which JUnit and Markdown quote.
#pragma once

#include <string>
#include <vector>

#include "report/diagnostic.hpp"
#include "report/report.hpp"

namespace sametick::harness {

[[nodiscard]] std::string diagnostic_text(const Diagnostic& diagnostic, TextStyle style = {});
[[nodiscard]] std::string remarks_text(const std::vector<Remark>& remarks, TextStyle style = {},
                                       std::string_view indent = "");

}  // namespace sametick::harness
