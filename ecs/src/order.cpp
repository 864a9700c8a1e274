#include "order.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "access.hpp"
#include "fail.hpp"

namespace sametick::detail {
namespace {

using NodeNames = std::map<std::string_view, Node*>;

bool needs(const Node& later, const Node& earlier) {
  return std::find(later.needs.begin(), later.needs.end(), &earlier) != later.needs.end();
}

void link_to_parent(Node& node, const NodeNames& names) {
  const auto found = names.find(node.spec.parent);
  if (found == names.end() || found->second->removed || (found->first.empty() && !node.built_in)) {
    fail({node.name(), " is in group ", node.spec.parent, ", but there is no group of that name"});
  }
  if (!found->second->spec.group)
    fail({node.name(), " is in ", node.spec.parent, ", which is a system and not a group"});
  const bool at_top =
      node.name() == Initialization || node.name() == Simulation || node.name() == Presentation;
  if (node.built_in && node.spec.parent != (at_top ? std::string_view() : Simulation))
    fail({"the built-in group ", node.name(), " cannot be moved"});
  if (node.spec.first && node.spec.last)
    fail({node.name(), " cannot be both first and last in ", node.spec.parent});
  node.parent = found->second;
  node.parent->members.push_back(&node);
}

void refuse_nesting_cycle(const Node& node) {
  std::vector<const Node*> path;
  for (const Node* at = &node; at != nullptr; at = at->parent) {
    if (const auto again = std::find(path.begin(), path.end(), at); again != path.end()) {
      fail({"group ", at->name(), " is inside itself: ", cycle_text({again, path.end()})});
    }
    path.push_back(at);
  }
}

[[noreturn]] void refuse_across_groups(const Node& earlier, const Node& later) {
  std::string fix = "put them in one group";
  for (const Node* a = &earlier; a != nullptr; a = a->parent) {
    for (const Node* b = &later; b != nullptr; b = b->parent) {
      if (a == b || a->parent != b->parent) continue;
      fix += a->built_in && b->built_in
                 ? ", or drop the constraint, as the built-in groups have a fixed order"
                 : concat({", or declare ", b->name(), " after ", a->name()});
    }
  }
  fail({later.name(), " (in ", later.spec.parent, ") is to run after ", earlier.name(), " (in ",
        earlier.spec.parent, "), but only siblings can be ordered: ", fix});
}

void add_constraint(Node& node, const std::string& other_name, bool after, const NodeNames& names) {
  const char* relation = after ? " is to run after " : " is to run before ";
  const auto found = names.find(other_name);
  if (found == names.end() || other_name.empty())
    fail({node.name(), relation, other_name, ", but there is no system or group of that name"});
  Node& other = *found->second;
  if (other.removed) return;
  if (&other == &node) fail({node.name(), relation, "itself"});
  Node& earlier = after ? other : node;
  Node& later = after ? node : other;
  if (earlier.parent != later.parent) refuse_across_groups(earlier, later);
  if (earlier.bucket() > later.bucket()) {
    fail({node.name(), relation, other_name, ", but ",
          later.spec.first ? later.name() + " is first in " : earlier.name() + " is last in ",
          node.spec.parent});
  }
  if (!needs(later, earlier)) later.needs.push_back(&earlier);
}

// Each node that could not be placed waits for another such node, so following them leads round a cycle.
// Returns that cycle in running order, from its earliest-registered member.
std::vector<Node*> find_cycle(const std::vector<Node*>& waiting) {
  std::vector<Node*> path{waiting.front()};
  for (;;) {
    Node* next = *std::find_first_of(path.back()->needs.begin(), path.back()->needs.end(), waiting.begin(),
                                     waiting.end());
    if (const auto again = std::find(path.begin(), path.end(), next); again != path.end()) {
      path.erase(path.begin(), again);
      break;
    }
    path.push_back(next);
  }
  std::reverse(path.begin(), path.end());
  const auto by_id = [](const Node* a, const Node* b) { return a->id < b->id; };
  std::rotate(path.begin(), std::min_element(path.begin(), path.end(), by_id), path.end());
  return path;
}

void break_cycle(const Node& group, const std::vector<Node*>& cycle,
                 std::vector<LintFinding>& dropped_edges) {
  const std::string problem =
      concat({"the constraints in ", group.name(), " form a cycle: ", cycle_text(cycle)});
  if (!group.spec.drop_cycles) fail({problem, "; remove one of them"});
  Node& later = *cycle.front();
  const Node& earlier = *cycle.back();
  std::erase(later.needs, &earlier);
  dropped_edges.push_back({Lint::DroppedEdge,
                           {later.name(), earlier.name()},
                           "",
                           concat({problem, ", so ", later.name(), " no longer runs after ", earlier.name()}),
                           "remove one constraint of the cycle"});
}

void sort_members(Node& group, std::vector<LintFinding>& dropped_edges) {
  std::vector<Node*> waiting = std::exchange(group.members, {});
  std::sort(waiting.begin(), waiting.end(), [](const Node* a, const Node* b) {
    return std::tuple(a->bucket(), a->spec.priority, a->id) <
           std::tuple(b->bucket(), b->spec.priority, b->id);
  });
  constexpr std::size_t kUnplaced = SIZE_MAX;
  const std::vector<Node*> all = waiting;
  for (Node* node : all) node->position = kUnplaced;
  const auto placed = [](const Node* node) { return node->position != kUnplaced; };
  while (!waiting.empty()) {
    const auto ready = std::find_if(waiting.begin(), waiting.end(), [&](const Node* node) {
      return node->bucket() == waiting.front()->bucket() &&
             std::all_of(node->needs.begin(), node->needs.end(), placed);
    });
    if (ready == waiting.end()) {
      break_cycle(group, find_cycle(waiting), dropped_edges);
      // Begin again, so that the order is as if that constraint had never been declared.
      waiting = all;
      group.members.clear();
      for (Node* node : all) node->position = kUnplaced;
      continue;
    }
    (*ready)->position = group.members.size();
    group.members.push_back(*ready);
    waiting.erase(ready);
  }
}

bool firmly_ordered(const Node& earlier, const Node& later) {
  return earlier.parent->spec.chained || earlier.bucket() < later.bucket() || needs(later, earlier);
}

void close_order(const Node& group) {
  for (std::size_t i = group.members.size(); i-- > 0;) {
    Node& earlier = *group.members[i];
    earlier.successors.assign(words_for(group.members.size()), 0);
    for (const Node* later : std::span(group.members).subspan(i + 1)) {
      if (earlier.precedes(*later) ||
          !(firmly_ordered(earlier, *later) || earlier.spec.priority < later->spec.priority))
        continue;
      earlier.successors[later->position / 64] |= bit_of(later->position);
      for (std::size_t word = 0; word < earlier.successors.size(); ++word)
        earlier.successors[word] |= later->successors[word];
    }
  }
}

// A priority alone does not keep two systems apart: if they do not conflict, neither can tell which ran
// first.
bool can_run_beside(const Node& earlier, const Node& later) {
  const auto alone = [](const Node& node) {
    const Declaration& declared = node.spec.declaration;
    // A group, or a system that can act only through what it has captured.
    const bool silent =
        declared.accesses.empty() && declared.states.empty() && !declared.commands && !declared.latches;
    return silent || node.reads_world();
  };
  return !alone(earlier) && !alone(later) && !firmly_ordered(earlier, later) &&
         !find_conflict(earlier, later, Grain::Pages);
}

// A batch is a stretch of the order, so no system ever overtakes another.
void make_batches(Node& group) {
  SAMETICK_ECS_ASSERT(group.order.size() == group.members.size());
  group.batch_ends.clear();
  auto batch = group.order.begin();
  for (auto next = batch; next != group.order.end(); ++next) {
    if (std::all_of(batch, next, [&](const Node* earlier) { return can_run_beside(*earlier, **next); }))
      continue;
    group.batch_ends.push_back(static_cast<std::size_t>(next - group.order.begin()));
    batch = next;
  }
  if (!group.order.empty()) group.batch_ends.push_back(group.order.size());
}

void resolve_from(Node& node, std::vector<Node*>& tree, std::vector<LintFinding>& dropped_edges) {
  tree.push_back(&node);
  if (node.parent != nullptr) {
    node.phase = node.parent->phase;
    if (node.name() == FixedStep || node.name() == Paused) node.phase = Phase::Tick;
    if (node.name() == Presentation) node.phase = Phase::Presentation;
    node.runs_while_paused = node.spec.while_paused || node.parent->runs_while_paused;
    if (node.spec.while_paused && !node.per_frame()) {
      fail({node.name(), " runs in ticks, so while_paused does not apply to it: put it in the Paused group"});
    }
  }
  sort_members(node, dropped_edges);
  close_order(node);
  node.order = node.members;
  make_batches(node);
  for (Node* member : node.members) resolve_from(*member, tree, dropped_edges);
}

}  // namespace

std::string cycle_text(std::span<const Node* const> cycle) {
  std::string text;
  for (const Node* node : cycle) text += node->name() + " -> ";
  return text + cycle.front()->name();
}

std::vector<Node*> resolve_tree(const Nodes& nodes, std::vector<LintFinding>& dropped_edges) {
  NodeNames names;
  std::vector<Node*> living;
  for (const auto& node : nodes) {
    names[node->name()] = node.get();
    node->members.clear();
    node->needs.clear();
    if (!node->removed && node->id != 0) living.push_back(node.get());
  }
  for (Node* node : living) link_to_parent(*node, names);
  for (const Node* node : living) refuse_nesting_cycle(*node);
  for (Node* node : living) {
    for (const std::string& other : node->spec.after) add_constraint(*node, other, true, names);
    for (const std::string& other : node->spec.before) add_constraint(*node, other, false, names);
  }
  std::vector<Node*> tree;
  resolve_from(*nodes.front(), tree, dropped_edges);
  return tree;
}

void reorder_members(Node& group, std::span<const std::size_t> ranks) {
  std::vector<Node*> order = group.members;
  std::sort(order.begin(), order.end(), [&](const Node* a, const Node* b) {
    return std::pair(ranks[a->id], a->position) < std::pair(ranks[b->id], b->position);
  });
  for (std::size_t late = 0; late < order.size(); ++late) {
    for (std::size_t early = 0; early < late; ++early) {
      if (order[late]->precedes(*order[early]))
        fail({"that order is not legal: ", order[late]->name(), " must run before ", order[early]->name()});
    }
  }
  group.order = std::move(order);
  make_batches(group);
}

}  // namespace sametick::detail
