// The C API for C++ engines. An engine is a class: its constructor is set-up, and its public members are
// hooks.
//
//   explicit Engine(Run);          void present(Run, std::uint32_t player);
//   void show(State) const;        void edit(Run, sametick_edit&);
//   void tick(Run);  or            void save(Writer) const;  and  void load(Reader);
//   void frame(Run, int64_t);      void set_workers(std::uint32_t);
//                                  void reorder(std::span<const sametick_phase>);
//
// Those on the right are optional. An exception that leaves a hook fails the run with its message.
// A class that wraps a handle has get(), which returns it for use with sametick.h. Each function needs what
// the C function behind it needs, and fails as that does. Only Reader throws.
//
// Run, Simulation and PhaseScope need the full library. The rest needs only the recorder's.
#pragma once

#include <sametick/sametick.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <sametick/detail/padding.hpp>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sametick::engine {

// A field that refers to an entity.
enum class Id : std::uint64_t {};

namespace detail {

template <class T>
constexpr sametick_type scalar_type() {
  if constexpr (std::is_same_v<T, Id>) {
    return SAMETICK_ID;
  } else if constexpr (std::is_enum_v<T>) {
    return scalar_type<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return SAMETICK_BOOL;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return sizeof(T) == 4 ? SAMETICK_F32 : SAMETICK_F64;
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "a field holds numbers, bools, enums or ids");
    static_assert(!std::is_same_v<T, char>,
                  "a plain char is signed on some CPUs only: use int8_t or uint8_t");
    constexpr sametick_type kSigned[] = {SAMETICK_I8, SAMETICK_I16, SAMETICK_I32, SAMETICK_I64};
    constexpr sametick_type kUnsigned[] = {SAMETICK_U8, SAMETICK_U16, SAMETICK_U32, SAMETICK_U64};
    return (std::is_signed_v<T> ? kSigned : kUnsigned)[sizeof(T) == 8 ? 3 : sizeof(T) / 2];
  }
}

struct Shape {
  sametick_type type;
  std::uint32_t count;
};

template <class T>
inline constexpr Shape kShape{scalar_type<T>(), 1};
template <class T, std::size_t N>
inline constexpr Shape kShape<T[N]>{scalar_type<T>(), N};
template <class T, std::size_t N>
inline constexpr Shape kShape<std::array<T, N>>{scalar_type<T>(), N};
template <class T>
inline constexpr Shape kShape<std::span<const T>>{scalar_type<T>(), SAMETICK_VARIABLE};
template <>
inline constexpr Shape kShape<std::span<const std::byte>>{SAMETICK_BYTES, SAMETICK_VARIABLE};
template <>
inline constexpr Shape kShape<std::string_view>{SAMETICK_TEXT, SAMETICK_VARIABLE};

// The bytes of a span or a string view are an address, and not what it shows.
template <class T>
concept View = requires { typename T::element_type; } || requires { typename T::traits_type; };
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !View<T>;

using Bytes = std::span<const std::byte>;

template <class Body>
void guard(sametick_run* run, Body body) noexcept {
  try {
    body();
  } catch (const std::exception& error) {
    sametick_fail(run, error.what());
  } catch (...) {
    sametick_fail(run, "a hook threw something that is not a std::exception");
  }
}

}  // namespace detail

// The handle of a field, from Schema::field or Schema::global. T is a number, bool, enum or Id; an array or
// std::span<const ...> of them; or std::string_view. A span of std::byte is a blob. Using a Field that was
// never declared fails.
template <class T>
class Field {
 public:
  Field() = default;
  explicit Field(sametick_field handle) : handle_(handle) {}
  [[nodiscard]] sametick_field get() const { return handle_; }

 private:
  sametick_field handle_ = -1;
};

// The handle of an input, from Schema::input. Using an Input that was never declared fails.
template <class T>
class Input {
  static_assert(std::is_same_v<T, bool> || std::is_same_v<T, std::int64_t> || std::is_same_v<T, double> ||
                    std::is_same_v<T, detail::Bytes>,
                "an input is a bool, std::int64_t, double or std::span<const std::byte>");

 public:
  Input() = default;
  explicit Input(sametick_input handle) : handle_(handle) {}
  [[nodiscard]] sametick_input get() const { return handle_; }

 private:
  sametick_input handle_ = -1;
};

