// The page is a fixed program and one JSON document, whose shape page/types.d.ts gives.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "report/json_out.hpp"
#include "report/report.hpp"
#include "report/summary.hpp"

namespace sametick::harness {
namespace {

constexpr unsigned char kPageBytes[] = {
#include "report/page_files.inc"
};

// With the program and the grid, these keep a page under 5 MiB.
constexpr std::size_t kViewsBytesMax = 4U << 20;
constexpr std::size_t kPassingViewsBytesMax = 256U << 10;
constexpr std::size_t kGridBytesMax = 512U << 10;

// One finding, or one passing scenario, with all that can be drawn of it.
struct View {
  std::string scenario;
  Diagnostic diagnostic;
  const std::vector<Phase>* phases = nullptr;
  const std::vector<SystemCost>* costs = nullptr;
};

// JSON that cannot end the script element which holds it. Only its strings can have a "<".
template <class Write>
std::string page_json(const Write& write) {
  StringSink sink;
  JsonWriter json(sink);
  JsonOut out(json, JsonDetail::kFull);
  json.begin_object();
  write(json, out);
  json.end_object();
  std::string text;
  text.reserve(sink.bytes.size());
  for (const char c : sink.bytes) c == '<' ? text += "\\u003c" : text += c;
  return text;
}

std::vector<std::pair<std::string, std::string>> remark_pairs(const std::vector<Remark>& remarks) {
  std::vector<std::pair<std::string, std::string>> pairs;
  pairs.reserve(remarks.size());
  for (const Remark& remark : remarks) pairs.emplace_back(remark.label, remark.text);
  return pairs;
}

std::string view_json(const View& view, const std::optional<Divergence>& divergence) {
  return page_json([&](JsonWriter& /*json*/, JsonOut& out) {
    const Diagnostic& diagnostic = view.diagnostic;
    out.always("scenario", view.scenario);
    out.status(diagnostic.status);
    out.always("code", diagnostic.code);
    out.always("headline", diagnostic.headline);
    out.always("evidence", diagnostic.evidence);
    out.always("remarks", remark_pairs(diagnostic.remarks));
    const Finding none;
    const Finding& finding = diagnostic.finding != nullptr ? *diagnostic.finding : none;
    out.always("name_a", finding.name_a.empty() ? "a" : finding.name_a);
    out.always("name_b", finding.name_b.empty() ? "b" : finding.name_b);
    out.always("system_pair", finding.wording.systems);
    out("divergence", divergence);
    out.always("phases", *view.phases);
    out.always("costs", *view.costs);
  });
}

// Returns false, and keeps all, if there are only a few.
template <class T>
bool keep_first_half(std::vector<T>& items) {
  if (items.size() <= 16) return false;
  items.resize((items.size() + 1) / 2);
  return true;
}

// Gives up half of the positions and differences, and at last all that is drawn. False if nothing was left.
// A frame begins with the entities that its table lists, so those stay together.
bool thin_out(Divergence& divergence) {
  bool has_thinned = keep_first_half(divergence.state.first);
  for (SpreadSample& sample : divergence.spread) has_thinned |= keep_first_half(sample.state.first);
  for (PositionFrame& frame : divergence.frames) has_thinned |= keep_first_half(frame.points);
  if (has_thinned) return true;
  const bool had_pictures = !divergence.frames.empty() || !divergence.spread.empty();
  divergence.frames.clear();
  divergence.spread.clear();
  return had_pictures;
}

class HtmlPage {
 public:
  // Takes a fair share of the room that is left for `views_to_come`, or more if its words alone need it.
  void add_view(const View& view, std::size_t views_to_come) {
    const std::size_t room = kViewsBytesMax - views_bytes_;
    const std::size_t share = room / std::max<std::size_t>(views_to_come, 1);
    std::optional<Divergence> divergence;
    if (view.diagnostic.finding != nullptr) divergence = view.diagnostic.finding->divergence;
    std::string json = view_json(view, divergence);
    while (json.size() > share && divergence && thin_out(*divergence)) json = view_json(view, divergence);
    if (json.size() > room) json = view_json(view, std::nullopt);
    if (!take(std::move(json), views_, views_bytes_, kViewsBytesMax)) ++views_left_out_;
  }

  void add_passing_view(const View& view) {
    take(view_json(view, std::nullopt), views_, passing_bytes_, kPassingViewsBytesMax);
  }

  void add_row(std::string json) {
    if (!take(std::move(json), rows_, rows_bytes_, kGridBytesMax)) ++rows_left_out_;
  }

  // `add_keys` writes those that only this kind of page has.
  void write(const std::string& command, Status status, const std::function<void(JsonOut&)>& add_keys,
             ByteSink& sink) const {
    const std::string head = page_json([&](JsonWriter& /*json*/, JsonOut& out) {
      out.always("command", command);
      out.always("version", std::string(version()));
      out.status(status);
      out.always("views_left_out", views_left_out_);
      out.always("rows_left_out", rows_left_out_);
      add_keys(out);
    });
    const std::string_view page(reinterpret_cast<const char*>(kPageBytes), sizeof kPageBytes);
    constexpr std::string_view kPlace = R"(<script id="data" type="application/json">)";
    const std::size_t place = page.find(kPlace);
    SAMETICK_ASSERT(place != std::string_view::npos);
    sink.write(page.substr(0, place + kPlace.size()));
    sink.write(
        fmt::format(R"({{"head":{},"rows":[{}],"views":[{}]}})", head, join(rows_, ","), join(views_, ",")));
    sink.write(page.substr(place + kPlace.size()));
  }

