// The fixed sentences about each check and each cause.
#pragma once

#include "compare/result.hpp"

namespace sametick::harness {

// Any part may be empty.
struct Advice {
  // Of a check: what the guilty system then depends on. Of a cause: the cause itself, unless it needs names.
  const char* what = "";
  const char* why = "";   // Why that kind of thing happens.
  const char* help = "";  // How it is usually fixed.
};

[[nodiscard]] Advice advice_on(CheckId check);
// Where this has a part, it is more exact than the check's.
[[nodiscard]] Advice advice_on(Cause::Kind cause);
// What would make a skipped check run: "add save and load hooks". May be empty.
[[nodiscard]] const char* how_to_turn_on(const CheckResult& check);

}  // namespace sametick::harness
