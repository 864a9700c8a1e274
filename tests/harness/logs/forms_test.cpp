#include <bit>
#include <cstdlib>

#include "base/random.hpp"
#include "logs.hpp"
#include "scenario/number_text.hpp"
#include "support/comma_locale.hpp"

namespace sametick::harness::test {
namespace {

constexpr const char* kHashes = "tick,hash\n1,00ab\n2,12cd\n3,34ef\n";
constexpr const char* kStates =
    "tick,entity,Position.x,hp,name\n1,7,1.5,10,Zoë\n1,8,-2.25,20,b\n2,7,2.5,9,Zoë\n2,8,0.125,20,b\n";
constexpr const char* kLines = R"({"tick":1,"entity":7,"Position":{"x":1.5},"hp":10,"name":"Zoë"}
{"tick":1,"entity":8,"Position":{"x":-2.25},"hp":20,"name":"b"}
{"tick":2,"entity":7,"Position":{"x":2.5},"hp":9,"name":"Zo\u00eb"}
{"tick":2,"entity":8,"Position":{"x":0.125},"hp":20,"name":"b"}
)";

class LogForms : public Logs {
 protected:
  // A form of the state log must agree with the clean one, and still show a change in its last row.
  void expect_reads_as_states(const std::string& form) {
    SCOPED_TRACE(form);
    EXPECT_EQ(diff(kStates, form), "agree on 1..2");
    EXPECT_EQ(notes_, "");
    EXPECT_EQ(diff(replaced(kStates, "0.125", "0.25"), form), "tick 2: entity 8 Position.x 0.25 vs 0.125");
  }

  void expect_reads_as_hashes(const std::string& form) {
    SCOPED_TRACE(form);
    EXPECT_EQ(diff(kHashes, form), "agree on 1..3");
    EXPECT_THAT(diff(replaced(kHashes, "34ef", "34ee"), form), StartsWith("tick 3: 34ee vs "));
  }

