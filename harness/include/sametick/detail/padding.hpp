// Finds the padding of a type: the bits between and after its members. They keep whatever the memory held
// before, such as text that was freed, so a save that leaves the player's machine must not include them.
//
// C++20 cannot list a struct's members, so each compiler is asked in its own way.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>

#if defined(__has_builtin)
#if __has_builtin(__builtin_clear_padding)
#define SAMETICK_CLEAR_PADDING_ __builtin_clear_padding
#endif
#endif
#if !defined(SAMETICK_CLEAR_PADDING_) && defined(_MSC_VER) && !defined(__clang__)
#define SAMETICK_CLEAR_PADDING_ __builtin_zero_non_value_bits
#endif

namespace sametick::engine::detail {

template <class T>
inline constexpr bool kLacksPadding =
    std::has_unique_object_representations_v<T> || std::is_same_v<std::remove_all_extents_t<T>, float> ||
    std::is_same_v<std::remove_all_extents_t<T>, double>;

template <class T>
struct alignas(T) BytesOf {
  unsigned char bytes[sizeof(T)];
};

// Given zeroes that are aligned for a T, sets the bits that its members take up.
template <class T>
void mark_member_bits(unsigned char* mask);

// Has a bit set for each bit of a T that is part of its value.
template <class T>
const unsigned char* value_mask() {
  static BytesOf<T> mask;
  [[maybe_unused]] static const bool is_made = (mark_member_bits<T>(mask.bytes), true);
  return mask.bytes;
}

#if defined(SAMETICK_CLEAR_PADDING_)

// Outside a union, GCC 12 loops over a long array of padded structs, and then clears the wrong bytes. Inside
// one it emits a store for each gap, which is slow to optimise and runs only once.
template <class T>
#if defined(__GNUC__) && !defined(__clang__)
__attribute__((__optimize__("O0"), __noinline__))
#endif
void mark_member_bits(unsigned char* mask) {
  union Whole {
    T value;
  };
  std::memset(mask, 0xff, sizeof(T));
  SAMETICK_CLEAR_PADDING_(reinterpret_cast<Whole*>(mask));
}
#undef SAMETICK_CLEAR_PADDING_

#elif defined(__clang__) && __clang_major__ >= 15

// Adds a member's bits to the mask of its struct.
template <class T>
void mark_value_bits(unsigned char* mask) {
  using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;
  if constexpr (kLacksPadding<T>) {
    std::memset(mask, 0xff, sizeof(T));
  } else {
    const unsigned char* element = value_mask<Element>();
    constexpr std::size_t kSize = sizeof(T);
    for (std::size_t i = 0; i < kSize; ++i) mask[i] |= element[i % sizeof(Element)];
  }
}

// __builtin_dump_struct calls a function as it would call printf, once for each member, private ones too. The
// last argument is the member itself, a copy if it is a bit-field, or its address if printf cannot print it.
struct MemberVisitor {
  const unsigned char* sample;
  std::size_t size;
  unsigned char* mask;
  bool has_bit_fields = false;
  bool saw_set_bit_field = false;

  template <class... Arguments>
  void operator()(const Arguments&... arguments) {
    std::size_t left = sizeof...(Arguments);
    ((--left == 0 ? visit(arguments) : void()), ...);
  }

  // The offset of an address in the sample. It is `size` or more for any other address.
  [[nodiscard]] std::size_t offset_of(const volatile void* address) const {
    return reinterpret_cast<std::size_t>(address) - reinterpret_cast<std::size_t>(sample);
  }

  template <class Member>
  void visit(const Member& member) {
    if (const std::size_t offset = offset_of(std::addressof(member)); offset < size) {
      if (mask != nullptr) mark_value_bits<std::remove_cv_t<Member>>(mask + offset);
    } else if constexpr (std::is_pointer_v<Member>) {
      using Pointee = std::remove_cv_t<std::remove_pointer_t<Member>>;
      if constexpr (std::is_object_v<Pointee> && requires { sizeof(Pointee); }) {
        if (mask != nullptr && offset_of(member) < size) mark_value_bits<Pointee>(mask + offset_of(member));
      }
    } else if constexpr (std::is_integral_v<Member> || std::is_enum_v<Member>) {
      has_bit_fields = true;
      saw_set_bit_field |= member != Member{};
    }
  }
};

template <class T>
void mark_member_bits(unsigned char* mask) {
  if constexpr (std::is_same_v<T, long double> && __LDBL_MANT_DIG__ == 64) {
    std::memset(mask, 0xff, 10);  // The x87's 80 bits.
  } else if constexpr (!std::is_class_v<T> && !std::is_union_v<T>) {
    std::memset(mask, 0xff, sizeof(T));
  } else {
    static BytesOf<T> sample;
    const auto visit_members = [](unsigned char* into) {
      MemberVisitor visitor{sample.bytes, sizeof(T), into};
      __builtin_dump_struct(reinterpret_cast<const T*>(sample.bytes), visitor);
      return visitor;
    };
    if (!visit_members(mask).has_bit_fields) return;
    // A bit-field has no address. Its bits are those that, set alone, give some bit-field a value.
    for (std::size_t bit = 0; bit < 8 * sizeof(T); ++bit) {
      if (mask[bit / 8] == 0xff) continue;
      sample.bytes[bit / 8] = static_cast<unsigned char>(1U << bit % 8);
      if (visit_members(nullptr).saw_set_bit_field) mask[bit / 8] |= sample.bytes[bit / 8];
      sample.bytes[bit / 8] = 0;
    }
  }
}

#else

// In a constant expression, the padding of a value that is cast to bytes is not constant.
template <class T>
constexpr BytesOf<T> constant_bytes() {
  const auto cast = __builtin_bit_cast(BytesOf<T>, __builtin_bit_cast(T, BytesOf<T>{}));
  BytesOf<T> mask{};
  for (std::size_t i = 0; i < sizeof(T); ++i)
    mask.bytes[i] = __builtin_constant_p(cast.bytes[i] + 0) ? 0xff : 0;
  return mask;
}

template <class T>
void mark_member_bits(unsigned char* mask) {
  if constexpr (requires { typename std::integral_constant<unsigned char, constant_bytes<T>().bytes[0]>; }) {
    static constexpr BytesOf<T> kMask = constant_bytes<T>();
    std::memcpy(mask, kMask.bytes, sizeof(T));
  } else {
    static_assert(
        sizeof(T) == 0,
        "this compiler cannot find the padding of this struct, which a save must leave out: write its "
        "members one by one, or use GCC 11, Clang 15 or later");
  }
}

#endif

// Passes the bytes of `count` values to write(data, size), in pieces, with zeroes for their padding.
template <class T, class Write>
void write_without_padding(const T* values, std::size_t count, const Write& write) {
  if constexpr (kLacksPadding<T>) {
    write(values, count * sizeof(T));
  } else {
    using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;
    const unsigned char* mask = value_mask<Element>();
    const auto* bytes = reinterpret_cast<const unsigned char*>(values);
    unsigned char piece[4096];
    std::size_t filled = 0;
    for (std::size_t done = 0, total = count * sizeof(T); done < total;) {
      const std::size_t in_element = done % sizeof(Element);
      std::size_t size = sizeof(Element) - in_element;
      if (size > sizeof piece - filled) size = sizeof piece - filled;
      for (std::size_t i = 0; i < size; ++i) piece[filled + i] = bytes[done + i] & mask[in_element + i];
      done += size;
      filled += size;
      if (filled < sizeof piece && done < total) continue;
      write(piece, filled);
      filled = 0;
    }
  }
}

}  // namespace sametick::engine::detail
