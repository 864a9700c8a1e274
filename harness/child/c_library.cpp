#include <sametick/sametick.h>

#include <cstdio>

#include "base/text.hpp"
#include "child/call_tool.hpp"
#include "child/child.hpp"
#include "child/registry.hpp"
#include "process/arguments.hpp"
#include "recorder/guard.hpp"

using namespace sametick::harness;

sametick_status sametick_register(const sametick_simulation* simulation) {
  return static_cast<sametick_status>(guarded([&] { register_simulation(simulation); }));
}

int sametick_is_command(int argc, char** argv) {
  const auto is_ours = [&] { return is_child(argc, argv) || (argc > 1 && contains(kCommandNames, argv[1])); };
  return guarded(is_ours) > 0 ? 1 : 0;
}

sametick_status sametick_list_scenarios(const char* path, void (*visit)(const char*, const char*, void*),
                                        void* context) {
  return static_cast<sametick_status>(guarded([&] {
    required(path, "path");
    if (visit == nullptr) refuse_null("visit");
    const ToolResult result = ask_tool(Caller::Purpose::kListScenarios, path);
    for (const auto& [name, file] : result.scenarios) visit(name.c_str(), file.c_str(), context);
  }));
}

sametick_status sametick_time_scenario(const char* file, uint64_t* ticks, uint64_t* nanoseconds) {
  return static_cast<sametick_status>(guarded([&] {
    const ToolResult result = ask_tool(Caller::Purpose::kTimeScenario, required(file, "file"));
    *required(ticks, "ticks") = result.ticks;
    *required(nanoseconds, "nanoseconds") = result.nanoseconds;
  }));
}

int sametick_main(int argc, char** argv) {
  int exit_code = 3;
  const int status = guarded([&] {
    std::vector<std::string> words = utf8_arguments(argc, argv);
    if (words.empty()) words.emplace_back("sametick");
    exit_code = is_child(argc, argv) ? child_main(argc, argv) : call_tool(words);
  });
  if (status < 0) std::fprintf(stderr, "error: %s\n", printable(sametick_last_error()).c_str());
  return exit_code;
}
