#include "run/load_server.hpp"

#include "base/forks.hpp"
#include "run/match.hpp"
#include "run/observer.hpp"
#include "run/shim_link.hpp"
#include "trace/container.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

void send_answer(ByteSink& answers, const pb::LoadAnswer& answer) {
  StringSink record;
  write_record(record, RecordKind::kLoadAnswer, answer.SerializeAsString());
  answers.write(record.bytes);
}

pb::LoadAnswer carry_out(const pb::LoadOrder& order, Match& match, Tick end, bool saves) {
  order.has_save() ? match.load(decode(order.save())) : match.start();
  while (!match.has_diverged() && match.tick() < order.last_tick())
    match.run_frame(match.subject().step(), end);
  pb::LoadAnswer answer;
  answer.set_agreed(!match.has_diverged());
  if (saves && answer.agreed() && match.tick() < end) encode(match.save(), *answer.mutable_save());
  return answer;
}

}  // namespace

void serve_loads(const pb::Plan& plan, ByteSource& orders, ByteSink& answers, Progress& progress,
                 pb::Reply& reply) {
  const Scenario scenario = decode(plan.scenario());
  shim::configure(plan.variation().surroundings(), false);
  Match match(simulation_named(scenario.simulation), scenario, plan.variation(), progress);
  StringSink unused_trace;
  Observer observer(plan, scenario, match.subject(), unused_trace);
  match.observe_with(&observer);

  std::optional<Forks> forks;
  if (plan.loads() == pb::Plan::IN_FORKS_IF_SAFE && Forks::are_safe()) forks.emplace();
  pb::LoadAnswer ready;
  ready.set_forks(forks.has_value());
  send_answer(answers, ready);

  RecordReader records(orders);
  while (const std::optional<Record> record = records.next()) {
    pb::LoadOrder order;
    if (record->kind != RecordKind::kLoadOrder || !order.ParseFromString(record->body))
      throw RunError("a save did not arrive whole");
    const auto work = [&] {
      send_answer(answers, carry_out(order, match, plan.last_tick(), forks.has_value()));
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
