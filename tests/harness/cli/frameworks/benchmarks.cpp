#include <sametick/benchmark.hpp>

SAMETICK_BENCHMARK("scenarios/walk.toml");
