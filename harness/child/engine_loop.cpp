#include "child/engine_loop.hpp"

#include <set>

#include "base/error.hpp"
#include "shim/client/link.hpp"

namespace sametick::harness {

EngineLoop::EngineLoop(const sametick_simulation& hooks, sametick_run* run) : hooks_(hooks), run_(run) {
  static std::set<const sametick_simulation*> started;
  if (hooks.teardown == nullptr && !started.insert(&hooks).second)
    throw RunError("the loop hook cannot be started again in this process, as there is no teardown hook");
}

void EngineLoop::run_hook() noexcept {
  try {
    shim::enter_stack(fiber_.stack());
    shim::call_hook(
        [](void* context) {
          const auto& loop = *static_cast<EngineLoop*>(context);
          loop.hooks_.loop(loop.run_, loop.self_);
        },
        this);
    ending_ = pace_ ? "the loop hook returned before the run was over"
                    : "the loop hook returned without calling sametick_next_tick";
  } catch (const std::exception& error) {
    ending_ = std::string("an exception left the loop hook: ") + error.what();
  } catch (...) {
    ending_ = "the loop hook threw something that is not a std::exception";
  }
}

void EngineLoop::resume(void* self, std::int64_t elapsed) {
  self_ = self;
  elapsed_ = elapsed;
  if (ending_.empty()) fiber_.resume();
  shim::leave_stack();
  if (!ending_.empty()) throw RunError(ending_);
}

std::int64_t EngineLoop::wait(Pace pace) {
  if (pace_.value_or(pace) != pace)
    throw Misuse("a loop calls either sametick_next_tick or sametick_next_frame, and not both");
  pace_ = pace;
  fiber_.yield();
  shim::enter_stack(fiber_.stack());
  return elapsed_;
}

}  // namespace sametick::harness
