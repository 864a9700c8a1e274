#include "symbols/names.hpp"

#include <cstdlib>
#include <filesystem>
#include <memory>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

#include "base/files.hpp"

namespace sametick::harness {
namespace {

std::string demangled(const std::string& symbol) {
#if __has_include(<cxxabi.h>)
  if (!symbol.starts_with("_Z")) return symbol;  // Or a C function `f` would be read as the type float.
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (text) return text.get();
#endif
  return symbol;
}

std::string without_parameters(const std::string& signature) {
  int depth = 0;
  for (std::size_t at = signature.rfind(')') + 1; at-- > 0;) {
    depth += signature[at] == ')' ? 1 : signature[at] == '(' ? -1 : 0;
    if (depth == 0) return signature.substr(0, at);
  }
  return signature;
}

// A template's signature begins with the type that it returns: "std::pair<int, int> split<int>".
std::string without_result_type(const std::string& name) {
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at < std::min(name.size(), name.find("operator")); ++at) {
    if (name[at] == '<' || name[at] == '(') ++depth;
    if (name[at] == '>' || name[at] == ')') --depth;
    // The `const` of a member function that holds a lambda belongs to the name.
    if (name[at] == ' ' && depth == 0 && name.compare(at, 8, " const::") != 0) begin = at + 1;
  }
  return name.substr(begin);
}

}  // namespace

std::string variable_name(const std::string& symbol) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  std::string name = demangled(symbol.substr(0, symbol.find_first_of(".@", 1)));
  for (std::size_t at = 0; (at = name.find(kAnonymous)) != std::string::npos;)
    name.erase(at, kAnonymous.size());
  return name;
}

std::string function_name(const std::string& symbol) {
  return without_result_type(without_parameters(variable_name(symbol)));
}

std::string short_path(const std::string& path) {
  const std::string here = working_folder() + "/";
  const std::string plain = std::filesystem::path(path).lexically_normal().generic_string();
  return plain.starts_with(here) ? plain.substr(here.size()) : plain;
}

}  // namespace sametick::harness
