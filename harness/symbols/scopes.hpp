// Finds the functions and blocks that hold an instruction. Only for this folder, and only with libdw.
#pragma once

#ifdef SAMETICK_HAS_LIBDW

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <map>
#include <optional>
#include <vector>

namespace sametick::harness {

// Address ranges, each with the entry of the debug information that covers it.
class RangeIndex {
 public:
  void add(Dwarf_Die entry, Dwarf_Die owner) {
    Dwarf_Addr base = 0, begin = 0, end = 0;
    for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &begin, &end)) > 0;) {
      // Linkers leave the code that they dropped at address 0 or 1.
      if (begin > 1 && begin < end) ranges_.try_emplace(begin, end, owner);
    }
  }

  [[nodiscard]] std::optional<Dwarf_Die> at(Dwarf_Addr address) const {
    const auto next = ranges_.upper_bound(address);
    if (next == ranges_.begin()) return std::nullopt;
    const auto& [end, owner] = std::prev(next)->second;
    return address < end ? std::optional(owner) : std::nullopt;
  }

 private:
  std::map<Dwarf_Addr, std::pair<Dwarf_Addr, Dwarf_Die>> ranges_;  // By their beginnings.
};

// The function, and then the blocks and inlined calls inside it that hold the address, from the outside in.
[[nodiscard]] inline std::vector<Dwarf_Die> scopes_at(Dwarf_Die function, Dwarf_Addr address) {
  std::vector<Dwarf_Die> scopes = {function};
  Dwarf_Die scope;
  for (int status = dwarf_child(&function, &scope); status == 0;) {
    if (dwarf_haspc(&scope, address) != 1) {
      status = dwarf_siblingof(&scope, &scope);
      continue;
    }
    scopes.push_back(scope);
    status = dwarf_child(&scope, &scope);
  }
  return scopes;
}

}  // namespace sametick::harness

#endif
