// Who loads the shim: the parent where it can, and otherwise the child.
#include <set>

#include "yard.hpp"

namespace sametick::harness::test {
namespace {

class Starts : public Yard {
 protected:
  Starts() { setenv("STARTS", scratch("starts").c_str(), 1); }
  ~Starts() override { unsetenv("STARTS"); }

  // How often the program's `main` began in each of three runs.
  [[nodiscard]] std::vector<std::size_t> starts_of_three_runs() const {
    std::vector<std::size_t> counts;
    for (int run = 0; run < 3; ++run) {
      replace_file(scratch("starts"), "");
      EXPECT_EQ(ChildRun(launcher_, plan_of("addresses")).finish().shim.unavailable, "");
      counts.push_back(read_file(scratch("starts"), 100).size());
    }
    return counts;
  }
};

TEST_F(Starts, AfterTheFirstRunAProgramStartsOnce) {
  EXPECT_THAT(starts_of_three_runs(), ::testing::ElementsAre(2, 1, 1));
}

TEST_F(Starts, BehindALauncherTheChildLoadsTheShimItself) {
  launcher_.command = {"sh", "-c", R"(case $LD_PRELOAD in *sametick*) exit 1;; esac; exec "$0" "$@")",
                       GAME_PATH};
  EXPECT_THAT(starts_of_three_runs(), ::testing::ElementsAre(2, 2, 2));
}

TEST_F(Starts, AddressesAreTheSameWhoeverLoadsTheShim) {
  std::set<std::uint64_t> digests;
  for (const shim::Layout layout : {shim::Layout::kPlain, shim::Layout::kMoved}) {
    const Launcher fresh{.command = {GAME_PATH}};
    Plan plan = plan_of("addresses");
    plan.variation.surroundings.layout = static_cast<std::uint32_t>(layout);
    for (int run = 0; run < 2; ++run) {
      if (run_to_file(fresh, plan, scratch("trace")).shim.statics_wander)
        GTEST_SKIP() << "this system will not turn address randomisation off";
      digests.insert(read_digests(scratch("trace")).chained());
    }
  }
  EXPECT_EQ(digests.size(), 2U) << "one for each layout";
}

}  // namespace
}  // namespace sametick::harness::test
