#pragma once

#include <map>

#include "node.hpp"

namespace sametick::detail {

// A world's systems and groups: their names, and the order in which they run.
class NodeTree {
 public:
  // Makes the built-in groups.
  explicit NodeTree(Duration step);
  // Fails if a system cannot be copied. The copy is not sorted yet.
  void copy_from(const NodeTree& original);

  // Gives the node that is there already, if the same system or group was added before.
  Node& add(Spec spec);
  [[nodiscard]] Spec& edit(std::uint32_t id);
  // The node keeps its id and its place in nodes(), but loses its name.
  void remove(Node& node);
  // Grows with every call that changes the tree.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  [[nodiscard]] Node* find(std::string_view name) const;
  // As find, but fails if there is none.
  [[nodiscard]] Node& named(std::string_view name) const;

  // Works out the order that the constraints give. Fails if there is none.
  void sort();
  // Has siblings run in the order of these ids, for the `order` check.
  void impose_order(std::span<const std::uint32_t> order);
  // Call after sort. An imposed order outlasts the removal of a system, but has no place for a new one.
  void keep_imposed_order();
  // Destroys the functions and objects of removed systems, which must not be running.
  void release_removed();

  // Indexed by id.
  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  // The whole tree, each group before its members.
  [[nodiscard]] const std::vector<Node*>& declared_order() const { return declared_order_; }
  [[nodiscard]] const std::vector<LintFinding>& dropped_edges() const { return dropped_edges_; }
  [[nodiscard]] const Node& root() const { return *nodes_.front(); }
  [[nodiscard]] Node& fixed_step() const { return *fixed_step_; }
  [[nodiscard]] Node& paused_group() const { return *paused_group_; }
  [[nodiscard]] Node& presentation() const { return *presentation_; }

 private:
  Node& add_built_in(std::string_view name, std::string_view parent);

  Nodes nodes_;
  std::map<std::string, Node*, std::less<>> by_name_;
  std::uint64_t version_ = 0;
  Node* fixed_step_;
  Node* paused_group_;
  Node* presentation_;
  std::vector<Node*> declared_order_;
  std::vector<std::size_t> imposed_ranks_;
  std::vector<LintFinding> dropped_edges_;
};

}  // namespace sametick::detail
