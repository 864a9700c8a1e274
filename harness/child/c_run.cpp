// The functions that an engine calls in a driven run.
#include <sametick/sametick.h>

#include "base/growable.hpp"
#include "child/subject.hpp"
#include "protocol/check_id.hpp"
#include "recorder/guard.hpp"

using namespace sametick::harness;

namespace {

Subject& subject_of(const sametick_run* run) {
  if (run == nullptr) throw Misuse("the sametick_run is NULL");
  return *reinterpret_cast<Subject*>(const_cast<sametick_run*>(run));
}

// An error also fails the run, so that hooks need not check.
template <class Body>
int in_run(const sametick_run* run, Body&& body) noexcept {
  const int status = guarded([&] { body(subject_of(run)); });
  if (status < 0 && run != nullptr) guarded([&] { subject_of(run).fail(sametick_last_error()); });
  return status;
}

// For calls that do the harness's own work, which must not see or move the simulation's surroundings.
template <class Body>
int in_harness(const sametick_run* run, Body&& body) noexcept {
  return in_run(run, [&](Subject& subject) {
    const Subject::RealmScope outside(subject, Realm::kHarness);
    body(subject);
  });
}

template <class Body>
void if_watching(sametick_run* run, Body&& body) noexcept {
  if (sametick_watching_phases(run) != 0) in_harness(run, [&](Subject& subject) { body(subject.driver()); });
}

std::string required_text(const char* text, const char* what) { return required(text, what); }

std::string_view required_bytes(const void* data, size_t size) {
  if (data == nullptr && size > 0) throw Misuse("the data is NULL, but its size is not 0");
  return {static_cast<const char*>(data), size};
}

template <class Value>
Value param_value(sametick_run* run, const char* name, Value fallback) noexcept {
  in_harness(run, [&](Subject& subject) {
    fallback = std::get<Value>(subject.param(required_text(name, "a parameter's name"), fallback));
  });
  return fallback;
}

const Literal* input_value(sametick_run* run, sametick_input input, uint32_t player,
                           bool (*fits)(Type)) noexcept {
  const Literal* value = nullptr;
  in_run(run, [&](Subject& subject) { value = subject.input(input, player, fits); });
  return value;
}

}  // namespace

void sametick_fail(sametick_run* run, const char* message) {
  in_harness(run, [&](Subject& subject) {
    subject.fail(message == nullptr || *message == '\0' ? "the engine gave no reason" : message);
  });
}

sametick_schema* sametick_run_schema(sametick_run* run) {
  sametick_schema* schema = nullptr;
  in_run(run, [&](Subject& subject) { schema = reinterpret_cast<sametick_schema*>(&subject.schema()); });
  return schema;
}

int sametick_param_bool(sametick_run* run, const char* name, int fallback) {
  return param_value(run, name, fallback != 0) ? 1 : 0;
}

int64_t sametick_param_int(sametick_run* run, const char* name, int64_t fallback) {
  return param_value(run, name, fallback);
}

double sametick_param_f64(sametick_run* run, const char* name, double fallback) {
  return param_value(run, name, fallback);
}

const char* sametick_param_text(sametick_run* run, const char* name, const char* fallback) {
  const char* text = "";
  in_harness(run, [&](Subject& subject) {
    const Literal& value = subject.param(required_text(name, "a parameter's name"),
                                         required_text(fallback, "a parameter's default"));
    text = std::get<std::string>(value).c_str();
  });
  return text;
}

void sametick_refuse_param(sametick_run* run, const char* name, const char* reason) {
  in_harness(run, [&](Subject& subject) {
    subject.refuse_param(required_text(name, "the parameter's name"), required_text(reason, "the reason"));
  });
}

void sametick_skip_check(sametick_run* run, const char* check, const char* reason) {
  in_harness(run, [&](Subject& subject) {
    const std::string name = required_text(check, "the check to skip");
    if (!contains(check_names(), name))
      throw Misuse("there is no check `" + name + "` to skip" + suggest_name(name, check_names()));
    if (name == "golden" || name == "expect" || name == "repeat" || name == "activity" || name == "show")
      throw Misuse("`" + name + "` applies to every simulation; only a scenario's [skip] can waive it");
    subject.declarations("sametick_skip_check").skips[name] =
        required_text(reason, "the reason to skip a check");
  });
}

uint64_t sametick_seed(const sametick_run* run) {
  uint64_t seed = 0;
  in_run(run, [&](Subject& subject) { seed = subject.seed(); });
  return seed;
}

int64_t sametick_step(const sametick_run* run) {
  int64_t step = 0;
  in_run(run, [&](Subject& subject) { step = subject.step(); });
  return step;
}

