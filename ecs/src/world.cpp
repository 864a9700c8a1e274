#include "sametick/ecs/world.hpp"

#include <algorithm>
#include <cmath>

#include "access.hpp"
#include "fail.hpp"
#include "families.hpp"
#include "image.hpp"
#include "lint.hpp"
#include "scheduler.hpp"

namespace sametick {
namespace {

// Tools join names with commas, and print them.
std::string checked_name(std::string_view name) {
  const auto unfit = [](unsigned char c) { return c == ',' || c < ' ' || c == 0x7f; };
  if (name.empty() || std::any_of(name.begin(), name.end(), unfit)) {
    detail::fail({"a system, group, input or prefab needs a name, without commas or control characters"});
  }
  return std::string(name);
}

}  // namespace

World::World(const WorldOptions& options)
    : storage_(options.entities_max),
      scheduler_(std::make_unique<detail::Scheduler>(*this, storage_, options)) {}

World::~World() { scheduler_->lifecycle.shut_down_all(); }

void World::destroy(Entity entity) {
  storage_.require_structural("destroy", entity);
  storage_.require_alive(entity, nullptr);
  storage_.destroy(entity);
}

void World::destroy_with_children(Entity entity) {
  storage_.require_structural("destroy", entity);
  storage_.require_alive(entity, nullptr);
  std::vector<Entity> roots{entity};
  detail::destroy_families(storage_, roots);
}

PrefabBuilder World::add_prefab(std::string_view name, detail::Values components) {
  return {storage_, scheduler_->prefabs.add(checked_name(name), components)};
}

void World::add_service(const detail::Type& type, detail::Box object, const detail::ServiceMembers& members) {
  scheduler_->services.add(storage_.table(type), std::move(object), members);
}

void World::send_event(const detail::Table& table, const void* event) { scheduler_->send(table, event); }
void World::declare_input(std::string_view name) { scheduler_->inputs.declare(checked_name(name)); }

void World::draw_line(const DebugLine& line) const {
  const detail::Scope* scope = detail::Scope::current(storage_);
  if (scope != nullptr) scope->lane->used = true;
  (scope != nullptr ? scope->lane->lines : scheduler_->systems.lines).push_back(line);
}

std::span<const DebugLine> World::debug_lines() const { return scheduler_->systems.lines; }

SystemBuilder World::add_system(detail::Spec spec) {
  checked_name(spec.name);
  return {storage_, scheduler_->add(std::move(spec)).id};
}

GroupBuilder World::group(std::string_view name) {
  return {storage_, scheduler_->add({.name = checked_name(name), .group = true}).id};
}

void World::enable(std::string_view name) { scheduler_->set_enabled(name, true); }
void World::disable(std::string_view name) { scheduler_->set_enabled(name, false); }
void World::remove_system(std::string_view name) { scheduler_->remove(name); }

Schedule World::schedule() {
  scheduler_->require_idle("describe the schedule");
  scheduler_->resolve();
  return {detail::describe_tree(*scheduler_, storage_), detail::lint(*scheduler_, storage_)};
}

void World::start() { scheduler_->start(); }
void World::simulate(Duration delta) { scheduler_->simulate(delta); }
void World::present(std::uint32_t player) { scheduler_->present(player); }
void World::tick() { scheduler_->tick(); }

void World::frame(Duration delta, std::uint32_t player) {
  simulate(delta);
  present(player);
}

Time World::time() const {
  const detail::Scope* scope = detail::Scope::current(storage_);
  return scope != nullptr && scope->time != nullptr ? *scope->time : scheduler_->clock.last_tick_time();
}

Duration World::step() const { return Duration(scheduler_->clock.state().step); }
bool World::paused() const { return scheduler_->clock.state().paused; }

void World::set_step(Duration value) {
  detail::require_exclusive(storage_, "change the step");
  scheduler_->clock.edit_state().step = detail::checked_step(value).count();
}

void World::set_paused(bool value) {
  detail::require_exclusive(storage_, "pause or resume");
  scheduler_->clock.edit_state().paused = value;
}

void World::set_time_scale(double scale) {
  detail::require_exclusive(storage_, "change the time scale");
  if (!std::isfinite(scale) || scale < 0)
    detail::fail({"a time scale must be a finite number, and not negative"});
  scheduler_->clock.frame.time_scale = scale;
}

void World::set_frame_clamp(Duration delta_max) {
  detail::require_exclusive(storage_, "change the frame clamp");
  if (delta_max <= Duration::zero()) detail::fail({"a frame clamp must be longer than no time"});
  scheduler_->clock.frame.clamp = delta_max;
}

void World::set_workers(std::size_t count) { set_executor(count == 1 ? nullptr : make_thread_pool(count)); }

void World::set_executor(std::shared_ptr<Executor> executor) {
  if (storage_.guarded) detail::fail({"cannot change the workers while systems are running"});
  scheduler_->workers.executor = std::move(executor);
}

namespace detail {

void Inspector::observe(World& world, Observer* observer) {
  world.scheduler_->observation.observer = observer;
}
void Inspector::settle(World& world) { world.scheduler_->write_tables(); }
Bytes Inspector::encode(World& world) {
  world.scheduler_->require_idle("save");
  world.start();
  return encode_storage(world.storage_);
}

std::vector<std::string> Inspector::prefab_names(World& world) { return world.scheduler_->prefabs.names(); }
std::span<const CommandKind> Inspector::command_kinds(World& world) {
  return world.scheduler_->player_commands.kinds();
}

void Inspector::give_command(World& world, const Type& type, const void* command, std::uint32_t player) {
  detail::give_command(*world.scheduler_, type, command, player);
}

void Inspector::resolve(World& world) { world.scheduler_->resolve(); }
void Inspector::split_jobs(World& world) { world.scheduler_->workers.splits_jobs = true; }
void Inspector::adopt(World& world) { world.scheduler_->read_tables(); }
bool Inspector::synced_commands(World& world, const Table& table, Bytes& into) {
  if (!holds_commands(table.type())) return false;
  const auto& queue = read_own<RawBuffer>(table);
  into = synced_records(shapes_in(world.storage_), {static_cast<const std::byte*>(queue.data), queue.size});
  return true;
}
std::uint32_t Inspector::node_id(World& world, std::string_view name) {
  return world.scheduler_->tree.named(name).id;
}
void Inspector::impose_order(World& world, std::span<const std::uint32_t> nodes) {
  world.scheduler_->impose_order(nodes);
}

}  // namespace detail
}  // namespace sametick
