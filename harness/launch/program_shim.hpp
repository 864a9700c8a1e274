// The tool's side of the shim in one run of an unmodified program: see shim/program_report.hpp.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "protocol/plan.hpp"
#include "shim/client/start.hpp"

namespace sametick::harness {

// Why this command must run without the shim, as far as its file shows; or nothing.
[[nodiscard]] std::string why_no_shim_for(const std::vector<std::string>& command);
constexpr const char* kSanitizedProgram =
    "the program is built with a sanitizer, which replaces the same functions as the shim";

// Stands for the function of the call by which Python seeds its hashes, before any script runs.
constexpr const char* kPythonsHashSeed = "Python's hash seed";

// It must outlive the process.
class ProgramShim {
 public:
  // Makes its report in `folder`. `variables` is the environment that the program would have had. Throws a
  // RunError if the installation is broken.
  ProgramShim(const Plan& plan, const std::vector<std::string>& command, std::vector<std::string> variables,
              const std::string& folder);

  [[nodiscard]] const ExactStart& exact() const { return start_->exact(); }
  // Once the run has ended. `process` is the id of the one that the tool started.
  [[nodiscard]] ShimReport report(int process) const;

 private:
  Surroundings surroundings_;
  std::string program_;
  std::string report_path_;
  std::unique_ptr<shim::PreloadedStart> start_;
  bool has_other_home_ = false;
};

}  // namespace sametick::harness
