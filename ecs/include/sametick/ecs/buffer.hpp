#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <span>
#include <utility>

namespace sametick {
namespace detail {

// A Buffer without its type. All zeroes is empty, and columns move it as plain bytes.
struct RawBuffer {
  void* data = nullptr;
  std::size_t size = 0;
  std::size_t capacity = 0;

  void reserve(std::size_t count, std::size_t element_bytes);
  void assign(const void* from, std::size_t count, std::size_t element_bytes);
  std::byte* extend(std::size_t count, std::size_t element_bytes);
  std::byte* open_gap(std::size_t position, std::size_t element_bytes);
  void erase(std::size_t position, std::size_t count, std::size_t element_bytes);
  void release();
};

[[noreturn]] void fail_buffer_index(std::size_t index, std::size_t size);

}  // namespace detail

// A growable array, usable wherever a component is. Its element is a described struct, an Entity, a number,
// an enum or a vector. In scenarios and reports it has its element's name. Its functions do what
// std::vector's do, and growing it likewise invalidates pointers to its elements.
template <class T>
class Buffer {
  static_assert(alignof(T) <= alignof(std::max_align_t), "a Buffer's element cannot be over-aligned");

 public:
  using value_type = T;

  Buffer() = default;
  Buffer(std::initializer_list<T> values) { raw_.assign(values.begin(), values.size(), sizeof(T)); }
  Buffer(const Buffer& other) { raw_.assign(other.data(), other.size(), sizeof(T)); }
  Buffer(Buffer&& other) noexcept : raw_(std::exchange(other.raw_, {})) {}
  Buffer& operator=(const Buffer& other) {
    if (this != &other) raw_.assign(other.data(), other.size(), sizeof(T));
    return *this;
  }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Buffer() { raw_.release(); }

  [[nodiscard]] std::size_t size() const { return raw_.size; }
  [[nodiscard]] bool empty() const { return raw_.size == 0; }
  [[nodiscard]] T* data() { return static_cast<T*>(raw_.data); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(raw_.data); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] T* end() { return data() + size(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  // Throws WorldError if the index is out of range, in every build.
  [[nodiscard]] T& operator[](std::size_t index) { return data()[checked(index)]; }
  [[nodiscard]] const T& operator[](std::size_t index) const { return data()[checked(index)]; }

  // These and pop_back throw WorldError if it is empty.
  [[nodiscard]] T& front() { return (*this)[0]; }
  [[nodiscard]] const T& front() const { return (*this)[0]; }
  [[nodiscard]] T& back() { return (*this)[last()]; }
  [[nodiscard]] const T& back() const { return (*this)[last()]; }

  void push_back(T value) { ::new (raw_.extend(1, sizeof(T))) T(value); }
  void pop_back() { raw_.size = checked(last()); }
  // Puts an element before the one at the index, or at the end. Throws WorldError if the index is beyond
  // that.
  void insert(std::size_t index, T value) { ::new (raw_.open_gap(index, sizeof(T))) T(value); }
  // Removes one element, and keeps the order of the rest. Throws WorldError if the index is out of range.
  void erase(std::size_t index) { raw_.erase(checked(index), 1, sizeof(T)); }
  void clear() { raw_.size = 0; }
  void reserve(std::size_t count) { raw_.reserve(count, sizeof(T)); }
  void resize(std::size_t count, T value = {}) {
    reserve(count);
    for (std::size_t i = size(); i < count; ++i) ::new (data() + i) T(value);
    raw_.size = count;
  }

 private:
  [[nodiscard]] std::size_t last() const { return empty() ? 0 : size() - 1; }
  [[nodiscard]] std::size_t checked(std::size_t index) const {
    if (index >= size()) detail::fail_buffer_index(index, size());
    return index;
  }

  detail::RawBuffer raw_;
};

}  // namespace sametick
