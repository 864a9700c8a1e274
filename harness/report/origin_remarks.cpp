#include "report/origin_remarks.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

using Kind = Origin::Kind;

// What has no name in the code is described instead, and gets no quotes.
std::string name_of(const Origin& origin, const char* if_unknown = "a variable") {
  const std::string& name = origin.variable;
  if (name.empty()) return if_unknown;
  if (name.starts_with("a byte ") || name.starts_with("byte ") || name.starts_with("the padding "))
    return name;
  return fmt::format("`{}`{}", name, origin.entity.empty() ? "" : " of entity " + origin.entity);
}

std::string difference_in_words(const Origin& origin, const std::string& run_a, const std::string& run_b) {
  if (origin.reordered) return "has the same contents in another order";
  if (origin.a != origin.b) return fmt::format("is {} ({}) vs {} ({})", origin.a, run_a, origin.b, run_b);
  const bool is_container = origin.a.ends_with("element") || origin.a.ends_with("elements");
  return is_container ? fmt::format("has {} in both runs, but not the same ones", origin.a) : "differs";
}

std::string proof_by_copying(const Origin& origin) {
  if (!origin.proved) return {};
  std::vector<std::string> company;
  if (origin.others > 0) company.push_back(fmt::format("{} more like it", origin.others));
  if (origin.together > 0) company.push_back(counted(origin.together, "other variable"));
  return fmt::format("; copying it to the other run{} removes the divergence",
                     company.empty() ? "" : ", with " + in_words(company) + ",");
}

std::string origin_in_words(const Origin& origin, const Finding& finding) {
  const std::string blocks =
      origin.variable.empty() ? "the blocks that one line allocates" : name_of(origin) + " objects";
  const std::string company =
      origin.together > 0 ? ", with the blocks of " + counted(origin.together, "other line") + "," : "";
  switch (origin.kind) {
    case Kind::kVariable:
      return fmt::format("{} {}{}", name_of(origin),
                         difference_in_words(origin, finding.name_a, finding.name_b),
                         proof_by_copying(origin));
    case Kind::kShared:
      return fmt::format("{} depends on the order of the jobs: it {}{}", name_of(origin),
                         difference_in_words(origin, "jobs in order", "reversed"), proof_by_copying(origin));
    case Kind::kUnset:
      return fmt::format("{} is read before it is written; filling only that{} changes the run",
                         name_of(origin, "memory"), company);
    case Kind::kFreed:
      return fmt::format("{} is read after it is freed; overwriting only that{} changes the run",
                         name_of(origin, "a block"), company);
    case Kind::kAddresses:
      return fmt::format("the addresses of {} matter; moving only those{} changes the run", blocks, company);
    case Kind::kReused:
      return fmt::format(
          "{} are still used after they are freed; giving only their addresses{} to new objects changes the "
          "run",
          blocks, company);
    case Kind::kLastWriter:
      return fmt::format("{} got its value here; the cause lies in this line, or in what it reads",
                         name_of(origin));
    case Kind::kSuspect:
      return !origin.places.empty() && origin.places[0].role == Role::kCalled
                 ? "a call that can cause this; no experiment has singled it out"
                 : "the first line at which the two runs behave differently, which may be harmless";
    case Kind::kCall:
      break;
  }
  return {};
}

std::string place_in_words(const OriginPlace& place) {
  std::string text =
      fmt::format("{} at {}", place.frees ? "freed" : word_for(place.role), place_text(place.location));
  const std::string& function = place.location.function;
  if (!place.location.file.empty() && !function.empty())
    text += function.ends_with("operator()") ? " in a lambda" : " in " + function;
  if (place.hook == Hook::kSetup) {
    text += ", in set-up";
  } else if (place.tick && place.hook != Hook::kNone) {
    text += fmt::format(", in the {} hook after tick {}", hook_name(place.hook), *place.tick);
  } else if (place.tick) {
    text += fmt::format(", on tick {}", *place.tick);
  }
  if (place.pass == Pass::kEarlierMatch) return text + " of the earlier match";
  if (place.pass == Pass::kRolledBack) return text + ", which was rolled back";
  return place.run.empty() ? text : fmt::format("{} ({})", text, place.run);
}

