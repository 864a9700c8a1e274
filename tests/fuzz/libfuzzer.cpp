// What libFuzzer calls.
#include <cstdint>

#include "base/files.hpp"
#include "target.hpp"

// Adds the seeds to the corpus, if the last argument is one.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::string corpus = (*arguments)[*count - 1];
  if (!sametick::harness::is_folder(corpus)) return 0;
  int number = 0;
  for (const std::string& seed : sametick::fuzz::seeds())
    sametick::harness::replace_file(corpus + "/seed-" + std::to_string(++number), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  sametick::fuzz::try_input({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
