// The C API for C++ engines. An engine is a class: its constructor is set-up, and its public members are
// hooks.
//
//   explicit Engine(Run);             void present(Run, std::uint32_t player);
//   void show(State) const;           void edit(Run, sametick_edit&);
//   void tick(Run);  or               void save(Writer) const;  and  void load(Reader);
//   void frame(Run, int64_t);  or     void set_workers(std::uint32_t);
//   void loop(Run);                   void reorder(std::span<const sametick_phase>);
//                                     void teardown();  // with `loop`: it can be started again after this
//
// Those on the right are optional. An exception that leaves a hook fails the run with its message.
// A class that wraps a handle has get(), which returns it for use with sametick.h. Each function needs what
// the C function behind it needs, and fails as that does. Only Reader throws.
//
// Run, Simulation and PhaseScope need the full library. The rest needs only the recorder's.
#pragma once

#include <sametick/engine/ids.hpp>
#include <sametick/engine/recorder.hpp>
#include <sametick/engine/run.hpp>
#include <sametick/engine/saves.hpp>
#include <sametick/engine/simulation.hpp>
#include <sametick/engine/state.hpp>
#include <sametick/engine/values.hpp>
