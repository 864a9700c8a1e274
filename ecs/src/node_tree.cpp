#include "node_tree.hpp"

#include <algorithm>
#include <climits>

#include "fail.hpp"
#include "order.hpp"

namespace sametick::detail {

NodeTree::NodeTree(Duration step) {
  add_built_in("", "").spec.chained = true;
  add_built_in(Initialization, "");
  add_built_in(Simulation, "");
  presentation_ = &add_built_in(Presentation, "");
  fixed_step_ = &add_built_in(FixedStep, Simulation);
  paused_group_ = &add_built_in(Paused, Simulation);
  Node& variable_rate = add_built_in(VariableRate, Simulation);

  fixed_step_->spec.rate = {.mode = Pacing::Mode::Fixed, .step = checked_step(step)};
  variable_rate.spec.rate = {.mode = Pacing::Mode::Variable, .step = hertz(15)};
  paused_group_->spec.after.emplace_back(FixedStep);
  variable_rate.spec.after.emplace_back(Paused);
  for (Node* node : {fixed_step_, paused_group_, &variable_rate}) {
    node->spec.first = true;
    node->spec.priority = INT_MIN;
  }
}

Node& NodeTree::add_built_in(std::string_view name, std::string_view parent) {
  Node& node = add({.name = std::string(name), .group = true, .parent = std::string(parent)});
  node.built_in = true;
  return node;
}

void NodeTree::copy_from(const NodeTree& original) {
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
  ++version_;
}

Node& NodeTree::add(Spec spec) {
  if (Node* known = find(spec.name)) {
    const bool same = known->spec.group == spec.group &&
                      (spec.group || known->spec.body.callable.same_as(spec.body.callable));
    if (!same) fail({"two different systems or groups are named ", spec.name});
    return *known;
  }
  const auto id = static_cast<std::uint32_t>(nodes_.size());
  Node& node = *nodes_.emplace_back(std::make_unique<Node>(std::move(spec), id));
  by_name_[node.name()] = &node;
  ++version_;
  return node;
}

Spec& NodeTree::edit(std::uint32_t id) {
  SAMETICK_ECS_ASSERT(id < nodes_.size());
  ++version_;
  return nodes_[id]->spec;
}

void NodeTree::remove(Node& node) {
  SAMETICK_ECS_ASSERT(!node.spec.group && !node.removed);
  node.removed = true;
  by_name_.erase(node.name());
  ++version_;
}

Node* NodeTree::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

Node& NodeTree::named(std::string_view name) const {
  Node* node = find(name);
  if (node == nullptr || node == &root()) fail({"there is no system or group named ", name});
  return *node;
}

void NodeTree::sort() {
  dropped_edges_.clear();
  declared_order_.clear();  // It stays empty if the tree cannot be sorted.
  declared_order_ = resolve_tree(nodes_, dropped_edges_);
}

void NodeTree::impose_order(std::span<const std::uint32_t> order) {
  std::vector<std::size_t> ranks(nodes_.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) ranks.at(order[rank]) = rank;
  for (Node* node : declared_order_) reorder_members(*node, ranks);
  imposed_ranks_ = std::move(ranks);
}

void NodeTree::keep_imposed_order() {
  if (imposed_ranks_.size() != nodes_.size()) return;
  for (Node* node : declared_order_) reorder_members(*node, imposed_ranks_);
}

void NodeTree::release_removed() {
  for (const auto& node : nodes_) {
    if (!node->removed) continue;
    node->spec.body = {};
    node->spec.conditions.clear();
  }
}

}  // namespace sametick::detail
