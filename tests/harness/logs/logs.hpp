#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compare/diff.hpp"
#include "logs/inspect.hpp"
#include "support/refusal.hpp"
#include "support/saved_text.hpp"

namespace sametick::harness::test {

using testing::HasSubstr;
using testing::StartsWith;

// The files of a test are named `a` and `b`, and messages come without their folder.
class Logs : public testing::Test {
 protected:
  std::string save(const std::string& name, const std::string& bytes) {
    std::string path = folder_.path() + '/' + name;
    OutputFile file(path);
    file.write(bytes);
    file.close();
    return path;
  }

  // "agree on 1..3", "tick 2: entity 7 hp 5 vs 6", or "error: " and its message. Fills `notes_`.
  std::string diff(const std::string& a, const std::string& b) {
    notes_.clear();
    std::string text;
    try {
      const ComparisonResult result = diff_files({save("a", a), save("b", b)}, options_);
      result_ = result;
      notes_ = replaced(join(result.finding.notes, "\n"), folder_.path() + '/', "");
      text = summary(result);
    } catch (const InputError& error) {
      text = std::string("error: ") + error.what();
    }
    return replaced(text, folder_.path() + '/', "");
  }

  std::string diff_with_itself(const std::string& log) { return diff(log, log); }

  std::string exported(const std::string& bytes, std::optional<Tick> tick = {}) {
    StringSink sink;
    export_jsonl(save("a", bytes), {}, tick, sink);
    return sink.bytes;
  }

  TempFolder folder_;
  CompareOptions options_;
  ComparisonResult result_;
  std::string notes_;

 private:
  static std::string summary(const ComparisonResult& result) {
    if (result.status == Status::kPass) {
      return "agree on " + std::to_string(result.compared->first) + ".." +
             std::to_string(result.compared->second);
    }
    if (result.status != Status::kFail) return "error: " + result.error;
    const Divergence& divergence = result.finding.divergence.value();
    const std::string tick = "tick " + std::to_string(divergence.tick) + ": ";
    if (divergence.state.first.empty()) return tick + divergence.digest_a + " vs " + divergence.digest_b;
    const FieldDifference& first = divergence.state.first[0];
    return tick + (!first.entity_text.empty() ? "entity " + first.entity_text + ' ' : "") + first.name() +
           ' ' + first.a.text + " vs " + first.b.text;
  }
};

}  // namespace sametick::harness::test
