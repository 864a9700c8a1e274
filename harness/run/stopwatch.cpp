#include "run/stopwatch.hpp"

#include "trace/container.hpp"

namespace sametick::harness {
namespace {

// Sending cools the caches, so it is rare.
constexpr int kWordsPerBatch = 1 << 15;

}  // namespace

Stopwatch::Stopwatch(Subject& subject, bool times_phases, ByteSink& sink)
    : subject_(subject),
      times_phases_(times_phases),
      sink_(sink),
      view_(subject.description().schema, subject.fields()) {
  unsent_.mutable_spans()->Reserve(2 * kWordsPerBatch);
}

std::uint64_t Stopwatch::now_ns() const {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - began_).count());
}

void Stopwatch::add(std::uint64_t work, Tick tick, std::uint64_t begin_ns) {
  for (const std::uint64_t word : {work, tick, begin_ns, now_ns() - begin_ns}) unsent_.add_spans(word);
}

void Stopwatch::end_tick(Tick tick) {
  add(kTickWork, tick, tick_began_ns_);
  digest(tick);
  if (unsent_.spans_size() >= kWordsPerBatch) send();
}

void Stopwatch::digest(Tick tick) {
  const std::uint64_t began_ns = now_ns();
  subject_.show(view_, {.trust_stamps = true});
  if (tick > 0) add(kDigestWork, tick, began_ns);
  unsent_.add_digests(view_.digest());
}

void Stopwatch::finish() {
  unsent_.set_is_last(true);
  send();
}

void Stopwatch::send() {
  write_record(sink_, RecordKind::kTimings, unsent_.SerializeAsString());
  unsent_.Clear();
}

}  // namespace sametick::harness
