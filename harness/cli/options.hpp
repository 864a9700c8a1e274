// What the words of a command line mean. A value that makes no sense is an InputError that names its flag.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "checks/verify.hpp"
#include "cli/parse.hpp"
#include "commands/leads.hpp"
#include "commands/selection.hpp"
#include "logs/options.hpp"

namespace sametick::harness {

class Options {
 public:
  Options(CallingProgram& caller, Arguments arguments) : caller_(caller), arguments_(std::move(arguments)) {}

  [[nodiscard]] CallingProgram& caller() const { return caller_; }
  // The command line that gives these arguments to the program, as the user named it.
  [[nodiscard]] std::vector<std::string> own_command(const std::vector<std::string>& arguments) const;
  [[nodiscard]] const std::string& command() const { return arguments_.command; }
  [[nodiscard]] const std::vector<std::string>& operands() const { return arguments_.operands; }

  [[nodiscard]] bool has(const std::string& flag) const { return arguments_.flags.contains(flag); }
  [[nodiscard]] std::vector<std::string> all(const std::string& flag) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& flag) const;
  // Those of these flags that were given, each with its value, for a command that is to be printed.
  [[nodiscard]] std::vector<std::string> given(const std::vector<std::string>& flags) const;
  [[nodiscard]] std::string required(const std::string& flag) const;
  // These three need a flag whose range or choices are in the table of flags, so its value has been checked.
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& flag) const;
  [[nodiscard]] std::optional<double> real(const std::string& flag) const;
  // The index of the flag's value among the choices; 0 if it was not given.
  [[nodiscard]] std::size_t choice(const std::string& flag, const std::vector<std::string>& choices) const;

  // Runs the command of `flag`, or else of --exec, or else this program.
  [[nodiscard]] Launcher launcher(const std::string& flag = "--exec") const;
  [[nodiscard]] Workers workers() const;
  [[nodiscard]] Overrides overrides() const;
  [[nodiscard]] Selection selection() const;
  [[nodiscard]] LogOptions logs() const;
  [[nodiscard]] LeadOptions leads() const;
  [[nodiscard]] VerifyOptions verify_options() const;
  // The scenario file of the first operand, with the overrides, for launcher(flag).
  [[nodiscard]] Prepared prepare_operand(const std::string& flag = "--exec") const;
  [[nodiscard]] std::string output() const { return required("--output"); }

 private:
  CallingProgram& caller_;
  Arguments arguments_;
};

}  // namespace sametick::harness
