// Each mistake must stop the compiler with a message that says what to do.
#include "sametick/ecs/component.hpp"

struct Plain {
  int number;
};

#if defined(FIELD_LEFT_OUT)
struct Health {
  int points;
  int armour;
};
SAMETICK_COMPONENT(Health, points);

#elif defined(INHERITED_FIELD_LEFT_OUT)
struct Stats {
  int points;
  int armour;
};
struct Health : Stats {};
SAMETICK_COMPONENT(Health, points);

#elif defined(POINTER_FIELD)
struct Target {
  Plain* chosen;
};
SAMETICK_COMPONENT(Target, chosen);

#elif defined(UNDESCRIBED_FIELD)
struct Holder {
  Plain held;
};
SAMETICK_COMPONENT(Holder, held);

#elif defined(STRING_FIELD) || defined(VECTOR_FIELD) || defined(BUFFER_FIELD)
#include "sametick/ecs.hpp"
struct Holder {
#if defined(STRING_FIELD)
  std::optional<std::string> held;
#elif defined(VECTOR_FIELD)
  std::vector<int> held[2];
#else
  sametick::Buffer<sametick::Entity> held;
#endif
};
SAMETICK_COMPONENT(Holder, held);
void set_up(sametick::World& world) { world.spawn(Holder{}); }
#elif defined(PRIVATE_FIELD_LEFT_OUT)
class Health {
  int points_;
  int armour_;
  SAMETICK_MEMBERS(Health, points_);
};
#elif defined(HUGE_TEMPORARY)
#include "sametick/ecs.hpp"
struct Map {
  int heights[2048][2048];
};
SAMETICK_COMPONENT(Map, heights);
void set_up(sametick::World& world) { world.set_singleton(Map{}); }
#elif defined(TAG_WITH_FIELDS)
SAMETICK_TAG(Plain);

#elif defined(UNDESCRIBED_COMPONENT)
#include "sametick/ecs.hpp"
void set_up(sametick::World& world) { world.spawn(Plain{1}); }

#elif defined(NAMELESS_SERVICE)
#include "sametick/ecs.hpp"
void set_up(sametick::World& world) { world.provide(Plain{1}); }

#elif defined(SYSTEM_WITH_RESULT)
#include "sametick/ecs.hpp"
void set_up(sametick::World& world) {
  world.system("Answer", [](const sametick::Time& time) { return time.tick > 1; });
}

#elif defined(TAG_SENT) || defined(TAG_READ)
#include "sametick/ecs.hpp"
struct Bell {};
SAMETICK_TAG(Bell);
#if defined(TAG_SENT)
void set_up(sametick::World& world) {
  world.system("Ring", [](sametick::EventWriter<Bell>) {});
}
#else
void set_up(sametick::World& world) {
  world.system("Hear", [](sametick::EventReader<Bell>) {});
}
#endif

#elif defined(HOOK_WITHOUT_WORLD)
#include "sametick/ecs.hpp"
struct Idle {
  void init() {}
  void update() {}
};
void set_up(sametick::World& world) { world.system("Idle", Idle{}); }
#endif
