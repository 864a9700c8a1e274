// From argv to words sorted by flag. What they mean is for the commands to say.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace sametick::harness {

struct FlagSyntax {
  const char* name;   // "--seed"; or "--output,-o"
  const char* value;  // "N"; null for a switch
  const char* help;
  bool repeats = false;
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
