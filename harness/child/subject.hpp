// One set-up simulation, seen through its hooks. The C API calls it sametick_run.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "child/engine_loop.hpp"
#include "child/registry.hpp"
#include "protocol/description.hpp"
#include "protocol/hook.hpp"
#include "state/schema_builder.hpp"
#include "state/state_view.hpp"

namespace sametick::harness {

// Set-up failed through the scenario's fault.
class RefusedParam : public RunError {
 public:
  RefusedParam(const std::string& message, std::string param) : RunError(message), name(std::move(param)) {}
  std::string name;
};

// Whose code is running on the hooks' thread. The shim treats each differently. The show and save
// hooks run aside, so that what they allocate or read does not disturb the simulation.
enum class Realm : std::uint8_t { kHarness, kEngine, kAside };

// Where an engine may keep a save that stays in its instance: see sametick_save_slot.
enum class SaveSlot : std::int8_t { kNone = -1, kToLoad, kToDiscard };

// What the engine calls back while a hook runs.
class Driver {
 public:
  virtual ~Driver() = default;
  virtual void cross(Realm from, Realm to) = 0;
  // Notes which hook is running, and returns the one that was.
  virtual Hook exchange_hook(Hook hook) = 0;
  virtual void call_hook(void (*body)(void*), void* context) = 0;
  virtual bool tick_begin() = 0;
  virtual void tick_end() = 0;
  [[nodiscard]] virtual bool watching_phases() const = 0;
  virtual void phase_begin(std::uint32_t phase) = 0;
  virtual void phase_queued(std::string_view bytes) = 0;
  virtual void phase_drew(std::string_view stream, std::uint64_t draws) = 0;
  virtual void phase_end() = 0;
  virtual bool job_order(std::uint32_t* order, std::uint32_t count) = 0;
};

class Subject {
 public:
  Subject(const Simulation& simulation, const Scenario& scenario, Driver& driver);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  // The hooks. Each throws a RunError if the engine failed, or misused the API, meanwhile.
  void setup();
  void teardown();
  void tick();
  void frame(std::int64_t elapsed);
  void present(std::uint32_t player);
  void edit(sametick_edit& edit);
  void show(StateView& view, const ShowOptions& options);
  // Returns nothing if the hook says "not now".
  [[nodiscard]] std::optional<std::string> save(SaveSlot slot);
  void load(std::string_view bytes);
  void set_workers(std::uint32_t workers);
  void reorder(const std::vector<sametick_phase>& order);

  void set_inputs(const std::vector<InputValue>& inputs) { inputs_ = inputs; }
  // What set-up returned.
  [[nodiscard]] const void* root() const { return self_; }
  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const std::vector<FieldPlace>& fields() const { return schema_.fields(); }
  [[nodiscard]] const std::vector<MemberLayout>& layouts() const { return schema_.layouts(); }
  // Whether the engine keeps time itself, so that it is given frames and not ticks.
  [[nodiscard]] bool runs_frames() const {
    return loop_ ? loop_->waits_for_frames() : simulation_.hooks.frame != nullptr;
  }

  // For the C API.
  [[nodiscard]] Driver& driver() const { return driver_; }
  [[nodiscard]] SchemaBuilder& schema() { return schema_; }
  [[nodiscard]] std::uint64_t seed() const { return scenario_.seed; }
  [[nodiscard]] std::int64_t step() const;
  const Literal& param(const std::string& name, const Literal& fallback);
  // Null when the input is zero or empty. Any thread may ask.
  [[nodiscard]] const Literal* input(std::int32_t input, std::uint32_t player, bool (*fits)(Type)) const;
  std::int32_t declare_phase(const sametick_phase_info& info);
  // For the declarations that need no checking; `what` names the function in the error after set-up.
  Description& declarations(const char* what);
  void write_save(std::string_view bytes);
  [[nodiscard]] SaveSlot save_slot() const;
  void postpone_save();
  // Returns when the loop hook is to go on, with the time that has passed.
  std::int64_t wait_in_loop(EngineLoop::Pace pace);
  void fail(const std::string& message);
  void refuse_param(const std::string& name, const std::string& reason);
  [[nodiscard]] bool has_failed() const { return failed_; }

  // Moves the thread to a realm for as long as it lives. On another thread it does nothing.
  class RealmScope {
   public:
    RealmScope(Subject& subject, Realm realm);
    RealmScope(const RealmScope&) = delete;
    RealmScope& operator=(const RealmScope&) = delete;
    ~RealmScope();

   private:
    Subject* subject_ = nullptr;
    Realm before_ = Realm::kHarness;
  };

 private:
  template <class Function, class... Arguments>
  void call(Hook hook, Realm realm, Function function, Arguments... arguments);
  void resume_loop(Hook hook, std::int64_t elapsed);
  void finish_description();
  void throw_if_failed();
  sametick_run* handle() { return reinterpret_cast<sametick_run*>(this); }

  const Simulation& simulation_;
  const Scenario& scenario_;
  Driver& driver_;
  const std::thread::id thread_ = std::this_thread::get_id();
  Realm realm_ = Realm::kHarness;
  void* self_ = nullptr;
  bool is_set_up_ = false;
  SchemaBuilder schema_;
  Description description_;
  std::deque<Literal> param_values_;  // As description_.params. The engine keeps pointers into it.
  std::vector<InputValue> inputs_;
  std::string* save_ = nullptr;
  SaveSlot save_slot_ = SaveSlot::kNone;
  bool is_save_postponed_ = false;
  std::optional<EngineLoop> loop_;
  bool is_in_loop_ = false;  // The loop hook is the innermost that is running.
  std::mutex failing_;
  std::atomic<bool> failed_ = false;
  std::string failure_;
  std::optional<std::string> refused_param_;
};

}  // namespace sametick::harness
