// A World behind the C API's hooks. It has no door into the harness that another engine lacks.
#include <algorithm>
#include <cstdio>
#include <optional>
#include <sametick/simulation.hpp>

#include "edits.hpp"
#include "ordered_executor.hpp"
#include "phases.hpp"

namespace sametick {
namespace detail {

static_assert(Duration::period::den == SAMETICK_TIME_PER_SECOND);

class Adapter final : public Observer {
 public:
  Adapter(sametick_run* run, Registration::Function set_up)
      : run_(run), world_({.seed = sametick_seed(run), .step = Duration(sametick_step(run))}) {
    Setup setup(run, *this);
    set_up(world_, setup);
    if (resolve_schedule()) {
      world_.start();
      describe(world_.schedule());
    }
    schema_.emplace(world_, sametick_run_schema(run));
    Inspector::observe(world_, this);
  }

  void add_input(const char* name, sametick_type type, double min, double max) {
    const sametick_input handle = sametick_declare_input(sametick_run_schema(run_), name, type, min, max);
    if (handle < 0) throw WorldError(sametick_last_error());
    world_.declare_input(name);
    inputs_.push_back({name, handle, type});
  }
  void set_players(std::uint32_t count) {
    if (sametick_declare_players(sametick_run_schema(run_), count) == SAMETICK_OK) players_ = count;
  }

  [[nodiscard]] sametick_run* run() const { return run_; }
  [[nodiscard]] World& world() { return world_; }
  void show(sametick_state* state) { schema_->show(state, in_tick_); }
  void edit(sametick_edit& line) { apply_edit(line, world_, *schema_); }
  void reorder(std::span<const sametick_phase> order) {
    Inspector::impose_order(world_, phases_.nodes_in(order));
  }

  // A save that stays in this instance is a kept Snapshot, as in a game's own rollback. Its one byte is its
  // slot.
  void save() {
    if (const int slot = sametick_save_slot(run_); slot >= 0) {
      world_.save(kept_.at(static_cast<std::size_t>(slot)));
      const auto byte = static_cast<std::byte>(slot);
      sametick_write_save(run_, &byte, 1);
      return;
    }
    const std::vector<std::byte> bytes = Inspector::encode(world_);
    sametick_write_save(run_, bytes.data(), bytes.size());
  }

  void load(std::span<const std::byte> bytes) {
    if (bytes.size() == 1 && static_cast<std::size_t>(bytes[0]) < kept_.size())
      return world_.restore(kept_[static_cast<std::size_t>(bytes[0])]);
    world_.restore(world_.decode(bytes));
  }

 private:
  struct DeclaredInput {
    std::string name;
    sametick_input handle;
    sametick_type type;
  };

  // A schedule that cannot be resolved is the `schedule` check's to report.
  bool resolve_schedule() {
    try {
      Inspector::resolve(world_);
      return true;
    } catch (const WorldError& error) {
      sametick_report_lint(run_, 1, error.what(), nullptr);
      return false;
    }
  }

  void describe(const Schedule& schedule) {
    phases_.declare(run_, world_, schedule);
    sametick_report_lint(run_, 0, nullptr, nullptr);
    for (const LintFinding& finding : schedule.findings)
      sametick_report_lint(run_, 0, finding.message.c_str(), finding.fix.c_str());

    const auto presents = [](const ScheduleEntry& entry) { return entry.presentation && !entry.group; };
    const Table* viewer = Inspector::storage(world_).find_table(type_of<Viewer, Kind::Singleton>().key);
    // A rule that asks who is watching must get through the baseline, for `presentation` to name it.
    if (viewer != nullptr && !viewer->columns[0].has(0)) world_.set_singleton(Viewer{});
    if (viewer == nullptr && std::none_of(schedule.entries.begin(), schedule.entries.end(), presents))
      sametick_skip_check(run_, "presentation", "the simulation has no system in Presentation");
  }

  bool tick_begin() override {
    in_tick_ = true;  // The harness may look at the state as the tick begins.
    if (sametick_tick_begin(run_) == 0) {
      in_tick_ = false;
      return false;
    }
    for (const auto& [name, handle, type] : inputs_) {
      for (std::uint32_t player = 0; player < players_; ++player) {
        const double value = type == SAMETICK_F64
                                 ? sametick_input_f64(run_, handle, player)
                                 : static_cast<double>(sametick_input_int(run_, handle, player));
        world_.latch().hold(name, value, player);
      }
    }
    schema_->commands().give(run_, players_);
    return true;
  }
  void tick_end() override {
    in_tick_ = false;
    sametick_tick_end(run_);
  }

