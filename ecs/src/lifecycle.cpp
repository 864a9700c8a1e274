#include "lifecycle.hpp"

#include <algorithm>

#include "fail.hpp"
#include "order.hpp"
#include "own_types.hpp"
#include "platform.hpp"

namespace sametick::detail {

Lifecycle::Lifecycle(World& world, Storage& storage, const NodeTree& tree)
    : world_(world),
      storage_(storage),
      tree_(tree),
      disabled_(storage.own_table(type_of<Buffer<NameHash>, Kind::Singleton>(), "World/Disabled")) {}

void Lifecycle::copy_from(const Lifecycle& original) {
  SAMETICK_ECS_ASSERT(creation_order_.empty() && tree_.nodes().size() == original.tree_.nodes().size());
  for (const Node* node : original.creation_order_) {
    creation_order_.push_back(tree_.nodes()[node->id].get());
    creation_order_.back()->created = node->created;
  }
}

void Lifecycle::call_hook(Node& node, Moment moment) {
  // A copy, since a hook may replace itself.
  const Spec::Hook hook = node.spec.hook(moment);
  if (!hook) return;
  const FloatModePin pin;
  const Override in_hook(in_hook_, true);
  const Override presenting(storage_.in_presentation_hook, node.phase == Phase::Presentation);
  hook(world_, node.spec.body.callable.get());
}

void Lifecycle::initialise(Node& node, std::vector<const Node*>& waiting) {
  if (node.created || node.removed) return;
  if (const auto again = std::find(waiting.begin(), waiting.end(), &node); again != waiting.end()) {
    fail({"init_after forms a cycle: ", cycle_text({again, waiting.end()})});
  }
  waiting.push_back(&node);
  for (const std::string& name : std::vector(node.spec.init_after)) {
    Node* earlier = tree_.find(name);
    if (earlier == nullptr)
      fail({node.name(), " is to be initialised after ", name,
            ", but there is no system or group of that name"});
    initialise(*earlier, waiting);
  }
  waiting.pop_back();
  node.created = true;
  creation_order_.push_back(&node);
  call_hook(node, Moment::Init);
}

void Lifecycle::initialise_new_nodes() {
  std::vector<const Node*> waiting;
  for (std::size_t id = 0, count = tree_.nodes().size(); id < count; ++id)
    initialise(*tree_.nodes()[id], waiting);
}

void Lifecycle::set_enabled(Node& node, bool enabled) {
  node.enabled = enabled;
  is_table_stale_ = true;
  update_running(true);
}

void Lifecycle::update_running(bool call_hooks) {
  for (Node* node : tree_.declared_order()) {
    const bool wanted = node->created && node->enabled && (node->parent == nullptr || node->parent->running);
    if (std::exchange(node->running, wanted) != wanted && call_hooks)
      call_hook(*node, wanted ? Moment::Start : Moment::Stop);
  }
}

void Lifecycle::shut_down(Node& node) {
  is_table_stale_ = true;
  if (std::exchange(node.running, false)) call_hook(node, Moment::Stop);
  if (std::exchange(node.created, false)) call_hook(node, Moment::Shutdown);
}

void Lifecycle::shut_down_all() {
  for (std::size_t i = creation_order_.size(); i-- > 0;) {
    if (std::exchange(creation_order_[i]->running, false)) call_hook(*creation_order_[i], Moment::Stop);
  }
  for (std::size_t i = creation_order_.size(); i-- > 0;) {
    if (std::exchange(creation_order_[i]->created, false)) call_hook(*creation_order_[i], Moment::Shutdown);
  }
}

void Lifecycle::write_table() {
  if (!std::exchange(is_table_stale_, false)) return;
  auto& names = write_own<Buffer<NameHash>>(disabled_);
  names.clear();
  for (const Node* node : tree_.declared_order()) {
    if (!node->per_frame() && !node->enabled && !node->removed) names.push_back({node->key});
  }
  std::sort(names.begin(), names.end(), [](NameHash a, NameHash b) { return a.name < b.name; });
}

void Lifecycle::read_table() {
  const auto& names = read_own<Buffer<NameHash>>(disabled_);
  for (Node* node : tree_.declared_order()) {
    if (!node->per_frame())
      node->enabled =
          std::none_of(names.begin(), names.end(), [&](NameHash each) { return each.name == node->key; });
  }
  // No hook is called, because what the hooks did to the world is already in the state that was restored.
  update_running(false);
}

}  // namespace sametick::detail
