// A C++ game that records, saves included, links with the recorder's library alone, even unoptimised.
#include <cstdio>
#include <sametick/engine.hpp>

int main() {
  sametick::engine::Recorder recorder({.ring_bytes = 1 << 16});
  const auto score = recorder.schema().global<std::int32_t>("Game", "score");
  const bool is_shown = recorder.begin(0).put(score, 0, 7);
  recorder.writer().write(std::int32_t{7});
  if (is_shown && recorder.end() && recorder.close()) return 0;
  std::puts(sametick_last_error());
  return 1;
}
