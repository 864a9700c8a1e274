// What the runtime knows about a type, worked out at compile time from its description.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "sametick/detail/identity.hpp"
#include "sametick/ecs/buffer.hpp"
#include "sametick/ecs/entity.hpp"

// A base of detail::Tag, so that the compiler also looks for descriptions in the global namespace.
struct SametickGlobalScope {};

namespace sametick::detail {

static_assert(std::endian::native == std::endian::little, "sametick supports little-endian CPUs only");

constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

constexpr std::uint64_t hash_name(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return mix(hash);
}

enum class Form : std::uint8_t {
  Boolean,  // Xlib defines `Bool` as a macro.
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F32,
  F64,
  Entity,
  Array,
  Struct
};

struct Shape;

struct Member {
  const char* name;
  std::size_t offset;
  const Shape* shape;
  bool local = false;
};

struct Enumerator {
  const char* name;
  std::int64_t value;
};

// A List, a Text or a std::optional is a struct of two members: an array, and how many of its items are in
// use. The other items may hold anything, so they must never reach a digest or a snapshot's bytes.
enum class Listing : std::uint8_t { Not, List, Text, Optional };

struct Shape {
  Form form;
  std::size_t size;
  std::size_t packed_size = size;  // Without padding.
  bool dense = true;               // Its bytes in memory are its packed form.
  bool has_entities = form == Form::Entity;
  bool has_rules = form == Form::Boolean;  // Not all bits are a valid value.
  bool has_lists = false;
  bool local = false;
  bool supported = true;  // If not, the program does not compile: see check_field.
  bool is_char = false;
  Listing listing = Listing::Not;
  const char* name = "";
  const Shape* element = nullptr;  // Of an array.
  const Member* members = nullptr;
  std::size_t count = 0;  // Of elements or members.
  std::span<const Enumerator> enumerators{};

