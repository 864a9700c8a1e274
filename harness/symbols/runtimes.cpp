#include "symbols/runtimes.hpp"

#include <re2/re2.h>

#include <utility>

namespace sametick::harness {
namespace {

bool is_found_in(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

}  // namespace

bool is_interpreter_module(std::string_view path) {
  static const RE2 modules(
      R"((^|/)(lib)?(python|pypy|mono|mono-sgen|monosgen|mono-native|dotnet|coreclr|clrjit|hostfxr|hostpolicy|)"
      R"(lua|luajit|ruby|perl|php|java|jvm|jli|julia|ffi)[-.0-9]*(t?\.so[.0-9]*)?$|)"
      R"(/lib-dynload/|/libSystem\.[A-Za-z.]+\.so$|/Microsoft\.NETCore\.App/|-packages/numpy/|/libuv\.so)");
  return is_found_in(path, modules) || own_maths_of(path) == "V8";
}

bool is_foreign_standard_library(const SourceLocation& location) {
  // Rust's, with the crates that stand in for it; then Go's, Zig's and D's.
  static const RE2 files(R"((^|/)library/(std|core|alloc)/src/.*\.rs$|^/rustc?/.*\.rs$|)"
                         R"(/(getrandom|rand|rand_core|hashbrown)-[0-9][^/]*/src/.*\.rs$|)"
                         R"(^/usr/(local|lib|share)/go(lang|-[.0-9]+)?/src/|/src/runtime/[^/]+\.go$|)"
                         R"(/lib/(zig/)?std/.*\.zig$|/include/d/.*\.d$)");
  // A C++ game may have a namespace `core` too, but its names do not end in Rust's hash.
  static const RE2 functions(R"(^_?(<|\$LT\$)?(std|core|alloc)(::|\.\.).*::h[0-9a-f]{16}$|^__rust_)");
  static const RE2 rust_library(R"(/libstd-[0-9a-f]+\.so$)");
  if (is_found_in(location.module, rust_library)) return true;
  return location.file.empty() ? is_found_in(location.function, functions)
                               : is_found_in(location.file, files);
}

std::string own_maths_of(std::string_view path) {
  // A user's own program may well be called `node`.
  constexpr const char* kNode =
      R"(^/(usr|opt)/.*bin/node(js)?$|/node[^/]*/(.*/)?bin/node$|/lib(node|v8)\.so)";
  static const std::pair<RE2, const char*> known[] = {{R"(/_multiarray_umath\.)", "numpy"},
                                                      {R"(/libtorch_cpu\.)", "PyTorch"},
                                                      {R"(/jaxlib/)", "JAX"},
                                                      {kNode, "V8"},
                                                      {R"(/libjvm\.so)", "the Java runtime"},
                                                      {R"(/libjulia[-.])", "Julia"}};
  for (const auto& [pattern, name] : known) {
    if (is_found_in(path, pattern)) return name;
  }
  return {};
}

}  // namespace sametick::harness
