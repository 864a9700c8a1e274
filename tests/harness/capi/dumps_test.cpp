// What `diff` says of players' dumps, which are recorded through the C++ wrapper.
#include <cmath>
#include <functional>
#include <sametick/engine.hpp>

#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Unit {
  std::uint64_t id;
  float x;
  std::int16_t hp;
};

struct Moment {
  std::uint64_t tick;
  std::vector<Unit> units;
  std::string chat;
  double aim;
};

struct Player {
  std::uint64_t first = 0;
  std::uint64_t last = 40;
  const char* build = nullptr;
  const char* map = "desert";
  sametick_detail detail = SAMETICK_RECORD_STATE;
  bool loses_a_tick = false;
  std::function<void(Moment&)> bug = [](Moment&) {};
};

class Dumps : public testing::Test {
 protected:
  void play(const std::string& name, const Player& player) const {
    engine::Recorder recorder({.ring_bytes = 1 << 20, .detail = player.detail, .build = player.build});
    const auto unit = recorder.schema().component<Unit>("Unit", {{"x", &Unit::x}, {"hp", &Unit::hp}});
    const auto chat = recorder.schema().input<std::span<const std::byte>>("chat");
    const auto aim = recorder.schema().input<double>("aim");
    ASSERT_TRUE(recorder.param("map", player.map));
    for (std::uint64_t tick = player.first; tick <= player.last; ++tick) {
      Moment now{tick, {}, "what a close game: gg", 0.5};
      for (std::uint64_t id = 30; id > 0; --id) now.units.push_back({id * 10, 1.5F, std::int16_t(tick)});
      player.bug(now);
      recorder.begin(tick).put_all(unit, now.units, &Unit::id);
      recorder.input(chat, 0, std::as_bytes(std::span(now.chat)));
      recorder.input(aim, 0, now.aim);
      ASSERT_TRUE(recorder.end()) << sametick_last_error();
    }
    if (player.loses_a_tick) {
      recorder.begin(player.last + 1).put_all(unit, std::vector<Unit>(2), &Unit::id);
      ASSERT_FALSE(recorder.end());
    }
    ASSERT_NE(player.loses_a_tick, recorder.dump((folder_.path() + "/" + name).c_str()))
        << sametick_last_error();
  }

  [[nodiscard]] std::string diff(const std::string& arguments, int exit_code) const {
    const Output output = shell(shell_word(program("sametick")) + " diff " + arguments, folder_.path());
    EXPECT_EQ(output.exit_code, exit_code) << output;
    return output.all();
  }

  // From tick 20 on, one unit is off by one ULP; from 21 on, all are hurt too.
  static void cascade(Moment& now) {
    if (now.tick >= 20) now.units[4].x = std::nextafter(1.5F, 2.0F);
    for (Unit& unit : now.units) unit.hp = now.tick > 20 ? std::int16_t{-1} : unit.hp;
  }

  TempFolder folder_;
};

TEST_F(Dumps, ShowTheEarliestDifferenceWithBitsAndUlps) {
  play("a", {});
  play("b", {.bug = cascade});
  EXPECT_THAT(diff("a b", 1), AllOf(HasSubstr("tick 20"), HasSubstr("entity 260"), HasSubstr("Unit.x"),
                                    HasSubstr("0x3fc00000"), HasSubstr("0x3fc00001"), HasSubstr("1 ULP"),
                                    HasSubstr("the inputs agree"), Not(HasSubstr("Unit.hp"))));
}

TEST_F(Dumps, ThatBeginAfterTheDivergenceFoldTheCascadeIntoCounts) {
  play("a", {});
  play("b", {.first = 30, .last = 50, .bug = cascade});
  EXPECT_THAT(diff("a b --json", 1),
              AllOf(HasSubstr(R"("tick":30,"exact":false)"), HasSubstr(R"("compared":[30,40])")));
  const std::string text = diff("a b", 1);
  EXPECT_THAT(text, AllOf(HasSubstr("Unit.x in 1 and Unit.hp in 30"), HasSubstr("b has ticks 30 to 50")));
  EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 20) << text;
}

TEST_F(Dumps, ThatMeetAgainStillDiverged) {
  play("a", {});
  play("b", {.bug = [](Moment& now) { now.units.resize(now.tick == 7 || now.tick == 8 ? 29 : 30); }});
  EXPECT_THAT(diff("a b", 1), AllOf(HasSubstr("tick 7"), HasSubstr("entity 10"), HasSubstr("tick 9")));
}