  [[nodiscard]] constexpr bool is_scalar() const { return form != Form::Array && form != Form::Struct; }
};

template <class T>
struct Tag : SametickGlobalScope {};

template <std::size_t N>
struct EnumNames {
  const char* name;
  Enumerator values[N];
};

template <class... Values>
constexpr auto enum_names(const char* name, Values... values) {
  return EnumNames<sizeof...(Values)>{name, {values...}};
}

template <class T>
inline constexpr auto kEnumNames = sametick_name_values(Tag<T>{});

template <std::size_t N>
struct Description {
  const char* name;
  bool local;
  std::array<Member, N> members;
};

template <class... Members>
constexpr auto description(const char* name, bool local, Members... members) {
  return Description<sizeof...(Members)>{name, local, {members...}};
}

template <class T>
struct BaseOf {
  template <class Base, class = std::enable_if_t<std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>>>
  operator Base() const;
};

// Each initializer of a T is for a field, and none for a base class.
template <class T>
concept OnlyFields = std::is_aggregate_v<T> && !requires(BaseOf<T> base) { T{base}; };

template <class T>
concept Described = requires { sametick_describe(Tag<T>{}); };

template <Described T>
inline constexpr auto kDescription = [] {
  auto result = sametick_describe(Tag<T>{});
  if constexpr (requires { sametick_local_fields(Tag<T>{}); }) {
    for (const Member& local : sametick_local_fields(Tag<T>{}).members) {
      for (Member& member : result.members) member.local |= member.offset == local.offset;
    }
  }
  return result;
}();

template <class T>
constexpr Shape make_shape();

template <class T>
inline constexpr Shape kShape = make_shape<T>();

template <class T>
struct ArrayTraits : std::false_type {};
template <class T, std::size_t N>
struct ArrayTraits<T[N]> : std::true_type {
  using Element = T;
};
template <class T, std::size_t N>
struct ArrayTraits<std::array<T, N>> : ArrayTraits<T[N]> {};
// A matrix such as glm::mat4.
template <class T>
  requires(!Described<T> && sizeof(T) == T::length() * sizeof(typename T::col_type))
struct ArrayTraits<T> : ArrayTraits<typename T::col_type[1]> {};

template <class T>
struct ListTraits : std::false_type {};
// Every standard library keeps the value first, and then a bool.
template <class T>
  requires(sizeof(std::optional<T>) == sizeof(T) + alignof(T))
struct ListTraits<std::optional<T>> : std::true_type {
  using Items = T[1];
  using Length = bool;
  static constexpr std::size_t kLengthOffset = sizeof(T);
  static constexpr Listing kListing = Listing::Optional;
};

template <class T>
T* untag(Tag<T>);

// A std::chrono::duration or time_point, which is recognised by its members so that <chrono> is not needed.
template <class T>
concept TimeValue = T::period::den > 0 && sizeof(T) == sizeof(typename T::rep);

// A vector or a quaternion of any library, such as glm::vec2: x, y, and perhaps z and w, are all that it
// holds.
template <class T>
constexpr std::size_t axes_of() {
  if constexpr (requires(T v) { requires std::is_same_v<decltype(v.x), decltype(v.y)>; }) {
    using Axis = decltype(T::x);
    constexpr bool kHasZ = requires(T v) { requires std::is_same_v<Axis, decltype(v.z)>; };
    constexpr bool kHasW = kHasZ && requires(T v) { requires std::is_same_v<Axis, decltype(v.w)>; };
    constexpr std::size_t kAxes = 2 + std::size_t{kHasZ} + std::size_t{kHasW};
    constexpr bool kIsPadded = requires { requires T::length() == kAxes; };  // As an aligned glm::vec3 is.
    if (std::is_standard_layout_v<T> && (kIsPadded || sizeof(T) == kAxes * sizeof(Axis))) return kAxes;
  }
  return 0;
}

template <class T>
inline constexpr auto kAxisMembers = [] {
  const Shape* axis = &kShape<decltype(T::x)>;
  std::array<Member, axes_of<T>()> members{{{"x", offsetof(T, x), axis}, {"y", offsetof(T, y), axis}}};
  if constexpr (axes_of<T>() > 2) members[2] = {"z", offsetof(T, z), axis};
  if constexpr (axes_of<T>() > 3) members[3] = {"w", offsetof(T, w), axis};
  return members;
}();

template <class T, class Traits = ListTraits<T>>
inline constexpr Member kListMembers[] = {
    {"items", 0, &kShape<typename Traits::Items>},
    {"length", Traits::kLengthOffset, &kShape<typename Traits::Length>}};

template <class T>
constexpr Form scalar_form() {
  static_assert(sizeof(T) <= 8 && !std::is_same_v<T, long double> && !std::is_same_v<T, wchar_t>,
                "the size of this field's type differs between platforms: use a fixed-width type");
  if constexpr (std::is_same_v<T, bool>) {
    return Form::Boolean;
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? Form::F32 : Form::F64;
  } else {
    // Whether a plain char is signed depends on the CPU, and a schema must not.
    const bool is_signed = std::is_signed_v<T> && !std::is_same_v<T, char>;
    return static_cast<Form>(static_cast<int>(Form::I8) + 2 * std::countr_zero(sizeof(T)) + !is_signed);
  }
}

template <class T>
constexpr Shape array_shape() {
  const Shape& element = kShape<typename ArrayTraits<T>::Element>;
  const std::size_t count = sizeof(T) / element.size;
  return {.form = Form::Array,
          .size = sizeof(T),
          .packed_size = count * element.packed_size,
          .dense = element.dense,
          .has_entities = element.has_entities,
          .has_rules = element.has_rules,
          .has_lists = element.has_lists,
          .supported = element.supported,
          .element = &element,
          .count = count};
}

constexpr Shape shape_of_members(const char* name, std::size_t size, std::span<const Member> members) {
  Shape shape{.form = Form::Struct, .size = size, .packed_size = 0};
  shape.name = name;
  shape.members = members.data();
  shape.count = members.size();
  for (const Member& member : members) {
    shape.dense &= member.shape->dense && member.offset == shape.packed_size;
    shape.packed_size += member.shape->packed_size;
    shape.has_entities |= member.shape->has_entities;
    shape.has_rules |= member.shape->has_rules;
    shape.has_lists |= member.shape->has_lists;
    shape.supported &= member.shape->supported;
  }
  shape.dense &= shape.packed_size == size;
  return shape;
}

template <class T>
constexpr Shape struct_shape() {
  constexpr Shape kMembers = shape_of_members(kDescription<T>.name, sizeof(T), kDescription<T>.members);
  static_assert(
      !kMembers.supported || (std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>),
      "a component must be plain data, with a default value");
  static_assert(alignof(T) <= 64, "a component can be aligned to at most 64 bytes");
  Shape shape = kMembers;
  shape.local = kDescription<T>.local;
  return shape;
}

template <class T>
constexpr Shape list_shape() {
  Shape shape = shape_of_members("", sizeof(T), kListMembers<T>);
  shape.listing = ListTraits<T>::kListing;
  shape.has_rules = shape.has_lists = true;
  shape.dense = false;
  return shape;
}

template <class T>
constexpr Shape enum_shape() {
  Shape shape = make_shape<std::underlying_type_t<T>>();
  shape.is_char = false;
  if constexpr (requires { sametick_name_values(Tag<T>{}); }) {
    shape.name = kEnumNames<T>.name;
    shape.enumerators = kEnumNames<T>.values;
  }
  return shape;
}

template <class T>
constexpr Shape make_shape() {
  if constexpr (std::is_enum_v<T>) {
    return enum_shape<T>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    constexpr const char* kNames[] = {"bool",   "int8",  "uint8",  "int16", "uint16", "int32",
                                      "uint32", "int64", "uint64", "float", "double"};
    constexpr Form kForm = scalar_form<T>();
    return {.form = kForm,
            .size = sizeof(T),
            .is_char = std::is_same_v<T, char>,
            .name = kNames[static_cast<int>(kForm)]};
  } else if constexpr (std::is_same_v<T, Entity>) {
    return {.form = Form::Entity, .size = sizeof(T), .name = "Entity"};
  } else if constexpr (ArrayTraits<T>::value) {
    return array_shape<T>();
  } else if constexpr (Described<T>) {
    return struct_shape<T>();
  } else if constexpr (ListTraits<T>::value) {
    return list_shape<T>();
  } else if constexpr (requires { sametick_number_in(Tag<T>{}); }) {
    using Number = std::remove_pointer_t<decltype(untag(sametick_number_in(Tag<T>{})))>;
    static_assert(
        std::is_arithmetic_v<Number> && sizeof(T) == sizeof(Number) && std::is_trivially_copyable_v<T>,
        "SAMETICK_NUMBER is for a plain class that holds one number of that type, and nothing else");
    return make_shape<Number>();
  } else if constexpr (TimeValue<T>) {
    return make_shape<typename T::rep>();
  } else if constexpr (std::is_trivially_copyable_v<T> && axes_of<T>() != 0) {
    constexpr const char* kNames[] = {"vec2", "vec3", "vec4"};
    return shape_of_members(kNames[axes_of<T>() - 2], sizeof(T), kAxisMembers<T>);
  } else {
    return {.form = Form::U8, .size = 1, .supported = false};
  }
}

// Says why a type cannot be a field. It is no constexpr function, as an error in one causes many more.
template <class T>
void check_field() {
  if constexpr (kShape<T>.supported || Described<T>) {
    return;  // A described struct has had its own fields checked.
  } else if constexpr (ArrayTraits<T>::value) {
    check_field<typename ArrayTraits<T>::Element>();
  } else if constexpr (ListTraits<T>::value) {
    check_field<typename ListTraits<T>::Items>();
  } else if constexpr (std::is_pointer_v<T> || std::is_member_pointer_v<T> ||
                       requires(T held) { held.operator->(); }) {
    static_assert(
        kShape<T>.supported,
        "a component cannot hold a pointer, which differs between runs: hold an Entity or an index");
  } else if constexpr (requires { typename T::traits_type; }) {
    static_assert(kShape<T>.supported, "a field cannot be a string: use Text<N> from <sametick/list.hpp>");
  } else if constexpr (requires(T held) { held.begin(); }) {
    static_assert(
        kShape<T>.supported,
        "a field cannot be a container: use List<T, N> from <sametick/list.hpp>, or give the entity "
        "a Buffer<T> as a component of its own");
  } else {
    static_assert(
        kShape<T>.supported,
        "this type cannot be a field: describe it with SAMETICK_COMPONENT, or with SAMETICK_MEMBERS or "
        "SAMETICK_NUMBER if it is a template or has private members");
  }
}

template <class... Fields>
void check_fields() {
  (check_field<Fields>(), ...);
}

enum class Kind : std::uint8_t { Component, Singleton, Event, Service, Grid };

// A type in one of its roles. `key` comes from its name, so is the same everywhere. Each module of a program
// may have its own Type for it, so compare two with `same_type`.
struct Type {
  std::string_view name;
  std::uint64_t key;
  Kind kind;
  bool buffer = false;
  const Shape* shape = nullptr;  // Of the value, or of a buffer's element.
  std::size_t stride = 0;        // Bytes in a column's slot; none for a tag.
  void (*construct)(void*) = nullptr;
  std::uint64_t identity = 0;  // A hash of its C++ name and its layout; 0 if no other module can name it.
};

constexpr bool same_type(const Type& a, const Type& b) {
  return &a == &b || (a.identity != 0 && a.identity == b.identity && a.key == b.key && a.buffer == b.buffer);
}

// A module that was built with another version of a struct must not pass for having the same type.
constexpr std::uint64_t memory_layout_hash(const Shape& shape) {
  std::uint64_t hash = mix(shape.size << 8 | static_cast<std::uint64_t>(shape.form) << 1 | shape.local);
  if (shape.form == Form::Array) return mix(hash + memory_layout_hash(*shape.element));
  for (const Member& member : std::span(shape.members, shape.count)) {
    hash = mix(hash + hash_name(member.name) + 2 * member.offset + member.local);
    hash = mix(hash + memory_layout_hash(*member.shape));
  }
  return hash;
}

template <class T>
constexpr std::uint64_t identity_of(std::uint64_t layout) {
  return unique_name_of<T>().empty() ? 0 : hash_name(unique_name_of<T>()) + layout;
}

constexpr std::uint64_t type_key(std::string_view name, Kind kind) {
  return mix(hash_name(name) + static_cast<std::uint64_t>(kind));
}

template <class T>
struct BufferTraits : std::false_type {
  using Element = T;
};
template <class T>
struct BufferTraits<Buffer<T>> : std::true_type {
  using Element = T;
};

template <class T>
void construct_default(void* where) {
  ::new (where) T{};
}

// Stands in for the constructor of a type that is not described, so that it gives just one error.
template <class T>
void refuse_undescribed(void*) {
  static_assert(
      Described<T>,
      "this type is not described: write SAMETICK_COMPONENT(Type, its, fields) after it, in its namespace");
}

template <class T>
inline constexpr Member kOnlyMember[] = {{"value", 0, &kShape<T>}};

// A table's values are structs. A number, an enum or an Entity becomes one, with the field `value`.
template <class T>
inline constexpr Shape kRowShape =
    kShape<T>.is_scalar() ? shape_of_members(kShape<T>.name, sizeof(T), kOnlyMember<T>) : kShape<T>;

template <class T, Kind K>
constexpr Type make_type() {
  using Element = typename BufferTraits<T>::Element;
  if constexpr (K == Kind::Service && !requires { T::kName; }) {
    static_assert(K != Kind::Service,
                  "a service needs a name: static constexpr const char* kName = \"Sites\";");
    return {.name = "", .key = 0, .kind = K};
  } else if constexpr (K == Kind::Service) {
    return {.name = T::kName, .key = type_key(T::kName, K), .kind = K, .identity = identity_of<T>(sizeof(T))};
  } else if constexpr (Described<Element> || ((BufferTraits<T>::value || K == Kind::Grid) &&
                                              kShape<Element>.supported && *kShape<Element>.name != 0)) {
    static_assert(K != Kind::Event || !std::is_empty_v<Element>, "an event needs a field");
    static_assert(!BufferTraits<T>::value || !std::is_empty_v<Element>, "a Buffer's element needs a field");
    const Shape& shape = kRowShape<Element>;
    return {.name = shape.name,
            .key = type_key(shape.name, K),
            .kind = K,
            .buffer = BufferTraits<T>::value,
            .shape = &shape,
            .stride = std::is_empty_v<T> ? 0 : sizeof(T),
            .construct = construct_default<Element>,
            .identity = identity_of<Element>(memory_layout_hash(shape))};
  } else {
    return {
        .name = "", .key = 0, .kind = K, .shape = &kShape<bool>, .construct = refuse_undescribed<Element>};
  }
}

template <class T, Kind K>
inline constexpr Type kType = make_type<T, K>();

template <class T, Kind K = Kind::Component>
constexpr const Type& type_of() {
  return kType<std::remove_const_t<T>, K>;
}

// Names a set of components whatever their order. Local ones must not decide which ids entities get.
constexpr std::uint64_t set_key_of(const Type& type) { return type.shape->local ? 0 : type.key; }

template <class... Ts>
inline constexpr std::uint64_t kSetKey = (std::uint64_t{0} + ... + set_key_of(type_of<Ts>()));

}  // namespace sametick::detail

