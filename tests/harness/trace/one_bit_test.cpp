// From a game's memory to a verdict: no bit is lost on the way, on whatever tick it flips.
#include <sametick/sametick.h>

#include "compare/diff.hpp"
#include "traces.hpp"

namespace sametick::harness::test {
namespace {

struct Row {
  float x;
  std::uint16_t hp;
  std::uint8_t team;
  std::uint8_t padding;
};

constexpr Tick kLastTick = 4;
constexpr std::size_t kRows = SAMETICK_PAGE_ROWS + 1;

// Nothing changes but the last row, for one tick, so every other digest comes from the stamps.
void record_flip(const std::string& path, std::optional<Tick> flip_tick, std::size_t bit) {
  const sametick_recorder_options options{.struct_size = sizeof options, .path = path.c_str()};
  sametick_recorder* recorder = sametick_recorder_open(&options);
  sametick_schema* schema = sametick_recorder_schema(recorder);
  const sametick_component unit = sametick_declare_component(schema, "Unit", 0);
  sametick_declare_field(schema, unit, "x", SAMETICK_F32, 1, 0);
  sametick_declare_field(schema, unit, "hp", SAMETICK_U16, 1, 0);
  sametick_declare_field(schema, unit, "team", SAMETICK_U8, 1, 0);
  std::vector<Row> rows(kRows);
  const sametick_column columns[] = {
      {&rows[0].x, sizeof(Row)}, {&rows[0].hp, sizeof(Row)}, {&rows[0].team, sizeof(Row)}};
  for (Tick tick = 0; tick <= kLastTick; ++tick) {
    const bool flips = flip_tick && (tick == *flip_tick || tick == *flip_tick + 1);
    if (flips) reinterpret_cast<unsigned char*>(&rows.back())[bit / 8] ^= 1U << bit % 8;
    const std::uint64_t changed_pages = flips ? 2 : 0;
    const sametick_table table{.struct_size = sizeof table,
                               .rows = kRows,
                               .columns = columns,
                               .column_count = 3,
                               .changed_pages = &changed_pages};
    sametick_put_table(sametick_recorder_begin(recorder, tick), &table);
    sametick_recorder_end(recorder, nullptr);
  }
  ASSERT_EQ(sametick_recorder_close(recorder), SAMETICK_OK) << sametick_last_error();
}

TEST(OneBit, OfAnyFieldIsFoundOnTheFirstTickTheLastAndBetweenButPaddingIsNot) {
  const TempFolder folder;
  const std::vector<std::string> paths = {folder.path() + "/a", folder.path() + "/b"};
  record_flip(paths[0], std::nullopt, 0);
  for (const Tick tick : {Tick{0}, Tick{2}, kLastTick}) {
    for (std::size_t bit = 0; bit < 8 * sizeof(Row); ++bit) {
      SCOPED_TRACE(testing::Message() << "bit " << bit << " on tick " << tick);
      record_flip(paths[1], tick, bit);
      const ComparisonResult result = diff_files(paths, {});
      ASSERT_EQ(result.status, bit / 8 == offsetof(Row, padding) ? Status::kPass : Status::kFail);
      if (result.status == Status::kPass) continue;
      const Divergence divergence = result.finding.divergence.value();
      ASSERT_EQ(divergence.tick, tick);
      ASSERT_EQ(divergence.differing_ticks, 1U);
      ASSERT_EQ(divergence.state.first.size(), 1U);
      ASSERT_EQ(divergence.state.first[0].field, bit < 32 ? "x" : bit < 48 ? "hp" : "team");
    }
  }
}

}  // namespace
}  // namespace sametick::harness::test