TEST_F(Dumps, BlameTheNetworkOnlyIfTheInputsDifferFirst) {
  const auto mishears_at = [](std::uint64_t tick) {
    return [tick](Moment& now) {
      cascade(now);
      if (now.tick == tick) now.chat.back() = 'l';
    };
  };
  play("a", {});
  play("early", {.bug = mishears_at(20)});
  play("late", {.bug = mishears_at(21)});
  EXPECT_THAT(diff("a early", 1),
              AllOf(HasSubstr("the inputs differ first, at tick 20: input chat of player 0 is "
                              "...653a206767 vs ...653a20676c"),
                    HasSubstr("network")));
  play("idle", {.bug = [](Moment& now) { cascade(now), now.aim = 0; }});
  EXPECT_THAT(diff("a idle", 1), HasSubstr("input aim of player 0 is 0.5 vs 0\n"));
  EXPECT_THAT(diff("a late", 1), Not(HasSubstr("network")));
}

TEST_F(Dumps, NoteOtherBuildsAndParameters) {
  play("a", {.build = "1.4.2;" SAMETICK_BUILD});
  play("b", {.build = "1.4.3;" SAMETICK_BUILD, .map = "forest", .bug = cascade});
  EXPECT_THAT(diff("a b", 1), AllOf(HasSubstr("1.4.2"), HasSubstr("1.4.3"), HasSubstr("desert"),
                                    HasSubstr("forest"), Not(HasSubstr("compiler"))));
}

TEST_F(Dumps, ThatEndAtALostTickCanDivergeButNeverAgree) {
  play("a", {.loses_a_tick = true});
  play("b", {.loses_a_tick = true});
  play("c", {.loses_a_tick = true, .bug = cascade});
  EXPECT_THAT(diff("a b", 2), HasSubstr("its recorder loses a tick; the last good tick is 40"));
  EXPECT_THAT(diff("a c", 1), HasSubstr("tick 20"));
}

TEST_F(Dumps, WithNoTickInCommonAreAnError) {
  play("a", {});
  play("b", {.first = 41, .last = 50});
  EXPECT_THAT(diff("a b", 2), HasSubstr("no tick in common: a has ticks 0 to 40, and b has ticks 41 to 50"));
}

TEST_F(Dumps, OfManyPlayersAreGroupedWhateverTheirRanges) {
  play("a", {});
  play("b", {.first = 10, .bug = cascade});
  play("c", {.first = 5, .last = 60, .detail = SAMETICK_RECORD_DIGESTS});
  EXPECT_THAT(diff("b a c --json", 1), HasSubstr(R"("groups":[["a","c"],["b"]])"));
}

TEST_F(Dumps, ThatNeverShowStateDoNotAgree) {
  for (const sametick_detail detail : {SAMETICK_RECORD_STATE, SAMETICK_RECORD_DIGESTS}) {
    play("empty", {.detail = detail, .bug = [](Moment& now) { now.units.clear(); }});
    play("brief", {.detail = detail, .bug = [](Moment& now) { now.units.resize(now.tick == 20 ? 1 : 0); }});
    EXPECT_THAT(diff("empty empty", 2), AllOf(HasSubstr("nothing to compare"), HasSubstr("no synced state")));
    EXPECT_THAT(diff("empty empty empty", 2), HasSubstr("nothing to compare"));
    EXPECT_THAT(diff("brief brief", 0), HasSubstr("agree on ticks 0 to 40"));
    EXPECT_THAT(diff("empty brief", 1), HasSubstr("at tick 20"));
  }
}

TEST_F(Dumps, ThatCannotBeComparedShareAGroupIfAnotherLinksThem) {
  play("early", {.last = 15});
  play("late", {.first = 25});
  play("whole", {});
  play("wrong", {.bug = [](Moment& now) { now.units[0].x = 2; }});
  EXPECT_THAT(diff("early late whole --json", 2),
              AllOf(HasSubstr(R"("groups":[["early","late","whole"]])"), HasSubstr("no tick in common")));
  EXPECT_THAT(diff("early wrong whole late --json", 1),
              HasSubstr(R"("groups":[["early","whole","late"],["wrong"]])"));
}

TEST_F(Dumps, ThatAllAgreeKeepTheNotesOfEveryPair) {
  play("a", {.map = "tundra"});
  play("b", {});
  play("c", {.last = 30});
  EXPECT_THAT(diff("a b c --json", 0), AllOf(HasSubstr(R"("compared":[0,30],"causes":["setup"])"),
                                             HasSubstr("a and b: the runs were set up differently"),
                                             HasSubstr("c has ticks 0 to 30")));
}

}  // namespace
}  // namespace sametick::harness::test
