#include <sametick/sametick.h>

#include <cstdio>

#include "base/text.hpp"
#include "capi/guard.hpp"
#include "cli/main.hpp"
#include "run/child.hpp"
#include "subject/registry.hpp"

using namespace sametick::harness;

const char* sametick_version(void) { return version(); }

sametick_status sametick_register(const sametick_simulation* simulation) {
  return static_cast<sametick_status>(guarded([&] { register_simulation(simulation); }));
}

int sametick_main(int argc, char** argv) {
  int exit_code = 3;
  const int status = guarded(
      [&] { exit_code = is_child(argc, argv) ? child_main(argc, argv) : command_line_main(argc, argv); });
  if (status < 0) std::fprintf(stderr, "error: %s\n", sametick_last_error());
  return exit_code;
}