  bool same_value(const std::string& a, const std::string& b) {
    const std::string result = diff("tick,id,v\n1,1," + a + '\n', "tick,id,v\n1,1," + b + '\n');
    EXPECT_THAT(result, testing::Not(StartsWith("error")));
    return result == "agree on 1..1";
  }
};

TEST_F(LogForms, ColumnsHaveSynonyms) {
  for (const std::string tick : {"tick", "frame", "turn", "step"}) {
    for (const char* hash : {",hash", ",checksum", ",crc", ",digest"}) {
      expect_reads_as_hashes(replaced(kHashes, "tick,hash", tick + hash));
    }
    expect_reads_as_states(replaced(kStates, "tick,entity", tick + ",id"));
  }
}

TEST_F(LogForms, TickAndEntityComeBeforeTheirSynonyms) {
  EXPECT_EQ(diff("frame,id,tick,entity\n5,6,1,2\n", "frame,id,tick,entity\n9,6,1,2\n"),
            "tick 1: entity 2 frame 5 vs 9");
}

TEST_F(LogForms, HashesIgnoreCasePrefixAndLeadingZeros) {
  expect_reads_as_hashes("tick,hash\n1,0xAB\n2,0X12Cd\n3,000034EF\n");
  expect_reads_as_hashes(
      "{\"frame\":1,\"crc\":\"0xAB\"}\n{\"frame\":2,\"crc\":\"12cd\"}\n{\"frame\":3,\"crc\":\"34ef\"}\n");
}

TEST_F(LogForms, HashesAreNeverRounded) {
  const auto hashes = [&](const std::string& a, const std::string& b) {
    return diff("tick,hash\n1," + a + '\n', "tick,hash\n1," + b + '\n');
  };
  const std::string tail = repeated("ab", 31);
  EXPECT_EQ(hashes("1e" + tail, "1E" + tail), "agree on 1..1");
  EXPECT_THAT(hashes("1e" + tail, "2e" + tail), StartsWith("tick 1: "));
  EXPECT_EQ(hashes("1e2", "100"), "tick 1: 1e2 vs 100");
  EXPECT_EQ(hashes("-5", "5"), "tick 1: -5 vs 5");
  EXPECT_THAT(hashes("18446744073709551615", "18446744073709551614"), StartsWith("tick 1: "));
  EXPECT_EQ(hashes("18446744073709551615", "ffffffffffffffff"), "agree on 1..1");
}

TEST_F(LogForms, AHashLogSaysWhatItLeavesOut) {
  EXPECT_EQ(diff(kHashes, "ms,hash,tick\n16,ab,1\n17,,2\n15,34ef,3\n"), "agree on 1..3");
  EXPECT_THAT(notes_, testing::AllOf(HasSubstr("b: 1 row has no hash"),
                                     HasSubstr("only the hashes are compared, and not `ms`")));
}

TEST_F(LogForms, AStateLogMayHoldHashes) {
  const std::string log = "tick,id,crc\n1,1,12345678\n1,2,00abcdef\n1,3,1234e567\n";
  EXPECT_EQ(diff(log, replaced(log, "00abcdef", "0xABCDEF")), "agree on 1..1");
  EXPECT_EQ(diff(log, replaced(log, "1234e567", "1234e568")), "tick 1: entity 3 crc 1234e567 vs 1234e568");
  EXPECT_EQ(diff(log, exported(log)), "agree on 1..1");
}

TEST_F(LogForms, AJsonStateLogMayHaveTheHashOfATickBeforeOrAfterItsRows) {
  const std::string hash = "{\"tick\":1,\"hash\":\"ab\"}\n";
  const std::string row = "{\"tick\":1,\"id\":7,\"hp\":1}\n";
  EXPECT_EQ(diff(hash + row, row + hash), "agree on 1..1");
  EXPECT_EQ(diff(hash + row, hash + replaced(row, ":1}", ":2}")), "tick 1: entity 7 hp 1 vs 2");
  EXPECT_EQ(diff(hash + row, replaced(hash, "ab", "ac") + row), "tick 1: hash ab vs ac");
}

TEST_F(LogForms, NumbersCompareByValue) {
  for (const auto& [a, b] : {std::pair{"1.50", "1.5"},
                             {"1", "1.0"},
                             {"1e3", "1000"},
                             {"+.5", "5E-1"},
                             {"007", "7"},
                             {"0x10", "16"},
                             {"0.1", "0.10000000000000001"},
                             {"5e-324", "4.9406564584124654e-324"},
                             {"-0", "-0.0"},
                             {"NaN", "nan"},
                             {"Infinity", "inf"},
                             {"-∞", "-Inf"},
                             {"0x1.8p1", "3"},
                             {"TRUE", "true"},
                             {"true", "1"},
                             {"−1", "-1"},
                             {"18446744073709551615", "0xFFFFFFFFFFFFFFFF"},
                             {"1e400", "10e399"}}) {
    EXPECT_TRUE(same_value(a, b)) << a << " and " << b;
  }
}

TEST_F(LogForms, NoDifferenceIsRoundedAway) {
  for (const auto& [a, b] : {std::pair{"-0.0", "0.0"},
                             {"-0.0", "0"},
                             {"1.5", "1.5000001"},
                             {"1.5", "1.500000001"},
                             {"0.1", "0.100000001"},
                             {"0.3", "0.30000000000000004"},
                             {"9000000.0000000001", "9000000.0000000003"},
                             {"9000000.000000001", "9000000.000000002"},
                             {"3e-324", "5e-324"},
                             {"16777216.0", "16777217.0"},
                             {"9007199254740992", "9007199254740993"},
                             {"9007199254740992.0", "9007199254740993"},
                             {"18446744073709551615", "18446744073709551614"},
                             {"18446744073709551615", "-1"},
                             {"-9223372036854775808", "-9223372036854775807"},
                             {"1.00000000000000000001", "1"},
                             {"1e-400", "0"},
                             {"1e-50", "0"},
                             {"1e400", "inf"},
                             {"nan(0x7fc00001)", "nan"},
                             {"nan", "-nan"},
                             {"", "0"},
                             {"idle", "Idle"}}) {
    EXPECT_FALSE(same_value(a, b)) << a << " and " << b;
  }
}

TEST_F(LogForms, AnAccentedHeaderMayHaveAnyCase) {
  for (const auto& [a, b] :
       {std::pair<std::string, std::string>{"Énergie", "éNERGIE"}, {"ŻÓŁĆ", "żółć"}, {"Жизнь", "ЖИЗНЬ"}}) {
    EXPECT_EQ(diff("tick,id,hp," + a + "\n1,1,5,1\n", "tick,id,hp," + b + "\n1,1,5,9\n"),
              "tick 1: entity 1 " + a + " 1 vs 9");
  }
  EXPECT_EQ(diff("tick,id,hp,é\n1,1,5,1\n", "tick,id,hp,e\u0301\n1,1,5,1\n"), "agree on 1..1");
}

TEST_F(LogForms, NoVoteMakesTwoNumbersEqual) {
  std::string shortest = "tick,id,v\n0,1,0.30000000000000007\n";
  std::string full = "tick,id,v\n0,1,0.30000000000000004\n";
  for (int tick = 1; tick <= 60; ++tick) {
    shortest += std::to_string(tick) + ",1,0.1\n";
    full += std::to_string(tick) + ",1,0.10000000000000001\n";
  }
  EXPECT_EQ(diff(shortest, full), "tick 0: entity 1 v 0.30000000000000007 vs 0.30000000000000004");
}

TEST_F(LogForms, LargeIntegersStayExactAmongFractions) {
  const std::string log = "tick,id,v\n1,1,0.5\n2,1,9007199254740992\n";
  EXPECT_EQ(diff(log, replaced(log, "0992", "0993")),
            "tick 2: entity 1 v 9007199254740992 vs 9007199254740993");
}

TEST_F(LogForms, IdsAndTicksHave64Bits) {
  const std::string log = "tick,id,v\n18446744073709551615,18446744073709551614,1\n";
  EXPECT_EQ(diff(log, replaced(log, ",1\n", ",2\n")),
            "tick 18446744073709551615: entity 18446744073709551614 v 1 vs 2");
}

TEST_F(LogForms, OrderOfColumnsAndRowsMeansNothing) {
  expect_reads_as_states(
      "name,hp,entity,Position.x,tick\nb,20,8,-2.25,1\nZoë,10,7,1.5,1\nb,20,8,0.125,2\nZoë,9,7,2.5,2\n");
  expect_reads_as_hashes("hash,tick\n34ef,3\n12cd,2\nab,1\n");
}

TEST_F(LogForms, JsonLinesEqualCsv) {
  expect_reads_as_states(kLines);
  expect_reads_as_states(replaced(replaced(kLines, "\"Position\":{\"x\"", "\"Position.x\""), "},", ","));
}

TEST_F(LogForms, HowTheFileWasSavedMeansNothing) {
  for (const auto& form : saved_forms(kStates)) expect_reads_as_states(form.second);
  for (const auto& form : saved_forms(kLines)) expect_reads_as_states(form.second);
  for (const auto& form : saved_forms(kHashes)) expect_reads_as_hashes(form.second);
  const std::string latin = replaced(kStates, "ë", "\xEB");
  EXPECT_EQ(diff_with_itself(latin), "agree on 1..2");
  EXPECT_THAT(diff(kStates, latin), StartsWith("error: b: `Zo\\xeb` is not UTF-8"));
}

TEST_F(LogForms, ACommaLocaleMeansNothing) {
  const std::string plain = exported(kStates);
  const CommaLocale locale;
  expect_reads_as_states(kStates);
  expect_reads_as_states(kLines);
  EXPECT_EQ(exported(kLines), plain);
  EXPECT_FALSE(same_value("1234.5", "1234.25"));
}

TEST_F(LogForms, TitlesAndCommentsArePassedOver) {
  for (const std::string title :
       {"Desync log, \"player 2\n\n", "sep=,\n", "Run 12,,,,\n,,,,\n", "# tick by tick\n", "#"}) {
    expect_reads_as_states(title + kStates);
  }
  expect_reads_as_states(replaced(kStates, "\n2,7", "\n# saved, at last\n// again\n2,7"));
  expect_reads_as_states(replaced(kStates, "\n2,7", "\ntick,entity,Position.x,hp,name\n2,7"));
  expect_reads_as_states(std::string("Desync log\n") + kLines);
}

TEST_F(LogForms, ARowThatBeginsLikeACommentIsStillCompared) {
  const std::string log = "colour,tick,id\nred,1,1\n#ff0000,1,2\n";
  EXPECT_EQ(diff(log, replaced(log, "#ff0000", "#ff0001")), "tick 1: entity 2 colour #ff0000 vs #ff0001");
}

TEST_F(LogForms, HeadersMayHaveAnyCaseOrPadding) {
  expect_reads_as_states(
      replaced(kStates, "tick,entity,Position.x,hp,name", " TICK , \"Entity\",POSITION.X\u00A0,Hp ,NAME"));
  expect_reads_as_hashes(replaced(kHashes, "tick,hash", "Frame ,  CRC"));
}

TEST_F(LogForms, CellsMayBeSeparatedAndQuotedInOtherWays) {
  const auto with_commas = [](const std::string& log) {
    return replaced(replaced(log, ".", ","), "Position,x", "Position.x");
  };
  for (const char* separator : {";", "\t", "|", ", "}) {
    expect_reads_as_states(replaced(kStates, ",", separator));
    expect_reads_as_hashes(replaced(kHashes, ",", separator));
  }
  expect_reads_as_states(with_commas(replaced(kStates, ",", ";")));
  expect_reads_as_states(with_commas(replaced(kStates, ",", "\t")));
  expect_reads_as_states(replaced(kStates, "\n", ",\n"));
  expect_reads_as_states(replaced(replaced(kStates, "1.5", "\"1.5\""), ",b", ",\"b\""));
  EXPECT_EQ(diff("tick,id,say\n1,1,\"a, \"\"b\"\"\nc\"\n", R"({"tick":1,"id":1,"say":"a, \"b\"\nc"})"),
            "agree on 1..1");
}

