#include "game.hpp"

using namespace sametick;

namespace game {

// The program has an older version of this.
struct Armour {
  float weight;
};
SAMETICK_COMPONENT(Armour, weight);

}  // namespace game

extern "C" [[gnu::visibility("default")]] const game::Plugin kPlugin = {
    .set_up =
        [](World& world, Entity hero) {
          world.get<game::Health>(hero).points = 10;
          world.system<game::Heal>();
          world.system("Strike", [](const game::Health&, Commands commands, EventWriter<game::Wound> wounds) {
            commands.spawn(game::Wound{1});
            wounds.send({3});
          });
        },
    .save = [](World& world, Snapshot& into) { world.save(into); },
    .use_another_armour = [](World& world) { world.declare<game::Armour>(); }};
