#pragma once

#include "node_tree.hpp"

namespace sametick::detail {

// Knows which systems and groups are initialised and enabled, and calls their hooks when that changes.
class Lifecycle {
 public:
  Lifecycle(World& world, Storage& storage, const NodeTree& tree);
  // The tree must be a copy of the original's. From here on, shut_down calls the copy's hooks.
  void copy_from(const Lifecycle& original);

  // Calls the init hooks that are due. Nodes that those hooks add wait for the next call.
  void initialise_new_nodes();
  void set_enabled(Node& node, bool enabled);
  // Sets each node's `running`, and calls the start and stop hooks of those that change, if asked to.
  void update_running(bool call_hooks);
  // Calls the stop and shutdown hooks of one node, or of all.
  void shut_down(Node& node);
  void shut_down_all();
  [[nodiscard]] bool in_hook() const { return in_hook_; }

  // Which of a tick's systems are disabled is state, so it is kept in a table too.
  void mark_table_stale() { is_table_stale_ = true; }
  void write_table();
  void read_table();

 private:
  void call_hook(Node& node, Moment moment);
  void initialise(Node& node, std::vector<const Node*>& waiting);

  World& world_;
  Storage& storage_;
  const NodeTree& tree_;
  Table& disabled_;
  std::vector<Node*> creation_order_;
  bool is_table_stale_ = false;
  bool in_hook_ = false;
};

}  // namespace sametick::detail
