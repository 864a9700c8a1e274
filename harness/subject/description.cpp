#include "subject/description.hpp"

#include "base/error.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {

void add_own_phases(std::vector<Phase>& phases) {
  phases.push_back({.name = "script"});
  for (const char* hook : {"setup", "tick", "frame", "present", "save", "load"}) {
    phases.push_back({.name = hook, .is_hook = true});
  }
}

void encode(const Description& description, pb::Description& out) {
  encode(TraceHeader{.schema = description.schema, .phases = description.phases, .build = description.build},
         *out.mutable_header());
  for (const Param& param : description.params) {
    pb::Description::Param& message = *out.add_params();
    message.set_name(param.name);
    encode(param.fallback, *message.mutable_fallback());
  }
  for (const std::string& hook : description.hooks) out.add_hooks(hook);
  for (const auto& [check, reason] : description.skips) {
    pb::Description::Named& message = *out.add_skips();
    message.set_name(check);
    message.set_text(reason);
  }
  for (const LintFinding& finding : description.lint) {
    pb::Description::Lint& message = *out.add_lint();
    message.set_is_error(finding.is_error);
    message.set_message(finding.message);
    message.set_fix(finding.fix);
  }
  out.set_has_own_lint(description.has_own_lint);
}

Description decode(const pb::Description& message) {
  TraceHeader header = decode(message.header());
  if (header.phases.size() < static_cast<std::size_t>(OwnPhase::kCount)) {
    throw InputError("the description lacks the harness's own phases");
  }
  Description description{.schema = std::move(header.schema),
                          .phases = std::move(header.phases),
                          .hooks = {message.hooks().begin(), message.hooks().end()},
                          .has_own_lint = message.has_own_lint(),
                          .build = std::move(header.build),
                          .revision = message.revision()};
  for (const auto& param : message.params())
    description.params.push_back({param.name(), decode(param.fallback())});
  for (const auto& skip : message.skips()) description.skips[skip.name()] = skip.text();
  for (const auto& lint : message.lint())
    description.lint.push_back({lint.is_error(), lint.message(), lint.fix()});
  return description;
}

}  // namespace sametick::harness
