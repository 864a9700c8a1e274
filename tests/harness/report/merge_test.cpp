#include "base/error.hpp"
#include "base/files.hpp"
#include "harness/report/samples.hpp"
#include "report/result_store.hpp"

namespace sametick::harness::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string every_report(const SuiteResult& suite) {
  return text_of(suite) + written(write_json, suite) + written(write_junit, suite) +
         written(write_markdown, suite) + written(write_html, suite);
}

class Merge : public testing::Test {
 protected:
  Merge() {
    Finding pictured = order_finding("Velocity", 30);
    add_pictures(*pictured.divergence, 2, 3);
    for (const char* name : {"a", "b"}) {
      for (std::uint64_t seed = 5; seed <= 14; ++seed)
        all_.results.push_back(seed % 4 == 0 ? failing(name, seed, pictured) : passing(name, seed));
    }
  }

  std::string shard_file(const Shard& shard) {
    Listed part;
    std::ranges::copy_if(all_.results, std::back_inserter(part.results), [&](const ScenarioResult& each) {
      return each.seed % shard.count == shard.index - 1;
    });
    SuiteResult suite = part.suite();
    suite.shard = shard;
    return file_of(written(write_json, suite));
  }
  std::string shard_file(std::uint32_t index, std::uint32_t count) {
    return shard_file({index, count, "selection", "build"});
  }

  std::string file_of(const std::string& bytes) {
    std::string path = folder_.path() + "/" + std::to_string(++files_) + ".json";
    replace_file(path, bytes);
    return path;
  }

  static std::vector<std::string> errors_of(const std::vector<std::string>& paths) {
    ResultStore store;
    const SuiteResult merged = merge_shards(paths, store);
    EXPECT_EQ(merged.status, Status::kBadInput);
    return merged.errors;
  }

  Listed all_;
  TempFolder folder_;
  int files_ = 0;
};

TEST_F(Merge, GivesEveryReportAsOneRunDoes) {
  ResultStore whole;
  for (const ScenarioResult& result : all_.results) whole.add(result);
  ResultStore store;
  const SuiteResult merged = merge_shards({shard_file(3, 3), shard_file(1, 3), shard_file(2, 3)}, store);
  EXPECT_EQ(every_report(merged),
            every_report({.command = "verify", .status = Status::kFail, .scenarios = &whole}));
}

TEST_F(Merge, FailsIfAShardIsMissing) {
  EXPECT_THAT(errors_of({shard_file(1, 3), shard_file(3, 3)}), ElementsAre("shard 2/3 is missing"));
  EXPECT_THAT(errors_of({shard_file(6, UINT32_MAX)}),
              ElementsAre(HasSubstr("and 4294967274 more are missing")));
}

TEST_F(Merge, FailsIfAShardIsRepeated) {
  EXPECT_THAT(errors_of({shard_file(1, 2), shard_file(2, 2), shard_file(1, 2)}),
              ElementsAre(HasSubstr("shard 1/2 is repeated")));
}

TEST_F(Merge, FailsIfAShardIsFromAnotherSweep) {
  const std::string first = shard_file(1, 2);
  EXPECT_THAT(errors_of({first, shard_file({2, 2, "selection", "other"})}).at(0), HasSubstr("another build"));
  EXPECT_THAT(errors_of({first, shard_file({2, 2, "other", "build"})}).at(0), HasSubstr("another selection"));
  EXPECT_THAT(errors_of({first, shard_file(2, 3)}).at(0), HasSubstr("is one of 3 shards"));
  EXPECT_THAT(errors_of({first, file_of(written(write_json, all_.suite()))}).at(0),
              HasSubstr("made without --shard"));
}

TEST_F(Merge, KeepsTheScenariosAndErrorsOfAResultThatIsNotComplete) {
  SuiteResult suite = all_.suite();
  suite.errors = {"one", "two"};
  const std::string document = written(write_json, suite);
  EXPECT_THAT(document, HasSubstr(R"("error":"one\ntwo")"));
  EXPECT_THAT(errors_of({file_of(document)}), ElementsAre("one", "two"));
}

TEST_F(Merge, TakesAShardOfAnotherVersion) {
  std::string document = read_file(shard_file(1, 1), 1 << 20);
  document.insert(document.find(version()), "99");
  ResultStore store;
  EXPECT_THAT(merge_shards({file_of(document)}, store).errors, ElementsAre());
}

TEST_F(Merge, NeverPassesOnNothing) {
  all_.results.clear();
  EXPECT_THAT(errors_of({shard_file(1, 1)}), ElementsAre(HasSubstr("nothing was checked")));
}

TEST_F(Merge, NamesAFileThatIsNoResultAndSaysWhy) {
  const std::string good = read_file(shard_file(1, 1), 1 << 20);
  const auto with = [&](const std::string& from, const char* to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "is not JSON"},
      {good.substr(0, good.size() / 2), "cut short"},
      {"[1]", "`format` is missing"},
      {std::string(100'000, '['), "nested too deeply"},
      {R"({"format":1,"status":"error","error":"no such flag"})", "failed: no such flag"},
      {with("\"format\":1", "\"format\":2"), "has format 2"},
      {with("\"index\":1", "\"index\":2"), "there is no shard 2/1"},
      {with("\"seed\":\"5\"", "\"seed\":\"-5\""), "`seed` is not a 64-bit number"},
      {with("\"ticks\":600", "\"ticks\":-1"), "`ticks` is not a whole number"},
      {with("\"ticks\":600", "\"ticks\":1e999"), "too large"},
      {with("\"scenarios\":[", "\"scenarios\":[1,"), "`scenarios` is not an object"},
      {with("\"status\":\"fail\"", "\"status\":\"fine\""), "`status` is not a status"}};
  for (const auto& [bytes, cause] : cases) {
    const std::vector<std::string> paths = {file_of(bytes)};
    EXPECT_THAT([&] { errors_of(paths); },
                testing::ThrowsMessage<InputError>(testing::AllOf(HasSubstr(paths[0]), HasSubstr(cause))));
  }
}

TEST(ResultStore, LosesNothingThatAReportShows) {
  Listed list;
  list.results = {filled_with("caf\xc3\xa9 \"\\\n\x1b\xff"), failing("a"), passing("b")};
  ResultStore store;
  for (const ScenarioResult& result : list.results) store.add(result);
  SuiteResult stored = list.suite();
  stored.scenarios = &store;
  EXPECT_EQ(every_report(stored), every_report(list.suite()));
}

}  // namespace
}  // namespace sametick::harness::test
