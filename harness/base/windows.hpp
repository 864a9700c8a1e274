// Includes windows.h, and converts between its UTF-16 and our UTF-8.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

namespace sametick::harness {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

inline std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(
      static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

inline std::string from_utf16(std::wstring_view wide, UINT code_page = CP_UTF8) {
  std::string text(wide.size() * 4, '\0');
  text.resize(static_cast<std::size_t>(WideCharToMultiByte(code_page, 0, wide.data(),
                                                           static_cast<int>(wide.size()), text.data(),
                                                           static_cast<int>(text.size()), nullptr, nullptr)));
  return text;
}

// The path of a library; or for null, of the program.
inline std::string module_file(HMODULE module) {
  std::wstring path(1 << 15, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
  return from_utf16(path);
}

}  // namespace sametick::harness
