// Declaring state and showing it.
#pragma once

#include <sametick/sametick.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <sametick/detail/flatten.hpp>
#include <sametick/detail/padding.hpp>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace sametick::engine {

namespace detail {

using Bytes = std::span<const std::byte>;

// Puts each field of one entity's value.
struct PutSink {
  sametick_state* state;
  const sametick_field* field;
  std::uint64_t id;
  bool has_failed = false;

  void add(const void* items, std::size_t count, std::size_t bytes) {
    sametick_target_* target = nullptr;
    if (sametick_expects_(state, *field, id, &target) != 0 && count > 0 && target->count == count &&
        target->synced_bytes == bytes) {
      sametick_store_(&target->cursor, items, bytes);
    } else {
      has_failed |= sametick_put_items(state, *field, id, items, count) != SAMETICK_OK;
    }
    ++field;
  }
};

// Notes where each field of a value lies, and reads none.
struct PlaceSink {
  const void* start;
  std::vector<sametick_member> members = {};

  void add(const void* items, std::size_t /*count*/, std::size_t bytes) {
    const auto offset =
        static_cast<std::size_t>(static_cast<const char*>(items) - static_cast<const char*>(start));
    members.push_back({nullptr, 0, 0, offset, bytes});
  }
};

}  // namespace detail

// The handle of a field, from Schema::field or Schema::global. T is a number, bool, enum or Id; an array or
// container of them; or text. A span of std::byte is a blob. Using a Field that was never declared fails.
template <class T>
class Field {
  static_assert(detail::Scalar<T> || detail::Text<T> || detail::ScalarContainer<T>,
                "a Field holds numbers or text; declare anything else with Schema::component");

 public:
  Field() = default;
  explicit Field(sametick_field handle) : handle_(handle) {}
  [[nodiscard]] sametick_field get() const { return handle_; }

 private:
  sametick_field handle_ = -1;
};

// The handle of an input, from Schema::input. Using an Input that was never declared fails.
template <class T>
class Input {
  static_assert(std::is_same_v<T, bool> || std::is_same_v<T, std::int64_t> || std::is_same_v<T, double> ||
                    std::is_same_v<T, detail::Bytes>,
                "an input is a bool, std::int64_t, double or std::span<const std::byte>");

 public:
  Input() = default;
  explicit Input(sametick_input handle) : handle_(handle) {}
  [[nodiscard]] sametick_input get() const { return handle_; }

 private:
  sametick_input handle_ = -1;
};

// A part of a struct's state. It may have any of the types in values.hpp, so a nested struct gives several
// fields. `flags` are those of sametick_declare_field, for each of them.
template <class Row>
class Member {
 public:
  // {"position", &Unit::position}
  template <class T, class Owner>
    requires(!std::is_function_v<T>)
  Member(const char* name, T Owner::* member, std::uint32_t flags = 0)
      : Member(
            name,
            [member = static_cast<T Row::*>(member)](const Row& row) -> const T& { return row.*member; },
            flags, std::true_type()) {}

  // What a function or a getter makes of the struct: {"target", [this](const Unit& unit) { return
  // ids.of(unit.target); }}
  template <class Get>
    requires(std::is_invocable_v<Get, const Row&> && !std::is_member_object_pointer_v<Get>)
  Member(const char* name, Get get, std::uint32_t flags = 0)
      : Member(name, std::move(get), flags, std::false_type()) {}

 private:
  friend class Schema;
  friend class State;

  template <class Get, bool kRefersToMember>
  Member(const std::string& name, Get get, std::uint32_t flags,
         std::bool_constant<kRefersToMember> /*unused*/)
      : leaves_(detail::leaves_of<std::remove_cvref_t<std::invoke_result_t<Get, const Row&>>>(name)),
        flags_(flags),
        put_([get](const Row& row, detail::PutSink& sink) { detail::flatten(std::invoke(get, row), sink); }) {
    if constexpr (kRefersToMember && !std::is_polymorphic_v<Row>) {
      if (!std::all_of(leaves_.begin(), leaves_.end(), [](const auto& leaf) { return leaf.is_in_place; }))
        return;
      // Only addresses are taken, so no Row need be made. Its constructor might change the game.
      const auto memory = std::make_unique<detail::BytesOf<Row>>();
      detail::PlaceSink sink{memory.get()};
      detail::flatten(get(*reinterpret_cast<const Row*>(memory.get())), sink);
      places_ = std::move(sink.members);
    }
  }

