#include "process/library_folder.hpp"

#include <filesystem>

#include "process/restart.hpp"

#ifdef _WIN32
#include "base/windows.hpp"
#else
#include <dlfcn.h>
#endif

namespace sametick::harness {
namespace {

std::filesystem::path library_file() {
  static const char kInLibrary = 0;
#ifdef _WIN32
  HMODULE module = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     &kInLibrary, &module);
  return to_utf16(module_file(module));
#else
  Dl_info info{};
  if (dladdr(&kInLibrary, &info) == 0 || info.dli_fname == nullptr) return {};
  // The loader may have found it by a relative path, before the program changed its folder.
  return std::filesystem::path(folder_at_load()) / info.dli_fname;
#endif
}

}  // namespace

std::string library_folder() {
  std::error_code ignored;
  const std::u8string folder =
      std::filesystem::canonical(library_file(), ignored).parent_path().generic_u8string();
  return {folder.begin(), folder.end()};
}

}  // namespace sametick::harness
