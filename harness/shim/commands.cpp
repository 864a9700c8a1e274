// Programs and libraries that the simulation starts or loads. Each must be given the real names of the files
// that the simulation named after its process id (see process_id.hpp).
#include <alloca.h>
#include <unistd.h>

#include <cstdarg>

#include "shim/hook.hpp"
#include "shim/process_id.hpp"
#include "shim/program.hpp"

namespace sametick::harness::shim {

namespace {

using Words = char* const*;

// A function of its own, because a local object in dlopen's hook would prevent that hook's tail call.
[[gnu::noinline]] void* open_by_real_name(void* (*open_library)(const char*, int), const char* path,
                                          int flags) {
  return open_library(RealName(path).get(), flags);
}

// The tool tells from these notes whether the shim got into each program. An exec returns only if it fails.
template <class Execute>
int execute_noted(Execute execute, const char* program, Words arguments, Words variables) {
  report_on_process(ProgramNote::kExecuting, program);
  const int result = execute(RealName(program).get(), RealNames(arguments).get(), RealNames(variables).get());
  report_on_process(ProgramNote::kNotExecuted, program);
  return result;
}

}  // namespace

SHIM_HOOK(int, execve, const char* path, Words arguments, Words variables) {
  return execute_noted(SHIM_NEXT(execve), path, arguments, variables);
}
SHIM_HOOK(int, execvpe, const char* name, Words arguments, Words variables) {
  return execute_noted(SHIM_NEXT(execvpe), name, arguments, variables);
}
SHIM_HOOK(int, execv, const char* path, Words arguments) { return hook_execve(path, arguments, environ); }
SHIM_HOOK(int, execvp, const char* name, Words arguments) { return hook_execvpe(name, arguments, environ); }

// The list of arguments ends with null. It is kept on the stack, as a forked child may be unable to allocate.
#define SHIM_EXEC_LIST(name, execute, variables)                                                \
  SHIM_HOOK(int, name, const char* program, char* first, ...) {                                 \
    std::va_list rest;                                                                          \
    std::size_t count = 1;                                                                      \
    va_start(rest, first);                                                                      \
    for (const char* word = first; word != nullptr; word = va_arg(rest, char*)) ++count;        \
    va_end(rest);                                                                               \
    auto* arguments = static_cast<char**>(alloca(count * sizeof(char*)));                       \
    arguments[0] = first;                                                                       \
    va_start(rest, first);                                                                      \
    for (std::size_t index = 1; index < count; ++index) arguments[index] = va_arg(rest, char*); \
    const int result = execute(program, arguments, variables);                                  \
    va_end(rest);                                                                               \
    return result;                                                                              \
  }

#define SHIM_SPAWN(name)                                                                               \
  SHIM_HOOK(int, name, pid_t* child, const char* program, const void* actions, const void* attributes, \
            Words arguments, Words variables) {                                                        \
    const int error = SHIM_NEXT(name)(child, RealName(program).get(), actions, attributes,             \
                                      RealNames(arguments).get(), RealNames(variables).get());         \
    if (error == 0 && child != nullptr) report_note(ProgramNote::kSpawned, program, *child);           \
    return error;                                                                                      \
  }

// Engines load a copy of their game's library, named after the process, so that the original can be rebuilt.
// Any other name is passed on by a tail call, as the search for it starts from the caller's library.
SHIM_HOOK(void*, dlopen, const char* path, int flags) {
  const auto open_library = SHIM_NEXT(dlopen);
  if (!holds_shown_id(path)) return open_library(path, flags);
  return open_by_real_name(open_library, path, flags);
}

SHIM_EXEC_LIST(execl, hook_execve, environ)
SHIM_EXEC_LIST(execlp, hook_execvpe, environ)
SHIM_EXEC_LIST(execle, hook_execve, va_arg(rest, Words))
SHIM_SPAWN(posix_spawn)
SHIM_SPAWN(posix_spawnp)

}  // namespace sametick::harness::shim
