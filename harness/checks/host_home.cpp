// The run gets an empty temporary folder as its home, as on a new player's machine. Files that it is to find
// there are copies, so whatever it writes leaves the user's own alone.
#include "checks/host_home.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "checks/guilty_calls.hpp"
#include "checks/surroundings.hpp"
#include "checks/trials.hpp"
#include "shim/client/link.hpp"

namespace sametick::harness {
namespace {

using Paths = std::vector<std::string>;

// Those that the baseline tried to read. A folder is left out if something inside it is listed.
Paths home_files(const Lab& lab, bool existing) {
  const auto& files = lab.baseline().reply.shim.home_files;
  Paths paths;
  for (const auto& file : files) {
    const auto is_inside = [&](const auto& other) { return other.path.starts_with(file.path + "/"); };
    if (file.exists == existing && std::none_of(files.begin(), files.end(), is_inside))
      paths.push_back(file.path);
  }
  return paths;
}

std::string paths_in_words(Paths paths) {
  constexpr std::size_t kNamedMax = 5;
  if (paths.size() > kNamedMax + 1) {
    const std::string others = counted(paths.size() - kNamedMax, "other");
    paths.resize(kNamedMax);
    paths.push_back(others);
  }
  return in_words(paths);
}

Trial home_trial(const Lab& lab, const Paths& copied, bool alters) {
  Surroundings surroundings = pinned_surroundings(lab, shim::Layout::kOtherHome);
  for (const std::string& path : copied) surroundings.copied_home_files.push_back(path);
  surroundings.alter_home_files = alters;
  return trial_in(lab, surroundings);
}

RecordedRun run_home_trial(Lab& lab, const Trial& trial) {
  RecordedRun run = lab.run_quickly(trial);
  shim::remove_abandoned_homes();
  return run;
}

// A game that is installed in the home folder cannot start without its files, and that is no desync. It gets
// copies of them, with other numbers.
std::string add_altered_trial(Lab& lab, std::vector<Trial>& trials) {
  const Paths files = home_files(lab, true);
  if (!files.empty()) {
    const Trial trial = home_trial(lab, files, true);
    const RecordedRun run = run_home_trial(lab, trial);
    if (run.diverged) trials.push_back(trial);
    if (!run.failure) return "other numbers in any text of " + paths_in_words(files);
  }
  return "the home folder was not varied, as the simulation does not run without " +
         (files.empty() ? "it" : paths_in_words(files));
}

// Finds a file whose absence alone changes the state, if one does.
std::optional<std::string> find_missed_file(Lab& lab, const Paths& files, Trial& failed) {
  const auto without = [&](std::size_t first, std::size_t end) {
    Paths copied = files;
    copied.erase(copied.begin() + static_cast<std::ptrdiff_t>(first),
                 copied.begin() + static_cast<std::ptrdiff_t>(end));
    Trial trial = home_trial(lab, copied, false);
    trial.missing_home_file = files[end - 1];
    return trial;
  };
  const auto differs = [&lab](const Trial& trial) { return !run_home_trial(lab, trial).agrees(); };
  const std::size_t count =
      least_failing(files.size(), [&](std::size_t end) { return differs(without(0, end)); });
  const Trial alone = without(count - 1, count);
  if (!run_home_trial(lab, alone).diverged) return std::nullopt;
  failed = alone;
  return files[count - 1];
}

}  // namespace

HomeOutcome add_home_trial(Lab& lab, std::vector<Trial>& trials) {
  const Trial trial = home_trial(lab, {}, false);
  const RecordedRun run = run_home_trial(lab, trial);
  if (run.diverged) trials.push_back(trial);
  if (run.failure && !run.diverged) return {add_altered_trial(lab, trials)};
  if (!run.reply.shim.has_other_home) return {"the home folder was not varied, as no other could be made"};
  const Paths absent = home_files(lab, false);
  return {
      "an empty home folder" +
          (absent.empty() ? "" : "; looked for but not found, and so not varied: " + paths_in_words(absent)),
      run.agrees()};
}

bool is_home_trial(const Trial& trial) {
  return trial.variation.surroundings.layout == static_cast<std::uint32_t>(shim::Layout::kOtherHome);
}

void narrow_home(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  const Paths files = home_files(lab, true);
  diagnosis.cause = {Cause::Kind::kHomeFolder, files};
  if (files.empty()) return;
  // Copies cannot stand in for a listing of a folder, the path itself, or a file that is read before main.
  const bool copies_serve = run_home_trial(lab, home_trial(lab, files, false)).agrees();
  const bool were_missing = !failed.variation.surroundings.alter_home_files;
  const std::optional<std::string> missed =
      copies_serve && were_missing ? find_missed_file(lab, files, failed) : std::nullopt;
  if (missed || (copies_serve && files.size() == 1)) {
    diagnosis.cause = {Cause::Kind::kHomeFile, {missed.value_or(files.front())}};
    name_readers_of(lab, diagnosis.cause.names.front(), diagnosis);
  }
}

}  // namespace sametick::harness
