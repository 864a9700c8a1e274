// Only for this folder, and only with libdw.
#pragma once

#ifdef SAMETICK_HAS_LIBDW

#include <elfutils/libdwfl.h>

#include <memory>
#include <string>

namespace sametick::harness {

// A program or library, with its separate debug file if it has one on this machine.
struct OpenModule {
  OpenModule(const std::string& path, const std::string& build_id);

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session;
  Dwfl_Module* module = nullptr;  // Null if the file cannot be used.
  Dwarf* dwarf = nullptr;         // Null if it has no debug information.
  // What libdw adds to the addresses of the symbols, and to those of the debug information.
  Dwarf_Addr symbol_bias = 0;
  Dwarf_Addr debug_bias = 0;
};

}  // namespace sametick::harness

#endif
