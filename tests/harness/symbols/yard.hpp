// Runs the simulations of game/game.cpp as children.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "launch/launch.hpp"

namespace sametick::harness::test {

class Yard : public ::testing::Test {
 protected:
  [[nodiscard]] static Plan plan_of(const std::string& simulation) {
    return baseline_plan({.simulation = simulation, .seed = 1, .ticks = 4, .tick_rate = 60});
  }

  // "FILE:LINE" of the line of game/FILE that has this mark.
  [[nodiscard]] static std::string marked(const std::string& mark, const std::string& name = "game.cpp") {
    const std::string path = "tests/harness/symbols/game/" + name;
    std::ifstream file(path);
    std::string line;
    for (int number = 1; std::getline(file, line); ++number) {
      if (line.find("Mark: " + mark) != std::string::npos) return path + ":" + std::to_string(number);
    }
    return "no such mark";
  }

  [[nodiscard]] std::string scratch(const std::string& name) const { return folder_.path() + "/" + name; }

  Launcher launcher_{.command = {GAME_PATH}};

 private:
  TempFolder folder_;
};

}  // namespace sametick::harness::test