// A member of Row that is a field: {"x", &Row::x}.
template <class Row>
class Member {
 public:
  // `flags` is 0 or SAMETICK_LOCAL. Row must have a default constructor. A string or a span does not compile.
  template <class T>
  Member(const char* name, T Row::* member, std::uint32_t flags = 0)
      : name_(name), shape_(detail::kShape<T>), flags_(flags) {
    static_assert(detail::kShape<T>.count != SAMETICK_VARIABLE, "show strings and spans through a Field");
    const Row row{};
    offset_ = static_cast<std::size_t>(reinterpret_cast<const char*>(&(row.*member)) -
                                       reinterpret_cast<const char*>(&row));
  }

 private:
  friend class Schema;
  friend class State;
  [[nodiscard]] const void* in(const Row& row) const { return reinterpret_cast<const char*>(&row) + offset_; }

  const char* name_;
  detail::Shape shape_;
  std::uint32_t flags_;
  std::size_t offset_ = 0;
  sametick_field field_ = -1;
};

// A struct of the engine's as a component. Padding, and members that are not listed, are never read.
template <class Row>
class Component {
 public:
  [[nodiscard]] sametick_component get() const { return handle_; }

 private:
  friend class Schema;
  friend class State;
  sametick_component handle_ = -1;
  std::vector<Member<Row>> members_;
};

// Declares what the state consists of, in the engine's constructor or before the recorder's first tick. A
// declaration that fails gives a handle that cannot be used, and no state is accepted after it.
class Schema {
 public:
  explicit Schema(sametick_schema* schema) : schema_(schema) {}
  [[nodiscard]] sametick_schema* get() const { return schema_; }

  // Declares a struct as a component with these members as its fields. With no members it is a tag. `flags`
  // are those of sametick_declare_component.
  template <class Row>
  [[nodiscard]] Component<Row> component(const char* name, std::initializer_list<Member<Row>> members,
                                         std::uint32_t flags = 0) const {
    Component<Row> declared;
    declared.handle_ = sametick_declare_component(schema_, name, flags);
    for (Member<Row> member : members) {
      member.field_ = declare(declared.handle_, member.name_, member.shape_, member.flags_);
      declared.members_.push_back(member);
    }
    return declared;
  }

  // Declares one field, and its component if that is new. `flags` is 0 or SAMETICK_LOCAL.
  template <class T>
  [[nodiscard]] Field<T> field(const char* component, const char* name, std::uint32_t flags = 0) const {
    return Field<T>(
        declare(sametick_declare_component(schema_, component, 0), name, detail::kShape<T>, flags));
  }

  // As field, for a component that belongs to no entity. Show it with id 0.
  template <class T>
  [[nodiscard]] Field<T> global(const char* component, const char* name, std::uint32_t flags = 0) const {
    const sametick_component owner = sametick_declare_component(schema_, component, SAMETICK_GLOBAL);
    return Field<T>(declare(owner, name, detail::kShape<T>, flags));
  }

  // Declares an input that each player has on each tick. Random and mispredicted input is drawn from min to
  // max.
  template <class T>
  [[nodiscard]] Input<T> input(const char* name, double min = 0, double max = 1) const {
    return Input<T>(sametick_declare_input(schema_, name, detail::kShape<T>.type, min, max));
  }

  // Sets the number of players, from 1 to 4,096. The default is 1.
  void players(std::uint32_t count) const { sametick_declare_players(schema_, count); }

 private:
  sametick_field declare(sametick_component component, const char* name, detail::Shape shape,
                         std::uint32_t flags) const {
    return sametick_declare_field(schema_, component, name, shape.type, shape.count, flags);
  }

  sametick_schema* schema_;
};

// Where the engine shows all of its state. It is valid until `show` returns, or the recorder's tick ends.
// Each put returns false if it fails. In a driven run that also fails the run, so hooks need not check.
class State {
 public:
  explicit State(sametick_state* state) : state_(state) {}
  [[nodiscard]] sametick_state* get() const { return state_; }

  // Shows one entity's value of one field.
  template <class T>
  bool put(Field<T> field, std::uint64_t id, const std::type_identity_t<T>& value) const {
    if constexpr (detail::kShape<T>.count == SAMETICK_VARIABLE) {
      return sametick_put_items(state_, field.get(), id, value.data(), value.size()) == SAMETICK_OK;
    } else {
      return sametick_put_items(state_, field.get(), id, &value, detail::kShape<T>.count) == SAMETICK_OK;
    }
  }

