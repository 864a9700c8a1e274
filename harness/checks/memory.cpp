#include <fmt/format.h>

#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

using shim::fill_of;

std::string fill_in_words(std::uint32_t fill) {
  if (fill == shim::kVaryingFill) return "large numbers";
  return fill == fill_of(0) ? "zeros" : fmt::format("0x{:02X} bytes", fill & 0xFF);
}

Trial fill_trial(const Lab& lab, std::uint32_t fresh, std::uint32_t freed, std::uint32_t stack) {
  const shim::Layout layout = fresh == shim::kEarlyFill   ? shim::Layout::kEarlyFill
                              : stack == shim::kEarlyFill ? shim::Layout::kStackGuard
                                                          : shim::Layout::kPlain;
  Surroundings surroundings = pinned_surroundings(lab, layout);
  surroundings.fresh_fill = fresh;
  surroundings.freed_fill = freed;
  surroundings.stack_fill = stack;
  std::string varied;
  if (fresh != 0 && stack != 0) {
    varied = fmt::format("new heap blocks and the unused stack held {}, and freed blocks {}",
                         fill_in_words(fresh), fill_in_words(freed));
  } else if (freed != 0) {
    varied = "heap blocks were overwritten with " + fill_in_words(freed) + " as they were freed";
  } else {
    varied = fmt::format("{} held {} instead of zeros", fresh != 0 ? "new heap blocks" : "the unused stack",
                         fill_in_words(fresh | stack));
  }
  return trial_in(lab, surroundings, varied);
}

Trials plan_memory(Lab& lab) {
  if (!why_no_shim(lab).empty()) return {{}, why_no_shim(lab)};
  // As a float, 0x3F is 0.75 and 0xC2 is -97; between them they set every bit. Only 1 is a proper `true`,
  // and only 0 turns a freed one false.
  Trials trials{{fill_trial(lab, fill_of(0x3F), fill_of(0x3F), fill_of(0x3F)),
                 fill_trial(lab, fill_of(0x01), fill_of(0x00), fill_of(0x01)),
                 fill_trial(lab, fill_of(0xC2), fill_of(0xC2), fill_of(0xC2)),
                 fill_trial(lab, shim::kVaryingFill, shim::kVaryingFill, shim::kVaryingFill)},
                "4 fills of new heap, freed heap and stack"};
  // A write to a freed block does harm only once the block has a new owner.
  if (baseline_calls(lab, shim::Source::kStaleWrite) > 0) trials.list.push_back(reused_block_trial(lab));
  return trials;
}

void narrow_memory(Lab& lab, Trial& failed, Finding& finding) {
  constexpr const char* kCauses[][2] = {
      {"the simulation reads a local variable that it never wrote",
       "give every local variable an initial value (`Hit hit{};`); -Wmaybe-uninitialized, Valgrind or "
       "MemorySanitizer can name the line"},
      {"the simulation reads heap memory that it never wrote",
       "give every member an initial value (`bool alert = false;`, `new T{}`, calloc), and clear what "
       "realloc adds; or an index may be past the end. Valgrind or MemorySanitizer can name the line"},
      {"the simulation reads an object after it was freed",
       "refer to objects by id instead of by pointer, or free them after their last use, and take no pointer "
       "into a vector that may grow; AddressSanitizer can name the line"}};
  const Surroundings all = failed.variation.surroundings;
  if (all.reuse_at_once) {
    finding.cause = "the simulation writes to an object after it was freed";
    finding.help = kCauses[2][1];
    return;
  }
  // The stack comes first, since an early fill of the heap changes the stack guard too.
  const int part =
      narrow_to_first_failure(lab, failed,
                              {fill_trial(lab, 0, 0, all.stack_fill), fill_trial(lab, all.fresh_fill, 0, 0),
                               fill_trial(lab, 0, all.freed_fill, 0)});
  if (part < 0) return;
  finding.cause = kCauses[part][0];
  finding.help = kCauses[part][1];
}

}  // namespace

extern const Check kMemoryCheck;
const Check kMemoryCheck{
    .name = "memory",
    .why =
        "memory that was never written, or was freed, holds whatever was there before, and that differs "
        "between machines, builds and runs",
    .help =
        "initialise every member and local variable, and use no object after freeing it; Valgrind and the "
        "sanitizers can name the line",
    .plan = plan_memory,
    .had_no_effect = why_knob_was_dead,
    .narrow = narrow_memory};

}  // namespace sametick::harness