// Applies a macro to each of up to 80 fields, with commas between the results.
#define SAMETICK_DETAIL_PARENS ()
#define SAMETICK_DETAIL_SCAN(...) \
  SAMETICK_DETAIL_SCAN16(SAMETICK_DETAIL_SCAN16(SAMETICK_DETAIL_SCAN16(SAMETICK_DETAIL_SCAN16(__VA_ARGS__))))
#define SAMETICK_DETAIL_SCAN16(...) \
  SAMETICK_DETAIL_SCAN4(SAMETICK_DETAIL_SCAN4(SAMETICK_DETAIL_SCAN4(SAMETICK_DETAIL_SCAN4(__VA_ARGS__))))
#define SAMETICK_DETAIL_SCAN4(...) \
  SAMETICK_DETAIL_SCAN1(SAMETICK_DETAIL_SCAN1(SAMETICK_DETAIL_SCAN1(SAMETICK_DETAIL_SCAN1(__VA_ARGS__))))
#define SAMETICK_DETAIL_SCAN1(...) __VA_ARGS__
#define SAMETICK_DETAIL_EACH(apply, ...) SAMETICK_DETAIL_SCAN(SAMETICK_DETAIL_NEXT(apply, __VA_ARGS__, ))
#define SAMETICK_DETAIL_NEXT(apply, field, ...) \
  apply(field) __VA_OPT__(, SAMETICK_DETAIL_AGAIN SAMETICK_DETAIL_PARENS(apply, __VA_ARGS__))
