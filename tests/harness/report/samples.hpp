// Results to report.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/text.hpp"
#include "report/report.hpp"

namespace sametick::harness::test {

// Markup of every format, quotes, control characters, a change of direction and invalid UTF-8.
inline const std::string kHostile =
    std::string(
        "</script><img src=x onerror=alert(1)><!--]]>&\"'```|@all\x1b[31m\r\n::error::\xff\xc3\xe2\x80") +
    "\xae" + '\0';

class Listed final : public ScenarioResults {
 public:
  void for_each(const std::function<void(const ScenarioResult&)>& visit) const override {
    for (const ScenarioResult& result : results) visit(result);
  }
  [[nodiscard]] SuiteResult suite(const char* command = "verify") const {
    SuiteResult whole{.command = command, .scenarios = this};
    for (const ScenarioResult& result : results) whole.status = std::max(whole.status, result.status);
    return whole;
  }
  std::vector<ScenarioResult> results;
};

inline FieldDifference difference_in(std::uint64_t entity, const std::string& component = "Velocity") {
  return {.entity = entity,
          .entity_text = std::to_string(entity),
          .component = component,
          .field = "y",
          .a = {"1.5", "0x3fc00000"},
          .b = {"1.5000001", "0x3fc00001"},
          .ulps = 1};
}

inline Finding order_finding(const std::string& component = "Velocity", std::uint64_t entities = 14) {
  Divergence divergence{.tick = 412, .system = "Collide", .components = {component}};
  for (std::uint64_t i = 0; i < entities; ++i)
    divergence.state.first.push_back(difference_in(17 + i, component));
  divergence.state.counts = {{component, "y", entities}};
  divergence.state.entities = entities;
  return {.divergence = divergence,
          .name_a = "baseline",
          .name_b = "varied",
          .wording = {.varied = "Collide ran before Move",
                      .cause = "Move and Collide both write Velocity, and nothing orders them",
                      .systems = {"Move", "Collide"}},
          .help = "declare Collide after Move",
          .leads = {.reproduce = "sametick verify shooter.toml --checks order --seed 7"}};
}

inline void add_pictures(Divergence& divergence, Tick frames, std::uint64_t points) {
  divergence.position_fields = "Position.x, Position.y";
  for (Tick step = 0; step < frames; ++step) {
    divergence.spread.push_back({divergence.tick + step, {{"Velocity", divergence.state.entities}}});
    if (step > 0) divergence.spread.back().components.emplace_back("Position", step);
    PositionFrame& frame =
        divergence.frames.emplace_back(PositionFrame{.tick = divergence.tick + step, .entities = points});
    for (std::uint64_t id = 0; id < points; ++id) {
      const std::pair place(static_cast<float>(id % 317) / 7, static_cast<float>(id % 101) / 3);
      frame.points.push_back(
          {id, place, std::pair(place.first + static_cast<float>(step) / 3, place.second), true});
    }
  }
}

inline ScenarioResult passing(const std::string& name, std::uint64_t seed = 7) {
  return {.name = name,
          .path = name + ".toml",
          .seed = seed,
          .ticks = 600,
          .digest = 0x0F3C0A11D2E4B587,
          .checks = {{.id = CheckId::kRepeat, .covered = "3 runs", .runs = 3},
                     {.id = CheckId::kPresentation,
                      .status = Status::kSkipped,
                      .reason = "there is no present hook"},
                     {.id = CheckId::kPacing,
                      .status = Status::kSkipped,
                      .reason = "the fade is known",
                      .waived = true}},
          .left_out = {"Camera"},
          .phases = {{.name = "Move"}, {.name = "Collide", .writes = std::vector<std::string>{"Velocity"}}},
          .costs = {{"Move", {100, 200, 300}}, {"Collide", {4000, 5000, 6000}}}};
}

inline ScenarioResult failing(const std::string& name, std::uint64_t seed = 7,
                              const Finding& finding = order_finding()) {
  ScenarioResult result = passing(name, seed);
  result.status = Status::kFail;
  result.causes = {"order"};
  result.checks.push_back({.id = CheckId::kOrder, .status = Status::kFail, .finding = finding});
  result.checks.push_back({.id = CheckId::kThreads,
                           .status = Status::kFail,
                           .explained_by = CheckId::kOrder,
                           .finding = finding});
  return result;
}

// Every member is set, and every string is `s`.
inline ScenarioResult filled_with(const std::string& s) {
  const std::vector<std::string> list = {s};
  const FieldDifference difference{UINT64_MAX, s, s, s, {s, s}, {s, s}, UINT64_MAX, Cell{s, s}};
  const Divergence divergence{
      5,
      false,
      s,
      Hook::kLoad,
      s,
      s,
      list,
      {std::vector(4, difference), {{s, s, 4}}, 4},
      6,
      {{s, s, 1, 2}},
      9,
      4,
      {{5, {{s, 4}}}},
      s,
      {{5,
        {{UINT64_MAX, std::pair(0.1F, -2.F), {}, true}, {2, std::pair(1.F, 1.F), std::pair(1.F, 1.F)}},
        2}}};
  const Crash crash{.tick = 3, .system = s, .stack = {{s, 41, s, s}}};
  const Origin origin{true,
                      s,
                      s,
                      s,
                      true,
                      2,
                      1,
                      {{Role::kWritten, {s, 41, s, s}, 3, Hook::kLoad, s, s, Pass::kRolledBack, true}},
                      Origin::Kind::kShared,
                      s};
  const Finding finding{
      s,        divergence, crash, s,    s,           {{s, s, s}}, {}, {s, s, s, list, list},
      {origin}, list,       s,     list, {s, s, list}};
  const std::vector<CheckResult> checks = {
      {CheckId::kOrder, Status::kFail, s, false, s, 3, 2, {}, CheckId::kRollback, finding},
      {CheckId::kHost, Status::kSkipped, s, true},
      {.id = CheckId::kThreads, .status = Status::kFail, .explained_by = CheckId::kOrder}};
  return {s,
          s,
          UINT64_MAX,
          10,
          UINT64_MAX,
          Status::kBroken,
          s,
          3,
          list,
          checks,
          list,
          list,
          0.25,
          {},
          {.crash = crash, .leads = {s, s, list}},
          Verdict::kSchema,
          s,
          s,
          {{s, -1, list, std::vector<std::string>(), {0}, false, true, true, false, false, s, 2}},
          {{s, {1, 2, 3, 4, 0.5}}}};
}

inline BenchResult bench_of(const std::string& system) {
  const BuildCost cost{.tick = {1'250'000, 4'000'000, 9'000'000, 41, 2},
                       .digest = {900, 950, 990},
                       .systems = {{system, {1000, 2000, 3000}}}};
  return {.name = "drift",
          .seed = 7,
          .ticks = 600,
          .repetitions = 5,
          .frame_budget_ns = 16'000'000,
          .cost = cost};
}

template <class Result>
std::string written(void (*write)(const Result&, ByteSink&), const Result& result) {
  StringSink sink;
  write(result, sink);
  return sink.bytes;
}

template <class Result>
std::string text_of(const Result& result, TextStyle style = {}) {
  StringSink sink;
  write_text(result, style, sink);
  return sink.bytes;
}

}  // namespace sametick::harness::test
