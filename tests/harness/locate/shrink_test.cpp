#include "fleet_project.hpp"

namespace sametick::harness::test {
namespace {

class Shrink : public FleetProject {
 protected:
  Shrink() {
    std::string inputs = "[params]\nships = 50\n";
    for (int tick = 1; tick <= 500; ++tick) {
      const int key = tick == 37 ? 11 : tick == 212 ? 22 : tick == 431 ? 33 : 1 + tick % 9;
      inputs += input(tick, key);
    }
    add_fleet("noisy", 600, inputs + "[[expect]]\ntick = 600\ncount = { Hull = 50 }\n");
  }

  static std::string input(int tick, int key) {
    return "\n[[input]]\ntick = " + std::to_string(tick) +
           "\nname = \"key\"\nvalue = " + std::to_string(key) + "\n";
  }

  [[nodiscard]] std::string guilty_system(const std::string& file) const {
    const Json check = ask("fleet verify " + file + " --checks presentation").check("presentation");
    return check.contains("divergence") ? check.at("divergence").value("system", "") : check.dump();
  }
};

TEST_F(Shrink, FindsTheThreeInputsAmongFiveHundred) {
  const Answer answer = ask("fleet shrink noisy.toml -o small.toml");
  EXPECT_EQ(answer.exit_code, 0);
  EXPECT_EQ(answer.json.at("complete"), true);
  EXPECT_EQ(contents("small.toml"),
            "# Shrunk from `noisy`. It fails `presentation` in system Wear, at tick 431.\n"
            "simulation = \"fleet\"\nseed = 7\nticks = 431\ngolden = false\n\n[params]\nships = 1\n" +
                input(37, 11) + input(212, 22) + input(431, 33));
  EXPECT_THAT(sh(answer.json.value("reproduce", "")), ExitsSaying(1, "at tick 431, in system Wear"));
}

TEST_F(Shrink, SpellsOutRandomInputAndTakesATrace) {
  add_fleet("dice", 400, "[params]\nships = 1\n[[input]]\nrandom = true\nevery = 2\n");
  must("fleet record dice.toml -o dice.trace");
  for (const std::string file : {"dice.toml", "dice.trace"}) {
    const Answer answer = ask("fleet shrink " + file + " --checks presentation -o small.toml");
    EXPECT_EQ(answer.json.at("after").at("inputs"), 3) << answer;
    EXPECT_THAT(contents("small.toml"), AllOf(Not(HasSubstr("random")), Not(HasSubstr("until"))));
  }
}

TEST_F(Shrink, RemovesEditsAndLowersTheirCounts) {
  // The run fails where the script sets an entity that it has destroyed.
  replace_file(path("spawns.toml"),
               "simulation = \"drift\"\nticks = 50\nseed = 1\n"
               "[[spawn]]\ntick = 3\nlabel = \"a\"\ncount = 9\nHealth = { hp = 1, max = 2 }\n"
               "[[set]]\ntick = 5\nentity = \"a\"\nHealth = { hp = 7 }\n"
               "[[spawn]]\ntick = 8\nlabel = \"b\"\ncount = 40\nHealth = { hp = 1, max = 2 }\n"
               "[[destroy]]\ntick = 9\nentity = \"b\"\n"
               "[[set]]\ntick = 20\nentity = \"b\"\nHealth = { hp = 7 }\n");
  const Answer answer = ask("sametick shrink spawns.toml -o small.toml");
  EXPECT_EQ(answer.json.at("after"), Json({{"ticks", 20}, {"inputs", 0}, {"edits", 3}, {"spawned", 1}}))
      << answer;
  EXPECT_THAT(contents("small.toml"), AllOf(HasSubstr("entities = 1\n"), HasSubstr("does not finish")));
}

TEST_F(Shrink, DoesNotSlipToAFaultInAnotherSystem) {
  // With one ship the builds still part, but in Wear: the glitch in Steer needs a third.
  const Answer answer =
      ask("fleet shrink voyage.toml --set ships=50 --checks build -o small.toml "
          "--against 'env FLEET_GLITCH_TICK=30 FLEET_BLIP_TICK=30 fleet'");
  EXPECT_THAT(contents("small.toml"), HasSubstr("ships = 3\n"));
  EXPECT_THAT(sh(answer.json.value("reproduce", "")), ExitsSaying(1, "at tick 30, in system Steer"));
}

TEST_F(Shrink, KeepsItsBestWhenItsTimeEnds) {
  const Answer answer = ask("fleet shrink noisy.toml --checks presentation --budget 0.001 -o small.toml");
  EXPECT_EQ(answer.exit_code, 0);
  EXPECT_EQ(answer.json.at("complete"), false);
  EXPECT_EQ(guilty_system("small.toml"), "Wear");
}

TEST_F(Shrink, KeepsItsBestWhenItIsInterrupted) {
  const Output output = sh(R"(fleet shrink noisy.toml --checks presentation -o small.toml &
    while kill -0 $! && ! grep -qs 'ticks = 431' small.toml; do sleep 0.01; done
    kill -TERM $!; wait $!)");
  EXPECT_THAT(output, ExitsSaying(130, "wrote small.toml: 431 ticks"));
  EXPECT_EQ(guilty_system("small.toml"), "Wear");
}

TEST_F(Shrink, RefusesWhatDoesNotFail) {
  EXPECT_THAT(sh("fleet shrink voyage.toml --checks presentation -o small.toml"),
              ExitsSaying(2, "there is nothing to shrink"));
  EXPECT_THAT(sh("fleet shrink noisy.toml --checks expect -o small.toml"),
              ExitsSaying(2, "would say nothing"));
  EXPECT_THAT(sh("fleet shrink noisy.toml -o noisy.toml"), ExitsSaying(2, "would replace the input"));
  play("dump.trace");
  EXPECT_THAT(sh("fleet shrink dump.trace -o small.toml --checks repeat"),
              ExitsSaying(2, "nothing to shrink"));
  EXPECT_FALSE(path_exists(path("small.toml")));
}

}  // namespace
}  // namespace sametick::harness::test
