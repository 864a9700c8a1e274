// A program is started again for each run, whatever started it, and whatever else it links.
#include "abacus.hpp"

namespace sametick::harness::test {
namespace {

class Starting : public Abacus {
 protected:
  Starting() { EXPECT_EQ(sh("mkdir far && mv scenarios far").exit_code, 0); }

  // The fault shows only if the shim is loaded, and the printed command must find it again.
  void expect_verifies(const std::string& program) const {
#ifndef SAMETICK_SANITIZED
    const Verdict verdict = ask(program + " verify --checks libm --set habits=takes-sine");
    ASSERT_THAT(verdict.causes(), ElementsAre("libm")) << verdict.output;
    EXPECT_THAT(ask(verdict.check("libm").at("reproduce")).causes(), ElementsAre("libm"));
#endif
    EXPECT_EQ(ask(program + " verify --checks repeat --runs 1").output.exit_code, 0);
  }

  [[nodiscard]] std::string script() const {
    EXPECT_EQ(
        sh("cp " + shell_word(absolute_path("tests/harness/verdicts/abacus/script.py")) + " .").exit_code, 0);
    return "/usr/bin/python3 -S script.py " + shell_word(program("../lib/libabacus-plugin.so")) + " far";
  }
};

TEST_F(Starting, ByARelativePathWithArgumentsOfItsOwnAndALaterChdir) {
  ASSERT_EQ(sh("cp " + abacus("-wandering") + " game").exit_code, 0);
  expect_verifies("./game far");
}

TEST_F(Starting, ThroughTheLoader) {
  const std::string loader = "$(ldd " + abacus() + " | grep -o '/[^ ]*/ld-[^ ]*' | head -1) ";
  EXPECT_EQ(ask("cd far; " + loader + abacus() + " verify --checks repeat,restore").output.exit_code, 0);
}

#ifndef SAMETICK_SANITIZED  // An interpreter cannot load a sanitized library.
TEST_F(Starting, ByAnInterpreterWhoseScriptLeavesItsFolderFirst) { expect_verifies(script()); }

// Behind a launcher the child has a thread, which is still running when the library is unloaded.
TEST_F(Starting, UnloadingTheLibraryIsSafe) {
  const Verdict verdict =
      ask(R"(printf '%s\n' 'exec "$@" 40<&-' >remote; )" + abacus() +
          " verify far/scenarios --checks repeat --runs 1 --exec " + shell_word("bash remote " + script()));
  EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output;
}
#endif

TEST_F(Starting, AGameWithItsOwnVersionsOfOurLibrariesIsRecordedAndDriven) {
  ASSERT_EQ(sh(abacus("-equipped") + " a.trace").exit_code, 0);
  EXPECT_THAT(sh(abacus() + " inspect a.trace --jsonl").out, HasSubstr("Packet"));
  ASSERT_EQ(sh("mv far/scenarios .").exit_code, 0);
  expect_verifies(abacus("-equipped"));
}

TEST_F(Starting, AMissingToolIsABrokenInstallation) {
  const Output output = sh("mkdir lib; cp -P " + shell_word(program("../lib")) +
                           "/libsametick.so* lib; LD_LIBRARY_PATH=lib " + abacus() + " list");
  EXPECT_EQ(output.exit_code, 3);
  EXPECT_THAT(output.err, HasSubstr("lib/sametick-tool is missing"));
}

}  // namespace
}  // namespace sametick::harness::test
