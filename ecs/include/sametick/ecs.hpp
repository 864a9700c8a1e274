// The ECS runtime. Include this header; the files under ecs/ are its chapters, and detail/ is private.
// The headers beside it are included one by one, as they have names that a game may use itself: Grid, List,
// Parent.
#pragma once

#include "sametick/ecs/buffer.hpp"
#include "sametick/ecs/commands.hpp"
#include "sametick/ecs/component.hpp"
#include "sametick/ecs/entity.hpp"
#include "sametick/ecs/executor.hpp"
#include "sametick/ecs/math.hpp"
#include "sametick/ecs/params.hpp"
#include "sametick/ecs/prefab.hpp"
#include "sametick/ecs/query.hpp"
#include "sametick/ecs/random.hpp"
#include "sametick/ecs/schedule.hpp"
#include "sametick/ecs/snapshot.hpp"
#include "sametick/ecs/system.hpp"
#include "sametick/ecs/time.hpp"
#include "sametick/ecs/world.hpp"
