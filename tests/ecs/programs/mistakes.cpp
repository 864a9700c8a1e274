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

#elif defined(TAG_WITH_FIELDS)
SAMETICK_TAG(Plain);

#elif defined(UNDESCRIBED_COMPONENT)
#include "sametick/ecs.hpp"
void set_up(sametick::World& world) { world.spawn(Plain{1}); }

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