  // Shows one entity's component, with all of its listed members.
  template <class Row>
  bool put(const Component<Row>& component, std::uint64_t id, const std::type_identity_t<Row>& row) const {
    if (component.members_.empty())
      return sametick_put_component(state_, component.get(), id, 1) == SAMETICK_OK;
    for (const Member<Row>& member : component.members_) {
      if (sametick_put_items(state_, member.field_, id, member.in(row), member.shape_.count) != SAMETICK_OK) {
        return false;
      }
    }
    return true;
  }

  // Shows a component for all entities at once, which is faster. `id` is the member that holds a row's id;
  // without it, a row's id is its index. Fails if the component has been shown already.
  template <class Row>
  bool put_all(const Component<Row>& component, std::type_identity_t<std::span<const Row>> rows,
               std::uint64_t std::type_identity_t<Row>::* id = nullptr) const {
    if (rows.empty()) return true;
    std::vector<sametick_column> columns;
    columns.reserve(component.members_.size());
    for (const Member<Row>& member : component.members_)
      columns.push_back({member.in(rows[0]), sizeof(Row), 0, 0});
    sametick_table table{};
    table.struct_size = sizeof table;
    table.component = component.get();
    table.rows = rows.size();
    table.columns = columns.data();
    table.column_count = columns.size();
    table.ids = id != nullptr ? &(rows[0].*id) : nullptr;
    table.id_stride = sizeof(Row);
    return sametick_put_table(state_, &table) == SAMETICK_OK;
  }

 private:
  sametick_state* state_;
};

// Saves plain values, and vectors of them, as their bytes: for a driven run, or for the flight recorder.
// Padding is saved as zeroes, so that a dump holds nothing of what the memory was used for before.
class Writer {
 public:
  // The run must be in its save hook, or the recorder must have a tick open. Otherwise writing fails the run,
  // or makes the recorder's dump and close fail.
  explicit Writer(sametick_run* run) : handle_(run), append_(append_to_run) {}
  explicit Writer(sametick_recorder* recorder) : handle_(recorder), append_(append_to_recorder) {}

  // Appends the values to the save. Each is trivially copyable, or a std::vector of such. A pointer, a span
  // or a string view does not compile.
  template <class... Values>
  void write(const Values&... values) const {
    (write_one(values), ...);
  }
  // Appends bytes in the engine's own format, which Reader::rest gives back. Pass a struct to `write`
  // instead, so that its padding is cleared.
  void write_bytes(const void* data, std::size_t size) const { append_(handle_, data, size); }

 private:
  // Only a constructor names each of these, so a game that only records never refers to the full library.
  static void append_to_run(void* run, const void* data, std::size_t size) {
    sametick_write_save(static_cast<sametick_run*>(run), data, size);
  }
  static void append_to_recorder(void* recorder, const void* data, std::size_t size) {
    sametick_recorder_write_save(static_cast<sametick_recorder*>(recorder), data, size);
  }

  template <detail::Plain T>
  void write_one(const T& value) const {
    write_values(std::addressof(value), 1);
  }
  template <detail::Plain T>
  void write_one(const std::vector<T>& values) const {
    write_one(std::uint64_t{values.size()});
    write_values(values.data(), values.size());
  }
  template <class T>
  void write_values(const T* values, std::size_t count) const {
    detail::write_without_padding(values, count,
                                  [this](const void* data, std::size_t size) { write_bytes(data, size); });
  }

  void* handle_;
  void (*append_)(void* handle, const void* data, std::size_t size);
};

// Reads what a Writer wrote, in the same order.
class Reader {
 public:
  // The bytes are not copied, so they must outlive the reader.
  Reader(const void* data, std::size_t size) : rest_(static_cast<const std::byte*>(data), size) {}
  // Returns the bytes that have not been read yet.
  [[nodiscard]] std::span<const std::byte> rest() const { return rest_; }

  // Reads the next values, which must have the types that were written. Throws std::runtime_error if the save
  // is too short.
  template <class... Values>
  void read(Values&... values) {
    (read_one(values), ...);
  }

 private:
  std::span<const std::byte> take(std::uint64_t count, std::size_t item_size) {
    if (count > rest_.size() / item_size)
      throw std::runtime_error("the save is shorter than what load reads");
    const auto bytes = rest_.first(static_cast<std::size_t>(count) * item_size);
    rest_ = rest_.subspan(bytes.size());
    return bytes;
  }
  template <detail::Plain T>
  void read_one(T& value) {
    std::memcpy(&value, take(1, sizeof value).data(), sizeof value);
  }
  template <detail::Plain T>
  void read_one(std::vector<T>& values) {
    std::uint64_t count = 0;
    read_one(count);
    const auto bytes = take(count, sizeof(T));
    values.resize(static_cast<std::size_t>(count));
    if (count > 0) std::memcpy(values.data(), bytes.data(), bytes.size());
  }

