#include "recorder/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "base/error.hpp"
#include "scenario/limits.hpp"
#include "state/schema_rules.hpp"
#include "trace/build.hpp"

namespace sametick::harness {
namespace {

// A game that is killed loses fewer confirmed ticks than this.
constexpr Tick kTicksPerWrite = 64;

sametick_recorder_options checked_options(const sametick_recorder_options& options) {
  if ((options.path == nullptr) == (options.ring_bytes == 0)) {
    throw Misuse("the options must have either a path or ring_bytes, and not both");
  }
  if (options.detail != SAMETICK_RECORD_STATE && options.detail != SAMETICK_RECORD_DIGESTS) {
    throw Misuse(fmt::format("the detail {} is unknown", options.detail));
  }
  check_count(options.tick_rate, kTickRateMax, "ticks a second");
  return options;
}

TraceHeader recorder_header(const sametick_recorder_options& options) {
  TraceHeader header;
  if (options.simulation != nullptr) header.scenario.name = header.scenario.simulation = options.simulation;
  header.scenario.seed = options.seed;
  if (options.tick_rate != 0) header.scenario.tick_rate = options.tick_rate;
  header.build = parse_build(options.build != nullptr ? options.build : "");
  return header;
}

// A BOOL is given as an integer.
std::optional<Literal> input_as_type(Type type, Literal value) {
  const auto* integer = std::get_if<std::int64_t>(&value);
  if (type == Type::kBool && integer != nullptr) return Literal(*integer != 0);
  const bool fits = type == Type::kI64   ? integer != nullptr
                    : type == Type::kF64 ? std::holds_alternative<double>(value)
                                         : type == Type::kBytes && std::holds_alternative<std::string>(value);
  return fits ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace

Recorder::Recorder(const sametick_recorder_options& options)
    : header_(recorder_header(checked_options(options))),
      ring_budget_(options.ring_bytes),
      unconfirmed_max_(options.rollback_ticks),
      keeps_state_(options.detail == SAMETICK_RECORD_STATE) {
  if (options.path != nullptr) file_.emplace(options.path);
}

void Recorder::param(const std::string& name, const std::string& value) {
  if (view_) throw Misuse(fmt::format("the parameter `{}` is given after the first tick", name));
  if (name.empty()) throw Misuse("the name of a parameter is empty");
  header_.scenario.params[name] = {value};
}

void Recorder::fix_schema() {
  builder_.freeze();
  if (view_) return;
  header_.schema = builder_.schema();
  view_.emplace(builder_.schema(), builder_.fields(), builder_.layouts());
}

void Recorder::prepare_for_tick(Tick tick) {
  if (last_confirmed_ && tick <= *last_confirmed_) {
    throw Misuse(fmt::format("tick {} cannot be recorded again, since ticks up to {} are confirmed{}", tick,
                             *last_confirmed_,
                             unconfirmed_max_ == 0 ? "; set rollback_ticks to allow it" : ""));
  }
  const std::optional<Tick> last = unconfirmed_.empty() ? last_confirmed_ : unconfirmed_.back().record.tick;
  if (last && tick > *last && tick - *last > 1) {
    throw Misuse(fmt::format("tick {} cannot follow tick {}: every tick must be recorded", tick, *last));
  }
  if (!last && last_begun_ && tick > *last_begun_) {
    throw Misuse(
        fmt::format("tick {} cannot begin, since the first tick, {}, is not recorded", tick, *last_begun_));
  }
  while (!unconfirmed_.empty() && unconfirmed_.back().record.tick >= tick) {
    unconfirmed_.pop_back();
    // Loading a save is a change that engines forget to stamp.
    view_->forget_stamps();
  }
  if (unconfirmed_.size() > unconfirmed_max_) {
    throw Misuse(fmt::format("tick {} cannot begin: {} ticks are unconfirmed, and rollback_ticks is {}", tick,
                             unconfirmed_.size(), unconfirmed_max_));
  }
}

bool Recorder::segment_is_due() const {
  const auto begins_one = [](const HeldTick& tick) { return tick.begins_segment; };
  if (storage_fault_ || std::any_of(unconfirmed_.begin(), unconfirmed_.end(), begins_one)) return false;
  return ring_ ? ring_->wants_segment() : !last_confirmed_;
}

StateView& Recorder::begin(Tick tick) {
  open_.reset();
  try {
    fix_schema();
    prepare_for_tick(tick);
    view_->begin({.trust_stamps = true, .keep = keeps_state_ && !storage_fault_});
  } catch (const std::exception& fault) {
    if (!lost_tick_) lost_tick_ = fault.what();
    throw;
  }
  last_begun_ = tick;
  open_ = HeldTick{{.tick = tick}, segment_is_due()};
  lost_tick_.reset();
  return *view_;
}

TickRecord& Recorder::open_tick() {
  if (open_) return open_->record;
  const std::string message = lost_tick_.value_or("no tick is open: call sametick_recorder_begin first");
  remember_error(message);
  throw Misuse(message);
}

void Recorder::input(std::int32_t input, std::uint32_t player, Literal value) {
  TickRecord& record = open_tick();
  const Schema& schema = header_.schema;
  const auto index = static_cast<std::uint32_t>(input);
  if (index >= schema.inputs.size()) throw Misuse(fmt::format("{} is no input's handle", input));
  const Input& declared = schema.inputs[index];
  if (player >= schema.players) {
    throw Misuse(
        fmt::format("input `{}` is given for player {}, but the last is {}; see sametick_declare_players",
                    declared.name, player, schema.players - 1));
  }
  std::optional<Literal> fitted = input_as_type(declared.type, std::move(value));
  if (!fitted) {
    throw Misuse(fmt::format("input `{}` has the type {}, but is given another", declared.name,
                             type_name(declared.type)));
  }
  record.inputs.push_back({index, player, std::move(*fitted)});
}

void Recorder::write_save(std::string_view bytes) {
  TickRecord& record = open_tick();
  if (!record.checkpoint) record.checkpoint = Checkpoint{record.tick};
  record.checkpoint->save += bytes;
}

void Recorder::postpone_save() {
  static_cast<void>(open_tick());
  open_->postpones_save = true;
}

void Recorder::remember_error(const std::string& message) {
  if (open_) {
    view_->remember_error(message);
    if (!lost_tick_) lost_tick_ = message;
  } else if (!lost_tick_) {  // The calls of a tick that could not begin fail too, and are not stray.
    remember_stray_call(message);
  }
}

void Recorder::remember_stray_call(const std::string& message) {
  if (!stray_call_) stray_call_ = message;
}

void Recorder::end(std::optional<std::uint64_t>& digest) {
  HeldTick tick{std::move(open_tick()), open_->begins_segment, open_->postpones_save};
  if (tick.postpones_save) tick.record.checkpoint.reset();
  open_.reset();
  try {
    view_->end();
    builder_.freeze();
  } catch (const Misuse& fault) {
    lost_tick_ = fmt::format("tick {} is not recorded: {}", tick.record.tick, fault.what());
    throw Misuse(*lost_tick_);
  } catch (const std::bad_alloc&) {
    lost_tick_ = "out of memory";
    throw;
  }
  digest = tick.record.digest = view_->digest();
  if (keeps_state_ && !storage_fault_) tick.record.state = view_->snapshot();
  if (unconfirmed_max_ == 0) {
    store(tick);
  } else {
    unconfirmed_.push_back(std::move(tick));
  }
  throw_if_storage_failed();
}

void Recorder::confirm(Tick tick) {
  for (; !unconfirmed_.empty() && unconfirmed_.front().record.tick <= tick; unconfirmed_.pop_front()) {
    store(unconfirmed_.front());
  }
  throw_if_storage_failed();
}

// An error is kept for throw_if_storage_failed and not thrown here, so that the tick still counts as
// confirmed and the game goes on getting digests.
void Recorder::store(const HeldTick& tick) {
  SAMETICK_ASSERT(!last_confirmed_ || tick.record.tick == *last_confirmed_ + 1);
  last_confirmed_ = tick.record.tick;
  last_confirmed_postpones_save_ = tick.postpones_save;
  if (storage_fault_) return;
  try {
    write(tick);
  } catch (const IoError& fault) {
    storage_fault_ = {fault.what(), SAMETICK_IO_ERROR};
  } catch (const InputError& fault) {
    storage_fault_ = {fmt::format("tick {} cannot be stored: {}", tick.record.tick, fault.what()),
                      SAMETICK_MISUSE};
  } catch (const std::bad_alloc&) {
    storage_fault_ = {{}, SAMETICK_OUT_OF_MEMORY};
  }
}

void Recorder::write(const HeldTick& tick) {
  if (!file_) {
    if (!ring_) ring_.emplace(header_, ring_budget_);
    if (!ring_->add(tick.record, tick.begins_segment)) over_budget_ = tick.record.tick;
    return;
  }
  if (!writer_) writer_.emplace(*file_, header_);
  writer_->add(tick.record);
  if (tick.record.tick % kTicksPerWrite == 0) writer_->flush();
}

void Recorder::throw_if_storage_failed() {
  if (storage_fault_ && storage_fault_->status == SAMETICK_IO_ERROR) throw IoError(storage_fault_->message);
  if (storage_fault_ && storage_fault_->status == SAMETICK_OUT_OF_MEMORY) throw std::bad_alloc();
  if (storage_fault_) throw Misuse(storage_fault_->message);
  if (const std::optional<Tick> tick = std::exchange(over_budget_, std::nullopt)) {
    throw Misuse(fmt::format("tick {} alone does not fit in ring_bytes, which is {}", *tick, ring_budget_));
  }
}

void Recorder::throw_if_call_strayed() const {
  const std::optional<std::string>& stray = stray_call_ || !view_ ? stray_call_ : view_->stray_error();
  if (stray) throw Misuse("the recording lacks what a failed call gave: " + *stray);
}

void Recorder::dump(const std::string& path) {
  if (file_) throw Misuse("only a recorder with ring_bytes can dump; this one writes to its path");
  throw_if_storage_failed();
  if (!ring_ || ring_->empty())
    throw Misuse("there is nothing to dump: " + lost_tick_.value_or("the ring holds no confirmed tick"));
  AtomicFile file(path);
  // Two traces that both end before the desync would agree, so one that lost a tick gets no footer.
  ring_->dump(file, lost_tick_ ? Ending::kTruncated : Ending::kComplete);
  file.commit();
  if (lost_tick_) throw Misuse("the dump was written, but ends early: " + *lost_tick_);
  throw_if_call_strayed();
}

void Recorder::close() {
  throw_if_storage_failed();
  if (file_) {
    if (!writer_) {
      fix_schema();
      writer_.emplace(*file_, header_);
    }
    writer_->flush();
    if (!lost_tick_) writer_->finish();
    file_->close();
  }
  if (lost_tick_) throw Misuse(*lost_tick_);
  throw_if_call_strayed();
}

}  // namespace sametick::harness
