// What debug information tells of one function's variables. Only for this folder, and only with libdw.
#pragma once

#ifdef SAMETICK_HAS_LIBDW

#include "symbols/type_reader.hpp"

namespace sametick::harness {

// These two are explained in debug_types.hpp. `address` is as the debug information counts it.
[[nodiscard]] std::vector<LocalVariable> locals_of(TypeReader& types, Dwarf_Die function, Dwarf_Addr address,
                                                   const StackFrame& frame);
[[nodiscard]] const DebugType* type_allocated_in(TypeReader& types, Dwarf_Die function, Dwarf_Addr address,
                                                 std::uint64_t size);

}  // namespace sametick::harness

#endif