TEST_F(LogForms, AMissingEntityOrAnEmptyCellIsADifference) {
  EXPECT_EQ(diff(kStates, replaced(kStates, "2,7,2.5,9,Zoë\n", "")),
            "tick 2: entity 7 row present vs absent");
  EXPECT_EQ(diff(kStates, replaced(kStates, "2.5,9", "2.5,")), "tick 2: entity 7 hp 9 vs empty");
  EXPECT_EQ(diff(kStates, replaced(kStates, "2.5,9", ",9")), "tick 2: entity 7 Position present vs absent");
}

TEST_F(LogForms, AColumnOfOneLogPreventsAgreementUntilItIsIgnored) {
  const std::string timed = replaced(replaced(kStates, "\n", ",3\n"), "name,3", "name,ms");
  const std::string debugged = replaced(kLines, "\"hp\"", "\"Debug\":{\"ms\":3},\"hp\"");
  EXPECT_THAT(diff(kStates, timed), StartsWith("error: only b has `ms`"));
  EXPECT_THAT(diff(kLines, debugged), StartsWith("error: only b has `Debug.ms`"));
  EXPECT_EQ(diff(replaced(kStates, ",9,", ",8,"), timed), "tick 2: entity 7 hp 8 vs 9");
  options_.ignore = {"ms", "Debug.*"};
  EXPECT_EQ(diff(kStates, timed), "agree on 1..2");
  EXPECT_EQ(diff(kLines, debugged), "agree on 1..2");
}

