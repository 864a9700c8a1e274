// What the name of a column or key says about its meaning.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "logs/options.hpp"

namespace sametick::harness {

struct NameMeaning {
  // How strongly the name claims each role: 0 for not at all, and kNamedByFlag at most.
  std::uint8_t tick = 0;
  std::uint8_t entity = 0;
  std::uint8_t hash = 0;  // 1 for the hash of some part, such as `map_hash`; more for that of all the state.
  bool is_match = false;  // It numbers matches or episodes.
  bool is_time = false;   // Or another measure of the machine, which differs from run to run.
  static constexpr std::uint8_t kNamedByFlag = 4;
};

[[nodiscard]] NameMeaning meaning_of(std::string_view name, const LogOptions& options);
// The same for names that differ only in letter case, or in how their accents are encoded.
[[nodiscard]] std::string folded_name(std::string_view name);

// Finds the name with the strongest claim to one role.
class RoleChoice {
 public:
  void offer(std::size_t index, std::string_view name, std::uint8_t claim) {
    if (claim == 0 || claim < claim_) return;
    rival_ = claim == claim_ ? name_ : std::string_view();
    claim_ = claim;
    index_ = index;
    name_ = name;
  }
  // Throws BadRow if two names have the same claim. `role` is "tick" or "id", as in the flag.
  [[nodiscard]] std::optional<std::size_t> winner(const char* role) const;
  [[nodiscard]] std::uint8_t claim() const { return claim_; }

 private:
  std::uint8_t claim_ = 0;
  std::size_t index_ = 0;
  std::string_view name_;
  std::string_view rival_;
};

}  // namespace sametick::harness
