#include <fmt/format.h>

#include "cli/commands.hpp"
#include "commands/bench.hpp"
#include "report/timeline.hpp"

namespace sametick::harness {
namespace {

void save_profile(const std::string& path, const Contender& contender, std::uint32_t workers) {
  AtomicFile file(path);
  Timeline timeline(contender.prepared.scenario.name, file);
  profile(contender, workers, [&](const auto&... span) { timeline.add(span...); });
  timeline.finish();
  file.commit();
}

}  // namespace

int bench_command(const Options& options, Console& console) {
  BenchOptions benching{.max_regression_percent = options.real("--max-regression")};
  benching.repetitions =
      static_cast<std::uint32_t>(options.number("--repetitions").value_or(benching.repetitions));
  benching.workers = static_cast<std::uint32_t>(options.number("--workers").value_or(1));
  benching.on_progress = [&](double share) {
    console.show_progress(share, fmt::format("{:.0f}% timed", 100 * share));
  };
  if (options.all("--against").size() > 1) throw InputError("--against", "`bench` compares with one build");
  if (benching.max_regression_percent && !options.has("--against"))
    throw InputError("--max-regression", "it needs --against, the build to compare with");

  const Contender own{options.launcher(), options.prepare_operand()};
  std::optional<Contender> other;
  if (options.has("--against")) other = {options.launcher("--against"), options.prepare_operand("--against")};
  if (options.has("--profile")) save_profile(options.required("--profile"), own, benching.workers);
  return console.report(bench(own, other, benching));
}

}  // namespace sametick::harness