 private:
  static bool take(std::string json, std::vector<std::string>& into, std::size_t& bytes,
                   std::size_t bytes_max) {
    if (bytes + json.size() > bytes_max) return false;
    bytes += json.size();
    into.push_back(std::move(json));
    return true;
  }

  std::vector<std::string> views_;
  std::vector<std::string> rows_;
  std::size_t views_bytes_ = 0;
  std::size_t passing_bytes_ = 0;
  std::size_t rows_bytes_ = 0;
  std::uint64_t views_left_out_ = 0;
  std::uint64_t rows_left_out_ = 0;
};

// [check, state, detail]
std::vector<std::string> grid_cell(const CheckTally& check) {
  const Status status = check.counts.worst();
  if (status == Status::kSkipped) return {check.name, check.waived ? "waived" : "skipped", check.reason};
  if (!check.explained_by.empty()) return {check.name, "explained", check.explained_by};
  return {check.name, std::string(status_word(status)),
          check.counts.total() > 1 ? check.counts.text() : check.covered};
}

std::string grid_row(const ScenarioTally& scenario) {
  return page_json([&](JsonWriter& /*json*/, JsonOut& out) {
    Table cells;
    for (const CheckTally& check : scenario.checks) cells.push_back(grid_cell(check));
    out.always("name", scenario.name);
    out.status(scenario.counts.worst());
    out.always("seeds", scenario.counts.total() > 1 ? scenario.counts.text()
                                                    : fmt::format("seed {}", scenario.first_seed));
    out.always("cells", cells);
  });
}

View passing_view(const ScenarioResult& result, const ScenarioTally& scenario) {
  Diagnostic diagnostic{.status = Status::kPass,
                        .headline = printable(fmt::format("`{}` passed with seed {}, over {}", result.name,
                                                          result.seed, counted(result.ticks, "tick"))),
                        .remarks = scenario_remarks(scenario)};
  if (result.digest) diagnostic.remarks.push_back({"digest", hex64(*result.digest)});
  if (!result.change.empty()) diagnostic.remarks.push_back({"change", printable(result.change)});
  if (!result.action.empty()) diagnostic.remarks.push_back({"note", printable(result.action)});
  return {result.name, std::move(diagnostic), &result.phases, &result.costs};
}

void add_suite_views(const SuiteResult& result, const Tally& tally, HtmlPage& page) {
  std::size_t groups_to_come = 0;
  std::map<std::string, const ScenarioTally*> passing;
  for (const ScenarioTally& scenario : tally.scenarios) {
    groups_to_come += scenario.failures.size();
    if (scenario.failures.empty()) passing[scenario.name] = &scenario;
  }
  tally.for_each_failure(result, [&](const ScenarioResult& first, const FailureGroup& group) {
    const std::vector<Diagnostic> diagnostics = diagnose_group(first, group, tally);
    --groups_to_come;
    for (std::size_t i = 0; i < diagnostics.size(); ++i) {
      page.add_view({first.name, diagnostics[i], &first.phases, &first.costs},
                    groups_to_come + diagnostics.size() - i);
    }
  });
  for_each_scenario(result, [&](const ScenarioResult& each) {
    if (const auto scenario = passing.extract(each.name))
      page.add_passing_view(passing_view(each, *scenario.mapped()));
  });
}

}  // namespace

void write_html(const SuiteResult& result, ByteSink& out) {
  const Tally tally(result);
  HtmlPage page;
  for (const bool failing : {true, false}) {
    for (const ScenarioTally& scenario : tally.scenarios) {
      if (is_failure(scenario.counts.worst()) == failing) page.add_row(grid_row(scenario));
    }
  }
  add_suite_views(result, tally, page);
  std::vector<Remark> remarks = suite_warnings(tally);
  for (Remark& remark : suite_remarks(result, tally)) remarks.push_back(std::move(remark));
  page.write(
      result.command, result.status,
      [&](JsonOut& keys) {
        keys.always("headline", suite_headline(result, tally));
        keys.always("remarks", remark_pairs(remarks));
      },
      out);
}

void write_html(const ComparisonResult& result, ByteSink& out) {
  HtmlPage page;
  page.add_view({"", diagnose(result), &result.phases, &result.costs}, 1);
  page.write(
      result.command, result.status,
      [&](JsonOut& keys) { keys.always("headline", some_in_words(result.paths, 4)); }, out);
}

void write_html(const BenchResult& result, ByteSink& out) {
  HtmlPage page;
  page.add_view({result.name, diagnose(result), &result.phases, &result.cost.systems}, 1);
  page.write(
      "bench", result.status,
      [&](JsonOut& keys) {
        keys.always("headline", result.name + ": " + bench_method(result));
        keys.always("cost_table", cost_table(result));
      },
      out);
}

}  // namespace sametick::harness
