#include "scheduler.hpp"

#include <algorithm>
#include <climits>

#include "access.hpp"
#include "fail.hpp"
#include "order.hpp"

namespace sametick::detail {

Scheduler::Scheduler(World& world, Storage& storage, const WorldOptions& options)
    : world_(world),
      storage_(storage),
      clock_(&storage.own_table(type_of<Clock, Kind::Singleton>(), "World/Clock")),
      disabled_(&storage.own_table(type_of<Buffer<NameHash>, Kind::Singleton>(), "World/Disabled")) {
  storage.scheduler = this;
  edit_clock().seed = options.seed;
  add_built_in("", "").spec.chained = true;
  add_built_in(Initialization, "");
  add_built_in(Simulation, "");
  presentation_ = &add_built_in(Presentation, "");
  fixed_step_ = &add_built_in(FixedStep, Simulation);
  paused_group_ = &add_built_in(Paused, Simulation);
  Node& variable_rate = add_built_in(VariableRate, Simulation);

  fixed_step_->spec.rate = {.mode = Pacing::Mode::Fixed, .step = checked_step(options.step)};
  edit_clock().step = options.step.count();
  variable_rate.spec.rate = {.mode = Pacing::Mode::Variable, .step = hertz(15)};
  paused_group_->spec.after.emplace_back(FixedStep);
  variable_rate.spec.after.emplace_back(Paused);
  for (Node* node : {fixed_step_, paused_group_, &variable_rate}) {
    node->spec.first = true;
    node->spec.priority = INT_MIN;
  }
}

Node& Scheduler::add_built_in(std::string_view name, std::string_view parent) {
  Node& node = add({.name = std::string(name), .group = true, .parent = std::string(parent)});
  node.built_in = true;
  return node;
}

void Scheduler::copy_from(const Scheduler& original) {
  for (const auto& from : original.nodes_) {
    if (from->id == nodes_.size())
      nodes_.push_back(std::make_unique<Node>(Spec{.name = from->name()}, from->id));
    Node& node = *nodes_[from->id];
    node.spec = from->spec;
    const auto lost = [](const Body& body) { return body.run != nullptr && body.callable.get() == nullptr; };
    if (lost(node.spec.body) || std::any_of(node.spec.conditions.begin(), node.spec.conditions.end(), lost)) {
      fail({"cannot clone the world: system ", node.name(), " cannot be copied"});
    }
    node.enabled = from->enabled;
    node.removed = from->removed;
    if (!node.removed) by_name_[node.name()] = &node;
  }
  const auto ours = [&](Table* theirs) {
    return theirs != nullptr ? storage_.tables()[theirs->id].get() : nullptr;
  };
  services_ = original.services_;
  for (ServiceSlot& slot : services_) {
    if (slot.object.get() == nullptr)
      fail({"cannot clone the world: service ", storage_.tables()[slot.table]->name, " cannot be copied"});
    slot.state = ours(slot.state);
  }
  inputs_ = original.inputs_;
  for (InputChannel& channel : inputs_) channel.latched = ours(channel.latched);
  // Only now that nothing can refuse: a clone that failed must not call shutdown hooks.
  for (const Node* node : original.creation_order_) {
    creation_order_.push_back(nodes_[node->id].get());
    creation_order_.back()->created = node->created;
  }
  executor = original.executor;
  time_scale = original.time_scale;
  frame_clamp = original.frame_clamp;
  frame_paused_ = original.frame_paused_;
  frame_time_ = original.frame_time_;
  backlog_ = original.backlog_;
  frames_ = original.frames_;
  simulation_runs_ = original.simulation_runs_;
  resolve();
  update_running(false);
}

Node& Scheduler::add(Spec spec) {
  if (storage_.guarded) fail({"cannot add ", spec.name, " while systems are running"});
  if (Node* known = find(spec.name)) {
    const bool same = known->spec.group == spec.group &&
                      (spec.group || known->spec.body.callable.same_as(spec.body.callable));
    if (!same) fail({"two different systems or groups are named ", spec.name});
    return *known;
  }
  const auto id = static_cast<std::uint32_t>(nodes_.size());
  Node& node = *nodes_.emplace_back(std::make_unique<Node>(std::move(spec), id));
  by_name_[node.name()] = &node;
  unresolved_ = unstarted_ = true;
  return node;
}

Node* Scheduler::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

Node& Scheduler::named(std::string_view name) const {
  Node* node = find(name);
  if (node == nullptr || node == &root()) fail({"there is no system or group named ", name});
  return *node;
}

Spec& Scheduler::edit(std::uint32_t node) {
  if (storage_.guarded) fail({"cannot change the schedule while systems are running"});
  unresolved_ = unstarted_ = true;
  return nodes_[node]->spec;
}

void Scheduler::set_enabled(std::string_view name, bool enabled) {
  require_exclusive(storage_, "enable or disable a system");
  if (name == Simulation && !enabled)
    fail({"Simulation cannot be disabled, as the ticks run in it: disable FixedStep, or pause the world"});
  named(name).enabled = enabled;
  disabled_changed_ = true;
  update_running(true);
}

void Scheduler::remove(std::string_view name) {
  require_exclusive(storage_, "remove a system");
  Node& node = named(name);
  if (node.spec.group) fail({name, " is a group, which can be disabled but not removed"});
  if (Scope::in_tick(storage_))
    fail({"cannot remove ", name, " in a tick, as a rollback could not bring it back: disable it"});
  node.removed = true;
  by_name_.erase(node.name());
  unresolved_ = unstarted_ = disabled_changed_ = true;
  if (std::exchange(node.running, false)) call_hook(node, Moment::Stop);
  if (std::exchange(node.created, false)) call_hook(node, Moment::Shutdown);
}

void Scheduler::require_idle(std::string_view action) const {
  if (storage_.guarded || in_hook_ || storage_.iterations != 0)
    fail({"cannot ", action, " from inside a system, a hook or a query"});
}

void Scheduler::resolve() {
  if (!unresolved_ || in_frame_) return;
  dropped_edges_.clear();
  declared_order_.clear();
  declared_order_ = resolve_tree(nodes_, dropped_edges_);
  bind_tables();
  // An imposed order outlasts the removal of a system, but has no place for a new one.
  if (imposed_ranks_.size() == nodes_.size()) {
    for (Node* node : declared_order_) reorder_members(*node, imposed_ranks_);
  }
  for (const auto& node : nodes_) {
    if (!node->removed) continue;
    node->spec.body = {};
    node->spec.conditions.clear();
  }
  unresolved_ = false;
  disabled_changed_ = true;
}

void Scheduler::call_hook(Node& node, Moment moment) {
  // A copy, since a hook may replace itself.
  const Spec::Hook hook = node.spec.hook(moment);
  if (!hook) return;
  const FloatModePin pin;
  const Override in_hook(in_hook_, true);
  const Override presenting(storage_.in_presentation_hook, node.phase == Phase::Presentation);
  hook(world_, node.spec.body.callable.get());
}

void Scheduler::create(Node& node, std::vector<const Node*>& waiting) {
  if (node.created || node.removed) return;
  if (const auto again = std::find(waiting.begin(), waiting.end(), &node); again != waiting.end()) {
    fail({"init_after forms a cycle: ", cycle_text({again, waiting.end()})});
  }
  waiting.push_back(&node);
  for (const std::string& name : std::vector(node.spec.init_after)) {
    Node* earlier = find(name);
    if (earlier == nullptr)
      fail({node.name(), " is to be initialised after ", name,
            ", but there is no system or group of that name"});
    create(*earlier, waiting);
  }
  waiting.pop_back();
  node.created = true;
  creation_order_.push_back(&node);
  call_hook(node, Moment::Init);
}

// Hooks may add systems, which then get their turn.
void Scheduler::start() {
  while (unstarted_ && !in_frame_) {
    require_idle("start the world");
    resolve();
    std::vector<const Node*> waiting;
    for (std::size_t id = 0, count = nodes_.size(); id < count; ++id) create(*nodes_[id], waiting);
    if (!unresolved_) update_running(true);
    unstarted_ = unresolved_;
  }
}

void Scheduler::update_running(bool call_hooks) {
  for (Node* node : declared_order_) {
    const bool wanted = node->created && node->enabled && (node->parent == nullptr || node->parent->running);
    if (std::exchange(node->running, wanted) != wanted && call_hooks)
      call_hook(*node, wanted ? Moment::Start : Moment::Stop);
  }
}

void Scheduler::shut_down() {
  for (std::size_t i = creation_order_.size(); i-- > 0;) {
    if (std::exchange(creation_order_[i]->running, false)) call_hook(*creation_order_[i], Moment::Stop);
  }
  for (std::size_t i = creation_order_.size(); i-- > 0;) {
    if (std::exchange(creation_order_[i]->created, false)) call_hook(*creation_order_[i], Moment::Shutdown);
  }
}

void Scheduler::impose_order(std::span<const std::uint32_t> order) {
  require_idle("reorder systems");
  start();
  std::vector<std::size_t> ranks(nodes_.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) ranks.at(order[rank]) = rank;
  for (Node* node : declared_order_) reorder_members(*node, ranks);
  imposed_ranks_ = std::move(ranks);
}

void Scheduler::add_service(const Table& table, Box object, const Type* state, void* (*state_of)(void*)) {
  require_exclusive(storage_, "provide a service");
  const auto same_table = [&](const ServiceSlot& slot) { return slot.table == table.id; };
  if (std::any_of(services_.begin(), services_.end(), same_table))
    fail({"service ", table.name, " is provided twice"});
  Table* kept =
      state != nullptr ? &storage_.own_table(*state, concat({table.name, "/", state->name})) : nullptr;
  if (kept != nullptr) kept->bookkeeping = false;
  services_.push_back({table.id, std::move(object), kept, state_of});
}

void* Scheduler::service(const Table& table) const {
  for (const ServiceSlot& slot : services_) {
    if (slot.table == table.id) return slot.object.get();
  }
  fail({"there is no service ", table.name, ": give one to World::provide"});
}

const Table* Scheduler::service_state(std::uint32_t table) const {
  for (const ServiceSlot& slot : services_) {
    if (slot.table == table) return slot.state;
  }
  return nullptr;
}

Spec& edit_spec(Storage& storage, std::uint32_t node) { return storage.scheduler->edit(node); }

void set_rate(Storage& storage, std::uint32_t node, Pacing rate) {
  Spec& spec = storage.scheduler->edit(node);
  if (spec.name == Paused)
    fail({"Paused runs once for each paused tick: give the rate to a group inside it"});
  if (spec.name == FixedStep && rate.step > Duration::zero())
    storage.scheduler->edit_clock().step = rate.step.count();
  spec.rate = std::move(rate);
}

void* find_service(Storage& storage, const Table& table) { return storage.scheduler->service(table); }

}  // namespace sametick::detail
