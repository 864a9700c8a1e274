#include "symbols/runtimes.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "symbols/places.hpp"

namespace sametick::harness::test {
namespace {

TEST(Runtimes, AStandardLibraryIsNotTheUsersCode) {
  for (const char* file :
       {"/rustc/90b35a62/library/std/src/sys/unix/time.rs", "library/core/src/ops/function.rs",
        "/usr/src/rustc-1.63.0/library/alloc/src/vec/mod.rs",
        "/c/registry/src/x/getrandom-0.2.8/src/linux.rs", "/usr/lib/go-1.19/src/time/time.go"})
    EXPECT_TRUE(is_foreign_standard_library({.file = file, .line = 1})) << file;
  EXPECT_TRUE(is_foreign_standard_library({.function = "core::fmt::write::h0123456789abcdef"}));
  for (const char* file :
       {"/game/src/main.rs", "/game/library/core/src/world.cpp", "/game/src/runtime/vm.cpp"})
    EXPECT_FALSE(is_foreign_standard_library({.file = file, .line = 1})) << file;
  EXPECT_FALSE(is_foreign_standard_library({.function = "core::World::step"}));
}

TEST(Runtimes, AnInterpreterIsNotTheUsersCode) {
  for (const char* module : {"/usr/bin/python3.11", "/opt/lib/libpython3.12.so.1.0", "/usr/bin/mono-sgen",
                             "/usr/bin/node", "/usr/lib/liblua5.4.so.0", "/x/libSystem.Native.so"})
    EXPECT_TRUE(users_frames({{.module = module, .offset = 1}}).empty()) << module;
  for (const char* module : {"/game/monopoly", "/game/build/bin/node", "/game/python_bindings.so"})
    EXPECT_EQ(users_frames({{.module = module, .offset = 1}}).size(), 1U) << module;
}

TEST(Runtimes, SomeHaveMathsOfTheirOwn) {
  EXPECT_EQ(own_maths_of("/usr/lib/libnode.so.108"), "V8");
  EXPECT_EQ(own_maths_of("/usr/bin/python3"), "");
}

}  // namespace
}  // namespace sametick::harness::test