// One line that wrote at one moment in both runs is given once.
std::vector<OriginPlace> distinct_places(const Origin& origin) {
  std::vector<OriginPlace> places;
  for (const OriginPlace& place : origin.places) {
    OriginPlace in_last_run = place;
    if (!places.empty()) in_last_run.run = places.back().run;
    if (!place.run.empty() && !places.empty() &&
        place_in_words(in_last_run) == place_in_words(places.back())) {
      places.back().run = "both runs";
    } else {
      places.push_back(place);
    }
  }
  return places;
}

std::string help_for_variable(const Origin& origin, const Trial& trial) {
  const Variation& variation = trial.variation;
  const std::string name = fmt::format("`{}`", origin.variable);
  if (origin.variable.ends_with("() state")) {
    return "the C library has one generator for the whole process, which no save holds; give the rules a "
           "generator of their own, inside the saved state";
  }
  if (origin.reordered)
    return "visit the elements of " + name + " in an order that follows from the state, such as sorted by id";
  if (variation.presented_player > 0)
    return "keep the rules from reading " + name + ", or let drawing work on a copy of it";
  if (variation.frame_rate > 0)
    return "change " + name + " only in the fixed step, or keep the rules from reading it";
  if (variation.abandoned_ticks > 0)
    return "reset " + name + " in set-up, or keep it in the match's own state";
  if (!variation.rollback_ticks.empty()) return "save and load " + name + " too, or reset it on every load";
  if (!variation.save_ticks.empty()) return "let the save hook leave " + name + " as it is";
  if (!trial.start && variation.reload_ticks.empty()) return {};
  return "save " + name + " too, or always compute it from saved state";
}

}  // namespace

std::vector<Remark> origin_remarks(const Finding& finding) {
  std::vector<Remark> remarks;
  for (const Origin& origin : finding.origins) {
    if (origin.kind != Kind::kCall)
      remarks.push_back({origin.kind == Kind::kSuspect ? "suspect" : "origin",
                         printable(origin_in_words(origin, finding))});
    for (const OriginPlace& place : distinct_places(origin)) {
      // A call has a remark of its own already, so it is repeated only to quote its line.
      if (origin.kind == Kind::kCall && place.source.empty()) continue;
      remarks.push_back({"", printable(place_in_words(place))});
      if (!place.source.empty()) remarks.push_back({"", "  | " + printable(place.source)});
    }
  }
  for (const std::string& part : finding.unread) remarks.push_back({"unread", printable(part)});
  return remarks;
}

std::string help_for_origin(const Finding& finding) {
  if (finding.origins.empty() || !finding.diagnosis.trial) return {};
  const Origin& origin = finding.origins.front();
  const std::string name = name_of(origin, "it");
  switch (origin.kind) {
    case Kind::kVariable:
      return help_for_variable(origin, *finding.diagnosis.trial);
    case Kind::kShared:
      return origin.reordered ? "sort " + name +
                                    " once all the jobs have ended, or give each job a list of its own and "
                                    "join those in order"
                              : "do not share it between jobs: give each job its own, or a copy from before "
                                "the batch, and combine their results in the order of the jobs";
    case Kind::kUnset:
      if (origin.variable.starts_with("a byte ")) return "check the index, and the size that is allocated";
      if (origin.variable.starts_with("the padding "))
        return "hash and compare member by member, not the bytes of the struct";
      return "give " + name + " an initial value where it is declared or allocated";
    case Kind::kFreed:
      return "refer to that object by id instead of by pointer, or free it after its last use; a pointer "
             "into a vector is stale once the vector grows";
    case Kind::kAddresses:
      return origin.variable.empty()
                 ? ""
                 : "key maps and sets by id instead of by `" + origin.variable +
                       "*`, break ties by id, and let no address reach the state or a seed";
    default:
      return {};
  }
}

}  // namespace sametick::harness
