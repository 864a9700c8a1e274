// Splits a command line into operands and flags with CLI11, which also checks ranges and writes the help.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace sametick::harness {

struct WholeRange {
  std::uint64_t min = 0;
  std::uint64_t max = UINT64_MAX;
};

struct RealRange {
  double min;
  double max;
};

using Choices = std::vector<std::string>;

// Any text, and the flag may be given many times.
struct Repeated {};

// What a flag's value may be. The default is any text, once.
using FlagValues = std::variant<std::monostate, WholeRange, RealRange, Choices, Repeated>;

struct FlagSyntax {
  const char* name;   // "--seed"; or "--output,-o"
  const char* value;  // "N"; null for a switch
  const char* help;
  FlagValues values{};
};

struct CommandSyntax {
  const char* name;
  const char* operands;  // "PATH"
  std::size_t operands_min;
  std::size_t operands_max;
  const char* summary;
  std::string flags;  // Long names, with spaces between.
};

struct Arguments {
  std::string command;  // Empty if `text` is all that was asked for.
  std::string text;     // Help, or the version.
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> flags;  // Those that were given, by long name.
};

// Bad usage is an InputError.
[[nodiscard]] Arguments parse_arguments(const std::vector<std::string>& argv,
                                        const std::vector<CommandSyntax>& commands,
                                        const std::vector<FlagSyntax>& flags);

}  // namespace sametick::harness
