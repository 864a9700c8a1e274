#include "process/call_stack.hpp"

#ifdef __linux__

#include <unwind.h>

#include "process/loaded_code.hpp"

namespace sametick::harness {
namespace {

struct StackWalk {
  std::string_view program;
  FrameVisitor visit;
  bool is_in_handler;
  std::size_t frames = 0;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* state) {
  StackWalk& walk = *static_cast<StackWalk*>(state);
  int was_interrupted_here = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted_here);
  if (was_interrupted_here != 0) walk.is_in_handler = false;
  if (walk.is_in_handler) return _URC_NO_REASON;
  if (address == 0) return _URC_END_OF_STACK;
  const LoadedCode code = find_loaded_code(was_interrupted_here != 0 ? address : address - 1);
  const std::string_view module = code.path == nullptr ? "" : *code.path == '\0' ? walk.program : code.path;
  FrameRegisters registers;
#ifdef __x86_64__
  constexpr int kFramePointer = 6;
  registers = {_Unwind_GetCFA(context), _Unwind_GetGR(context, kFramePointer)};
#endif
  walk.visit(module, code.build_id, code.offset, registers);
  return ++walk.frames < kStackFramesMax ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

void walk_own_stack(std::string_view program, bool from_signal, FrameVisitor visit) {
  StackWalk walk{.program = program, .visit = visit, .is_in_handler = from_signal};
  _Unwind_Backtrace(visit_frame, &walk);
}

}  // namespace sametick::harness

#else

namespace sametick::harness {

void walk_own_stack(std::string_view, bool, FrameVisitor) {}

}  // namespace sametick::harness

#endif
