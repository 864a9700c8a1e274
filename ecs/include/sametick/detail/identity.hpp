// Tells C++ types apart across modules. The address of a template's variable does not: with hidden
// visibility, or in DLLs, each module has a copy of its own.
#pragma once

#include <string_view>

namespace sametick::detail {

// A type's name with its namespaces, as the compiler spells it. It is empty if two types could share that
// spelling, as those in unnamed namespaces do.
template <class T>
constexpr std::string_view unique_name_of() {
#if defined(_MSC_VER) && !defined(__clang__)
  std::string_view name = __FUNCSIG__;  // "... unique_name_of<struct game::Ship>(void)"
  name = name.substr(0, name.rfind(">("));
  name.remove_prefix(name.find("unique_name_of<"));
#else
  std::string_view name = __PRETTY_FUNCTION__;  // "... [with T = game::Ship; ...]", or "... [T = game::Ship]"
  name.remove_prefix(name.find("T = "));
  name = name.substr(0, name.find_first_of(";]"));
#endif
  return name.find_first_of("({`") == std::string_view::npos ? name : std::string_view();
}

}  // namespace sametick::detail
