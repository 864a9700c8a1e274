// The one streaming pass that finds the first divergent tick.
#pragma once

#include <functional>
#include <string>

#include "base/files.hpp"
#include "commands/side.hpp"
#include "compare/result.hpp"

namespace sametick::harness {

struct HuntOptions {
  const Caller* caller = nullptr;
  Overrides overrides;
  bool pictures = false;
  std::function<void(double share, const std::string& words)> show_progress;
};

// What `replay` and `bisect` work with. The traces that their results name last as long as this does.
class Hunt : public HuntOptions {
 public:
  explicit Hunt(HuntOptions options) : HuntOptions(std::move(options)) {}
  [[nodiscard]] std::string scratch_path() {
    return scratch_.path() + "/" + std::to_string(scratch_files_++) + ".trace";
  }
  [[nodiscard]] bool is_this_build(const Launcher& launcher) const;
  [[nodiscard]] std::string build_name(const Launcher& launcher) const;

 private:
  TempFolder scratch_;
  unsigned scratch_files_ = 0;
};

// Compares the two, running side by side whichever is not recorded yet. Afterwards both have a trace, which
// reaches at least to the divergence. With `checkpoints`, a long run saves now and then.
[[nodiscard]] ComparisonResult scan(RunSide& a, RunSide& b, Hunt& hunt, bool checkpoints);

// Makes a whole run alone, with system digests.
void record_first(RunSide& side, Hunt& hunt);

}  // namespace sametick::harness
