#pragma once

#include <cstdint>
#include <string>

#include "launch/describe.hpp"

namespace sametick::harness {

enum class Detail : std::uint8_t { kDigests, kSystems, kState };

struct RecordOptions {
  Detail detail = Detail::kDigests;
  bool pinned = true;
};

// Makes one run, and replaces the file with its trace if it ends well. Returns the digest of the whole run.
std::uint64_t record(const Launcher& launcher, const Prepared& prepared, const RecordOptions& options,
                     const std::string& path);

}  // namespace sametick::harness
