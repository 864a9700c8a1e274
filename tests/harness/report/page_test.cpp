#include "harness/report/samples.hpp"
#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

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

  const Output output = run({"python3", "-B", "tests/harness/report/check_pages.py", folder.path()});
  EXPECT_EQ(output.exit_code, 0) << output.all();
}

}  // namespace
}  // namespace sametick::harness::test
