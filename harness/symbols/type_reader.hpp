// Turns DWARF's entries into DebugTypes. Only for this folder, and only with libdw.
#pragma once

#ifdef SAMETICK_HAS_LIBDW

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "symbols/debug_types.hpp"

namespace sametick::harness {

[[nodiscard]] std::vector<Dwarf_Die> children_of(Dwarf_Die parent);
[[nodiscard]] const char* entry_text(Dwarf_Die entry, unsigned attribute);
[[nodiscard]] std::optional<Dwarf_Word> entry_number(Dwarf_Die entry, unsigned attribute);
[[nodiscard]] Declaration declaration_of(Dwarf_Die entry);

class TypeReader {
 public:
  // A unit often only declares a class that another defines. Add all definitions before asking for a type.
  void add_definition(Dwarf_Die entry);
  // Of a variable. Never null.
  [[nodiscard]] const DebugType* type_of(Dwarf_Die variable);
  // Null unless the name is that of exactly one class.
  [[nodiscard]] const DebugType* named(std::string_view name);

 private:
  const DebugType* read_type_of(Dwarf_Die owner);
  const DebugType* read(Dwarf_Die entry);
  void read_number(Dwarf_Die entry, DebugType& type);
  void read_array(Dwarf_Die entry, DebugType& type);
  void read_struct(Dwarf_Die entry, DebugType& type);
  const DebugType* with_all_it_refers_to(const DebugType* type);

  std::deque<DebugType> types_;
  DebugType void_;
  std::unordered_map<const void*, const DebugType*> by_entry_;
  std::unordered_map<const void*, const char*> aliases_;  // In C, a struct often has only a typedef's name.
  std::unordered_map<std::string_view, std::optional<Dwarf_Die>> definitions_;  // Empty if ambiguous.
  // Pointers and template arguments are read last, as they lead in circles, and far.
  std::vector<std::pair<const DebugType**, Dwarf_Die>> postponed_;
};

}  // namespace sametick::harness

#endif
