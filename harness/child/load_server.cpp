#include "child/load_server.hpp"

#include "child/match.hpp"
#include "child/observer.hpp"
#include "process/forks.hpp"
#include "shim/client/link.hpp"
#include "trace/container.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

void send_answer(ByteSink& answers, const LoadAnswer& answer) {
  StringSink record;
  write_record(record, RecordKind::kLoadAnswer, serialize(answer));
  answers.write(record.bytes);
}

LoadAnswer carry_out(const LoadOrder& order, Match& match, Tick end, bool saves) {
  order.save.has_value() ? match.load(*order.save) : match.start();
  LoadAnswer answer;
  while (!match.has_diverged() && match.tick() < end) {
    if (match.tick() >= order.last_tick) {
      if (saves) answer.save = match.save();
      if (!saves || answer.save) break;
    }
    match.run_frame(match.subject().step(), end);
  }
  answer.agreed = !match.has_diverged();
  return answer;
}

}  // namespace

void serve_loads(const Plan& plan, ByteSource& orders, ByteSink& answers, Progress& progress, Reply& reply) {
  const Scenario& scenario = plan.scenario;
  shim::configure(plan.variation.surroundings, false);
  Match match(simulation_named(scenario.simulation), scenario, plan.variation, progress);
  StringSink unused_trace;
  Observer observer(plan, scenario, match.subject(), unused_trace, reply);
  match.observe_with(&observer);

  std::optional<Forks> forks;
  if (plan.work == Work::kLoadInForksIfSafe && Forks::are_safe()) forks.emplace();
  LoadAnswer ready;
  ready.forks = forks.has_value();
  send_answer(answers, ready);

  RecordReader records(orders);
  while (const std::optional<Record> record = records.next()) {
    LoadOrder order;
    if (record->kind != RecordKind::kLoadOrder || !parse(record->body, order))
      throw RunError("a save did not arrive whole");
    const auto work = [&] {
      send_answer(answers, carry_out(order, match, plan.last_tick, forks.has_value()));
    };
    if (!forks) {
      work();
    } else if (!forks->run(work)) {
      throw RunError("a forked copy of the run ended early");
    }
  }
  match.report(reply);
  match.subject().teardown();
}

}  // namespace sametick::harness
