#include "access.hpp"

#include <algorithm>

#include "fail.hpp"

namespace sametick::detail {
namespace {

Use use_of(Role role) {
  if (role == Role::Write || role == Role::MaybeWrite) return Use::Write;
  return role == Role::Read || role == Role::MaybeRead || role == Role::Changed ? Use::Read : Use::Filter;
}

bool overlap(const std::vector<std::uint32_t>& a, const std::vector<std::uint32_t>& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

bool uses_clash(Use a, Use b) {
  if (a == Use::Toggle || b == Use::Toggle) return true;
  if (a == Use::Filter || b == Use::Filter) return false;
  // Events keep the declared order of their senders, whichever runs first.
  if (a == Use::Send && b == Use::Send) return false;
  return changes(a) || changes(b);
}

bool writes_data(const Node& node) {
  const auto& accesses = node.spec.declaration.accesses;
  return std::any_of(accesses.begin(), accesses.end(),
                     [](const Access& each) { return changes(each.use) && each.use != Use::Send; });
}

bool covers(Use declared, Use wanted) {
  return declared == wanted || wanted == Use::Filter || (declared == Use::Write && wanted == Use::Read);
}

std::string declaration_for(const Type& type, Use use) {
  const std::string name = type.buffer ? concat({"Buffer<", type.name, ">"}) : std::string(type.name);
  const char* constness = changes(use) ? "" : "const ";
  switch (type.kind) {
    case Kind::Singleton:
      return concat({"uses<Single<", constness, name, ">>()"});
    case Kind::Service:
      return concat({"uses<Service<", constness, name, ">>()"});
    case Kind::Grid:
      return concat({"uses<Grid<", constness, name, ">>()"});
    case Kind::Event:
      return concat({"uses<EventWriter<", name, ">>()"});
    case Kind::Component:
      break;
  }
  if (use == Use::Toggle) return concat({"uses<Toggle<", name, ">>()"});
  return concat({changes(use) ? "writes<" : "reads<", name, ">()"});
}

}  // namespace

void Declaration::add(const Table& table, Use use) { accesses.push_back({table.id, use}); }

void Declaration::add_query(std::span<const Clause> clauses) {
  Access narrowing{};
  for (const auto [table, role] : clauses) {
    if (role == Role::Without) narrowing.without.push_back(table->id);
    if (role == Role::Read || role == Role::Write || role == Role::With || role == Role::Changed)
      narrowing.with.push_back(table->id);
  }
  for (const auto [table, role] : clauses) {
    if (role == Role::Changed) {
      // A change filter goes by pages, so it notices writes to entities that the query does not match.
      add(*table, Use::Read);
      if (std::find(watched.begin(), watched.end(), table->id) == watched.end()) watched.push_back(table->id);
    } else {
      accesses.push_back({table->id, use_of(role), narrowing.with, narrowing.without});
    }
  }
}

void Declaration::add_own_query(std::span<const Clause> clauses) {
  const std::size_t known = accesses.size();
  add_query(clauses);
  for (Access& access : std::span(accesses).subspan(known)) access.own_entity = true;
  per_entity = true;
}

std::optional<Conflict> find_conflict(const Node& first, const Node& second, Grain grain) {
  const Declaration& ours = first.spec.declaration;
  const Declaration& theirs = second.spec.declaration;
  if (first.exclusive() || second.exclusive()) return Conflict{Conflict::kWorld};
  if (first.reads_world() && writes_data(second)) return Conflict{Conflict::kWorld, !writes_data(first)};
  if (second.reads_world() && writes_data(first)) return Conflict{Conflict::kWorld};
  if (ours.latches && theirs.latches) return Conflict{Conflict::kInput};
  // Through the World, a system can reach entities that its query leaves out.
  const bool by_entity = grain == Grain::Entities && !ours.takes_world && !ours.reads_world &&
                         !theirs.takes_world && !theirs.reads_world;
  std::optional<Conflict> found;
  for (const Access& a : ours.accesses) {
    for (const Access& b : theirs.accesses) {
      if (a.table != b.table || !uses_clash(a.use, b.use)) continue;
      if (by_entity && (overlap(a.with, b.without) || overlap(a.without, b.with))) continue;
      if (changes(a.use)) return Conflict{a.table};
      if (!found) found = Conflict{a.table, true};
    }
  }
  return found;
}

void Storage::check_declared(const Type& type, Use use, Entity entity) const {
  const Scope* scope = Scope::current(*this);
  if (scope == nullptr || scope->node == nullptr) return;
  const Node& node = *scope->node;
  if (node.exclusive() || (node.reads_world() && !changes(use))) return;
  for (const Access& access : node.spec.declaration.accesses) {
    if (same_type(tables_[access.table]->type(), type) && covers(access.use, use)) return;
  }
  const char* verb = use == Use::Toggle ? "toggles "
                     : use == Use::Send ? "sends "
                     : changes(use)     ? "writes "
                                        : "reads ";
  fail({verb, type.name, entity ? " of " + name_of(entity) : "", " without declaring it: add .",
        declaration_for(type, use), use == Use::Write ? ", or ask for it as const" : ""});
}

void check_query(Storage& storage, std::span<const Clause> clauses) {
  for (const auto [table, role] : clauses) storage.checked_table(table->type(), use_of(role));
}

void Storage::check_structural(const char* what, Entity entity, const Type* type) const {
  const Scope* scope = Scope::current(*this);
  const char* place = nullptr;
  if (scope != nullptr && scope->job) {
    place = "in a parallel job";
  } else if (scope != nullptr && !scope->node->exclusive()) {
    place = "in a system that does not run alone";
  } else if (iterations != 0) {
    place = "while a query is being visited";
  } else {
    return;
  }
  std::string action = what;
  if (type != nullptr) action += concat({" ", type->name, entity ? " on" : ""});
  if (entity) action += " " + name_of(entity);
  fail({"cannot ", action, " ", place, ": that is a structural change, so queue it with Commands"});
}

void require_exclusive(const Storage& storage, std::string_view action) {
  const Scope* scope = Scope::current(storage);
  if (scope != nullptr && (scope->job || !scope->node->exclusive())) {
    fail({"cannot ", action,
          ": only a system that runs alone can, which is one that takes the World and lists no access"});
  }
}

}  // namespace sametick::detail
