// What a hook can ask of a driven run.
#pragma once

#include <sametick/sametick.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <sametick/engine/state.hpp>
#include <type_traits>

namespace sametick::engine {

// A sametick_phase_info whose members may be left out without a warning.
struct PhaseInfo {
  std::size_t struct_size = 0;
  const char* name = nullptr;
  const char* reads = nullptr;
  const char* writes = nullptr;
  const char* after = nullptr;
  const char* group = nullptr;
  const char* rate = nullptr;
  std::uint32_t batch = 0;
  std::uint32_t flags = 0;
};

// Keeps a phase open while it lives, so that what changes meanwhile is blamed on the phase. Phases do not
// nest.
class [[nodiscard]] PhaseScope {
 public:
  PhaseScope(sametick_run* run, sametick_phase phase) : run_(run) { sametick_phase_begin(run, phase); }
  PhaseScope(const PhaseScope&) = delete;
  PhaseScope& operator=(const PhaseScope&) = delete;
  ~PhaseScope() { sametick_phase_end(run_); }

 private:
  sametick_run* run_;
};

// What a hook can ask of the run. A mistake in any call fails the run once the hook returns.
class Run {
 public:
  explicit Run(sametick_run* run) : run_(run) {}
  [[nodiscard]] sametick_run* get() const { return run_; }

  // Returns the schema, in which the constructor declares components and inputs.
  [[nodiscard]] Schema schema() const { return Schema(sametick_run_schema(run_)); }
  // Returns the scenario's value of a parameter, or else `fallback`, as a bool, std::int64_t, double or const
  // char*. Asking declares the parameter, so the first time must be in the constructor.
  template <class T>
  [[nodiscard]] auto param(const char* name, T fallback) const {
    if constexpr (std::is_same_v<T, bool>) {
      return sametick_param_bool(run_, name, fallback ? 1 : 0) != 0;
    } else if constexpr (std::is_integral_v<T>) {
      return sametick_param_int(run_, name, fallback);
    } else if constexpr (std::is_floating_point_v<T>) {
      return sametick_param_f64(run_, name, fallback);
    } else {
      return sametick_param_text(run_, name, fallback);
    }
  }
  // Declares a phase, as sametick_declare_phase does. Call it in the constructor, in the order in which the
  // phases run: phase({.name = "Move", .after = "Steer"}).
  [[nodiscard]] sametick_phase phase(const PhaseInfo& info) const {
    return phase(sametick_phase_info{0, info.name, info.reads, info.writes, info.after, info.group, info.rate,
                                     info.batch, info.flags});
  }
  [[nodiscard]] sametick_phase phase(std::same_as<sametick_phase_info> auto info) const {
    info.struct_size = sizeof info;
    return sametick_declare_phase(run_, &info);
  }
  // Promises that a save holds the whole match, as sametick_declare_complete_saves does. Call it in the
  // constructor.
  void declare_complete_saves(const char* shared_params = nullptr) const {
    sametick_declare_complete_saves(run_, shared_params);
  }

  // Returns the run's seed.
  [[nodiscard]] std::uint64_t seed() const { return sametick_seed(run_); }
  // These two return the scenario's fixed step, in the units of SAMETICK_TIME_PER_SECOND or in seconds.
  [[nodiscard]] std::int64_t step() const { return sametick_step(run_); }
  [[nodiscard]] float step_seconds() const {
    return static_cast<float>(static_cast<double>(step()) / SAMETICK_TIME_PER_SECOND);
  }
  // Returns a declared player's input for the current tick, or zero or empty if there is none. Bytes last
  // until the next tick begins.
  template <class T>
  [[nodiscard]] T input(Input<T> declared, std::uint32_t player = 0) const {
    if constexpr (std::is_same_v<T, double>) {
      return sametick_input_f64(run_, declared.get(), player);
    } else if constexpr (std::is_same_v<T, detail::Bytes>) {
      const sametick_span bytes = sametick_input_bytes(run_, declared.get(), player);
      return {static_cast<const std::byte*>(bytes.items), bytes.count};
    } else {
      return static_cast<T>(sametick_input_int(run_, declared.get(), player));
    }
  }
  // Opens a phase until the result is destroyed, so keep that in a variable.
  PhaseScope enter(sametick_phase declared) const { return {run_, declared}; }

  // Runs `fixed_step` as one tick. Only in `frame`. When this returns false the step was left out, and
  // `frame` must return.
  template <class Step>
  [[nodiscard]] bool tick(Step&& fixed_step) const {
    if (sametick_tick_begin(run_) == 0) return false;
    fixed_step();
    sametick_tick_end(run_);
    return true;
  }

  // Only in `loop`, before each step or else before each frame: see sametick_next_tick and
  // sametick_next_frame.
  void next_tick() const { sametick_next_tick(run_); }
  [[nodiscard]] std::int64_t next_frame() const { return sametick_next_frame(run_); }

 private:
  sametick_run* run_;
};

}  // namespace sametick::engine
