#include "launch/program_shim.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/self.hpp"
#include "shim/client/parts.hpp"
#include "shim/program_report.hpp"
#include "state/hash.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

using shim::ProgramNote;
using shim::ProgramReport;

constexpr std::size_t kVariablesNamed = 8;

std::string file_of_command(const std::string& name) {
  if (contains(name, '/')) return name;
  for (const std::string& folder : split(environment_variable("PATH").value_or(""), ':')) {
    if (std::string path = std::string(folder).append("/").append(name); is_plain_file(path)) return path;
  }
  return name;
}

void write_empty_report(const std::string& path, const Plan& plan) {
  std::vector<std::uint32_t> only = plan.variation.surroundings.only_sites;
  if (only.size() > ProgramReport::kChosenSitesMax) throw RunError("the program has too many call stacks");
  std::ranges::sort(only);
  const auto report = std::make_unique<ProgramReport>();
  report->records_sites = plan.name_callers;
  report->only_count = static_cast<std::uint32_t>(only.size());
  std::ranges::copy(only, report->only);
  OutputFile file(path);
  file.write(bytes_of(report.get()));
  file.close();
  std::filesystem::resize_file(path, sizeof(ProgramReport) + ProgramReport::kNoteBytesMax);
}

// The lines of the user's own scripts, innermost first.
std::vector<SourceLocation> script_lines(const std::string& python_stack) {
  static const RE2 frame(R"re(File "(.+)", line (\d+) in (.+))re");
  static const RE2 library(R"(^<frozen |/lib(64)?/python\d)");
  std::vector<SourceLocation> lines;
  for (const std::string& text : split(python_stack, '\n')) {
    SourceLocation line;
    if (RE2::FullMatch(text, frame, &line.file, &line.line, &line.function) &&
        !RE2::PartialMatch(line.file, library))
      lines.push_back(std::move(line));
  }
  return lines;
}

// Reads the notes of all the processes of a run.
class NoteReader {
 public:
  NoteReader(int first_process, const std::string& program, ShimReport& report) : report_(report) {
    unreached_[static_cast<std::uint64_t>(first_process)] = program;
  }

  void read(std::string_view notes) {
    for (ProgramNote note; notes.size() >= sizeof note;) {
      std::memcpy(&note, notes.data(), sizeof note);
      const std::string_view text = notes.substr(sizeof note, note.text_bytes);
      notes.remove_prefix(sizeof note + text.size());
      take(note, std::string(text));
    }
    locate_sites(report_);
    for (auto& [site, lines] : script_lines_) {
      if (!lines.empty()) report_.sites[site].locations = std::move(lines);
    }
  }

  [[nodiscard]] bool was_entered() const { return !entered_.empty(); }
  [[nodiscard]] std::string unreached() const { return unreached_.empty() ? "" : unreached_.begin()->second; }
  std::string with_own_malloc;

 private:
  void take(const ProgramNote& note, const std::string& text) {
    switch (note.kind) {
      case ProgramNote::kSpawned:  // This note may come after the new process's own.
        if (entered_.contains(note.number)) return;
        [[fallthrough]];
      case ProgramNote::kExecuting:
        unreached_[note.number] = text;
        return;
      case ProgramNote::kEntered:
        entered_.insert(note.number);
        [[fallthrough]];
      case ProgramNote::kNotExecuted:
        unreached_.erase(note.number);
        return;
      case ProgramNote::kOwnMalloc:
        with_own_malloc = text;
        return;
      case ProgramNote::kStaticsWander:
        report_.statics_wander = true;
        return;
      case ProgramNote::kVariable:
        if (report_.variables.size() < kVariablesNamed && !contains(report_.variables, text))
          report_.variables.push_back(text);
        return;
      case ProgramNote::kHomeFile:
        if (home_files_.insert(text).second) report_.home_files.push_back({text, note.number != 0});
        return;
      case ProgramNote::kSite:
        is_new_site_ = sites_.insert(note.number).second;
        if (!is_new_site_) return;
        report_.sites.push_back({.id = static_cast<std::uint32_t>(note.number),
                                 .source = static_cast<shim::Source>(note.detail),
                                 .function = text});
        return;
      case ProgramNote::kFrame:
        if (is_new_site_ && note.detail <= text.size())
          report_.sites.back().frames.push_back({.module = text.substr(note.detail),
                                                 .build_id = text.substr(0, note.detail),
                                                 .offset = note.number});
        return;
      case ProgramNote::kPythonStack:
        if (!is_new_site_) return;
        script_lines_[report_.sites.size() - 1] = script_lines(text);
        if (text.empty() && report_.sites.back().source == shim::Source::kEntropy)
          report_.sites.back().function = kPythonsHashSeed;
        return;
      case ProgramNote::kUnfinished:
        return;
    }
  }

