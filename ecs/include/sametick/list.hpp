// Lists and text that lie inside their struct, so that they can be fields of a component, an event or a
// player's command. Each takes the room of its capacity, but only the part in use is state.
#pragma once

#include <initializer_list>
#include <string_view>

#include "sametick/ecs/component.hpp"

namespace sametick {
namespace detail {
[[noreturn]] void fail_list_capacity(std::size_t wanted, std::size_t capacity);
}

// Up to N values of any type that can be a field. Its functions do what std::vector's do. In every build they
// throw WorldError if an index is out of range, or the list would have more than N values.
template <class T, std::size_t N>
class List {
  static_assert(N > 0 && N <= UINT32_MAX, "a List needs room for at least one value");

 public:
  using value_type = T;

  constexpr List() = default;
  constexpr List(std::initializer_list<T> values) {
    for (const T& value : values) push_back(value);
  }

  [[nodiscard]] static constexpr std::size_t capacity() { return N; }
  [[nodiscard]] constexpr std::size_t size() const { return length_; }
  [[nodiscard]] constexpr bool empty() const { return length_ == 0; }
  [[nodiscard]] constexpr bool full() const { return length_ == N; }
  [[nodiscard]] constexpr T* begin() { return items_; }
  [[nodiscard]] constexpr T* end() { return items_ + length_; }
  [[nodiscard]] constexpr const T* begin() const { return items_; }
  [[nodiscard]] constexpr const T* end() const { return items_ + length_; }
  [[nodiscard]] constexpr T& operator[](std::size_t index) { return items_[checked(index)]; }
  [[nodiscard]] constexpr const T& operator[](std::size_t index) const { return items_[checked(index)]; }
  [[nodiscard]] constexpr T& front() { return (*this)[0]; }
  [[nodiscard]] constexpr const T& front() const { return (*this)[0]; }
  [[nodiscard]] constexpr T& back() { return (*this)[last()]; }
  [[nodiscard]] constexpr const T& back() const { return (*this)[last()]; }

  constexpr void push_back(T value) { insert(length_, value); }
  constexpr void pop_back() { erase(last()); }
  constexpr void clear() { length_ = 0; }
  // These two take an index, and keep the order of the other values.
  constexpr void insert(std::size_t index, T value) {
    if (index > length_) detail::fail_buffer_index(index, length_);
    if (length_ >= N) detail::fail_list_capacity(N + 1, N);
    for (std::size_t at = length_++; at > index; --at) items_[at] = items_[at - 1];
    items_[index] = value;
  }
  constexpr void erase(std::size_t index) {
    for (std::size_t at = checked(index) + 1; at < length_ && at < N; ++at) items_[at - 1] = items_[at];
    --length_;
  }

  friend constexpr bool operator==(const List& a, const List& b) {
    bool same = a.size() == b.size();
    for (std::size_t i = 0; same && i < a.size(); ++i) same = a[i] == b[i];
    return same;
  }

 private:
  [[nodiscard]] constexpr std::size_t last() const { return empty() ? 0 : length_ - 1; }
  [[nodiscard]] constexpr std::size_t checked(std::size_t index) const {
    if (index >= length_) detail::fail_buffer_index(index, length_);
    return index;
  }

  T items_[N]{};
  std::uint32_t length_ = 0;
};

// Up to N bytes of UTF-8, which scenarios and reports write as text. Longer text throws WorldError.
template <std::size_t N>
class Text {
 public:
  constexpr Text() = default;
  template <class String>
    requires std::is_convertible_v<const String&, std::string_view>
  constexpr Text(const String& text) {
    const std::string_view bytes = text;
    if (bytes.size() > N) detail::fail_list_capacity(bytes.size(), N);
    for (const char byte : bytes) bytes_.push_back(byte);
  }

  // The view lasts until the text is changed, and has no zero at its end.
  [[nodiscard]] constexpr std::string_view view() const { return {bytes_.begin(), bytes_.size()}; }
  [[nodiscard]] constexpr std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] constexpr bool empty() const { return bytes_.empty(); }

  friend constexpr bool operator==(const Text& a, const Text& b) { return a.view() == b.view(); }
  friend constexpr bool operator==(const Text& a, const char* b) { return a.view() == b; }

 private:
  List<char, N> bytes_;
};

namespace detail {

template <class T, std::size_t N>
struct ListTraits<List<T, N>> : std::true_type {
  using Items = T[N];
  using Length = std::uint32_t;
  static constexpr std::size_t kLengthOffset =
      (sizeof(Items) + sizeof(Length) - 1) / sizeof(Length) * sizeof(Length);
  static constexpr Listing kListing = Listing::List;
};

template <std::size_t N>
struct ListTraits<Text<N>> : ListTraits<List<char, N>> {
  static constexpr Listing kListing = Listing::Text;
};

}  // namespace detail
}  // namespace sametick
