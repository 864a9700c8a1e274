#pragma once

#include "frame_loop.hpp"
#include "lifecycle.hpp"
#include "prefabs.hpp"
#include "services.hpp"

namespace sametick::detail {

// Holds the parts that run a world's systems, and sees that they are used at the right time: the tree is
// sorted, bound and started before it runs, and stays as it is while it runs.
class Scheduler {
 public:
  Scheduler(World& world, Storage& storage, const WorldOptions& options);
  // The storage must already have the same tables as the original's.
  void copy_from(const Scheduler& original);

  Node& add(Spec spec);
  Spec& edit(std::uint32_t node);
  void set_enabled(std::string_view name, bool enabled);
  void remove(std::string_view name);
  void impose_order(std::span<const std::uint32_t> order);

  // Sorts the tree and binds its tables, if it has changed. During a frame, that waits for the next.
  void resolve();
  // Resolves, and calls the init and start hooks that are due.
  void start();
  // Fails while a system, a hook or a query is under way.
  void require_idle(std::string_view action) const;

  void simulate(Duration delta);
  void present(std::uint32_t player);
  void tick();
  void send(const Table& event, const void* value);

  // Writes the state that services and nodes keep for themselves into its tables, and drains every table.
  void write_tables();
  // The reverse, after the tables were overwritten.
  void read_tables();

  // A part may refer to those above it. The clock's table is made before the lifecycle's.
  Workers workers;
  Observation observation;
  WorldClock clock;
  NodeTree tree;
  Lifecycle lifecycle;
  Services services;
  Prefabs prefabs;
  InputChannels inputs;
  CommandQueues player_commands;
  EventRouter events;
  SystemRunner systems;

 private:
  template <class F>
  void run_as_frame(F body);

  World& world_;
  Storage& storage_;
  FrameLoop loop_;
  std::uint64_t resolved_version_ = 0;  // Of the tree.
  std::uint64_t started_version_ = 0;
  std::uint64_t runs_ = 0;
  bool in_frame_ = false;
};

}  // namespace sametick::detail