int64_t sametick_input_int(sametick_run* run, sametick_input input, uint32_t player) {
  const Literal* value =
      input_value(run, input, player, [](Type type) { return type == Type::kBool || type == Type::kI64; });
  if (const auto* flag = std::get_if<bool>(value)) return *flag ? 1 : 0;
  const auto* number = std::get_if<int64_t>(value);
  return number != nullptr ? *number : 0;
}

double sametick_input_f64(sametick_run* run, sametick_input input, uint32_t player) {
  const auto* number =
      std::get_if<double>(input_value(run, input, player, [](Type type) { return type == Type::kF64; }));
  return number != nullptr ? *number : 0.0;
}

sametick_span sametick_input_bytes(sametick_run* run, sametick_input input, uint32_t player) {
  const auto* bytes = std::get_if<std::string>(
      input_value(run, input, player, [](Type type) { return type == Type::kBytes; }));
  return bytes != nullptr ? sametick_span{bytes->data(), bytes->size()} : sametick_span{"", 0};
}

int sametick_tick_begin(sametick_run* run) {
  bool goes_on = false;
  in_harness(run, [&](Subject& subject) { goes_on = subject.driver().tick_begin(); });
  return goes_on ? 1 : 0;
}

void sametick_tick_end(sametick_run* run) {
  in_harness(run, [](Subject& subject) {
    if (!subject.has_failed()) subject.driver().tick_end();
  });
}

void sametick_write_save(sametick_run* run, const void* data, size_t size) {
  in_run(run, [&](Subject& subject) { subject.write_save(required_bytes(data, size)); });
}

int sametick_save_slot(sametick_run* run) {
  SaveSlot slot = SaveSlot::kNone;
  in_run(run, [&](Subject& subject) { slot = subject.save_slot(); });
  return static_cast<int>(slot);
}

void sametick_postpone_save(sametick_run* run) {
  in_run(run, [](Subject& subject) { subject.postpone_save(); });
}

void sametick_declare_complete_saves(sametick_run* run, const char* shared_params) {
  in_harness(run, [&](Subject& subject) {
    Description& description = subject.declarations("sametick_declare_complete_saves");
    description.has_complete_saves = true;
    description.shared_params = split(shared_params == nullptr ? "" : shared_params, ',');
  });
}

void sametick_next_tick(sametick_run* run) {
  if (run != nullptr) in_run(run, [](Subject& subject) { subject.wait_in_loop(EngineLoop::Pace::kTicks); });
}

int64_t sametick_next_frame(sametick_run* run) {
  int64_t elapsed = 0;
  if (run != nullptr)
    in_run(run, [&](Subject& subject) { elapsed = subject.wait_in_loop(EngineLoop::Pace::kFrames); });
  return elapsed;
}

int sametick_job_order(sametick_run* run, uint32_t* order, uint32_t count) {
  bool is_given = false;
  in_run(run, [&](Subject& subject) {
    required_bytes(order, count);
    is_given = subject.driver().job_order(order, count);
  });
  return is_given ? 1 : 0;
}

sametick_phase sametick_declare_phase(sametick_run* run, const sametick_phase_info* info) {
  sametick_phase phase = 0;
  const int status = in_harness(run, [&](Subject& subject) {
    phase = subject.declare_phase(read_growable(info, "sametick_phase_info"));
  });
  return status < 0 ? status : phase;
}

void sametick_report_lint(sametick_run* run, int is_error, const char* message, const char* fix) {
  in_harness(run, [&](Subject& subject) {
    Description& description = subject.declarations("sametick_report_lint");
    description.has_own_lint = true;
    if (message != nullptr) description.lint.push_back({is_error != 0, message, fix == nullptr ? "" : fix});
  });
}

int sametick_watching_phases(const sametick_run* run) {
  bool is_watching = false;
  in_run(run, [&](Subject& subject) {
    is_watching = !subject.has_failed() && subject.driver().watching_phases();
  });
  return is_watching ? 1 : 0;
}

void sametick_phase_begin(sametick_run* run, sametick_phase phase) {
  if_watching(run, [&](Driver& driver) { driver.phase_begin(static_cast<uint32_t>(phase)); });
}

void sametick_phase_queued(sametick_run* run, const void* data, size_t size) {
  if (sametick_watching_phases(run) == 0) return;
  in_run(run, [&](Subject& subject) { subject.driver().phase_queued(required_bytes(data, size)); });
}

void sametick_phase_drew(sametick_run* run, const char* stream, uint64_t draws) {
  if_watching(run,
              [&](Driver& driver) { driver.phase_drew(required_text(stream, "a stream's name"), draws); });
}

void sametick_phase_end(sametick_run* run) {
  if_watching(run, [](Driver& driver) { driver.phase_end(); });
}
