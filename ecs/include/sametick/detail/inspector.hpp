// What a tool needs in order to watch and steer a world whose types it does not know.
#pragma once

#include "sametick/ecs/world.hpp"

namespace sametick::detail {

enum class Activity : std::uint8_t { System, PlaybackAtBegin, PlaybackAtEnd };

class Observer {
 public:
  virtual ~Observer() = default;

  // The world may be edited here. False leaves out this tick, and the rest of the frame.
  virtual bool tick_begin() = 0;
  // The tick's commands have played. Paused ticks end too.
  virtual void tick_end() = 0;

  // Asked before each frame and tick. While true, systems run one at a time, and the calls below are made.
  [[nodiscard]] virtual bool watching() = 0;
  virtual void begin(std::uint32_t node, Activity activity) = 0;
  // A query's matches are about to be visited, on any thread.
  virtual void visiting() = 0;
  // Commands or events, less what is local in them.
  virtual void queued(std::span<const std::byte> bytes) = 0;
  virtual void drew(const char* stream, std::uint64_t draws) = 0;
  virtual void end() = 0;
};

struct CommandKind;

struct Inspector {
  [[nodiscard]] static Storage& storage(World& world) { return world.storage_; }
  static void observe(World& world, Observer* observer);
  // Brings the tables, and their `unshown` masks, up to date. Changes no state.
  static void settle(World& world);
  // The bytes of World::save and Snapshot::encode with local values, without the copy in between.
  [[nodiscard]] static std::vector<std::byte> encode(World& world);
  // Works out the schedule, as World::schedule does, but describes nothing.
  static void resolve(World& world);
  // If the table holds commands that wait to play, gives them less what is local in them, for a digest.
  [[nodiscard]] static bool synced_commands(World& world, const Table& table, std::vector<std::byte>& into);
  [[nodiscard]] static std::vector<std::string> prefab_names(World& world);
  // In the order in which they were declared.
  [[nodiscard]] static std::span<const CommandKind> command_kinds(World& world);
  // As InputLatch::command.
  static void give_command(World& world, const Type& type, const void* command, std::uint32_t player);

  [[nodiscard]] static std::uint32_t node_id(World& world, std::string_view name);
  // Has siblings run in the order of this list, which names every system and group. Throws if that is not
  // legal. Commands and events keep the declared order.
  static void impose_order(World& world, std::span<const std::uint32_t> nodes);
  // From now on, cuts each parallel job but those of `reduce` into pieces as small as one entity, which the
  // executor runs as jobs. The result stays the same unless entities depend on each other.
  static void split_jobs(World& world);
  // Hands state that was written into the tables to those who keep a copy: services, and the scheduler.
  static void adopt(World& world);
};

}  // namespace sametick::detail
