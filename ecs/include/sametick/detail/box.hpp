#pragma once

#include <type_traits>
#include <utility>

#include "sametick/detail/identity.hpp"

namespace sametick::detail {

// Owns an object of any type. Copying a box whose object cannot be copied gives an empty one.
class Box {
 public:
  Box() = default;
  template <class T>
  static Box of(T value) {
    Box box;
    box.object_ = new T(std::move(value));
    box.handler_ = &kHandler<T>;
    return box;
  }
  Box(const Box& other)
      : object_(other.object_ ? other.handler_->copy(other.object_) : nullptr), handler_(other.handler_) {}
  Box(Box&& other) noexcept : object_(std::exchange(other.object_, nullptr)), handler_(other.handler_) {}
  Box& operator=(Box other) noexcept {
    std::swap(object_, other.object_);
    std::swap(handler_, other.handler_);
    return *this;
  }
  ~Box() {
    if (object_ != nullptr) handler_->destroy(object_);
  }

  [[nodiscard]] void* get() const { return object_; }
  [[nodiscard]] bool same_as(const Box& other) const {
    if (handler_ == other.handler_) return handler_->same(object_, other.object_);
    return handler_ != nullptr && other.handler_ != nullptr && !handler_->name.empty() &&
           handler_->name == other.handler_->name;
  }

 private:
  struct Handler {
    void* (*copy)(const void*);
    void (*destroy)(void*);
    bool (*same)(const void*, const void*);
    std::string_view name;  // Of a class with a `kName`, which two modules may each have a Handler for.
  };

  // Debug information tells the type of a boxed object only through the type of its handler.
  template <class T>
  struct HandlerOf : Handler {
    T* never_set = nullptr;
  };

  template <class T>
  static constexpr std::string_view name_of_class() {
    constexpr bool kHasName = requires { T::kName; };
    if constexpr (kHasName) return unique_name_of<T>();
    return {};
  }

  template <class T>
  static constexpr HandlerOf<T> kHandler{
      {[]([[maybe_unused]] const void* object) -> void* {
         if constexpr (std::is_copy_constructible_v<T>) return new T(*static_cast<const T*>(object));
         return nullptr;
       },
       [](void* object) { delete static_cast<T*>(object); },
       // A class or lambda is identified by its type, but functions share theirs.
       []([[maybe_unused]] const void* a, [[maybe_unused]] const void* b) {
         if constexpr (std::is_pointer_v<T>) return *static_cast<const T*>(a) == *static_cast<const T*>(b);
         return true;
       },
       name_of_class<T>()}};

  void* object_ = nullptr;
  const Handler* handler_ = nullptr;
};

}  // namespace sametick::detail
