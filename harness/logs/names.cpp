#include "logs/names.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "logs/values.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {

NameMeaning meaning_of(std::string_view name, const LogOptions& options) {
  const auto is_flagged = [&](const std::string& flag) {
    return !flag.empty() && folded_name(flag) == folded_name(name);
  };
  if (is_flagged(options.tick_column)) return {.tick = NameMeaning::kNamedByFlag};
  if (is_flagged(options.id_column)) return {.entity = NameMeaning::kNamedByFlag};
  if (is_flagged(options.hash_column)) return {.hash = NameMeaning::kNamedByFlag};

  // The patterns see `EntityID`, `entity id` and `entity-id` all as `entity_id`.
  static const RE2 word_start("([a-z0-9])([A-Z])|[ -]+");
  static const RE2 tick(
      "((sim|game|net|logic|physics|world|server|fixed|time|global)_?)?(tick|frame|turn|step)"
      "(_?(id|no|nr|num|number|index|idx|count))?");
  static const RE2 entity(
      "(entity|ent|unit|actor|agent|object|obj|body|net|e|u|gu|uu)_?id|entity_(name|index)");
  static const RE2 hash("(.*?)_?(hash|checksum|crc|digest|md5|sha)_?\\d*|(hash|checksum|crc)_.*");
  static const RE2 whole_state("((state|world|game|sim|simulation|sync|frame|tick|full|total|xx)_?)*");
  static const RE2 match("(episode|match|game|run|session|trial)(_?(id|no|nr|num|number|index|idx))?");
  static const RE2 time(
      "time|(^|[_.])(t|ts|dt|ms|us|ns|[mun]?secs?|seconds|millis|micros|nanos|date|clock|wall|"
      "elapsed|duration|fps|cpu|ping|rtt|latency|mem|memory|bytes)($|[_.\\W])");
  std::string words(name);
  RE2::GlobalReplace(&words, word_start, "\\1_\\2");
  words = ascii_lower(words);
  NameMeaning meaning{.is_match = RE2::FullMatch(words, match), .is_time = RE2::PartialMatch(words, time)};
  if (RE2::FullMatch(words, tick)) meaning.tick = words == "tick" ? 3 : words.size() <= 5 ? 2 : 1;
  meaning.entity = words == "entity" ? 3 : words == "id" ? 2 : RE2::FullMatch(words, entity) ? 1 : 0;
  std::string of_what;
  std::string leading;
  if (!meaning.is_time && RE2::FullMatch(words, hash, &of_what, nullptr, &leading))
    meaning.hash = leading.empty() && RE2::FullMatch(of_what, whole_state) ? 2 : 1;
  return meaning;
}

std::string folded_name(std::string_view name) {
  utf8proc_uint8_t* folded = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, std::free);
  return size < 0 ? ascii_lower(name) : std::string(folded, folded + size);
}

std::optional<std::size_t> RoleChoice::winner(const char* role) const {
  if (!rival_.empty()) {
    throw BadRow(fmt::format("both `{}` and `{}` could be the {}; choose one with --{}-column", rival_, name_,
                             role, role));
  }
  return claim_ > 0 ? std::optional(index_) : std::nullopt;
}

}  // namespace sametick::harness
