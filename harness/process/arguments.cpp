#include "process/arguments.hpp"

#ifdef _WIN32
#include "base/windows.hpp"
#elif defined(__APPLE__)
#include <crt_externs.h>
#else
#include <fstream>
#endif

namespace sametick::harness {

std::vector<std::string> utf8_arguments(int argc, char** argv) {
  std::vector<std::string> words(argv, argv + argc);
#ifdef _WIN32
  int count = 0;
  wchar_t** const typed = CommandLineToArgvW(GetCommandLineW(), &count);
  // From the end, as the program may have taken words of its own. One that it changed is left as it is.
  for (auto word = words.rbegin(); word != words.rend() && count > 0; ++word) {
    const std::wstring_view wide = typed[--count];
    if (*word == from_utf16(wide, CP_ACP)) *word = from_utf16(wide);
  }
  LocalFree(typed);
#endif
  return words;
}

std::vector<std::string> process_arguments() {
  std::vector<std::string> words;
#if defined(_WIN32)
  int count = 0;
  wchar_t** const typed = CommandLineToArgvW(GetCommandLineW(), &count);
  for (int at = 0; at < count; ++at) words.push_back(from_utf16(typed[at]));
  LocalFree(typed);
#elif defined(__APPLE__)
  words.assign(*_NSGetArgv(), *_NSGetArgv() + *_NSGetArgc());
#else
  std::ifstream file("/proc/self/cmdline", std::ios::binary);
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
#endif
  return words;
}

}  // namespace sametick::harness
