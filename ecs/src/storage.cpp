#include "sametick/detail/storage.hpp"

#include <algorithm>

#include "allocator.hpp"
#include "fail.hpp"
#include "node.hpp"
#include "own_types.hpp"

namespace sametick::detail {
namespace {

bool share_a_namespace(Kind a, Kind b) {
  const auto is_data = [](Kind kind) { return kind != Kind::Event && kind != Kind::Service; };
  return a == b || (is_data(a) && is_data(b));
}

}  // namespace

Table::Table(const Type& of, std::string table_name, std::uint32_t table_id, bool is_own)
    : columns{{of, of.kind == Kind::Singleton}, {of, of.kind == Kind::Singleton}},
      name(std::move(table_name)),
      id(table_id),
      own(is_own),
      bookkeeping(is_own),
      local(of.shape != nullptr && of.shape->local),
      known{{of, false}, {of, false}} {}

Storage::Storage(std::size_t entities_max) : innermost_scope(Scope::innermost), entities_max_(entities_max) {
  index_tables();
  entities = &own_table(type_of<Alive>(), "World/Entity");
  slot_table = &own_table(type_of<Slot>(), "World/Slot");
  owners = &own_table(type_of<PageOwner>(), "World/Page");
  for (std::size_t side = 0; side < kSides; ++side) {
    allocators_[side] = std::make_unique<Allocator>(entities->columns[side], slot_table->columns[side],
                                                    owners->columns[side]);
  }
}

Storage::~Storage() = default;

Table* Storage::find_table(std::uint64_t key) const {
  for (std::size_t at = key & key_mask_; by_key_[at].type != nullptr; at = (at + 1) & key_mask_) {
    if (by_key_[at].type->key == key) return by_key_[at].table;
  }
  return nullptr;
}

Table* Storage::find_table(std::string_view name) const {
  for (const auto& each : tables_) {
    if (each->holds_data() && each->name == name) return each.get();
  }
  return nullptr;
}

Table& Storage::find_or_register(const Type& type) {
  Table* known = find_table(type.key);
  if (known != nullptr && same_type(known->type(), type)) return *known;
  for (const auto& other : tables_) {
    if (other->name != type.name || !share_a_namespace(other->type().kind, type.kind)) continue;
    fail({"two things in this world are named ", type.name,
          ": a name belongs to one type, as either a component, a Buffer's element, a singleton or a grid's "
          "cell"});
  }
  if (const Scope* scope = Scope::current(*this); scope != nullptr && !scope->alone()) {
    fail({"uses ", type.name, ", which it has not declared and the world has not seen"});
  }
  Table& added = add_table(type, std::string(type.name), false);
  index_tables();
  return added;
}

Table& Storage::add_table(const Type& type, std::string name, bool own) {
  const auto id = static_cast<std::uint32_t>(tables_.size());
  return *tables_.emplace_back(std::make_unique<Table>(type, std::move(name), id, own));
}

Table& Storage::own_table(const Type& type, const std::string& name) {
  if (Table* known = find_table(name)) {
    if (!same_type(known->type(), type)) fail({"two different types would both be saved as ", name});
    return *known;
  }
  Table& added = add_table(type, name, true);
  if (type.kind == Kind::Singleton) {
    std::byte* value = added.columns[0].insert(0);
    if (!type.buffer) type.construct(value);
  }
  return added;
}

// Kept sparse, so that nearly every type is found by the one probe that is inlined.
void Storage::index_tables() {
  by_key_.assign(std::bit_ceil(8 * tables_.size() + 8), {});
  key_mask_ = by_key_.size() - 1;
  for (const auto& each : tables_) {
    if (each->own) continue;
    std::size_t at = each->type().key & key_mask_;
    while (by_key_[at].type != nullptr) at = (at + 1) & key_mask_;
    by_key_[at] = {&each->type(), each.get()};
  }
}

Entity Storage::create(std::uint64_t set_key) {
  const Scope* scope = guarded ? Scope::current(*this) : nullptr;
  const std::size_t side = in_presentation_hook || (scope != nullptr && scope->node != nullptr &&
                                                    scope->node->phase == Phase::Presentation);
  if (allocators_[side]->count() >= entities_max_) {
    fail({"too many entities: the world already has the ", std::to_string(entities_max_),
          " that WorldOptions::entities_max allows"});
  }
  const std::size_t index = allocators_[side]->allocate(set_key);
  ++era_;
  if (index / kPageSlots >= tables_by_page_[side].size())
    tables_by_page_[side].resize(index / kPageSlots + 1);
  return {static_cast<std::uint32_t>(index) | (side == 0 ? 0 : kPresentationBit), generations(side)[index]};
}

void Storage::destroy(Entity entity) {
  const std::size_t side = side_of(entity);
  const std::size_t index = slot_of(entity);
  std::vector<Table*>& used = tables_by_page_[side][index / kPageSlots];
  for (std::size_t i = used.size(); i-- > 0;) {
    Column& column = used[i]->columns[side];
    if (!test_bit(column.present, index) || !column.erase(index)) continue;
    used[i] = used.back();
    used.pop_back();
  }
  allocators_[side]->release(index);
  ++era_;
}

std::byte* Storage::attach(Table& to, Entity entity) {
  Column& column = to.columns[side_of(entity)];
  const std::size_t page = slot_of(entity) / kPageSlots;
  if (!column.occupies(page)) {
    column.reserve(page + 1);
    tables_by_page_[side_of(entity)][page].push_back(&to);
  }
  return column.insert(slot_of(entity));
}

void Storage::unlist_from_page(Table& table, Entity entity) {
  std::erase(tables_by_page_[side_of(entity)][slot_of(entity) / kPageSlots], &table);
}

std::size_t Storage::count(std::size_t side) const { return allocators_[side]->count(); }

void Storage::set_enabled(Table& in, Entity entity, bool enabled) const {
  if (!holds(in, entity)) fail_absent(entity, in);
  const Scope* scope = Scope::current(*this);
  in.columns[side_of(entity)].set_enabled(slot_of(entity), enabled, scope != nullptr && scope->job);
}

void Storage::rebuild(std::size_t side) {
  allocators_[side]->rebuild();
  auto& by_page = tables_by_page_[side];
  for (auto& used : by_page) used.clear();
  by_page.resize(std::max(by_page.size(), slot_table->columns[side].pages));
  for (const auto& each : tables_) {
    if (each->own || each->type().kind != Kind::Component) continue;
    const Column& column = each->columns[side];
    for_each_bit({column.occupied, column.summary_words()},
                 [&](std::size_t page) { by_page[page].push_back(each.get()); });
  }
}

void Storage::trim() {
  for (const auto& each : tables_) {
    for (Column& column : each->columns) column.trim();
  }
}

void Storage::fail_stale(Entity entity, const Type* about) {
  const char* why = ", but that handle is stale: the entity was destroyed";
  if (!entity) {
    why = "";
  } else if ((entity.index & kPlaceholderBit) != 0) {
    why = ", which means something only in the commands of the system that spawned it, until they play";
  }
  fail({"used ", about != nullptr ? concat({about->name, " of "}) : "", name_of(entity), why});
}

void Storage::fail_absent(Entity entity, const Table& table) const {
  require_alive(entity, &table.type());
  fail({name_of(entity), " has no ", table.name});
}

void Storage::fail_no_singleton(const Table& table) {
  fail({"there is no singleton ", table.name, ": make it with World::set_singleton"});
}

}  // namespace sametick::detail
