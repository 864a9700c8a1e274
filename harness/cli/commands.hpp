// Each command returns its exit code, or throws.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace sametick::harness {

int verify_command(const Options& options, Console& console);
int review_command(const Options& options, Console& console);
int accept_command(const Options& options, Console& console);
int merge_command(const Options& options, Console& console);

int record_command(const Options& options, Console& console);
int diff_command(const Options& options, Console& console);
int inspect_command(const Options& options, Console& console);

int bench_command(const Options& options, Console& console);
int replay_command(const Options& options, Console& console);
int bisect_command(const Options& options, Console& console);
int shrink_command(const Options& options, Console& console);

int list_command(const Options& options, Console& console);
int init_command(const Options& options, Console& console);
int schedule_command(const Options& options, Console& console);

}  // namespace sametick::harness
