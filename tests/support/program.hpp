// Runs the built programs as a user would.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"

namespace sametick::harness::test {

struct Output {
  int exit_code = -1;
  std::string out;
  std::string err;
  [[nodiscard]] std::string all() const { return out + err; }
  friend std::ostream& operator<<(std::ostream& stream, const Output& output) {
    return stream << "exit code " << output.exit_code << ", after:\n" << output.all();
  }
};

inline std::string program(const std::string& name) { return absolute_path(SAMETICK_BIN_DIR "/" + name); }

// `CI` is unset, so that `accept` behaves as on a developer's machine.
inline Output shell(const std::string& line, const std::string& folder = ".") {
  const TempFolder scratch;
  const std::string out = scratch.path() + "/out";
  const std::string err = scratch.path() + "/err";
  const std::string script = "cd " + shell_word(folder) + " && unset CI && { " + line + "\n} </dev/null >" +
                             shell_word(out) + " 2>" + shell_word(err);
  replace_file(scratch.path() + "/script", script);
  const int status = std::system(("bash " + shell_word(scratch.path() + "/script")).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(out, 1 << 28), read_file(err, 1 << 28)};
}

inline Output run(const std::vector<std::string>& words, const std::string& folder = ".") {
  return shell(shell_line(words), folder);
}

}  // namespace sametick::harness::test
