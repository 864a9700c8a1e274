// Maths that gives the same bits on every platform, which the C library's does not.
#pragma once

#include "sametick/ecs/component.hpp"

namespace sametick {
namespace math {

inline constexpr float kPi = 3.14159265358979323846F;

// These take what their namesakes in <cmath> do, with angles in radians, and never throw. Each is within 1
// ULP of the true value for every argument. An invalid argument gives one fixed NaN.
[[nodiscard]] float sin(float x);
[[nodiscard]] float cos(float x);
[[nodiscard]] float atan2(float y, float x);
[[nodiscard]] float exp(float x);
[[nodiscard]] float log(float x);
[[nodiscard]] float pow(float base, float exponent);
[[nodiscard]] float sqrt(float x);

}  // namespace math

struct Vec2 {
  float x = 0, y = 0;

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
  friend constexpr Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
  friend constexpr Vec2 operator/(Vec2 a, float scale) { return {a.x / scale, a.y / scale}; }
  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};
SAMETICK_COMPONENT(Vec2, x, y);

struct Vec3 {
  float x = 0, y = 0, z = 0;

  friend constexpr bool operator==(Vec3, Vec3) = default;
  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vec3 operator*(Vec3 a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
  friend constexpr Vec3 operator/(Vec3 a, float scale) { return {a.x / scale, a.y / scale, a.z / scale}; }
  constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
  constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
};
SAMETICK_COMPONENT(Vec3, x, y, z);

// The dot product and the cross product.
[[nodiscard]] constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
[[nodiscard]] constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
[[nodiscard]] constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

namespace detail {
template <class V>
concept Vector = std::is_same_v<V, Vec2> || std::is_same_v<V, Vec3>;
}

// Returns the Euclidean length of a Vec2 or a Vec3.
template <detail::Vector V>
[[nodiscard]] float length(V v) {
  return math::sqrt(dot(v, v));
}

// Returns the vector scaled to length 1. The zero vector stays zero, where dividing would give NaNs.
template <detail::Vector V>
[[nodiscard]] V normalized(V v) {
  const float size = length(v);
  return size > 0 ? v / size : V{};
}

// Returns the point at `fraction` of the way from `from` to `to`. The fraction is not clamped.
template <detail::Vector V>
[[nodiscard]] constexpr V lerp(V from, V to, float fraction) {
  return from + (to - from) * fraction;
}

// Returns the point that is `distance` further towards `to`; or exactly `to`, if that is no further away.
template <detail::Vector V>
[[nodiscard]] V move_towards(V from, V to, float distance) {
  const float left = length(to - from);
  return left <= distance || left == 0 ? to : lerp(from, to, distance / left);
}

// A rotation, as a quaternion of length 1. `a * b` rotates by b and then by a, and `q * v` rotates a vector.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;

  // Returns the rotation by an angle around an axis. The axis must have length 1, which is not checked.
  [[nodiscard]] static Quat around(Vec3 unit_axis, float radians) {
    const Vec3 part = unit_axis * math::sin(radians / 2);
    return {part.x, part.y, part.z, math::cos(radians / 2)};
  }
  friend constexpr bool operator==(Quat, Quat) = default;
  friend constexpr Quat operator*(Quat a, Quat b) {
    const Vec3 u{a.x, a.y, a.z};
    const Vec3 v{b.x, b.y, b.z};
    const Vec3 part = v * a.w + u * b.w + cross(u, v);
    return {part.x, part.y, part.z, a.w * b.w - dot(u, v)};
  }
  friend constexpr Vec3 operator*(Quat q, Vec3 v) {
    const Vec3 axis{q.x, q.y, q.z};
    const Vec3 twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
  }
};
SAMETICK_COMPONENT(Quat, x, y, z, w);

}  // namespace sametick
