// Our public headers compile after the macros of Qt, Xlib and windows.h. Here each is defined as a character
// that no program may contain, so that any use of its name is an error.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

// clang-format off
#define slots @
#define signals @
#define emit @
#define foreach @
#define forever @

#define Bool @
#define Status @
#define True @
#define False @
#define None @
#define Success @
#define Always @
#define Above @
#define Below @
#define Complex @
#define Convex @
#define Expose @
#define Unsorted @
#define Opposite @
#define CurrentTime @

#define min(a, b) @
#define max(a, b) @
#define near @
#define far @
#define small @
#define interface @
#define pascal @
#define IN @
#define OUT @
#define ERROR @
#define DELETE @
#define OPTIONAL @
#define CONST @
#define VOID @
#define Yield @
#define GetObject @
// clang-format on

#include <sametick/changes.hpp>
#include <sametick/grid.hpp>
#include <sametick/list.hpp>
#include <sametick/player_commands.hpp>
#include <sametick/simulation.hpp>
#include <sametick/transform.hpp>

struct Ship {
  bool docked;
};
SAMETICK_COMPONENT(Ship, docked);
SAMETICK_LOCAL_FIELDS(Ship, docked);
