// Commands from players, such as "move these units there". A command is a described struct or a tag, and a
// List from <sametick/list.hpp> lets it hold many entities:
//
//   declare_command<Move>(world).range("to", 0, 63).among<Unit>("units");
//   world.system("Obey", [](PlayerCommands<Move> moves) { for (const auto& [player, move] : moves) ... });
//   world.latch().command(Move{...}, player);
//
// An entity may be gone by the time that a command names it, or belong to another player. Check both.
#pragma once

#include "sametick/detail/inspector.hpp"
#include "sametick/ecs.hpp"

namespace sametick {

template <class T>
struct FromPlayer {
  std::uint32_t player;
  T command;
};

// The commands that players have given since this system last ran: by tick, then by player, then as they were
// given. They arrive as events do, so each system sees each exactly once, even if it is in a slower group.
template <class T>
using PlayerCommands = EventReader<FromPlayer<T>>;

namespace detail {

std::size_t declare_command(Storage& storage, const Type& command, const Type& event);
void limit_command(Storage& storage, std::size_t kind, std::string_view field, double low, double high);
void aim_command(Storage& storage, std::size_t kind, std::string_view field, const Type& component);

// "FromPlayer<Move>", so that the struct itself can be an event too.
template <class T>
inline constexpr auto kFromPlayerName = [] {
  constexpr std::string_view kParts[] = {"FromPlayer<", kShape<T>.name, ">"};
  std::array<char, kParts[0].size() + kParts[1].size() + 2> name{};
  std::size_t size = 0;
  for (const std::string_view part : kParts) {
    for (const char letter : part) name[size++] = letter;
  }
  return name;
}();

template <Described T>
constexpr auto sametick_describe(Tag<FromPlayer<T>>) {
  return description(kFromPlayerName<T>.data(), false, Member{"player", 0, &kShape<std::uint32_t>},
                     Member{"command", offsetof(FromPlayer<T>, command), &kShape<T>});
}

}  // namespace detail

// Says what a command's fields may hold. A name such as "to" stands for "to.x" and "to.y" too. Both functions
// throw WorldError if no field of the right type has the name, and when called from a system.
class PlayerCommandBuilder {
 public:
  PlayerCommandBuilder(detail::Storage& storage, std::size_t kind) : storage_(&storage), kind_(kind) {}

  // Refuses a command whose number is outside this range, and draws random ones from within it. The ends are
  // included, and must be finite and in order. Without a range, a float must be finite, and an enum must have
  // one of the values that SAMETICK_ENUM names.
  PlayerCommandBuilder range(std::string_view field, double low, double high) const {
    detail::limit_command(*storage_, kind_, field, low, high);
    return *this;
  }

  // Has random commands fill an Entity field with entities that have this component. It refuses nothing.
  template <class Component>
  PlayerCommandBuilder among(std::string_view field) const {
    detail::aim_command(*storage_, kind_, field, detail::type_of<Component>());
    return *this;
  }

 private:
  detail::Storage* storage_;
  std::size_t kind_;
};

// Lets players give commands of type T, unless they can already. Under the harness, scenarios can then give
// them too. Throws WorldError if it is called from a system.
template <class T>
PlayerCommandBuilder declare_command(World& world) {
  detail::Storage& storage = detail::Inspector::storage(world);
  return {storage, detail::declare_command(storage, detail::type_of<T, detail::Kind::Singleton>(),
                                           detail::type_of<FromPlayer<T>, detail::Kind::Event>())};
}

}  // namespace sametick