  bool watching() override { return sametick_watching_phases(run_) != 0; }
  void begin(std::uint32_t node, Activity activity) override {
    const std::optional<sametick_phase> phase = phases_.find(node, activity);
    in_phase_ = phase.has_value();
    if (phase) sametick_phase_begin(run_, *phase);
  }
  // The shim fills the unused stack after this call. Otherwise a local variable that a system never wrote
  // would hold what the query's matching left there, the same in every run.
  void visiting() override { sametick_watching_phases(run_); }
  void queued(std::span<const std::byte> bytes) override {
    if (in_phase_) sametick_phase_queued(run_, bytes.data(), bytes.size());
  }
  void drew(const char* stream, std::uint64_t draws) override {
    if (in_phase_) sametick_phase_drew(run_, stream, draws);
  }
  void end() override {
    if (std::exchange(in_phase_, false)) sametick_phase_end(run_);
  }

  sametick_run* run_;
  World world_;
  std::optional<WorldSchema> schema_;
  Phases phases_;
  std::array<Snapshot, SAMETICK_SAVE_SLOTS> kept_;
  std::vector<DeclaredInput> inputs_;
  std::uint32_t players_ = 1;
  bool in_tick_ = false;
  bool in_phase_ = false;
};

namespace {

// Makes a C hook of a function that takes the adapter.
template <class Function>
constexpr auto hook_of(Function /*function*/) {
  return [](sametick_run* run, void* self, auto... arguments) {
    engine::detail::guard(run, [&] { Function{}(*static_cast<Adapter*>(self), arguments...); });
  };
}

void add_hooks(sametick_simulation& hooks) {
  hooks.setup = [](sametick_run* run, void* context) -> void* {
    Adapter* adapter = nullptr;
    engine::detail::guard(
        run, [&] { adapter = new Adapter(run, reinterpret_cast<Registration::Function>(context)); });
    return adapter;
  };
  hooks.teardown = [](void* self) { delete static_cast<Adapter*>(self); };
  hooks.show = [](sametick_state* state, void* self) {
    auto& adapter = *static_cast<Adapter*>(self);
    engine::detail::guard(adapter.run(), [&] { adapter.show(state); });
  };
  hooks.frame =
      hook_of([](Adapter& self, std::int64_t elapsed) { self.world().simulate(Duration(elapsed)); });
  hooks.present = hook_of([](Adapter& self, std::uint32_t player) { self.world().present(player); });
  hooks.edit = hook_of([](Adapter& self, sametick_edit* edit) { self.edit(*edit); });
  hooks.save = hook_of([](Adapter& self) { self.save(); });
  hooks.load = hook_of([](Adapter& self, const void* data, std::size_t size) {
    self.load({static_cast<const std::byte*>(data), size});
  });
  hooks.set_workers = hook_of([](Adapter& self, std::uint32_t workers) {
    const auto executor = std::make_shared<OrderedExecutor>(self.run(), workers);
    self.world().set_executor(executor);
    if (executor->is_ordered()) Inspector::split_jobs(self.world());
  });
  hooks.reorder = hook_of(
      [](Adapter& self, const sametick_phase* order, std::size_t count) { self.reorder({order, count}); });
}

}  // namespace
}  // namespace detail

void Setup::refuse(const char* name, double value, double min, double max) const {
  char text[128];
  std::snprintf(text, sizeof text, "is %.15g, but must be from %.15g to %.15g", value, min, max);
  sametick_refuse_param(run_.get(), name, text);
  throw WorldError(text);  // Set-up must not go on with that value.
}

void Setup::button(const char* name) const { adapter_->add_input(name, SAMETICK_BOOL, 0, 1); }
void Setup::axis(const char* name, double min, double max) const {
  adapter_->add_input(name, SAMETICK_F64, min, max);
}
void Setup::choice(const char* name, int min, int max) const {
  adapter_->add_input(name, SAMETICK_I64, min, max);
}
void Setup::players(std::uint32_t count) const { adapter_->set_players(count); }

void Registration::add(const char* name, const char* summary, const char* build, Function set_up) {
  sametick_simulation hooks{.struct_size = sizeof(sametick_simulation),
                            .name = name,
                            .summary = summary,
                            .context = reinterpret_cast<void*>(set_up),
                            .build = build};
  detail::add_hooks(hooks);
  sametick_register(&hooks);
}

}  // namespace sametick
