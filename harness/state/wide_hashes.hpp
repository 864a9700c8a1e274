// Each of these has a file and compiler flags of its own. Those files include no header with inline functions
// that others use: the linker could keep the wide copy, which older CPUs cannot run.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sametick::harness {

std::uint64_t hash_avx2(const void* data, std::size_t size);
std::uint64_t hash_avx512(const void* data, std::size_t size);

}  // namespace sametick::harness
