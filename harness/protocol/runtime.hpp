// What a language's runtime says of itself, and what a paused run asks of it. <sametick/runtime.h> explains
// each part, and plan.proto specifies the messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/source_location.hpp"

namespace sametick::harness {

class Codec;

struct Topic {
  std::string name;
  std::string check;  // Empty unless the runtime can vary it.
  std::string varied;
  std::string cause;
  std::string why;
  std::string help;
};

struct Runtime {
  std::string name;  // Empty if the program registered none.
  std::vector<Topic> topics;
  bool seeds_hashes = false;
  bool has_hash_seed_variable = false;
  bool follows_lines = false;
  bool has_variables = false;
  bool lists_suspects = false;
  bool stops_debugger = false;

  [[nodiscard]] bool is_registered() const { return !name.empty(); }
};

struct RuntimeVariable {
  std::string key;
  std::string name;
  std::string text;
  std::uint64_t digest = 0;
  std::uint64_t unordered_digest = 0;
};

struct RuntimeValue {
  std::string key;
  std::string bytes;  // Empty: there is no such variable.
};

struct RuntimeOrder {
  bool lists_variables = false;
  std::vector<std::string> wanted_values;  // Keys.
  std::string simulation;                  // With `topic`, asks for suspects.
  std::string topic;
};

struct RuntimeTrial {
  std::vector<RuntimeValue> values;  // To set first.
  bool follows_lines = false;
};

struct RuntimeAnswer {
  std::vector<RuntimeVariable> variables;
  std::vector<std::string> unread;
  std::vector<RuntimeValue> values;  // Those that can be copied.
  // The suspects; or the line of the last write to the watched variable; or the lines that `steps` refers to.
  std::vector<SourceLocation> places;
  // For each line that a trial ran: its index in `places`, then a digest of what it did and where it led.
  std::vector<std::uint64_t> steps;
  std::uint64_t write_tick = 0;
  std::uint32_t write_hook = 0;
};

void fields(Codec& codec, Runtime& runtime);
void fields(Codec& codec, RuntimeOrder& order);
void fields(Codec& codec, RuntimeTrial& trial);
void fields(Codec& codec, RuntimeAnswer& answer);

}  // namespace sametick::harness
