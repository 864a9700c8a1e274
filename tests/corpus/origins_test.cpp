// Holds each fault of the corpus to the comments in its file. "# Origin: NAME" is how the first origin's
// variable begins, and "# Line ROLE: TEXT" is part of a line that the origins must have in that role.
// SAMETICK_CORPUS_PROGRAM names another build of the corpus, such as Clang's.
#include "corpus/files.hpp"
#include "corpus/verdict.hpp"

namespace sametick::harness::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Origin : public ::testing::TestWithParam<std::string> {
 protected:
  // In the project's folder, so that its lines are quoted.
  [[nodiscard]] nlohmann::json finding(const std::string& seed) const {
    const char* other = std::getenv("SAMETICK_CORPUS_PROGRAM");
    const std::string check = folder_of(GetParam());
    const Output output = run({other != nullptr ? other : program("sametick-faults"), "verify", GetParam(),
                               "--checks", check, "--seed", seed, "--artifacts", kept_.path(), "--json"});
    return Verdict{output, nlohmann::json::parse(output.out).at("scenarios").at(0)}.check(check);
  }

 private:
  TempFolder kept_;
};

TEST_P(Origin, IsTheVariableAndTheLinesThatTheFileNames) {
  const std::string text = read_file(GetParam(), 1 << 16);
  ASSERT_THAT(text, HasSubstr("\n# Line "));
  for (const std::string& seed : seeds()) {
    const nlohmann::json found = finding(seed);
    if (found.value("unread", nlohmann::json()).dump().find("no watchpoints") != std::string::npos)
      GTEST_SKIP() << found["unread"];
    SCOPED_TRACE("seed " + seed + ": " + found.value("origins", found).dump());
    ASSERT_TRUE(found.contains("origins"));
    std::vector<std::string> lines;
    for (const auto& origin : found["origins"]) {
      EXPECT_EQ(origin.at("proved"), origin.at("kind") != "last writer");
      EXPECT_LE(origin.at("places").size(), 4U);
      for (const auto& place : origin["places"])
        lines.push_back(place.value("role", "") + ": " + place.value("source", ""));
    }
    for (const std::string& line : split(text, '\n')) {
      const std::string said = line.substr(std::min(line.find(": "), line.size() - 2) + 2);
      if (line.starts_with("# Origin: ")) {
        EXPECT_THAT(found["origins"][0].value("variable", ""), StartsWith(said));
      } else if (line.starts_with("# Line ")) {
        EXPECT_THAT(lines, Contains(AllOf(StartsWith(line.substr(7, line.find(':') - 7)), HasSubstr(said))));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Corpus, Origin,
    ::testing::ValuesIn(scenarios({"build", "controls", "intermittent", "several", "unexplained"}, false)),
    test_name);

}  // namespace
}  // namespace sametick::harness::test
