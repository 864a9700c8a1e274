#include "base/random.hpp"
#include "logs.hpp"
#include "scenario/number_text.hpp"
#include "state/state_view.hpp"
#include "trace/trace_writer.hpp"

namespace sametick::harness::test {
namespace {

Schema export_schema() {
  Component all{"All"};
  for (auto type = Type::kBool; type <= Type::kBytes; type = static_cast<Type>(static_cast<int>(type) + 1)) {
    all.fields.push_back({type_name(type), type, is_string(type) ? 0U : 1U});
  }
  return {.components = {
              all,
              {"Arrays", {{"fixed", Type::kF32, 2}, {"any", Type::kF64, 0}}},
              {.name = "List", .fields = {{"a.b", Type::kI64, 0}}, .list = true},
              {.name = "tick", .fields = {{"$enabled", Type::kU64}, {"é \"\n", Type::kI8}}, .global = true},
              {"Tag", {}},
              {"Never", {{"x", Type::kF32}}},
              {.name = "Camera", .fields = {{"zoom", Type::kF32}}, .local = true}}};
}

std::string awkward_item(Type type, SeededRandom& random) {
  using namespace std::string_view_literals;
  constexpr std::array kTexts{""sv,   "1.50"sv,     "nan"sv, "true"sv, " a\"\\\n "sv,
                              "\0"sv, "\xFF\xC3"sv, "é🌲"sv, "0x00"sv};
  if (is_string(type)) return std::string(kTexts.at(random.below(kTexts.size())));
  const std::uint64_t top = std::uint64_t{1} << (8 * item_bytes(type) - 1);
  const std::uint64_t infinity = type == Type::kF32 ? 0x7F800000 : 0x7FF0000000000000;
  const std::array<std::uint64_t, 9> choices{
      0, 1, top, top - 1, UINT64_MAX, infinity, infinity | 1, infinity | random.next(), random.next()};
  std::string item;
  append_item(item, type, choices.at(random.below(choices.size())));
  return item;
}

// A trace of three ticks of awkward values. It flips one bit of its `flipped`-th value, if there is one.
class AwkwardTrace {
 public:
  explicit AwkwardTrace(std::uint64_t seed, std::uint64_t flipped = UINT64_MAX)
      : random_(seed), flipped_(flipped) {
    for (std::uint32_t c = 0; c < schema_.components.size(); ++c) {
      for (std::uint32_t f = 0; f < schema_.components[c].fields.size(); ++f) places_.push_back({c, f});
    }
    StateView view(schema_, places_);
    StringSink sink;
    TraceWriter writer(sink, {.schema = schema_, .scenario = {.simulation = "awkward", .ticks = 2}});
    for (Tick tick = 0; tick <= 2; ++tick) {
      view.begin({.keep = true});
      if (tick != 1) put_rows(view);
      view.end();
      writer.add({.tick = tick, .digest = view.digest(), .state = view.snapshot()});
    }
    writer.finish();
    bytes = sink.bytes;
  }

  std::string bytes;
  std::uint64_t values = 0;

 private:
  void put_rows(StateView& view) {
    for (const std::uint64_t id : {std::uint64_t{0}, UINT64_MAX}) {
      view.put_component(4, id, id == 0);
      for (std::size_t handle = 0; handle < places_.size(); ++handle) {
        const Component& component = schema_.components[places_[handle].component];
        if (places_[handle].component > 3 || (component.global && id != 0)) continue;
        const Field& field = component.fields[places_[handle].field];
        std::string items;
        for (auto left = is_string(field.type) ? 1
                         : field.count != 0    ? field.count
                                               : random_.below(3);
             left > 0; --left) {
          items += awkward_item(field.type, random_);
        }
        if (!items.empty() && values++ == flipped_) items[0] ^= 1;
        view.put_items(static_cast<std::int32_t>(handle), id, items.data(),
                       items.size() / item_bytes(field.type));
      }
    }
  }

  Schema schema_ = export_schema();
  std::vector<FieldPlace> places_;
  SeededRandom random_;
  std::uint64_t flipped_;
};

using LogExport = Logs;

TEST_F(LogExport, DiffsEqualToItsTraceWithNothingLeftOut) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const std::string trace = AwkwardTrace(seed).bytes;
    const std::string lines = exported(trace);
    ASSERT_EQ(diff(trace, lines), "agree on 0..2") << "seed " << seed << '\n' << lines;
    ASSERT_EQ(notes_, "") << "seed " << seed;
    ASSERT_EQ(diff(lines, trace), "agree on 0..2") << "seed " << seed;
    ASSERT_EQ(diff(lines, exported(lines)), "agree on 0..2") << "seed " << seed << '\n' << lines;
  }
}

TEST_F(LogExport, ShowsOneFlippedBitInAnyValue) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const AwkwardTrace original(seed);
    const std::string lines = exported(original.bytes);
    for (std::uint64_t value = 0; value < original.values; ++value) {
      const std::string flipped = AwkwardTrace(seed, value).bytes;
      ASSERT_THAT(diff(lines, flipped), StartsWith("tick ")) << "seed " << seed << ", value " << value;
      ASSERT_THAT(diff(lines, exported(flipped)), StartsWith("tick "))
          << "seed " << seed << ", value " << value;
    }
  }
}

