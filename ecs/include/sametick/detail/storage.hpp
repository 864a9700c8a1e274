// All of a world's data, as tables of columns. Singletons, the allocator and the scheduler's own state are
// tables too, so that saving, restoring and showing state deal with one kind of thing.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sametick/detail/column.hpp"

namespace sametick::detail {

// Entities made by presentation code live on a side of their own, with its own indices and columns.
inline constexpr std::size_t kSides = 2;
inline constexpr std::uint32_t kPresentationBit = 1U << 31;
inline constexpr std::uint32_t kPlaceholderBit = 1U << 30;

constexpr std::size_t side_of(Entity entity) { return entity.index >> 31; }
constexpr std::size_t slot_of(Entity entity) { return entity.index & ~kPresentationBit; }

constexpr bool is_placeholder(Entity entity) { return entity && (entity.index & kPlaceholderBit) != 0; }

enum class Use : std::uint8_t { Filter, Read, Write, Toggle, Send };

struct Table {
  Table(const Type& of, std::string table_name, std::uint32_t table_id, bool is_own);

  [[nodiscard]] const Type& type() const { return *columns[0].type; }
  [[nodiscard]] bool holds_data() const { return type().kind != Kind::Event && type().kind != Kind::Service; }
  // What is local and belongs to no entity belongs to this machine, and a rollback leaves it alone.
  [[nodiscard]] bool saved() const {
    return holds_data() && !(local && (own || type().kind != Kind::Component));
  }

  // A system's change filter on this table. `pending` holds a bit for each page written since the system ran.
  struct Watcher {
    Table* pending;
    bool per_frame;
  };

  Column columns[kSides];
  std::string name;
  std::uint32_t id;
  bool own;          // The runtime's, as opposed to one of the user's types.
  bool bookkeeping;  // The same, less the state of systems and services.
  bool local;
  std::vector<Watcher> watchers;
  // While there are watchers: each lent page, as they last knew it.
  Column known[kSides];
  // Of a grid that has been made. Its cells lie in the first column, row by row.
  int width = 0;
  int height = 0;
};

class Allocator;
class Scheduler;
struct Scope;

class Storage {
 public:
  explicit Storage(std::size_t entities_max);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  // The table of a type, which is registered on first use.
  Table& table(const Type& type) {
    const Entry& entry = by_key_[type.key & key_mask_];
    if (entry.type == &type) [[likely]]
      return *entry.table;
    return find_or_register(type);
  }
  [[nodiscard]] Table* find_table(std::uint64_t key) const;
  [[nodiscard]] Table* find_table(std::string_view name) const;
  Table& own_table(const Type& type, const std::string& name);
  [[nodiscard]] const std::vector<std::unique_ptr<Table>>& tables() const { return tables_; }

  // While a system runs, refuses what it has not declared.
  Table& checked_table(const Type& type, Use use, Entity entity = {}) {
    if (guarded) check_declared(type, use, entity);
    return table(type);
  }

  [[nodiscard]] const std::uint32_t* generations(std::size_t side) const {
    return reinterpret_cast<const std::uint32_t*>(slot_table->columns[side].data);
  }
  [[nodiscard]] bool holds(const Table& in, Entity entity) const {
    // Costs one predictable branch, and saves choosing a side for each column.
    if (side_of(entity) == 0) [[likely]]
      return in.columns[0].has(entity.index) && generations(0)[entity.index] == entity.generation;
    return in.columns[1].has(slot_of(entity)) && generations(1)[slot_of(entity)] == entity.generation;
  }
  [[nodiscard]] bool alive(Entity entity) const { return holds(*entities, entity); }
  void require_alive(Entity entity, const Type* about) const {
    if (!alive(entity)) fail_stale(entity, about);
  }

  // T is const for reading. A stale handle is an error for both. A writable result is marked as written, so
  // it is good only while a system runs: see `lend`.
  template <class T>
  [[nodiscard]] T* find(const Table& in, Entity entity) const {
    if (holds(in, entity)) return &value<T>(in, entity);
    require_alive(entity, &in.type());
    return nullptr;
  }
  template <class T>
  [[nodiscard]] T& get(const Table& in, Entity entity) const {
    if (!holds(in, entity)) fail_absent(entity, in);
    return value<T>(in, entity);
  }
  // Gives an entity's value back as a T&, which may be kept. Unless T is const, its page is lent.
  template <class T>
  T& lend(Table& in, Entity entity, const T& value) {
    if constexpr (!std::is_const_v<T>) {
      const Column& column = in.columns[side_of(entity)];
      const std::size_t page = slot_of(entity) / kPageSlots;
      if (in_system) column.touch(slot_of(entity));
      if (std::atomic_ref(column.lent_in[page]).load(std::memory_order_acquire) != era_) [[unlikely]]
        lend_page(in, side_of(entity), page);
    }
    return const_cast<T&>(value);
  }
  void lend_page(Table& in, std::size_t side, std::size_t page);
  // For the result of World::add. The next `add` ends that loan, so only the last needs its page lent.
  void lend_added(Table& in, Entity entity) { added_ = {&in, entity}; }
  [[nodiscard]] bool is_enabled(const Table& in, Entity entity) const {
    require_alive(entity, &in.type());
    return in.columns[side_of(entity)].is_enabled(slot_of(entity));
  }
  void set_enabled(Table& in, Entity entity, bool enabled) const;

