#include <sametick/sametick.h>

#include <cstdio>

#include "base/text.hpp"
#include "capi/guard.hpp"
#include "checks/catalog.hpp"
#include "cli/main.hpp"
#include "run/child.hpp"
#include "run/describe.hpp"
#include "run/timed_run.hpp"
#include "scenario/scenario_file.hpp"
#include "subject/registry.hpp"
#include "suite/selection.hpp"

using namespace sametick::harness;

const char* sametick_version(void) { return version(); }

sametick_status sametick_register(const sametick_simulation* simulation) {
  return static_cast<sametick_status>(guarded([&] { register_simulation(simulation); }));
}

int sametick_is_command(int argc, char** argv) {
  return guarded([&] { return is_child(argc, argv) || names_a_command(argc, argv); }) > 0 ? 1 : 0;
}

sametick_status sametick_list_scenarios(const char* path, void (*visit)(const char*, const char*, void*),
                                        void* context) {
  return static_cast<sametick_status>(guarded([&] {
    const Selection selection{.paths = {required(path, "path")}};
    if (visit == nullptr) refuse_null("visit");
    for (const ScenarioFile& file : select_scenarios(find_scenarios(selection.paths), selection))
      visit(file.scenario.name.c_str(), file.scenario.path.c_str(), context);
  }));
}

sametick_status sametick_time_scenario(const char* file, uint64_t* ticks, uint64_t* nanoseconds) {
  return static_cast<sametick_status>(guarded([&] {
    const Scenario scenario = prepare({}, load_scenario(required(file, "file"), check_names())).scenario;
    *required(ticks, "ticks") = scenario.ticks;
    *required(nanoseconds, "nanoseconds") = time_ticks_here(scenario);
  }));
}

int sametick_main(int argc, char** argv) {
  int exit_code = 3;
  const int status = guarded(
      [&] { exit_code = is_child(argc, argv) ? child_main(argc, argv) : command_line_main(argc, argv); });
  if (status < 0) std::fprintf(stderr, "error: %s\n", sametick_last_error());
  return exit_code;
}
