// Turns a C++ value into fields, by the rules in engine/values.hpp. `describe` lists the fields of a type,
// and `flatten` gives the items of one value to those fields. The two take the same branches in the same
// order.
//
// Inside a list, every field is variable, and gets the items of one element after another.
#pragma once

#include <algorithm>
#include <cstring>
#include <iterator>
#include <optional>
#include <sametick/engine/values.hpp>
#include <string>
#include <vector>

namespace sametick::engine::detail {

template <class T>
concept Converted = requires(const T& value) { ShownAs<T>::convert(value); };

template <class T>
concept Scalar = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !Converted<T>;

template <class T>
concept Text = std::is_same_v<std::decay_t<T>, char*> || std::is_same_v<std::decay_t<T>, const char*> ||
               (std::is_convertible_v<const T&, std::string_view> && requires { typename T::traits_type; });

template <class T>
inline constexpr std::size_t kArrayCount = std::extent_v<T>;
template <class T, std::size_t N>
inline constexpr std::size_t kArrayCount<std::array<T, N>> = N;

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <class T>
concept Container = !HasListedFields<T> && requires(const T& value) {
  std::begin(value);
  std::end(value);
};

template <class T>
struct ElementOf {
  using Type = std::iter_value_t<decltype(std::begin(std::declval<const T&>()))>;
};
template <class T>
struct ElementOf<std::optional<T>> {
  using Type = T;
};
template <class T>
using Element = std::remove_cv_t<typename ElementOf<T>::Type>;

template <class T>
concept ScalarContainer = Container<T> && Scalar<Element<T>>;

// A longer array of structs is shown as a list, as it would take too many fields.
template <class T>
concept ShortArray = kArrayCount<T> > 0 && kArrayCount<T> <= 8;

template <class T>
constexpr sametick_type scalar_type() {
  if constexpr (std::is_same_v<T, Id>) {
    return SAMETICK_ID;
  } else if constexpr (std::is_enum_v<T>) {
    return scalar_type<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return SAMETICK_BOOL;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return sizeof(T) == 4 ? SAMETICK_F32 : SAMETICK_F64;
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) <= 8,
                  "a number is a float, a double, or an integer of up to 64 bits");
    constexpr sametick_type kSigned[] = {SAMETICK_I8, SAMETICK_I16, SAMETICK_I32, SAMETICK_I64};
    constexpr sametick_type kUnsigned[] = {SAMETICK_U8, SAMETICK_U16, SAMETICK_U32, SAMETICK_U64};
    // Whether a plain char is signed depends on the CPU, and a schema must not.
    constexpr bool kIsSigned = std::is_signed_v<T> && !std::is_same_v<T, char>;
    return (kIsSigned ? kSigned : kUnsigned)[sizeof(T) == 8 ? 3 : sizeof(T) / 2];
  }
}

// One field of a value.
struct Leaf {
  std::string name;
  sametick_type type = 0;
  std::uint32_t count = 0;
  bool is_in_place = false;  // Its items lie at the same offset in every value.
  std::vector<std::string_view> value_names = {};
};

template <class T>
Leaf scalar_leaf(const std::string& name, std::size_t count) {
  Leaf leaf{name, scalar_type<T>(), static_cast<std::uint32_t>(count), count != SAMETICK_VARIABLE};
  if constexpr (std::is_enum_v<T> && !std::is_same_v<T, Id> && !std::is_same_v<T, std::byte>) {
    if (leaf.type != SAMETICK_BOOL)
      leaf.value_names.assign(kEnumeratorNames<T>.begin(), kEnumeratorNames<T>.end());
    while (!leaf.value_names.empty() && leaf.value_names.back().empty()) leaf.value_names.pop_back();
  }
  return leaf;
}

template <class T>
void describe(const std::string& name, bool is_in_list, std::vector<Leaf>& leaves) {
  const std::size_t first = leaves.size();
  const auto add_length = [&] {
    // No member can have this name.
    leaves.push_back({name + ".size()", SAMETICK_U32, is_in_list ? SAMETICK_VARIABLE : 1U});
  };
  if constexpr (Converted<T>) {
    describe<std::remove_cvref_t<decltype(ShownAs<T>::convert(std::declval<const T&>()))>>(name, is_in_list,
                                                                                           leaves);
  } else if constexpr (Scalar<T>) {
    leaves.push_back(scalar_leaf<T>(name, is_in_list ? SAMETICK_VARIABLE : 1));
  } else if constexpr (Text<T>) {
    if (is_in_list) add_length();
    leaves.push_back({name, SAMETICK_TEXT, SAMETICK_VARIABLE});
  } else if constexpr (ScalarContainer<T>) {
    if (is_in_list && kArrayCount<T> == 0) add_length();
    leaves.push_back(scalar_leaf<Element<T>>(name, is_in_list ? SAMETICK_VARIABLE : kArrayCount<T>));
    if (std::is_same_v<Element<T>, std::byte> && kArrayCount<T> == 0) leaves.back().type = SAMETICK_BYTES;
  } else if constexpr (ShortArray<T>) {
    for (std::size_t index = 0; index < kArrayCount<T>; ++index)
      describe<Element<T>>(name + '[' + std::to_string(index) + ']', is_in_list, leaves);
  } else if constexpr (Container<T> || kIsOptional<T>) {
    add_length();
    describe<Element<T>>(name, true, leaves);
    // The elements are lists or texts, with sizes of their own.
    if (leaves.size() > first + 1 && leaves[first + 1].name == leaves[first].name) {
      for (std::size_t index = first + 1; index < leaves.size(); ++index)
        leaves[index].name.insert(name.size(), "[]");
    }
  } else if constexpr (Reflected<T>) {
    for_each_member<T>([&](const auto& member) {
      using Member = std::remove_cvref_t<decltype(member.get(std::declval<const T&>()))>;
      describe<Member>(name + '.' + std::string(member.name), is_in_list, leaves);
    });
  } else {
    static_assert(
        !std::is_pointer_v<T>,
        "a pointer differs between runs: show what it points to, or its id from sametick::engine::Ids, "
        "or leave it out with SAMETICK_FIELDS");
    static_assert(std::is_pointer_v<T>,
                  "this type's members cannot be found: list them with SAMETICK_FIELDS, or specialise "
                  "sametick::engine::ShownAs");
  }
  for (std::size_t index = first; index < leaves.size(); ++index)
    leaves[index].is_in_place &= !Converted<T> && !std::is_polymorphic_v<T>;
}

