// A user's project in a scratch folder, whose program is the puppet.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/program.hpp"

namespace sametick::harness::test {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Answer : Output {
  Json json;
  [[nodiscard]] const Json& scenario(std::size_t index = 0) const { return json.at("scenarios").at(index); }
  [[nodiscard]] Json check(const std::string& name, std::size_t index = 0) const {
    for (const Json& each : scenario(index).at("checks")) {
      if (each.at("name") == name) return each;
    }
    return {};
  }
};

class Project : public testing::Test {
 protected:
  Project() { add_scenario("walk"); }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_.path() + "/" + name; }
  [[nodiscard]] std::string contents(const std::string& name) const { return read_file(path(name), 1 << 28); }

  void add_scenario(const std::string& name, const std::string& rest = "", int ticks = 20) const {
    replace_file(path("scenarios/" + name + ".toml"),
                 "simulation = \"puppet\"\nseed = 7\nticks = " + std::to_string(ticks) + "\n" + rest);
  }
  void add_deed(const std::string& name, const std::string& deed) const {
    add_scenario(name, "golden = false\n[params]\ndeed = \"" + deed + "\"\n");
  }

  // In the line, `puppet` is the program.
  Output sh(const std::string& line) const {
    return shell("export PATH=$PWD/bin:$PATH TMPDIR=$PWD/tmp; mkdir -p bin tmp; ln -sf " +
                     shell_word(program("sametick-puppet")) + " bin/puppet\n" + line,
                 folder_.path());
  }
  [[nodiscard]] Answer ask(const std::string& line) const {
    Answer answer{sh(line + " --json")};
    answer.json = Json::parse(answer.out, nullptr, false);
    EXPECT_TRUE(answer.json.is_object()) << answer.all();
    return answer;
  }
  void accept(const std::string& flags = "") const {
    const Output output = sh("puppet accept --checks repeat --runs 1 " + flags);
    ASSERT_EQ(output.exit_code, 0) << output.all();
  }

 private:
  TempFolder folder_;
};

MATCHER_P2(ExitsSaying, code, words, "") {
  return arg.exit_code == code && arg.all().find(words) != std::string::npos;
}

}  // namespace sametick::harness::test
