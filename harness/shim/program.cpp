// No harness attaches to an unmodified program. The start settings hold for as long as it runs, and stay in
// the environment, so whatever it starts has the shim too.
#include "shim/program.hpp"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "shim/environment.hpp"
#include "shim/heap.hpp"
#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

// Null if there is no room.
char* reserve_notes(std::size_t bytes) {
  const std::uint64_t at = __atomic_fetch_add(&process.report->note_bytes, bytes, __ATOMIC_RELAXED);
  return at + bytes > ProgramReport::kNoteBytesMax ? nullptr
                                                   : reinterpret_cast<char*>(process.report + 1) + at;
}

// Returns where the next note goes. The kind is written last.
char* write_note(char* place, ProgramNote note, std::string_view text, std::string_view more = {}) {
  const ProgramNote::Kind kind = std::exchange(note.kind, ProgramNote::kUnfinished);
  note.text_bytes = static_cast<std::uint32_t>(text.size() + more.size());
  std::memcpy(place, &note, sizeof note);
  std::copy(more.begin(), more.end(), std::copy(text.begin(), text.end(), place + sizeof note));
  std::memcpy(place + offsetof(ProgramNote, kind), &kind, sizeof kind);
  return place + sizeof note + note.text_bytes;
}

std::string_view module_of(const Frame& frame) {
  static char program[PATH_MAX];
  if (frame.module == nullptr || *frame.module != '\0') return frame.module != nullptr ? frame.module : "";
  if (*program == '\0' && readlink("/proc/self/exe", program, sizeof program - 1) < 0) return "";
  return program;
}

[[gnu::constructor]] void enter_program() {
  if (!is_acting() || process.report == nullptr) return;
  find_stack_bounds();
  follow_forks();
  const auto* name = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  report_on_process(ProgramNote::kEntered, name);
  if (!heap_owns(std::malloc(1))) report_on_process(ProgramNote::kOwnMalloc, name);
  if ((personality(kQueryPersonality) & ADDR_NO_RANDOMIZE) == 0)
    report_on_process(ProgramNote::kStaticsWander, name);
}

[[gnu::destructor]] void leave_program() {
  if (process.report == nullptr) return;
  look_for_stale_writes();
  constexpr auto kStale = static_cast<std::size_t>(Source::kStaleWrite);
  __atomic_fetch_add(&process.report->calls[kStale], usage.calls[kStale], __ATOMIC_RELAXED);
}

using Main = int (*)(int, char**, char**);
Main programs_main = nullptr;

// The loader and the static constructors have left their own values on the stack.
int main_on_filled_stack(int count, char** words, char** variables) {
  fill_stack(kTickStackBytes);
  return programs_main(count, words, variables);
}

}  // namespace

SHIM_HOOK(int, __libc_start_main, Main start, long b, long c, long d, long e, long f, long g) {
  programs_main = start;
  return SHIM_NEXT(__libc_start_main)(process.report != nullptr ? main_on_filled_stack : start, b, c, d, e, f,
                                      g);
}

void open_program_report() {
  const char* path = find_variable(kReportVariable);
  if (path == nullptr) return;
  const Unhooked unhooked;
  const int error = errno;
  const int file = open(path, O_RDWR | O_CLOEXEC);
  void* mapped = mmap(nullptr, sizeof(ProgramReport) + ProgramReport::kNoteBytesMax, PROT_READ | PROT_WRITE,
                      MAP_SHARED, file, 0);
  close(file);
  errno = error;
  auto* report = static_cast<ProgramReport*>(mapped);
  if (mapped == MAP_FAILED || report->version != kControlVersion) return;
  process.report = report;
  process.is_early = false;
  process.sites = {report->records_sites, report->only, report->only_count};
}

void report_note(ProgramNote::Kind kind, const char* text, std::uint64_t number) {
  if (process.report == nullptr || text == nullptr) return;
  if (char* place = reserve_notes(sizeof(ProgramNote) + std::strlen(text)))
    write_note(place, {.kind = kind, .number = number}, text);
}

void report_on_process(ProgramNote::Kind kind, const char* program) {
  if (process.report != nullptr)
    report_note(kind, program, static_cast<std::uint64_t>(call_unhooked(getpid)));
}

void report_site(const Site& site) {
  if (process.report == nullptr) return;
  const std::optional<PythonStack> script =
      has_python_stack(site.source) ? std::optional<PythonStack>(std::in_place) : std::nullopt;
  const std::span frames(site.frames, site.frame_count);
  std::size_t bytes = sizeof(ProgramNote) + std::strlen(site.function);
  for (const Frame& frame : frames)
    bytes += sizeof(ProgramNote) + frame.build_id_bytes + module_of(frame).size();
  if (script) bytes += sizeof(ProgramNote) + std::strlen(script->text);
  char* place = reserve_notes(bytes);
  if (place == nullptr) return;
  place = write_note(
      place,
      {.kind = ProgramNote::kSite, .number = site.id, .detail = static_cast<std::uint64_t>(site.source)},
      site.function);
  for (const Frame& frame : frames) {
    place = write_note(place,
                       {.kind = ProgramNote::kFrame, .number = frame.offset, .detail = frame.build_id_bytes},
                       {frame.build_id, frame.build_id_bytes}, module_of(frame));
  }
  if (script) write_note(place, {.kind = ProgramNote::kPythonStack}, script->text);
}

}  // namespace sametick::harness::shim
