#include "child/stopwatch.hpp"

#include "trace/container.hpp"

namespace sametick::harness {
namespace {

// Sending cools the caches, so it is rare.
constexpr std::size_t kWordsPerBatch = 1 << 15;

}  // namespace

Stopwatch::Stopwatch(Subject& subject, bool times_phases, ByteSink& sink)
    : subject_(subject),
      times_phases_(times_phases),
      sink_(sink),
      view_(subject.description().schema, subject.fields(), subject.layouts()) {
  unsent_.spans.reserve(2 * kWordsPerBatch);
}

std::uint64_t Stopwatch::now_ns() const {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - began_).count());
}

void Stopwatch::add(std::uint64_t work, Tick tick, std::uint64_t begin_ns) {
  for (const std::uint64_t word : {work, tick, begin_ns, now_ns() - begin_ns}) unsent_.spans.push_back(word);
}

void Stopwatch::end_tick(Tick tick) {
  add(kTickWork, tick, tick_began_ns_);
  digest(tick);
  if (unsent_.spans.size() >= kWordsPerBatch) send();
}

void Stopwatch::digest(Tick tick) {
  const std::uint64_t began_ns = now_ns();
  subject_.show(view_, {.trust_stamps = true});
  if (tick > 0) add(kDigestWork, tick, began_ns);
  unsent_.digests.push_back(view_.digest());
}

void Stopwatch::finish() {
  unsent_.is_last = true;
  send();
}

void Stopwatch::send() {
  write_record(sink_, RecordKind::kTimings, serialize(unsent_));
  unsent_.spans.clear();
  unsent_.digests.clear();
}

}  // namespace sametick::harness
