#pragma once

#include <map>
#include <optional>
#include <string>

#include "launch/launch.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {

// Names and summaries.
[[nodiscard]] std::map<std::string, std::string> list_simulations(const Launcher& launcher);
// Differs between builds of the program.
[[nodiscard]] std::string identify_program(const Launcher& launcher);
// Sets the scenario's simulation up once. An unknown one is
// an InputError that names scenario.path.
[[nodiscard]] Description describe(const Launcher& launcher, const Scenario& scenario);

// From the command line.
struct Overrides {
  std::optional<std::uint64_t> seed;
  std::optional<Tick> ticks;
  std::map<std::string, std::string> params;
  [[nodiscard]] std::vector<std::string> flags() const;
};

// A scenario that is ready to run.
struct Prepared {
  Scenario scenario;  // Resolved.
  Description description;
  std::string overridden;  // "the seed", if that differs from the file's; or empty.
};

[[nodiscard]] Prepared prepare(const Launcher& launcher, const Scenario& file,
                               const Overrides& overrides = {});
// Keeps the fields that match the globs of --ignore out of the scenario's digests and expectations. Returns
// what a report must say of that.
std::vector<std::string> leave_out(const std::vector<std::string>& globs, Prepared& prepared);
// Runs that show nothing would always agree. The reply is of a plan that asked to be examined.
void refuse_empty_state(const Reply& reply, const Scenario& scenario);

}  // namespace sametick::harness