TEST_F(LogForms, AKeyThatComesAndGoesInOneLogIsADifference) {
  const auto with = [](const std::string& member) {
    return replaced(kLines, "\"hp\":9", member + ",\"hp\":9");
  };
  EXPECT_EQ(diff(kLines, with("\"Burning\":{\"left\":3}")), "tick 2: entity 7 Burning absent vs present");
  EXPECT_EQ(diff(with("\"Frozen\":{}"), kLines), "tick 2: entity 7 Frozen present vs absent");
  EXPECT_EQ(diff(kLines, with("\"target\":8")), "tick 2: entity 7 target empty vs 8");
  EXPECT_EQ(diff(kLines, kLines + std::string("{\"tick\":2,\"Winner\":{\"team\":1}}\n")),
            "tick 2: Winner absent vs present");
  EXPECT_EQ(diff(R"({"tick":1,"id":1,"bag":[{"n":1}]})", R"({"tick":1,"id":1,"bag":[{"n":1},{"n":2}]})"),
            "tick 1: entity 1 bag[1] absent vs present");
}

TEST_F(LogForms, WhatOnlyOneLogHasNeverAgrees) {
  const std::string log = "{\"tick\":1,\"id\":1,\"Unit\":{}}\n{\"tick\":1,\"id\":2,\"Unit\":{}}\n";
  EXPECT_EQ(diff(log + R"({"tick":1,"id":2,"Burning":{"left":3}})", log).substr(0, 17), "error: only a has");
  EXPECT_EQ(diff(log, log + R"({"tick":1,"id":3,"Bullet":{"x":1}})"),
            "tick 1: entity 3 row absent vs present");
  EXPECT_EQ(diff(log, log + R"({"tick":1,"id":3})"), "tick 1: entity 3 row absent vs present");
  EXPECT_THAT(diff(log, log + R"({"tick":1,"Debug":{"ms":3}})"), StartsWith("error: only b has"));
}

