#include "locate/debugger.hpp"

#include "base/text.hpp"

namespace sametick::harness {

std::string debugger_command(const std::vector<std::string>& program, const std::string& trace,
                             const Divergence& divergence) {
  // An emulator or a remote shell would be what is debugged.
  if (program.size() != 1) return {};
  const std::string place =
      std::to_string(divergence.tick) + (divergence.system.empty() ? "" : ":" + divergence.system);
  return shell_line({"gdb", "-ex", "run", "--args", program.front(), "replay", trace, "--break", place});
}

}  // namespace sametick::harness
