#pragma once

#include <chrono>
#include <map>

#include "protocol/inspection.hpp"
#include "symbols/debug_types.hpp"

namespace sametick::harness {

// A member or an element, however deep inside an object.
struct Part {
  std::string path;                 // From the object: ".position.x", "[3]"; empty for the whole.
  std::uint64_t offset = 0;         // Of its first byte.
  const DebugType* type = nullptr;  // Null for padding.
  Declaration declared;
};

// Of a heap block: one object, or an array of them.
struct Contents {
  const DebugType* type = nullptr;
  std::uint64_t offset = 0;  // Of the first.
};

// The innermost part that holds this byte of an object.
[[nodiscard]] Part part_at(const DebugType& type, std::uint64_t offset);
// "Guard::fleeing"
[[nodiscard]] std::string member_name(const DebugType& type, const Part& part);

// The debug information of a program and its libraries, each read once. The types and declarations that it
// hands out live as long as it does.
class ProgramTypes {
 public:
  explicit ProgramTypes(std::chrono::steady_clock::time_point deadline) : deadline_(deadline) {}

  [[nodiscard]] DebugTypes& of(const LoadedModule& module);
  // These two look only into the modules that `of` has been asked for.
  // The variables on the stack of a run, from the innermost frame outwards.
  [[nodiscard]] std::vector<LocalVariable> locals_at(const RunPoint& point);
  // What a block holds, from the call stack that allocated it. Its type is null if that does not tell.
  [[nodiscard]] Contents contents_of(const std::vector<CodeAddress>& stack, std::uint64_t size);

 private:
  std::chrono::steady_clock::time_point deadline_;
  std::map<std::string, DebugTypes> modules_;  // By path.
};

}  // namespace sametick::harness