TEST_F(LogForms, TheKeysOfJsonMayMoveFromLineToLine) {
  EXPECT_EQ(diff("tick,id,a,b\n1,2,3,4\n5,6,7,8\n", R"({"tick":1,"id":2,"a":3,"b":4}
{"b":8,"a":7,"tick":5,"id":6})"),
            "agree on 1..5");
}

TEST(LogNumbers, AreRoundedAsStrtodDoes) {
  SeededRandom random(3);
  for (int i = 0; i < 20'000; ++i) {
    const std::string digits = std::to_string(random.next()).substr(0, 1 + random.below(17));
    const std::string text =
        (i % 2 == 0 ? "-" : "") + digits + 'e' + std::to_string(static_cast<int>(random.below(45)) - 25);
    ASSERT_EQ(parse_float_bits(text, Type::kF64),
              std::bit_cast<std::uint64_t>(std::strtod(text.c_str(), nullptr)))
        << text;
    ASSERT_EQ(parse_float_bits(text, Type::kF32),
              std::bit_cast<std::uint32_t>(std::strtof(text.c_str(), nullptr)))
        << text;
  }
}

TEST_F(LogForms, AnEntityIsThereEvenIfItsLineHasNoValue) {
  const std::string log = "{\"tick\":1,\"id\":1,\"Tag\":{}}\n{\"tick\":2,\"id\":1,\"Tag\":{}}\n";
  EXPECT_EQ(diff(log, log + R"({"tick":2,"id":2})"), "tick 2: entity 2 row absent vs present");
  EXPECT_EQ(diff(log, log + R"({"tick":2,"id":1,"stunned":true})"), "tick 2: entity 1 stunned empty vs true");
  EXPECT_EQ(diff(log, log + R"({"tick":2,"id":1,"stunned":null})"), "agree on 1..2");
}

TEST_F(LogForms, JsonMayNestAndHaveArraysGlobalsAndBareNans) {
  const std::string log = R"({"tick":1,"wind":4}
{"tick":1,"entity":1,"Body":{"pose":{"at":[1,2,NaN]},"speed":-Infinity}}
{"tick":1,"entity":1,"Tag":{}}
)";
  EXPECT_EQ(diff_with_itself(log), "agree on 1..1");
  EXPECT_EQ(diff(log, replaced(log, "1,2,NaN", "1,3,NaN")), "tick 1: entity 1 Body.pose.at[1] 2 vs 3");
  EXPECT_EQ(diff(log, replaced(log, "1,2,NaN", "1,2")), "tick 1: entity 1 Body.pose.at.length 3 vs 2");
  EXPECT_EQ(diff(log, replaced(log, ":4", ":5")), "tick 1: wind 4 vs 5");
}

TEST_F(LogForms, JsonStringsStayText) {
  EXPECT_EQ(diff(R"({"tick":1,"id":1,"v":"1.50"})", R"({"tick":1,"id":1,"v":"1.5"})"),
            "tick 1: entity 1 v 1.50 vs 1.5");
}

TEST_F(LogForms, OnlyEqualTicksAreCompared) {
  EXPECT_EQ(diff("tick,hash\n1,aa\n2,bb\n4,cc\n6,dd\n", "tick,hash\n2,bb\n3,ee\n4,cc\n5,ff\n"),
            "agree on 2..4");
  EXPECT_THAT(notes_, HasSubstr("a has ticks 1 to 6, and b has ticks 2 to 5"));
}

TEST_F(LogForms, PathsMayHaveAccentsAndSpaces) {
  EXPECT_EQ(diff_files({save("joueur é 1.log", kStates), save("二.txt", kLines)}, {}).status, Status::kPass);
}

}  // namespace
}  // namespace sametick::harness::test