template <class T>
std::vector<Leaf> leaves_of(const std::string& name, bool is_in_list = false) {
  std::vector<Leaf> leaves;
  describe<T>(name, is_in_list, leaves);
  return leaves;
}

// A sink takes the items of each field in turn, with add(items, count, bytes). This one gathers a list's.
class ListSink {
 public:
  explicit ListSink(std::size_t fields) : columns_(fields) {}
  void begin_element() { next_ = 0; }
  void add(const void* items, std::size_t count, std::size_t bytes) {
    Column& column = columns_[next_++];
    column.count += count;
    if (bytes > 0) column.bytes.append(static_cast<const char*>(items), bytes);
  }
  template <class Sink>
  void pass_on(Sink& sink) const {
    for (const Column& column : columns_) sink.add(column.bytes.data(), column.count, column.bytes.size());
  }

 private:
  struct Column {
    std::string bytes;
    std::size_t count = 0;
  };
  std::vector<Column> columns_;
  std::size_t next_ = 0;
};

template <class T>
std::string_view text_of(const T& text) {
  if constexpr (std::is_array_v<T>) {
    return {text, static_cast<std::size_t>(std::find(std::begin(text), std::end(text), '\0') - text)};
  } else if constexpr (std::is_pointer_v<T>) {
    return text == nullptr ? "" : text;
  } else {
    return text;
  }
}

// The order of a hash table differs between standard libraries, and after a load.
template <class T, class Visit>
void for_each_element(const T& container, Visit visit) {
  if constexpr (kIsOptional<T>) {
    if (container) visit(*container);
  } else if constexpr (requires { typename T::hasher; }) {
    const auto key_of = [](const Element<T>* element) -> const typename T::key_type& {
      if constexpr (requires { typename T::mapped_type; }) {
        return element->first;
      } else {
        return *element;
      }
    };
    std::vector<const Element<T>*> sorted;
    sorted.reserve(container.size());
    for (const Element<T>& element : container) sorted.push_back(&element);
    std::sort(sorted.begin(), sorted.end(), [&](auto* a, auto* b) { return key_of(a) < key_of(b); });
    for (const Element<T>* element : sorted) visit(*element);
  } else {
    for (auto each = std::begin(container); each != std::end(container); ++each) visit(*each);
  }
}

template <class T, class Sink>
void flatten(const T& value, Sink& sink) {
  constexpr bool kIsInList = std::is_same_v<Sink, ListSink>;
  const auto add_length = [&](std::size_t length) {
    const auto narrow = static_cast<std::uint32_t>(length);
    sink.add(&narrow, 1, sizeof narrow);
  };
  const auto add_items = [&](const auto* items, std::size_t count) {
    if (kIsInList && (Text<T> || kArrayCount<T> == 0)) add_length(count);
    sink.add(items, count, count * sizeof *items);
  };
  if constexpr (Converted<T>) {
    flatten(ShownAs<T>::convert(value), sink);
  } else if constexpr (Scalar<T>) {
    sink.add(&value, 1, sizeof value);
  } else if constexpr (Text<T>) {
    add_items(text_of(value).data(), text_of(value).size());
  } else if constexpr (ScalarContainer<T> && requires { std::data(value); }) {
    add_items(std::data(value), std::size(value));
  } else if constexpr (ShortArray<T>) {
    for (const auto& element : value) flatten(element, sink);
  } else if constexpr (Container<T> || kIsOptional<T>) {
    static const std::size_t fields = leaves_of<Element<T>>("", true).size();
    ListSink list(fields);
    std::size_t length = 0;
    for_each_element(value, [&](const Element<T>& element) {
      list.begin_element();
      flatten(element, list);
      ++length;
    });
    if (kIsInList || !ScalarContainer<T>) add_length(length);
    list.pass_on(sink);
  } else if constexpr (Reflected<T>) {
    for_each_member<T>([&](const auto& member) { flatten(member.get(value), sink); });
  }
}

}  // namespace sametick::engine::detail
