#include "report/json_out.hpp"

#include <algorithm>
#include <set>

#include "report/json_document.hpp"
#include "report/report.hpp"
#include "report/tally.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kBriefDifferencesMax = 20;

template <class Result>
void begin_result(JsonWriter& json, std::string_view command, const Result& result) {
  begin_document(json, command, result.status);
  JsonOut out(json, JsonDetail::kBrief);
  list_keys(out, result);
}

}  // namespace

void JsonOut::status(Status status) {
  json_.key("status").text(status_word(status));
  if (status > Status::kFail) json_.key("exit_code").number(static_cast<std::uint64_t>(exit_code(status)));
}

void JsonOut::cell(std::string_view key, std::string_view bits_key, const std::optional<Cell>& cell) {
  if (!cell) return;
  always(key, cell->text);
  (*this)(bits_key, cell->bits);
}

void JsonOut::first_of(std::string_view key, const std::vector<FieldDifference>& differences) {
  if (differences.empty()) return;
  list_keys(*this, differences.front());
  const std::size_t most = detail_ == JsonDetail::kFull ? differences.size() : kBriefDifferencesMax;
  json_.key(key).begin_array();
  for (std::size_t i = 0; i < std::min(differences.size(), most); ++i) put(differences[i]);
  json_.end_array();
}

// [entity, differs, a's x and y, b's x and y], without b where it is the same: points are most of a page.
void JsonOut::put(const PositionFrame::Point& point) {
  const auto put_place = [&](const std::optional<std::pair<float, float>>& place) {
    place ? json_.real32(place->first).real32(place->second) : json_.null().null();
  };
  json_.begin_array().text(std::to_string(point.entity)).number(point.differs ? 1 : 0);
  put_place(point.a);
  if (point.b != point.a) put_place(point.b);
  json_.end_array();
}

void write_json(const SuiteResult& result, ByteSink& out) {
  JsonWriter json(out);
  begin_result(json, result.command, result);
  json.key("scenarios").begin_array();
  std::set<std::string> kinds;
  for_each_scenario(result, [&](const ScenarioResult& scenario) {
    // A shard carries what the merged page will need.
    const bool is_full = result.shard && kinds.insert(kind_of(scenario)).second;
    JsonOut(json, is_full ? JsonDetail::kFull : JsonDetail::kBrief).put(scenario);
  });
  json.end_array().end_object();
}

void write_json(const ComparisonResult& result, ByteSink& out) {
  JsonWriter json(out);
  begin_result(json, result.command, result);
  json.end_object();
}

void write_json(const BenchResult& result, ByteSink& out) {
  JsonWriter json(out);
  begin_result(json, "bench", result);
  json.end_object();
}

}  // namespace sametick::harness
