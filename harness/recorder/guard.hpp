// The one place where exceptions become status codes.
#pragma once

#include <sametick/sametick.h>

#include <type_traits>

namespace sametick::harness {

// Inside a catch block: keeps the exception's message for sametick_last_error, and gives its status.
int status_of_exception() noexcept;

// What `f` returns, or SAMETICK_OK if that is nothing; or a negative status if it throws.
template <class F>
int guarded(F&& f) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(f())>) {
      f();
      return SAMETICK_OK;
    } else {
      return static_cast<int>(f());
    }
  } catch (...) {
    return status_of_exception();
  }
}

// Not inlined, which keeps the calls that succeed short.
template <class Owner>
[[gnu::cold, gnu::noinline]] int remembered_by(Owner* owner, int status) noexcept {
  if (owner != nullptr) guarded([&] { owner->remember_error(sametick_last_error()); });
  return status;
}

// As guarded, and a failure is also given to `owner`'s remember_error, so that it cannot be overlooked.
template <class Owner, class F>
int guarded_for(Owner* owner, F&& f) noexcept {
  const int status = guarded(f);
  return status < 0 ? remembered_by(owner, status) : status;
}

[[noreturn]] void refuse_null(const char* what);

// An argument that may not be NULL.
template <class T>
T* required(T* pointer, const char* what) {
  if (pointer == nullptr) refuse_null(what);
  return pointer;
}

}  // namespace sametick::harness