  std::span<const std::byte> rest_;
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
  [[nodiscard]] sametick_phase phase(sametick_phase_info info) const {
    info.struct_size = sizeof info;
    return sametick_declare_phase(run_, &info);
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

 private:
  sametick_run* run_;
};

namespace detail {

// A hook is found by its name, so that a wrong signature is a compile error and not a skipped check.
// Overloads and templates have no address, so they are found by a call.
template <class E>
concept HasTick = requires { &E::tick; } || requires(E& engine, Run run) { engine.tick(run); };
template <class E>
concept HasFrame = requires { &E::frame; } ||
                   requires(E& engine, Run run, std::int64_t elapsed) { engine.frame(run, elapsed); };
template <class E>
concept HasPresent = requires { &E::present; } ||
                     requires(E& engine, Run run, std::uint32_t player) { engine.present(run, player); };
template <class E>
concept HasEdit =
    requires { &E::edit; } || requires(E& engine, Run run, sametick_edit& edit) { engine.edit(run, edit); };
template <class E>
concept HasSave = requires { &E::save; } || requires(E& engine, Writer out) { engine.save(Writer(out)); };
template <class E>
concept HasLoad = requires { &E::load; } || requires(E& engine, Reader in) { engine.load(Reader(in)); };
template <class E>
concept HasSetWorkers = requires { &E::set_workers; } ||
                        requires(E& engine, std::uint32_t workers) { engine.set_workers(workers); };
template <class E>
concept HasReorder = requires { &E::reorder; } ||
                     requires(E& engine, std::span<const sametick_phase> order) { engine.reorder(order); };

}  // namespace detail

// Registers an engine: const Simulation<Pong> kPong("pong", "two paddles and a ball");
template <class Engine>
class Simulation {
  static_assert(detail::HasTick<Engine> || detail::HasFrame<Engine>, "an engine needs tick or frame");
  static_assert(detail::HasSave<Engine> == detail::HasLoad<Engine>, "save and load come together");

 public:
  // Must run before sametick_main. If the name is empty or taken, every run of the program fails with that
  // error.
  explicit Simulation(const char* name, const char* summary = nullptr) {
    sametick_simulation hooks{};
    hooks.struct_size = sizeof hooks;
    hooks.name = name;
    hooks.summary = summary;
    hooks.build = SAMETICK_BUILD;
    add_required(hooks);
    add_optional(hooks);
    sametick_register(&hooks);
  }

 private:
  struct Instance {
    Run run;
    Engine engine;
  };

  template <class Hook>
  static void call(void* self, Hook hook) noexcept {
    auto& instance = *static_cast<Instance*>(self);
    detail::guard(instance.run.get(), [&] { hook(instance.engine); });
  }

  static void add_required(sametick_simulation& hooks) {
    hooks.setup = [](sametick_run* run, void* /*context*/) -> void* {
      Instance* instance = nullptr;
      detail::guard(run, [&] { instance = new Instance{Run(run), Engine(Run(run))}; });
      return instance;
    };
    hooks.teardown = [](void* self) { delete static_cast<Instance*>(self); };
    hooks.show = [](sametick_state* state, void* self) {
      call(self, [&](const Engine& engine) { engine.show(State(state)); });
    };
    if constexpr (detail::HasFrame<Engine>) {
      hooks.frame = [](sametick_run* run, void* self, std::int64_t elapsed) {
        call(self, [&](Engine& engine) { engine.frame(Run(run), elapsed); });
      };
    } else {
      hooks.tick = [](sametick_run* run, void* self) {
        call(self, [&](Engine& engine) { engine.tick(Run(run)); });
      };
    }
  }

