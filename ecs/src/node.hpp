// A system or group as the scheduler holds it, and what a thread knows while it runs one.
#pragma once

#include <exception>
#include <memory>

#include "sametick/ecs/world.hpp"

namespace sametick::detail {

using Bytes = std::vector<std::byte>;

struct Draws {
  const char* stream;
  std::uint64_t count;
};

// What one thread of work produces. Each parallel job has a lane, and they are merged in the order of the
// jobs.
struct Lane {
  void count_draws(const char* stream, std::uint64_t count);
  void absorb(Lane& job);
  void clear_output();

  bool used = false;  // Whether any of the next five members may hold something.
  Bytes commands;
  Bytes events;
  std::vector<const Type*> new_types;  // Named by commands, and unknown to the world.
  std::vector<DebugLine> lines;
  std::vector<Draws> draws;

  std::uint64_t sort_key = 0;
  std::uint32_t serial = 0;  // With `spawns`, makes placeholders unique within a system's queue.
  std::uint32_t spawns = 0;
  std::exception_ptr failure;
  std::vector<std::vector<Run>> spare_runs;  // So that a steady tick allocates nothing.
};

struct Work {
  void restart_placeholders() { lane.spawns = lanes_opened = 0; }

  Lane lane;
  std::vector<Lane> jobs;
  std::uint32_t lanes_opened = 0;
};

enum class Phase : std::uint8_t { Frame, Tick, Presentation };

struct Node;

// An event reader's queue, and how much of each sender's outbox it has taken.
struct Inbox {
  struct Source {
    const Node* sender;
    std::size_t taken;
  };

  const Table* event;
  Table* queue;
  std::vector<Source> sources;
};

struct Watch {
  Table* watched;
  Table* pending;
};

// For Gained and Lost: see tracking.hpp.
struct Tracker {
  const Table* tracked;
  Table* seen;
  std::vector<Entity> gained{};
  std::vector<Entity> lost{};
  // For each page, the stamp of the generations that `seen` is known to agree with. It only saves time.
  std::array<std::vector<std::uint64_t>, kSides> agreed{};
};

struct Node {
  Node(Spec from, std::uint32_t node_id) : spec(std::move(from)), id(node_id), key(hash_name(spec.name)) {}

  [[nodiscard]] const std::string& name() const { return spec.name; }
  [[nodiscard]] bool per_frame() const { return phase != Phase::Tick; }
  [[nodiscard]] bool exclusive() const { return spec.declaration.takes_world && !spec.declaration.narrowed; }
  [[nodiscard]] bool reads_world() const {
    return spec.declaration.reads_world && !spec.declaration.narrowed;
  }
  [[nodiscard]] bool queues_commands() const { return spec.declaration.commands || exclusive(); }
  [[nodiscard]] int bucket() const { return spec.first ? 0 : spec.last ? 2 : 1; }
  // Whether every legal order runs this before its sibling.
  [[nodiscard]] bool precedes(const Node& sibling) const {
    return (successors[sibling.position / 64] & bit_of(sibling.position)) != 0;
  }

  Spec spec;
  std::uint32_t id;
  std::uint64_t key;
  bool built_in = false;
  bool enabled = true;
  bool removed = false;
  bool created = false;
  bool running = false;  // Created, and enabled along with all its groups.

  // Its place in the tree.
  Node* parent = nullptr;
  Phase phase = Phase::Frame;
  bool runs_while_paused = false;
  std::size_t position = 0;               // Among its siblings, in the declared order.
  std::vector<Node*> needs;               // Siblings that a constraint puts before it.
  std::vector<std::uint64_t> successors;  // A bit for each position.
  std::vector<Node*> members;             // In the declared order.
  std::vector<Node*> order;               // The same, unless a tool has imposed another.
  std::vector<std::size_t> batch_ends;    // Into `order`.
  std::vector<Node*> plays_at_begin;
  std::vector<Node*> plays_at_end;

  // Its state.
  bool bound = false;
  Table* pace = nullptr;
  Table* queue = nullptr;  // Commands that may outlast the tick.
  std::vector<Table*> states;
  std::vector<Inbox> inboxes;
  std::vector<Watch> watches;
  std::vector<Tracker> trackers;
  std::vector<Table*> watched_writes;  // Of a per-frame system: what it may write that a filter watches.

  Work work;
  Bytes outbox;  // Events sent during this tick, in order.
  bool ran = false;
  std::uint64_t ticks_idle = 0;  // Of an event reader: since it last ran.
  std::uint64_t turns = 0;       // Of a system with a `queue`: how often it has had its turn in this tick.
};

using Nodes = std::vector<std::unique_ptr<Node>>;

// While it lives, records which world and system this thread is working for, and where the output goes.
struct Scope {
  Scope(const Storage& of, Node* system, Lane& output, const Time* clock, bool is_job);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  // This thread's innermost scope, among the worlds that this program or shared library made.
  static const Scope*& innermost();
  // Null if this thread is not inside that world.
  static const Scope* current(const Storage& storage);
  static bool in_tick(const Storage& storage);
  // Whether no other thread can be using the world.
  [[nodiscard]] bool alone() const {
    return !job && (time == nullptr || node->exclusive() || node->reads_world());
  }

  const Storage* storage;
  Node* node;  // Null in the jobs of a query outside any system.
  Lane* lane;
  const Time* time;  // Null while commands play.
  bool job;
  const Scope** head;  // This thread's innermost scope.
  const Scope* outer;
};

// Sets a variable, and puts it back.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = old_; }

 private:
  T& variable_;
  T old_;
};

}  // namespace sametick::detail
