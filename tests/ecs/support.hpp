// Types and helpers that the runtime's tests share.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "sametick/ecs.hpp"

namespace sametick::test {

using namespace std::chrono_literals;

struct X {
  std::int32_t value = 0;
};
struct Y {
  std::int32_t value = 0;
};
struct Z {
  std::int32_t value = 0;
};
struct Mark {};
struct Link {
  Entity to;
};
struct Item {
  std::int32_t value = 0;
};
struct Score {
  std::int32_t value = 0;
};
struct Ping {
  std::int32_t value = 0;
};
struct Camera {
  float zoom = 1;
};
SAMETICK_COMPONENT(X, value);
SAMETICK_COMPONENT(Y, value);
SAMETICK_COMPONENT(Z, value);
SAMETICK_TAG(Mark);
SAMETICK_COMPONENT(Link, to);
SAMETICK_COMPONENT(Item, value);
SAMETICK_COMPONENT(Score, value);
SAMETICK_COMPONENT(Ping, value);
SAMETICK_LOCAL_COMPONENT(Camera, zoom);

using Bytes = std::vector<std::byte>;
using Names = std::vector<std::string>;
using Numbers = std::vector<int>;

inline Bytes state_of(World& world) { return world.save().encode(LocalValues::Include); }

inline void tick(World& world, int count) {
  for (int i = 0; i < count; ++i) world.tick();
}

// The message of the WorldError that the action throws.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const WorldError& error) {
    return error.what();
  }
  return "(no error)";
}

inline testing::AssertionResult mentions(const std::string& text, std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    if (text.find(part) == std::string::npos)
      return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
  }
  return testing::AssertionSuccess();
}

#define EXPECT_REFUSED(statement, ...) \
  EXPECT_TRUE(mentions(error_of([&] { static_cast<void>(statement); }), {__VA_ARGS__}))

// Systems with a body of one of these two types share their templates, which keeps the tests quick to build.
using Script = std::function<void(World&)>;
using Clocked = std::function<void(const Time&)>;

// Runs alone and may touch anything, until the builder lists what it touches.
inline SystemBuilder script(World& world, std::string_view name, Script body = [](World&) {}) {
  return world.system(name, std::move(body));
}

inline SystemBuilder clocked(World& world, std::string_view name, Clocked body) {
  return world.system(name, std::move(body));
}

// Appends its name to the log whenever it runs.
inline SystemBuilder logger(World& world, const std::string& name, std::string& log) {
  return clocked(world, name, [&log, name](const Time&) { log += name; });
}

inline ScheduleEntry entry_of(World& world, const std::string& name) {
  for (ScheduleEntry& entry : world.schedule().entries) {
    if (entry.name == name) return std::move(entry);
  }
  throw std::out_of_range("the schedule has no " + name);
}

inline Numbers values_of_x(World& world) {
  Numbers values;
  for (const X& x : world.query<const X>()) values.push_back(x.value);
  return values;
}

}  // namespace sametick::test