TEST_F(LogExport, KeepsWhatIsDisabledAndWhatNeverHadARow) {
  const std::string trace = AwkwardTrace(0).bytes;
  const std::string lines = exported(trace);
  EXPECT_EQ(diff(trace, replaced(lines, "\"Tag\":{\"$enabled\":false}", "\"Tag\":{}")),
            "tick 0: entity 18446744073709551615 Tag disabled vs enabled");
  EXPECT_EQ(diff(lines, replaced(lines, "\"Tag\":{}", "\"Tag\":{},\"Never\":{\"x\":1}")),
            "tick 0: entity 0 Never absent vs present");
  EXPECT_THAT(lines, testing::Not(HasSubstr("Camera")));
}

TEST_F(LogExport, IgnoreLeavesFieldsOutOfTraces) {
  const std::string trace = AwkwardTrace(0).bytes;
  const std::string flipped = AwkwardTrace(0, 0).bytes;
  options_.ignore = {"All.i8"};
  EXPECT_THAT(diff(trace, flipped), HasSubstr("All.bool"));
  for (const char* glob : {"All.bool", "All.*", "All"}) {
    options_.ignore = {glob};
    EXPECT_EQ(diff(trace, flipped), "agree on 0..2");
    EXPECT_THAT(notes_, HasSubstr("left out `All.bool`"));
    EXPECT_EQ(diff(exported(trace), flipped), "agree on 0..2");
  }
  options_.ignore = {"*"};
  EXPECT_THAT(diff(trace, flipped), StartsWith("error"));
}

TEST_F(LogExport, IgnoreCannotExcuseADigestWithoutState) {
  const auto digests = [](std::uint64_t last) {
    StringSink sink;
    TraceWriter writer(sink, {.schema = export_schema(), .scenario = {.simulation = "bare", .ticks = 1}});
    writer.add({.tick = 0, .digest = 1});
    writer.add({.tick = 1, .digest = last});
    writer.finish();
    return sink.bytes;
  };
  options_.ignore = {"All.bool"};
  EXPECT_EQ(diff(digests(2), digests(2)), "agree on 0..1");
  EXPECT_THAT(diff(digests(2), digests(3)), StartsWith("error: the digests differ at tick 1"));
}

TEST_F(LogExport, WritesPlainJsonLines) {
  const std::string log = "tick,entity,Position.x,$cost\n12,7,1.50,3\n14,7,-0.0,\n";
  EXPECT_EQ(exported(log), R"({"tick":12,"entity":7,"Position":{"x":1.5},"$$$cost":3}
{"tick":14,"entity":7,"Position":{"x":-0.0}}
)");
  EXPECT_EQ(diff(log, exported(log)), "agree on 12..14");
  EXPECT_THAT(notes_, testing::Not(HasSubstr("cost")));
}

TEST_F(LogExport, GivesOneTickOrSaysWhyNot) {
  const std::string log = "tick,entity,hp\n12,7,1\n14,7,2\n";
  EXPECT_EQ(exported(log, 14), "{\"tick\":14,\"entity\":7,\"hp\":2}\n");
  EXPECT_THAT(refusal([&] { return exported(log, 13); }),
              HasSubstr("holds no state for tick 13; the nearest is at ticks 12 and 14"));
  EXPECT_THAT(refusal([&] { return exported("tick,hash\n1,a\n"); }), HasSubstr("is a hash log"));
  EXPECT_THAT(refusal([&] { return exported("tick,id,\xE9\n1,1,1\n"); }), HasSubstr("is not UTF-8"));
  const std::string trace = AwkwardTrace(0).bytes;
  EXPECT_THAT(refusal([&] { return exported(trace.substr(0, trace.size() - 1)); }), HasSubstr("truncated"));
}

TEST_F(LogExport, ALogTakesTheTypesOfATrace) {
  const Schema schema{.components = {{"Body", {{"x", Type::kF32}, {"hp", Type::kU8}}}}, .dense_ids = true};
  StateView view(schema, {{0, 0}, {0, 1}});
  view.begin({.keep = true});
  view.put_f32(0, 300, 0.1F);
  view.put_uint(1, 300, 44);
  view.end();
  StringSink trace;
  TraceWriter writer(trace, {.schema = schema, .scenario = {.simulation = "one", .ticks = 1}});
  writer.add({.tick = 1, .digest = view.digest(), .state = view.snapshot()});
  writer.finish();
  const auto against = [&](const std::string& cells) {
    return diff(trace.bytes, "tick,id,body.X,body.HP\n1,300," + cells + '\n');
  };
  EXPECT_EQ(against("0.100000001,44.0"), "agree on 1..1");
  EXPECT_EQ(notes_, "");
  EXPECT_EQ(against("0.10000001,44"), "tick 1: entity 300 Body.x 0.1 vs 0.10000001");
  EXPECT_EQ(against("0.1,300"), "tick 1: entity 300 Body.hp 44 vs 300");
  EXPECT_EQ(against("0.1,full"), "tick 1: entity 300 Body.hp 44 vs full");
  EXPECT_EQ(diff(trace.bytes, "tick,hash\n1," + hex64(view.digest()) + '\n'), "agree on 1..1");
  EXPECT_THAT(diff(trace.bytes, "tick,hash\n1," + hex64(view.digest() ^ 1) + '\n'), StartsWith("tick 1: "));
}

}  // namespace
}  // namespace sametick::harness::test
