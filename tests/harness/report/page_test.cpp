#include "harness/report/samples.hpp"
#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

// Entity 1 differs from tick 1 on. From tick 87, which is not sampled, one run has entity 2 as well.
void write_page_of_two_logs(const std::string& folder) {
  std::string logs[2];
  for (int side = 0; side < 2; ++side) {
    for (int tick = 0; tick <= 150; ++tick) {
      const auto add_row = [&](int id, const std::string& components) {
        logs[side] +=
            R"({"tick":)" + std::to_string(tick) + R"(,"id":)" + std::to_string(id) + components + "}\n";
      };
      add_row(1, R"(,"Position":{"x":)" + std::to_string(tick > 0 ? side : 0) + R"(,"y":0})");
      if (tick >= 87 && side == 1) add_row(2, R"(,"Position":{"x":9,"y":0},"Shield":{"hp":3})");
      add_row(3, R"(,"Position":{"x":4,"y":0},"Shield":{"hp":3})");
    }
  }
  replace_file(folder + "/a.jsonl", logs[0]);
  replace_file(folder + "/b.jsonl", logs[1]);
  const Output output =
      run({program("sametick"), "diff", "a.jsonl", "b.jsonl", "--html", "real.html"}, folder);
  EXPECT_EQ(output.exit_code, 1) << output.all();
}

// One test, as a browser is slow to start. check_pages.py does the clicking.
TEST(Page, WorksInChromium) {
  const TempFolder folder;
  const auto write_page = [&](const char* name, const auto& result) {
    const std::string page = written(write_html, result);
    EXPECT_LT(page.size(), 5U << 20) << name;
    replace_file(folder.path() + "/" + name + ".html", page);
  };
  Finding finding = order_finding("Velocity", 250);
  add_pictures(*finding.divergence, 5, 40);
  Listed list;
  list.results = {passing("drift"), failing("shooter", 7, finding),
                  failing("swarm", 7, order_finding("Health"))};
  write_page("suite", list.suite());
  list.results = {filled_with(kHostile)};
  write_page("hostile", list.suite());
  write_page("bench", bench_of("Move"));

  finding = order_finding("Velocity", 100'000);
  add_pictures(*finding.divergence, 40, 1500);
  write_page("large", ComparisonResult{.command = "diff", .status = Status::kFail, .finding = finding});

  list.results.clear();
  for (int number = 1; number <= 60; ++number)
    list.results.push_back(failing("campaign/a-long-scenario-name/number-" + std::to_string(number)));
  write_page("many", list.suite());
  write_page_of_two_logs(folder.path());

  const Output output = run({"python3", "-B", "tests/harness/report/check_pages.py", folder.path()});
  EXPECT_EQ(output.exit_code, 0) << output.all();
}

}  // namespace
}  // namespace sametick::harness::test