  ShimReport& report_;
  std::map<std::uint64_t, std::string> unreached_;  // The programs that have not been entered, by process.
  std::set<std::uint64_t> entered_;
  std::set<std::uint64_t> sites_;
  std::set<std::string> home_files_;
  std::map<std::size_t, std::vector<SourceLocation>> script_lines_;  // By the index of the site.
  bool is_new_site_ = false;
};

std::string cannot_enter(const std::string& program) {
  return "the shim cannot enter `" + program +
         "`, which is linked statically, has raised rights, is for another processor, or was started with a "
         "cleared environment";
}

}  // namespace

std::string why_no_shim_for(const std::vector<std::string>& command) {
  if (SAMETICK_HAS_SHIM == 0) return shim::kNoShimOnThisSystem;
  const std::string path = file_of_command(command.front());
  std::string start(1 << 20, '\0');  // The names of a program's libraries and symbols come early.
  try {
    start.resize(is_plain_file(path) ? InputFile(path).read(start.data(), start.size()) : 0);
  } catch (const IoError&) {
    return {};  // It may still be executable.
  }
  if (!start.starts_with("\177ELF")) return {};
  for (const char* name : {"libasan.so", "libtsan.so", "liblsan.so", "__sanitizer_print_stack_trace"}) {
    if (start.find(name) != std::string::npos) return kSanitizedProgram;
  }
  return {};
}

ProgramShim::ProgramShim(const Plan& plan, const std::vector<std::string>& command,
                         std::vector<std::string> variables, const std::string& folder)
    : surroundings_(plan.variation.surroundings),
      program_(command.front()),
      report_path_(folder + "/report") {
  write_empty_report(report_path_, plan);
  const auto set = [&](const std::string& name, const std::string& value) {
    std::erase_if(variables, [&](const std::string& each) { return each.starts_with(name + "="); });
    variables.push_back(name + "=" + value);
  };
  set(shim::kReportVariable, report_path_);
  // Python's own allocator would hide where its objects lie.
  if (!environment_variable("PYTHONMALLOC")) set("PYTHONMALLOC", "malloc");
  // Shells and interpreters read their environment past the shim's getenv.
  if (surroundings_.other_machine) {
    for (const char* name : {"USER", "LOGNAME"}) set(name, "another-player");
  }
  shim::Start start = shim::start_of(surroundings_.layout);
  static_cast<shim::Settings&>(start.settings) = surroundings_;
  const std::filesystem::path beside_tool = std::filesystem::path(own_executable("")).parent_path();
  const Preloadable files{program_, (beside_tool / "libsametick-shim.so").string(), shim::kControlVersion};
  start_ = std::make_unique<shim::PreloadedStart>(files, command, std::move(variables), start);
  has_other_home_ = start_->furnish_home(surroundings_);
}

ShimReport ProgramShim::report(int process) const {
  InputFile file(report_path_);
  const auto shared = std::make_unique<ProgramReport>();
  file.read(reinterpret_cast<char*>(shared.get()), sizeof *shared);
  std::string notes(std::min<std::uint64_t>(shared->note_bytes, ProgramReport::kNoteBytesMax), '\0');
  notes.resize(file.read(notes.data(), notes.size()));
  remove_file(report_path_);

  ShimReport report{.calls = {std::begin(shared->calls), std::end(shared->calls)},
                    .has_other_home = has_other_home_,
                    .threads_started = shared->threads_started};
  NoteReader reader(process, program_, report);
  reader.read(notes);
  if (!reader.was_entered()) return {.unavailable = cannot_enter(program_)};
  const bool varies_heap = surroundings_.fresh_fill != 0 || surroundings_.freed_fill != 0 ||
                           surroundings_.heap_order != 0 || surroundings_.reuse_at_once;
  if (!reader.unreached().empty()) {
    report.ineffective = cannot_enter(reader.unreached());
  } else if (varies_heap && !reader.with_own_malloc.empty()) {
    report.ineffective = "`" + reader.with_own_malloc + "` has its own malloc, such as jemalloc's";
  }
  return report;
}

}  // namespace sametick::harness