  std::vector<detail::Leaf> leaves_;
  std::uint32_t flags_;
  std::function<void(const Row&, detail::PutSink&)> put_;
  std::vector<sametick_member> places_;  // Of each leaf, if all lie at fixed offsets; otherwise empty.
  std::vector<sametick_field> fields_;
};

// A struct of the engine's as a component. Padding, and members that are not listed, are never read.
template <class Row>
class Component {
 public:
  [[nodiscard]] sametick_component get() const { return handle_; }

 private:
  friend class Schema;
  friend class State;
  sametick_component handle_ = -1;
  sametick_layout layout_ = -1;        // Of the members that lie at fixed offsets,
  std::vector<std::size_t> offsets_;   // which are these.
  std::vector<Member<Row>> computed_;  // The others.
};

// Declares what the state consists of, in the engine's constructor or before the recorder's first tick. A
// declaration that fails gives a handle that cannot be used, and no state is accepted after it.
class Schema {
 public:
  explicit Schema(sametick_schema* schema) : schema_(schema) {}
  [[nodiscard]] sametick_schema* get() const { return schema_; }

  // Declares a struct as a component with these members as its fields. With no members it is a tag. `flags`
  // are those of sametick_declare_component.
  template <class Row>
  [[nodiscard]] Component<Row> component(const char* name, std::initializer_list<Member<Row>> members,
                                         std::uint32_t flags = 0) const {
    return declare_struct<Row>(name, members, flags);
  }

  // Declares a struct with all of its members, or those of its SAMETICK_FIELDS. Any other type, such as an
  // enum or a string, becomes the field "value".
  template <class Row>
  [[nodiscard]] Component<Row> component(const char* name, std::uint32_t flags = 0) const {
    std::vector<Member<Row>> members;
    if constexpr (detail::Reflected<Row> && !detail::Container<Row> && !detail::Converted<Row>) {
      detail::for_each_member<Row>([&](const auto& member) {
        members.push_back(Member<Row>(std::string(member.name), member.get, 0, std::true_type()));
      });
    } else {
      members.push_back(Member<Row>("value", std::identity(), 0, std::true_type()));
    }
    return declare_struct<Row>(name, std::move(members), flags);
  }

  // Declares one field, and its component if that is new. `flags` are those of sametick_declare_field.
  template <class T>
  [[nodiscard]] Field<T> field(const char* component, const char* name, std::uint32_t flags = 0) const {
    return Field<T>(
        declare(sametick_declare_component(schema_, component, 0), detail::leaves_of<T>(name)[0], flags));
  }

  // As field, for a component that belongs to no entity. Show it with id 0.
  template <class T>
  [[nodiscard]] Field<T> global(const char* component, const char* name, std::uint32_t flags = 0) const {
    const sametick_component owner = sametick_declare_component(schema_, component, SAMETICK_GLOBAL);
    return Field<T>(declare(owner, detail::leaves_of<T>(name)[0], flags));
  }

  // Declares an input that each player has on each tick. Random and mispredicted input is drawn from min to
  // max.
  template <class T>
  [[nodiscard]] Input<T> input(const char* name, double min = 0, double max = 1) const {
    return Input<T>(sametick_declare_input(schema_, name, detail::leaves_of<T>({})[0].type, min, max));
  }

  // Sets the number of players, from 1 to 4,096. The default is 1.
  void players(std::uint32_t count) const { sametick_declare_players(schema_, count); }

 private:
  [[nodiscard]] sametick_field declare(sametick_component component, const detail::Leaf& leaf,
                                       std::uint32_t flags) const {
    const sametick_field field =
        sametick_declare_field(schema_, component, leaf.name.c_str(), leaf.type, leaf.count, flags);
    if (leaf.value_names.empty()) return field;
    const std::vector<std::string> copies(leaf.value_names.begin(), leaf.value_names.end());
    std::vector<const char*> names;
    names.reserve(copies.size());
    for (const std::string& name : copies) names.push_back(name.c_str());
    sametick_declare_value_names(schema_, field, names.data(), names.size());
    return field;
  }

