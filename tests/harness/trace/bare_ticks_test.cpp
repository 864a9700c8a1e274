// Comparing skips over runs of bare ticks, which must change no result.
#include "compare/compare.hpp"
#include "traces.hpp"

namespace sametick::harness::test {
namespace {

// Counts the ticks that are read one by one, and can hide the short cut.
class CountedTrace final : public TickSource {
 public:
  CountedTrace(std::string bytes, bool skips)
      : source_(std::move(bytes)), trace_(read_trace(source_, "a.trace")), skips_(skips) {}
  [[nodiscard]] Form form() const override { return Form::kTrace; }
  [[nodiscard]] const std::string& name() const override { return trace_->name(); }
  [[nodiscard]] const TraceHeader& header() const override { return trace_->header(); }
  [[nodiscard]] const Ending& ending() const override { return trace_->ending(); }
  const TickRecord* next() override { return ++reads, trace_->next(); }
  [[nodiscard]] std::string_view bare_digests(std::size_t most) const override {
    return skips_ ? trace_->bare_digests(most) : std::string_view();
  }
  void skip_bare(std::size_t ticks) override { trace_->skip_bare(ticks); }

  std::size_t reads = 0;

 private:
  StringSource source_;
  std::unique_ptr<TickSource> trace_;
  bool skips_;
};

// Now and then its digests or its inputs leave those of the others, or return to them.
std::string wandering_trace(SeededRandom& random) {
  WholeTrace trace{sample_header(true)};
  bool state_differs = false;
  bool input_differs = false;
  for (Tick tick = random.below(3) * 20, end = 600 - random.below(3) * 20; tick < end; ++tick) {
    state_differs ^= random.below(state_differs ? 60 : 500) == 0;
    input_differs ^= random.below(input_differs ? 3 : 900) == 0;
    TickRecord& record =
        trace.ticks.emplace_back(TickRecord{.tick = tick, .digest = chain(state_differs, tick)});
    if (input_differs != (tick / 100 % 2 == 0)) record.inputs = {{0, 0, true}};
    if (random.below(100) == 0) record.state = Snapshot{};
  }
  const std::string bytes = bytes_of_trace(trace, 30 + random.below(600));
  return random.below(5) == 0 ? bytes.substr(0, bytes.size() * 3 / 4) : bytes;
}

auto facts_of(CountedTrace& a, CountedTrace& b) {
  const Comparison result = compare(a, b);
  const Divergence found = result.divergence.value_or(Divergence{});
  return std::tuple(result.compared, result.compared_ticks, result.common_ticks, result.range_a,
                    result.range_b, result.last_agreed, result.agreed_on_state, result.inputs_tick,
                    result.divergence.has_value(), found.tick, found.exact, found.differing_ticks,
                    found.rejoined_tick, a.ending().message);
}

TEST(BareTicks, SkippingThemChangesNoResult) {
  SeededRandom random(4);
  std::size_t reads[2] = {};
  for (int round = 0; round < 100; ++round) {
    const std::string a = wandering_trace(random);
    const std::string b = wandering_trace(random);
    const auto facts = [&](bool skips) {
      CountedTrace first(a, skips);
      CountedTrace second(b, skips);
      auto result = facts_of(first, second);
      reads[skips ? 1 : 0] += first.reads;
      return result;
    };
    ASSERT_EQ(facts(true), facts(false)) << "round " << round;
  }
  EXPECT_LT(2 * reads[1], reads[0]);
}

TEST(BareTicks, OneDifferentDigestIsFoundWhereverItIs) {
  WholeTrace trace;
  for (Tick tick = 0; tick < 100; ++tick) trace.ticks.push_back({.tick = tick, .digest = tick});
  const std::string clean = bytes_of_trace(trace, 48);
  for (TickRecord& tick : trace.ticks) {
    tick.digest = tick.tick ^ (std::uint64_t{1} << tick.tick % 64);
    CountedTrace a(clean, true);
    CountedTrace b(bytes_of_trace(trace), true);
    const Divergence divergence = compare(a, b).divergence.value();
    ASSERT_EQ(divergence.tick, tick.tick);
    ASSERT_EQ(divergence.differing_ticks, 1U);
    ASSERT_EQ(divergence.exact, tick.tick > 0);
    tick.digest = tick.tick;
  }
}

}  // namespace
}  // namespace sametick::harness::test