  static void add_optional(sametick_simulation& hooks) {
    if constexpr (detail::HasPresent<Engine>) {
      hooks.present = [](sametick_run* run, void* self, std::uint32_t player) {
        call(self, [&](Engine& engine) { engine.present(Run(run), player); });
      };
    }
    if constexpr (detail::HasEdit<Engine>) {
      hooks.edit = [](sametick_run* run, void* self, sametick_edit* edit) {
        call(self, [&](Engine& engine) { engine.edit(Run(run), *edit); });
      };
    }
    if constexpr (detail::HasSave<Engine>) {
      hooks.save = [](sametick_run* run, void* self) {
        call(self, [&](const Engine& engine) { engine.save(Writer(run)); });
      };
      hooks.load = [](sametick_run* /*run*/, void* self, const void* data, std::size_t size) {
        call(self, [&](Engine& engine) { engine.load(Reader(data, size)); });
      };
    }
    if constexpr (detail::HasSetWorkers<Engine>) {
      hooks.set_workers = [](sametick_run* /*run*/, void* self, std::uint32_t workers) {
        call(self, [&](Engine& engine) { engine.set_workers(workers); });
      };
    }
    if constexpr (detail::HasReorder<Engine>) {
      hooks.reorder = [](sametick_run* /*run*/, void* self, const sametick_phase* order, std::size_t count) {
        call(self, [&](Engine& engine) { engine.reorder(std::span(order, count)); });
      };
    }
  }
};

// The flight recorder. It never throws: a call that fails returns false, and sametick_last_error says why.
class Recorder {
 public:
  // Opens a recorder, filling in struct_size and, unless it is set, `build`. If that fails, the object
  // converts to false and every call on it fails.
  explicit Recorder(sametick_recorder_options options) {
    options.struct_size = sizeof options;
    if (options.build == nullptr) options.build = SAMETICK_BUILD;
    recorder_ = sametick_recorder_open(&options);
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  // Closes the recorder if it is open, and ignores any failure.
  ~Recorder() {
    if (recorder_ != nullptr) close();
  }
  explicit operator bool() const { return recorder_ != nullptr; }
  [[nodiscard]] sametick_recorder* get() const { return recorder_; }

  // Returns the schema, in which to declare components and inputs before the first tick.
  [[nodiscard]] Schema schema() const { return Schema(sametick_recorder_schema(recorder_)); }
  // Records a parameter of the match, for `replay`. Fails once the first tick has begun.
  bool param(const char* name, const char* value) {
    return sametick_recorder_param(recorder_, name, value) == SAMETICK_OK;
  }

  // Opens a tick, and returns the state into which to show it. If the tick cannot begin, as when one was left
  // out, every put fails and so does `end`.
  [[nodiscard]] State begin(std::uint64_t tick) { return State(sametick_recorder_begin(recorder_, tick)); }
  // Records one player's input. A tick must be open.
  template <class T>
  bool input(Input<T> declared, std::uint32_t player, std::type_identity_t<T> value) {
    if constexpr (std::is_same_v<T, double>) {
      return sametick_recorder_input_f64(recorder_, declared.get(), player, value) == SAMETICK_OK;
    } else if constexpr (std::is_same_v<T, detail::Bytes>) {
      return sametick_recorder_input_bytes(recorder_, declared.get(), player, value.data(), value.size()) ==
             SAMETICK_OK;
    } else {
      return sametick_recorder_input_int(recorder_, declared.get(), player, value) == SAMETICK_OK;
    }
  }
  // Whether a replay could start at the open tick: if (recorder.wants_save()) game.save(recorder.writer());
  [[nodiscard]] bool wants_save() const { return sametick_recorder_wants_save(recorder_) != 0; }
  // Returns a writer for the engine's own save of the open tick.
  [[nodiscard]] Writer writer() { return Writer(recorder_); }
  // Ends the open tick, and gives its digest. Fails if the tick was shown wrongly, in which case the digest
  // is arbitrary, or if it cannot be stored.
  bool end(std::uint64_t* digest = nullptr) {
    return sametick_recorder_end(recorder_, digest) == SAMETICK_OK;
  }

  // Says that ticks up to this one will not be rolled back. It is needed only with rollback_ticks. Fails if
  // they cannot be stored.
  bool confirm(std::uint64_t tick) { return sametick_recorder_confirm(recorder_, tick) == SAMETICK_OK; }
  // Replaces the file with the ring's ticks. Fails if there are none, the file cannot be written, or a tick
  // was lost.
  bool dump(const char* path) { return sametick_recorder_dump(recorder_, path) == SAMETICK_OK; }
  // Completes the trace, and returns whether all of it was written. Every later call fails.
  bool close() {
    const sametick_status status = sametick_recorder_close(recorder_);
    recorder_ = nullptr;
    return status == SAMETICK_OK;
  }

 private:
  sametick_recorder* recorder_ = nullptr;
};

}  // namespace sametick::engine
