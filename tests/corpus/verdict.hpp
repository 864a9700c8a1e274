// What `verify --json` says of one scenario and seed.
#pragma once

#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace sametick::harness::test {

struct Verdict {
  Output output;
  nlohmann::json scenario;

  [[nodiscard]] std::vector<std::string> causes() const {
    return scenario.value("causes", std::vector<std::string>{});
  }
  // An empty object if the check was not reported.
  [[nodiscard]] nlohmann::json check(const std::string& name) const {
    for (const auto& entry : scenario.at("checks")) {
      if (entry.at("name") == name) return entry;
    }
    return nlohmann::json::object();
  }
  [[nodiscard]] std::string status_of(const std::string& name) const {
    return check(name).value("status", "");
  }
};

// Runs in a scratch folder, which gets the traces that findings keep.
class CorpusTest : public ::testing::Test {
 protected:
  [[nodiscard]] Output sh(const std::string& line) const { return shell(line, scratch_.path()); }

  [[nodiscard]] Verdict ask(const std::string& line) const {
    Verdict verdict{sh(line + " --json"), {}};
    const auto document = nlohmann::json::parse(verdict.output.out, nullptr, false);
    if (!document.contains("scenarios")) throw std::runtime_error(line + "\n" + verdict.output.all());
    verdict.scenario = document["scenarios"].at(0);
    return verdict;
  }

  [[nodiscard]] static std::string verify_line(const std::string& name, const std::string& path) {
    return shell_line({program(name), "verify", absolute_path(path)});
  }

 private:
  TempFolder scratch_;
};

}  // namespace sametick::harness::test
