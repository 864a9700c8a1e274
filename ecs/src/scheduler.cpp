#include "scheduler.hpp"

#include "access.hpp"
#include "binding.hpp"
#include "fail.hpp"

namespace sametick::detail {
namespace {

// Often enough to give memory back soon, and seldom enough that a page which refills at once keeps its
// memory.
constexpr std::uint64_t kRunsPerTrim = 128;

}  // namespace

Scheduler::Scheduler(World& world, Storage& storage, const WorldOptions& options)
    : clock(storage, options),
      tree(options.step),
      lifecycle(world, storage, tree),
      services(storage),
      prefabs(storage),
      inputs(storage),
      player_commands(storage),
      systems(world, storage, clock, events, workers, observation),
      world_(world),
      storage_(storage),
      loop_(tree, clock, inputs, player_commands, events, systems, observation) {
  storage.scheduler = this;
}

void Scheduler::copy_from(const Scheduler& original) {
  SAMETICK_ECS_ASSERT(storage_.tables().size() == original.storage_.tables().size());
  tree.copy_from(original.tree);
  services.copy_from(original.services);
  prefabs.copy_from(original.prefabs);
  inputs.copy_from(original.inputs);
  player_commands.copy_from(original.player_commands);
  // After all that can fail, because a clone that failed must not call shutdown hooks.
  lifecycle.copy_from(original.lifecycle);
  workers.executor = original.workers.executor;
  clock.frame = original.clock.frame;
  resolve();
  lifecycle.update_running(false);
}

Node& Scheduler::add(Spec spec) {
  if (storage_.guarded) fail({"cannot add ", spec.name, " while systems are running"});
  return tree.add(std::move(spec));
}

Spec& Scheduler::edit(std::uint32_t node) {
  if (storage_.guarded) fail({"cannot change the schedule while systems are running"});
  return tree.edit(node);
}

void Scheduler::set_enabled(std::string_view name, bool enabled) {
  require_exclusive(storage_, "enable or disable a system");
  if (name == Simulation && !enabled)
    fail({"Simulation cannot be disabled, as the ticks run in it: disable FixedStep, or pause the world"});
  lifecycle.set_enabled(tree.named(name), enabled);
}

void Scheduler::remove(std::string_view name) {
  require_exclusive(storage_, "remove a system");
  Node& node = tree.named(name);
  if (node.spec.group) fail({name, " is a group, which can be disabled but not removed"});
  if (Scope::in_tick(storage_))
    fail({"cannot remove ", name, " in a tick, as a rollback could not bring it back: disable it"});
  tree.remove(node);
  lifecycle.shut_down(node);
}

void Scheduler::impose_order(std::span<const std::uint32_t> order) {
  require_idle("reorder systems");
  start();
  tree.impose_order(order);
}

void Scheduler::require_idle(std::string_view action) const {
  if (storage_.guarded || lifecycle.in_hook() || storage_.iterations != 0)
    fail({"cannot ", action, " from inside a system, a hook or a query"});
}

void Scheduler::resolve() {
  if (resolved_version_ == tree.version() || in_frame_) return;
  tree.sort();
  BoundSystems bound = bind_tables(storage_, tree);
  events.set_readers(std::move(bound.event_readers));
  systems.set_queue_owners(std::move(bound.queue_owners));
  tree.keep_imposed_order();
  tree.release_removed();
  lifecycle.mark_table_stale();
  resolved_version_ = tree.version();
}

// A hook may add systems, so this repeats until the tree has stopped changing.
void Scheduler::start() {
  while (started_version_ != tree.version() && !in_frame_) {
    require_idle("start the world");
    resolve();
    lifecycle.initialise_new_nodes();
    if (resolved_version_ == tree.version()) lifecycle.update_running(true);
    started_version_ = resolved_version_;
  }
}

template <class F>
void Scheduler::run_as_frame(F body) {
  const FloatModePin pin;
  require_idle("run the world");
  if (in_frame_) fail({"cannot run the world while it is running"});
  start();
  if (++runs_ % kRunsPerTrim == 0) storage_.trim();
  observation.watching = observation.observer != nullptr && observation.observer->watching();
  observation.stopped = false;
  const Override in_frame(in_frame_, true);
  // After an exception the tick is half done, but the world can still be restored. This is no catch block, so
  // that a debugger stops where an uncaught exception was thrown.
  struct DiscardOnFailure {
    ~DiscardOnFailure() {
      if (self != nullptr) self->systems.discard_output(self->tree.declared_order());
    }
    Scheduler* self;
  } guard{this};
  body();
  events.deliver();
  guard.self = nullptr;
}

void Scheduler::simulate(Duration delta) {
  if (delta < Duration::zero()) fail({"a frame cannot last less than no time"});
  run_as_frame([&] {
    systems.lines.clear();
    loop_.simulate(delta);
  });
}

void Scheduler::present(std::uint32_t player) {
  run_as_frame([&] {
    world_.set_singleton(Viewer{player});
    loop_.present();
  });
}

void Scheduler::tick() {
  run_as_frame([&] {
    systems.lines.clear();
    loop_.run_tick(std::nullopt);
  });
}

void Scheduler::send(const Table& event, const void* value) {
  if (Scope::current(storage_) != nullptr) return record_event(storage_, event.type(), value, 0);
  if (!lifecycle.in_hook()) start();
  events.send_from_outside(event, value);
}

void Scheduler::write_tables() {
  services.write_tables();
  lifecycle.write_table();
  // Draining a watched table writes to its watchers' tables, which come later as they were made later.
  for (const auto& table : storage_.tables()) storage_.drain(*table);
}

void Scheduler::read_tables() {
  services.read_tables();
  lifecycle.read_table();
  for (Node* node : tree.declared_order()) {
    for (Tracker& tracker : node->trackers) {
      for (auto& stamps : tracker.agreed) stamps.clear();
    }
  }
}

Spec& edit_spec(Storage& storage, std::uint32_t node) { return storage.scheduler->edit(node); }

void set_rate(Storage& storage, std::uint32_t node, Pacing rate) {
  Spec& spec = storage.scheduler->edit(node);
  if (spec.name == Paused)
    fail({"Paused runs once for each paused tick: give the rate to a group inside it"});
  if (spec.name == FixedStep && rate.step > Duration::zero())
    storage.scheduler->clock.edit_state().step = rate.step.count();
  spec.rate = std::move(rate);
}

void* find_service(Storage& storage, const Table& table) { return storage.scheduler->services.get(table); }

}  // namespace sametick::detail