  template <class Row>
  [[nodiscard]] Component<Row> declare_struct(const char* name, std::vector<Member<Row>> members,
                                              std::uint32_t flags) const {
    Component<Row> declared;
    declared.handle_ = sametick_declare_component(schema_, name, flags);
    std::vector<sametick_member> in_place;
    for (Member<Row>& member : members) {
      for (const detail::Leaf& leaf : member.leaves_)
        member.fields_.push_back(declare(declared.handle_, leaf, member.flags_));
      for (std::size_t index = 0; index < member.places_.size(); ++index) {
        const detail::Leaf& leaf = member.leaves_[index];
        const sametick_member& place = member.places_[index];
        in_place.push_back({leaf.name.c_str(), leaf.type, member.flags_, place.offset, place.size});
        declared.offsets_.push_back(place.offset);
      }
      if (member.places_.size() < member.leaves_.size()) declared.computed_.push_back(member);
    }
    declared.layout_ = sametick_declare_members(schema_, declared.handle_, in_place.data(), in_place.size());
    return declared;
  }

  sametick_schema* schema_;
};

// Where the engine shows all of its state. It is valid until `show` returns, or the recorder's tick ends.
// Each put returns false if it fails. In a driven run that also fails the run, so hooks need not check.
class State {
 public:
  explicit State(sametick_state* state) : state_(state) {}
  [[nodiscard]] sametick_state* get() const { return state_; }

  // Shows one entity's value of one field.
  template <class T>
  bool put(Field<T> field, std::uint64_t id, const std::type_identity_t<T>& value) const {
    const sametick_field handle = field.get();
    detail::PutSink sink{state_, &handle, id};
    detail::flatten(value, sink);
    return !sink.has_failed;
  }

  // Shows one entity's component, with all of its declared members.
  template <class Row>
  bool put(const Component<Row>& component, std::uint64_t id, const std::type_identity_t<Row>& row) const {
    detail::PutSink sink{state_, nullptr, id};
    if (!component.offsets_.empty() || component.computed_.empty())
      sink.has_failed =
          sametick_put_members(state_, component.layout_, id, std::addressof(row)) != SAMETICK_OK;
    for (const Member<Row>& member : component.computed_) {
      sink.field = member.fields_.data();
      member.put_(row, sink);
    }
    return !sink.has_failed;
  }

  // As those two, for an entity whose id is an Id.
  template <template <class> class Handle, class T>
  bool put(const Handle<T>& handle, std::same_as<Id> auto id, const std::type_identity_t<T>& value) const {
    return put(handle, static_cast<std::uint64_t>(id), value);
  }

  // Shows a component for all entities at once, which is faster. `id` is the member that holds a row's id;
  // without it, a row's id is its index. Fails if the component has been shown already.
  template <class Row>
  bool put_all(const Component<Row>& component, std::type_identity_t<std::span<const Row>> rows,
               std::uint64_t std::type_identity_t<Row>::* id = nullptr) const {
    if (rows.empty()) return true;
    if (!component.computed_.empty()) {
      for (std::size_t index = 0; index < rows.size(); ++index) {
        if (!put(component, id != nullptr ? rows[index].*id : index, rows[index])) return false;
      }
      return true;
    }
    std::vector<sametick_column> columns;
    columns.reserve(component.offsets_.size());
    for (const std::size_t offset : component.offsets_)
      columns.push_back({reinterpret_cast<const char*>(rows.data()) + offset, sizeof(Row), 0, 0});
    sametick_table table{};
    table.struct_size = sizeof table;
    table.component = component.get();
    table.rows = rows.size();
    table.columns = columns.data();
    table.column_count = columns.size();
    table.ids = id != nullptr ? &(rows[0].*id) : nullptr;
    table.id_stride = sizeof(Row);
    return sametick_put_table(state_, &table) == SAMETICK_OK;
  }

 private:
  sametick_state* state_;
};

}  // namespace sametick::engine
