// Writing and reading an engine's own saves.
#pragma once

#include <sametick/sametick.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <sametick/detail/flatten.hpp>
#include <sametick/detail/padding.hpp>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace sametick::engine {

namespace detail {

// The bytes of a span or a string view are an address, and not what it shows.
template <class T>
concept View = requires { typename T::element_type; } || requires { typename T::traits_type; };
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !View<T>;

template <class T>
concept PlainSequence = Container<T> && Plain<Element<T>> && requires(T& values) {
  values.data();
  values.resize(0);
};

}  // namespace detail

// Saves values, for a driven run, or for the flight recorder.
// Padding is saved as zeroes, so that a dump holds nothing of what the memory was used for before.
class Writer {
 public:
  // The run must be in its save hook, or the recorder must have a tick open. Otherwise writing fails the run,
  // or makes the recorder's dump and close fail.
  explicit Writer(sametick_run* run) : handle_(run), append_(append_to_run), postpone_(postpone_in_run) {}
  explicit Writer(sametick_recorder* recorder)
      : handle_(recorder), append_(append_to_recorder), postpone_(postpone_in_recorder) {}

  // Appends the values to the save. One that is trivially copyable is saved as its bytes. Strings,
  // containers, std::optional and other structs are saved part by part; of a struct with SAMETICK_FIELDS,
  // only those. A pointer, a span or a string view does not compile.
  template <class... Values>
  void write(const Values&... values) const {
    (write_one(values), ...);
  }
  // Appends bytes in the engine's own format, which Reader::rest gives back. Pass a struct to `write`
  // instead, so that its padding is cleared.
  void write_bytes(const void* data, std::size_t size) const { append_(handle_, data, size); }
  // Says that the game cannot save now, as in a menu. What was written is dropped, and it is asked again
  // later.
  void not_now() const { postpone_(handle_); }

 private:
  // Only a constructor names each of these, so a game that only records never refers to the full library.
  static void append_to_run(void* run, const void* data, std::size_t size) {
    sametick_write_save(static_cast<sametick_run*>(run), data, size);
  }
  static void append_to_recorder(void* recorder, const void* data, std::size_t size) {
    sametick_recorder_write_save(static_cast<sametick_recorder*>(recorder), data, size);
  }
  static void postpone_in_run(void* run) { sametick_postpone_save(static_cast<sametick_run*>(run)); }
  static void postpone_in_recorder(void* recorder) {
    sametick_recorder_postpone_save(static_cast<sametick_recorder*>(recorder));
  }

  // Reader::read_one takes the same branches.
  template <class T>
  void write_one(const T& value) const {
    if constexpr (detail::Plain<T>) {
      write_values(std::addressof(value), 1);
    } else if constexpr (detail::PlainSequence<T>) {
      write_one(std::uint64_t{value.size()});
      write_values(value.data(), value.size());
    } else if constexpr (detail::kIsOptional<T>) {
      write_one(value.has_value());
      if (value) write_one(*value);
    } else if constexpr (detail::Container<T> && !std::is_trivially_copyable_v<T>) {
      if constexpr (detail::kArrayCount<T> == 0) write_one(std::uint64_t{value.size()});
      for (const detail::Element<T>& element : value) {
        if constexpr (requires { typename T::mapped_type; }) {
          write(element.first, element.second);
        } else {
          write_one(element);
        }
      }
    } else if constexpr (detail::Reflected<T>) {
      detail::for_each_member<T>([&](const auto& member) { write_one(member.get(value)); });
    } else {
      static_assert(sizeof(T) == 0,
                    "this type cannot be saved: it is a pointer or a view, or needs SAMETICK_FIELDS");
    }
  }
  template <class T>
  void write_values(const T* values, std::size_t count) const {
    detail::write_without_padding(values, count,
                                  [this](const void* data, std::size_t size) { write_bytes(data, size); });
  }

  void* handle_;
  void (*append_)(void* handle, const void* data, std::size_t size);
  void (*postpone_)(void* handle);
};

// Reads what a Writer wrote, in the same order.
class Reader {
 public:
  // The bytes are not copied, so they must outlive the reader.
  Reader(const void* data, std::size_t size) : rest_(static_cast<const std::byte*>(data), size) {}
  // Returns the bytes that have not been read yet.
  [[nodiscard]] std::span<const std::byte> rest() const { return rest_; }

  // Reads the next values, which must have the types that were written. Throws std::runtime_error if the save
  // is too short.
  template <class... Values>
  void read(Values&... values) {
    (read_one(values), ...);
  }

 private:
  std::span<const std::byte> take(std::uint64_t count, std::size_t item_size) {
    if (count > rest_.size() / item_size)
      throw std::runtime_error("the save is shorter than what load reads");
    const auto bytes = rest_.first(static_cast<std::size_t>(count) * item_size);
    rest_ = rest_.subspan(bytes.size());
    return bytes;
  }
  template <class T>
  T next() {
    T value{};
    read_one(value);
    return value;
  }
  template <class T>
  void read_one(T& value) {
    if constexpr (detail::Plain<T>) {
      std::memcpy(static_cast<void*>(std::addressof(value)), take(1, sizeof value).data(), sizeof value);
    } else if constexpr (detail::PlainSequence<T>) {
      const auto count = next<std::uint64_t>();
      const auto bytes = take(count, sizeof(detail::Element<T>));
      value.resize(static_cast<std::size_t>(count));
      if (count > 0) std::memcpy(static_cast<void*>(value.data()), bytes.data(), bytes.size());
    } else if constexpr (detail::kIsOptional<T>) {
      value.reset();
      if (next<bool>()) read_one(value.emplace());
    } else if constexpr (detail::kArrayCount<T> > 0) {
      for (auto& element : value) read_one(element);
    } else if constexpr (detail::Container<T>) {
      value.clear();
      for (auto count = next<std::uint64_t>(); count > 0; --count) {
        if constexpr (requires { typename T::mapped_type; }) {
          auto key = next<typename T::key_type>();
          value.emplace_hint(value.end(), std::move(key), next<typename T::mapped_type>());
        } else {
          value.insert(value.end(), next<detail::Element<T>>());
        }
      }
    } else {
      detail::for_each_member<T>([&](const auto& member) { read_one(member.get(value)); });
    }
  }

  std::span<const std::byte> rest_;
};

}  // namespace sametick::engine
