// SAMETICK_SCENARIO_TESTS(Game, "scenarios"); makes each scenario in a folder a GoogleTest case, which
// verifies it. Flags for `verify` may follow the folder: "--golden-dir", "golden".
// Link your simulations into the test program. It then takes sametick's commands too, such as `accept`.
#pragma once

#include <gtest/gtest.h>
#include <sametick/sametick.h>

#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

namespace sametick::detail {

struct ScenarioCase {
  std::string name;
  std::vector<std::string> words;  // Of its command line.

  friend void PrintTo(const ScenarioCase& each, std::ostream* out) { *out << each.words[2]; }
};

inline int call_with(int (*function)(int, char**), std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();
  return function(static_cast<int>(words.size()), arguments.data());
}

// GoogleTest takes only letters, digits and underscores, and no name twice.
inline std::string case_name(std::string name, std::set<std::string>& taken) {
  for (char& letter : name) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                          (letter >= '0' && letter <= '9');
    if (!is_plain) letter = '_';
  }
  while (!taken.insert(name).second) name += '_';
  return name;
}

// Runs inside InitGoogleTest: every simulation has been registered by then, and no test has run.
inline std::vector<ScenarioCase> scenario_cases(const std::vector<std::string>& folder_and_flags) {
  const std::vector<std::string> own = testing::internal::GetArgvs();
  if (call_with(sametick_is_command, own) != 0) std::exit(call_with(sametick_main, own));

  using Found = std::vector<std::pair<std::string, std::string>>;
  Found found;
  const auto keep = [](const char* name, const char* file, void* into) {
    static_cast<Found*>(into)->emplace_back(name, file);
  };
  const std::string& folder = folder_and_flags.front();
  // A folder that gives no scenarios becomes one case, in which `verify` fails and says why.
  if (sametick_list_scenarios(folder.c_str(), keep, &found) != SAMETICK_OK) found = {{"folder", folder}};

  std::vector<ScenarioCase> cases;
  std::set<std::string> taken;
  for (const auto& [name, file] : found) {
    cases.push_back({case_name(name, taken), {own.empty() ? "" : own.front(), "verify", file}});
    cases.back().words.insert(cases.back().words.end(), folder_and_flags.begin() + 1, folder_and_flags.end());
  }
  return cases;
}

inline void verify_case(const ScenarioCase& each) {
  constexpr int kInterrupted = 130;
  std::fflush(stdout);
  const int exit_code = call_with(sametick_main, each.words);
  if (exit_code == kInterrupted) std::exit(exit_code);
  if (exit_code != 0) {
    ADD_FAILURE_AT(each.words[2].c_str(), 1)
        << "`verify` exited with " << exit_code << "; its report is above";
  }
}

}  // namespace sametick::detail

#define SAMETICK_SCENARIO_TESTS(suite, ...)                                                             \
  class suite : public testing::TestWithParam<sametick::detail::ScenarioCase> {};                       \
  TEST_P(suite, Verify) { sametick::detail::verify_case(GetParam()); }                                  \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(sametick::detail::scenario_cases({__VA_ARGS__})), \
                           [](const auto& each) { return each.param.name; })
