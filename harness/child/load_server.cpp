#include "child/load_server.hpp"

#include <algorithm>
#include <cstdlib>

#include "child/match.hpp"
#include "child/observer.hpp"
#include "process/forks.hpp"
#include "process/shared_file.hpp"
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

void run_to(Match& match, Tick tick, Tick end) {
  while (!match.has_diverged() && match.tick() < tick) match.run_frame(match.subject().step(), end);
}

// A save on its way from one fork to the next. It may be large, so its bytes are never put into a message.
class HandedSave {
 public:
  void clear() const { rest_.rewind(); }
  void put(Checkpoint checkpoint) {
    bytes_.rewind();
    bytes_.write(checkpoint.save);
    checkpoint.save = "-";  // So that even that of tick 0 makes a message.
    rest_.write(serialize(checkpoint));
  }
  // Without its bytes.
  [[nodiscard]] std::optional<Checkpoint> checkpoint() const {
    Checkpoint checkpoint;
    const MappedBytes message = rest_.contents();
    return !message.view().empty() && parse(message.view(), checkpoint) ? std::optional(checkpoint)
                                                                        : std::nullopt;
  }
  [[nodiscard]] MappedBytes bytes() const { return bytes_.contents(); }

 private:
  SharedFile bytes_;
  SharedFile rest_;
};

// In a fork. Returns whether every tick agreed.
bool run_link(const LoadOrder& order, Match& match, Tick end, const HandedSave& from, HandedSave& to) {
  const std::optional<Checkpoint> loaded = from.checkpoint();
  loaded ? match.load(*loaded, from.bytes().view()) : match.start();
  const auto next = loaded ? std::ranges::upper_bound(order.chain, loaded->tick) : order.chain.begin();
  run_to(match, next == order.chain.end() ? end : *next, end);
  // The save hook may put the save off.
  for (; !match.has_diverged() && match.tick() < end; run_to(match, match.tick() + 1, end)) {
    std::optional<Checkpoint> save = match.save();
    if (!save) continue;
    to.put(std::move(*save));
    break;
  }
  const auto wanted = loaded ? std::ranges::lower_bound(order.run_on, loaded->tick) : order.run_on.end();
  if (wanted != order.run_on.end() && *wanted < match.tick()) run_to(match, end, end);
  if (loaded && match.tick() == end && !match.has_diverged()) match.subject().teardown();
  return !match.has_diverged();
}

LoadAnswer run_chain(const LoadOrder& order, Match& match, Tick end, const Forks& forks) {
  HandedSave saves[2];
  for (std::size_t link = 0;; ++link) {
    const HandedSave& from = saves[link % 2];
    HandedSave& to = saves[1 - link % 2];
    to.clear();
    const bool agreed = forks.run([&] {
      if (!run_link(order, match, end, from, to)) std::_Exit(1);
    });
    if (agreed && !to.checkpoint()) return {.agreed = true, .loads = link};
    if (agreed) continue;
    LoadAnswer answer{.save = from.checkpoint()};
    if (answer.save) answer.save->save = from.bytes().view();
    return answer;
  }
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
    if (forks) {
      send_answer(answers, run_chain(order, match, plan.last_tick, *forks));
      continue;
    }
    match.load(order.save.value());
    run_to(match, order.last_tick, plan.last_tick);
    send_answer(answers, {.agreed = !match.has_diverged()});
  }
  match.report(reply);
  match.subject().teardown();
}

}  // namespace sametick::harness