  // Structural changes. Callers check `require_structural` first.
  void require_structural(const char* what, Entity entity = {}, const Type* type = nullptr) const {
    if (guarded || iterations != 0) check_structural(what, entity, type);
  }
  // Such changes come in runs of one type, and from one thread.
  Table& table_to_change(const Type& type) {
    if (last_changed_.type != &type) [[unlikely]]
      last_changed_ = {&type, &table(type)};
    return *last_changed_.table;
  }
  Entity create(std::uint64_t set_key);
  void destroy(Entity entity);
  std::byte* attach(Table& to, Entity entity);
  template <class T>
  std::byte* attach(Table& to, Entity entity) {
    if constexpr (!BufferTraits<T>::value) {
      // A presentation entity's index is beyond any column.
      if (to.columns[0].insert_quickly(entity.index)) [[likely]]
        return to.columns[0].data + (std::is_empty_v<T> ? 0 : entity.index * sizeof(T));
    }
    return attach(to, entity);
  }
  void detach(Table& from, Entity entity) {
    if (from.columns[side_of(entity)].erase(slot_of(entity))) unlist_from_page(from, entity);
  }
  [[nodiscard]] std::size_t count(std::size_t side) const;
  [[nodiscard]] std::size_t entities_max() const { return entities_max_; }

  // A singleton's value. It is an error if there is none. It never moves, and always counts as written.
  [[nodiscard]] static std::byte* singleton(const Table& in) {
    const Column& column = in.columns[0];
    if (!column.has(0)) fail_no_singleton(in);
    return column.data;
  }

  // Passes a table's freshly written pages on to the digest, to saves, and to the change filters that
  // `except` and `per_frame_only` leave.
  void drain(Table& from, const Table* except = nullptr, bool per_frame_only = false);
  static void add_watcher(Table& to, Table::Watcher watcher);
  // Works out again what follows from the columns, after they were overwritten.
  void rebuild(std::size_t side);
  void trim();

  Table* entities;    // A tag on each living entity.
  Table* slot_table;  // The generation of each slot, living or not.
  Table* owners;      // For each page that one set of components has claimed, that set.
  Scheduler* scheduler = nullptr;
  // A module that links its own copy of this library has its own thread-local variables. All use those of the
  // module that made the world.
  const Scope*& (*innermost_scope)();
  bool in_system = false;
  bool guarded = false;  // A system or a parallel job may be running.
  bool in_presentation_hook = false;
  int iterations = 0;  // Queries being walked by code that could otherwise make structural changes.

 private:
  struct Entry {
    const Type* type = nullptr;
    Table* table = nullptr;
  };

  struct Added {
    Table* table = nullptr;
    Entity entity;
  };

  template <class T>
  static T& value(const Table& in, Entity entity) {
    const Column& column = in.columns[side_of(entity)];
    if constexpr (!std::is_const_v<T>) column.touch(slot_of(entity));
    return reinterpret_cast<T*>(column.data)[std::is_empty_v<T> ? 0 : slot_of(entity)];
  }

  Table& find_or_register(const Type& type);
  Table& add_table(const Type& type, std::string name, bool own);
  void index_tables();
  void lend_last_added();
  void unlist_from_page(Table& table, Entity entity);
  void check_declared(const Type& type, Use use, Entity entity) const;
  void check_structural(const char* what, Entity entity, const Type* type) const;
  [[noreturn]] static void fail_stale(Entity entity, const Type* about);
  [[noreturn]] void fail_absent(Entity entity, const Table& table) const;
  [[noreturn]] static void fail_no_singleton(const Table& table);

  std::vector<Entry> by_key_;  // Open addressing.
  std::size_t key_mask_ = 0;
  Entry last_changed_;
  Added added_;
  std::uint64_t era_ = 1;  // Goes up when an entity is made or destroyed, which ends all loans.
  std::vector<std::unique_ptr<Table>> tables_;
  std::unique_ptr<Allocator> allocators_[kSides];
  std::vector<std::vector<Table*>> tables_by_page_[kSides];  // So that destroying visits only these.
  std::size_t entities_max_;
};

}  // namespace sametick::detail
