// The child's side of the shim. Without a shim every function here does nothing, and the report says why.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "shim/client/surroundings.hpp"

namespace sametick::harness::shim {

// The first thing that a pinned child does, before it reads its request or starts a thread. If the parent has
// not preloaded the shim, this executes the program again with it and with `layout` in force. It returns in
// that new process, or where the shim cannot load.
void load(char** argv, unsigned layout);

// That of this process's runtime. It is to be set before `load`.
[[nodiscard]] RuntimeEnvironment& runtime_environment();

// Until the next call, what this thread asks of the system is blamed on this line of a runtime; 0 for none.
void set_place(std::uint32_t place);

// Whether this process was started with the shim. `load` then executes nothing, and may be called again.
[[nodiscard]] bool is_preloaded();

// Throws a RunError if the shim should have loaded, and did not.
void require_sound_installation();

// Nothing unless this process has the shim.
[[nodiscard]] std::optional<Preloadable> preloadable();

// Tests the settings of this run, and puts them in force. Throws as require_sound_installation does.
void configure(const Surroundings& surroundings, bool name_callers);

// The shim acts on this thread, and on the threads that it starts, from enter to leave. The child enters as
// it calls a hook or returns into one, and leaves as a hook returns or calls back. They do not nest.
void enter();
void leave();

// Around the hooks that show or save state, which run more often when more detail is recorded: they see the
// same surroundings, but what they do must not move the simulation's heap, clock or entropy.
void enter_aside();
void leave_aside();

// Around the script. Its edits are no part of the game, so they run in undisturbed floating-point modes.
void spare_floats(bool is_spared);

// Calls a hook, once it has been entered, so that its local variables lie on the filled stack.
void call_hook(void (*body)(void*), void* context);

// Around the time in which a hook runs on a stack of its own, so that this stack is filled too.
void enter_stack(std::span<char> stack);
void leave_stack();

// Before each frame, once set-up is done. Disturbs the floating-point modes, as a driver or a plug-in might.
void begin_frame();

// Before each tick, and with 0 before each set-up. Pinned entropy is a function of the tick, so that a run
// that was restored or rolled back draws what the baseline drew.
void begin_tick(std::uint64_t tick);

// Makes live_blocks list the blocks that the engine's own pools hand out from now on.
void keep_pool_blocks();

// Pairs of address and size, for up to `most` blocks of the simulation's heap and pools.
[[nodiscard]] std::vector<std::uint64_t> live_blocks(std::size_t most);

// Whether this is where the shim puts the memory that the simulation maps for itself.
[[nodiscard]] bool has_placed(std::uint64_t address);
// As Usage::fills. Safe in a signal handler.
[[nodiscard]] std::uint64_t fills_made();

// What the shim could do, and what the simulation has asked of it so far.
void report(ShimReport& out);

// For the parent: removes the temporary home folders that crashed runs left behind.
void remove_abandoned_homes();

}  // namespace sametick::harness::shim
