#pragma once

#include <cstdint>
#include <string>

#include "base/files.hpp"
#include "report/json_out.hpp"

namespace sametick::harness {

// A scratch file of scenario results, each found by its offset.
class Spool {
 public:
  Spool() : path_(folder_.path() + "/results"), file_(path_) {}
  void append(const ScenarioResult& result, JsonDetail detail);
  // Moves `offset` on to the next result.
  [[nodiscard]] ScenarioResult read(std::uint64_t& offset) const;
  [[nodiscard]] std::uint64_t end() const { return end_; }

 private:
  TempFolder folder_;
  std::string path_;
  OutputFile file_;
  std::uint64_t end_ = 0;
};

}  // namespace sametick::harness
