// A scratch project in which `fleet`, `fleet-other` and `sametick` are programs.
#pragma once

#include "harness/cli/project.hpp"

namespace sametick::harness::test {

class FleetProject : public Project {
 protected:
  FleetProject() {
    must("ln -s " + shell_word(program("sametick-fleet")) + " bin/fleet; ln -s " +
         shell_word(program("sametick-fleet-other")) + " bin/fleet-other; ln -s " +
         shell_word(program("sametick")) + " bin/sametick");
    add_fleet("voyage", 100, "[[input]]\nname = \"key\"\ntick = 10\nuntil = 60\nvalue = 5\n");
  }

  void add_fleet(const std::string& name, int ticks, const std::string& rest = "") const {
    replace_file(path(name + ".toml"),
                 "simulation = \"fleet\"\nseed = 7\nticks = " + std::to_string(ticks) + "\n" + rest);
  }

  void must(const std::string& line) const { EXPECT_THAT(sh("set -e\n" + line), ExitsSaying(0, "")); }

  // A match of 3000 ticks, of which the ring keeps only the last hundreds.
  void play(const std::string& dump, const std::string& machine = "") const {
    must(machine + " fleet play " + dump + " 3000 262144");
  }
};

// "412 Collide 17 Velocity.y", with "-" for whatever the evidence does not reach.
inline std::string place(const Answer& answer) {
  if (!answer.json.contains("divergence")) return "no divergence: " + answer.all();
  const Json& found = answer.json.at("divergence");
  return found.at("tick").dump() + " " + found.value("system", "-") + " " + found.value("entity", "-") + " " +
         found.value("component", "-") + "." + found.value("field", "-");
}

}  // namespace sametick::harness::test