#define SAMETICK_DETAIL_AGAIN() SAMETICK_DETAIL_NEXT

#define SAMETICK_DETAIL_BRACES(field) \
  {                                   \
  }
#define SAMETICK_DETAIL_BINDING(field) listed_##field
#define SAMETICK_DETAIL_TYPE(field) decltype(Self::field)
#define SAMETICK_DETAIL_ENUMERATOR(name) \
  ::sametick::detail::Enumerator { #name, static_cast<::std::int64_t>(Self::name) }
#define SAMETICK_DETAIL_MEMBER(field)                                                 \
  ::sametick::detail::Member {                                                        \
    #field, offsetof(Self, field), &::sametick::detail::kShape<decltype(Self::field)> \
  }

#define SAMETICK_DETAIL_LIST_FIELDS(Type, local, ...)                                             \
  using Self = Type;                                                                              \
  [[maybe_unused]] const auto check =                                                             \
      &::sametick::detail::check_fields<SAMETICK_DETAIL_EACH(SAMETICK_DETAIL_TYPE, __VA_ARGS__)>; \
  return ::sametick::detail::description(#Type, local,                                            \
                                         SAMETICK_DETAIL_EACH(SAMETICK_DETAIL_MEMBER, __VA_ARGS__))

#define SAMETICK_DETAIL_FIELDS(function, Type, local, ...)                  \
  [[maybe_unused]] constexpr auto function(::sametick::detail::Tag<Type>) { \
    SAMETICK_DETAIL_LIST_FIELDS(Type, local, __VA_ARGS__);                  \
  }                                                                         \
  static_assert(true)

// A structured binding compiles only with one name for each field. The assertion says so in words, for the
// structs whose fields it can count: those that can take one more initializer have one more field.
#define SAMETICK_DETAIL_DESCRIBE(Type, local, ...)                                                           \
  static_assert(                                                                                             \
      []<class Self>(::sametick::detail::Tag<Self>) {                                                        \
        return !(::sametick::detail::OnlyFields<Self> &&                                                     \
                 requires { Self{SAMETICK_DETAIL_EACH(SAMETICK_DETAIL_BRACES, __VA_ARGS__), {}}; });         \
      }(::sametick::detail::Tag<Type>{}),                                                                    \
      "a field of " #Type " is not listed: list them all, or a desync could hide in it");                    \
  [[maybe_unused]] inline void sametick_every_field_must_be_listed(const Type& every_field_must_be_listed) { \
    [[maybe_unused]] const auto& [SAMETICK_DETAIL_EACH(SAMETICK_DETAIL_BINDING, __VA_ARGS__)] =              \
        every_field_must_be_listed;                                                                          \
  }                                                                                                          \
  SAMETICK_DETAIL_FIELDS(sametick_describe, Type, local, __VA_ARGS__)

#define SAMETICK_DETAIL_TAG(Type, local)                                             \
  [[maybe_unused]] constexpr auto sametick_describe(::sametick::detail::Tag<Type>) { \
    return ::sametick::detail::description(#Type, local);                            \
  }                                                                                  \
  static_assert(::std::is_empty_v<Type>, "a tag has no fields: describe this type with SAMETICK_COMPONENT")
