// Tries a target's seeds, and then the files that are named: inputs that once showed a fault.
#include <span>

#include "base/files.hpp"
#include "target.hpp"

using namespace sametick;

int main(int count, char** arguments) try {
  // From seeds that are refused, a fuzzer would never get past the first check.
  for (const std::string& seed : fuzz::seeds()) fuzz::claim(fuzz::try_input(seed), "every seed is valid");
  for (const char* path : std::span(arguments + 1, arguments + count)) {
    std::fprintf(stderr, "%s\n", path);
    fuzz::try_input(harness::read_file(path, 1 << 20));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
