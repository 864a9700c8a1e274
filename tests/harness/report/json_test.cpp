#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "report/json_value.hpp"
#include "report/json_writer.hpp"

namespace sametick::harness {
namespace {

TEST(JsonText, NumbersHaveTheirShortestDigitsAndEachDocumentEndsItsLine) {
  StringSink sink;
  JsonWriter json(sink);
  json.begin_array().number(UINT64_MAX).real(1).real(0.1).real32(0.1F).real(std::nan("")).end_array();
  json.begin_object().key("a").boolean(true).key("b").null().end_object();
  EXPECT_EQ(sink.bytes, "[18446744073709551615,1,0.1,0.1,null]\n{\"a\":true,\"b\":null}\n");
}

TEST(JsonText, AReadableStringHoldsNothingThatATerminalWouldObey) {
  StringSink sink;
  JsonWriter(sink).text("caf\xc3\xa9\"\\\n\x01\x7f\xff\xc2\x9b");
  EXPECT_EQ(sink.bytes, "\"caf\xc3\xa9\\\"\\\\\\n\\u0001\\u007f\\\\xff\\\\u{009b}\"\n");
}

TEST(JsonText, EveryByteAndEveryDigitComesBack) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  const std::vector<double> reals = {0.1 + 0.2, -1e-7, std::numeric_limits<double>::denorm_min(),
                                     std::numeric_limits<double>::max()};
  StringSink sink;
  JsonWriter json(sink, JsonStrings::kBytes);
  json.begin_object().key("bytes").text(bytes).key("whole").number(UINT64_MAX).key("reals").begin_array();
  for (const double real : reals) json.real(real);
  json.end_array().end_object();

  const JsonValue parsed = parse_own_json(sink.bytes);
  EXPECT_EQ(parsed.find("bytes")->as<std::string>(), bytes);
  EXPECT_EQ(parsed.find("whole")->whole_number<std::uint64_t>(), UINT64_MAX);
  EXPECT_EQ(parsed.find("whole")->whole_number<std::int64_t>(), std::nullopt);
  ASSERT_TRUE(parsed.find("reals")->is_list_of(reals.size()));
  for (std::size_t at = 0; at < reals.size(); ++at)
    EXPECT_EQ(parsed.find("reals")->as<JsonValue::List>()[at].number(), reals[at]);
}

}  // namespace
}  // namespace sametick::harness
