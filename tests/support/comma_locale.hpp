// A game may call setlocale before it calls us.
#pragma once

#include <gtest/gtest.h>

#include <clocale>
#include <cstdlib>
#include <locale>

#include "base/files.hpp"
#include "base/text.hpp"

namespace sametick::harness::test {

// While it lives, C and C++ write 1.000,5 as Germans do. The locale is compiled here, as few machines have
// it.
class CommaLocale {
 public:
  CommaLocale() {
    const std::string command = "localedef -i de_DE -f ISO-8859-1 " + shell_word(folder_.path() + "/de_DE");
    EXPECT_EQ(std::system(command.c_str()), 0) << "it needs the package `locales`";
    setenv("LOCPATH", folder_.path().c_str(), 1);
    std::locale::global(std::locale("de_DE"));
    EXPECT_EQ(std::strtod("1,5", nullptr), 1.5);
  }
  CommaLocale(const CommaLocale&) = delete;
  CommaLocale& operator=(const CommaLocale&) = delete;
  ~CommaLocale() {
    std::locale::global(std::locale::classic());
    unsetenv("LOCPATH");
  }

 private:
  TempFolder folder_;
};

}  // namespace sametick::harness::test
