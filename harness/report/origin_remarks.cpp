#include "report/origin_remarks.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

std::string origin_in_words(const Origin& origin, const Finding& finding) {
  std::string text = fmt::format("`{}` ", origin.variable);
  if (origin.reordered) {
    text += "has the same contents in another order";
  } else if (origin.a == origin.b) {
    text += origin.a.ends_with("element") || origin.a.ends_with("elements")
                ? fmt::format("has {} in both runs, but not the same", origin.a)
                : "differs";
  } else {
    text += fmt::format("is {} ({}) vs {} ({})", origin.a, finding.name_a, origin.b, finding.name_b);
  }
  if (!origin.proved) return text;
  std::vector<std::string> company;
  if (origin.others > 0) company.push_back(fmt::format("{} more like it", origin.others));
  if (origin.together > 0) company.push_back(counted(origin.together, "other variable"));
  return fmt::format("{}; copying it across{} removes the divergence", text,
                     company.empty() ? "" : ", with " + in_words(company) + ",");
}

std::string place_in_words(const OriginPlace& place) {
  std::string text = place_text(place.location);
  if (!place.location.file.empty() && !place.location.function.empty())
    text += " in " + place.location.function;
  if (place.hook == Hook::kSetup) {
    text += ", in set-up";
  } else if (place.tick && place.hook != Hook::kNone) {
    text += fmt::format(", in the {} hook at tick {}", hook_name(place.hook), *place.tick);
  } else if (place.tick) {
    text += fmt::format(", on tick {}", *place.tick);
  }
  return place.run.empty() ? text : fmt::format("{} ({})", text, place.run);
}

}  // namespace

std::vector<Remark> origin_remarks(const Finding& finding) {
  std::vector<Remark> remarks;
  for (const Origin& origin : finding.origins) {
    if (!origin.variable.empty()) remarks.push_back({"origin", printable(origin_in_words(origin, finding))});
    if (origin.variable.empty() && !origin.places.empty() && origin.places[0].role == Role::kAllocated) {
      remarks.push_back(
          {"origin",
           fmt::format(
               "the blocks of one line; varying only these{} gives the divergence",
               origin.together > 0 ? ", and those of " + counted(origin.together, "other line") + "," : "")});
    }
    for (const OriginPlace& place : origin.places) {
      // A call has a remark of its own already, so it is repeated only to quote its line.
      if (place.role == Role::kCalled && place.source.empty()) continue;
      remarks.push_back(
          {"", printable(fmt::format("{} at {}", kRoleNames[static_cast<std::size_t>(place.role)],
                                     place_in_words(place)))});
      if (!place.source.empty()) remarks.push_back({"", "  | " + printable(place.source)});
    }
  }
  for (const std::string& part : finding.unread) remarks.push_back({"unread", printable(part)});
  return remarks;
}

}  // namespace sametick::harness
