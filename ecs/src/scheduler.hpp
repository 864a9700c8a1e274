// Owns the tree of groups and systems, and runs it. Its methods are in scheduler.cpp (registration and
// hooks), binding.cpp (the tables that systems own), running.cpp (frames and ticks), events.cpp and
// input.cpp.
#pragma once

#include <map>

#include "node.hpp"
#include "own_types.hpp"
#include "platform.hpp"
#include "records.hpp"
#include "sametick/detail/inspector.hpp"

namespace sametick::detail {

class Scheduler {
 public:
  Scheduler(World& world, Storage& storage, const WorldOptions& options);
  // The storage must already have the same tables as the original's.
  void copy_from(const Scheduler& original);

  Node& add(Spec spec);
  [[nodiscard]] Node* find(std::string_view name) const;
  [[nodiscard]] Node& named(std::string_view name) const;
  Spec& edit(std::uint32_t node);
  void set_enabled(std::string_view name, bool enabled);
  void remove(std::string_view name);
  void add_service(const Table& table, Box object, const Type* state, void* (*state_of)(void*));
  [[nodiscard]] void* service(const Table& table) const;

  void resolve();
  void start();
  void shut_down();
  void impose_order(std::span<const std::uint32_t> order);
  // Refuses while a system, a hook or a query is under way.
  void require_idle(std::string_view action) const;

  // Writes what services and nodes keep for themselves into the tables, and drains every table.
  void settle();
  // The reverse, after the tables were overwritten.
  void adopt();

  void simulate(Duration delta);
  void present(std::uint32_t player);
  void tick();
  [[nodiscard]] Time time() const;
  [[nodiscard]] const Clock& clock() const { return read_own<Clock>(*clock_); }
  [[nodiscard]] Clock& edit_clock() { return write_own<Clock>(*clock_); }
  [[nodiscard]] const Table& clock_table() const { return *clock_; }

  void send(const Table& event, const void* value);
  void declare_input(std::string_view name);
  [[nodiscard]] double input(std::string_view name, std::uint32_t player) const;
  void give_input(std::string_view name, double value, std::uint32_t player, bool held);
  void collect_lines(Lane& lane);

  // Tells this queue's placeholders from those of other systems, and of commands that have played.
  [[nodiscard]] std::uint32_t queue_tag(const Node& node) const;

  template <class F>
  void run_jobs(std::size_t count, F job) {
    const Executor::Job pinned = [](void* context, std::size_t index) noexcept {
      const FloatModePin pin;
      (*static_cast<F*>(context))(index);
    };
    if (executor != nullptr) return executor->run(count, pinned, &job);
    for (std::size_t index = 0; index < count; ++index) pinned(&job, index);
  }

  [[nodiscard]] const Node& root() const { return *nodes_.front(); }
  [[nodiscard]] const std::vector<Node*>& declared_order() const { return declared_order_; }
  [[nodiscard]] const std::vector<LintFinding>& dropped_edges() const { return dropped_edges_; }
  [[nodiscard]] const Table* service_state(std::uint32_t table) const;
  [[nodiscard]] bool watching() const { return watching_; }

  std::shared_ptr<Executor> executor;
  Observer* observer = nullptr;
  bool splits_jobs = false;  // See Inspector::split_jobs.
  double time_scale = 1;
  Duration frame_clamp{kTimeMax};
  std::vector<DebugLine> lines;
  Work outside_work;

 private:
  class Running;

  struct ServiceSlot {
    std::uint32_t table;
    Box object;
    Table* state;
    void* (*state_of)(void*);
  };

  struct InputChannel {
    std::string name;
    Table* latched;
    std::vector<InputValue> held{};
    std::vector<std::pair<std::uint32_t, double>> presses{};
  };

  Node& add_built_in(std::string_view name, std::string_view parent);
  void call_hook(Node& node, Moment moment);
  void create(Node& node, std::vector<const Node*>& waiting);
  void update_running(bool call_hooks);

  void bind_tables();
  Table& bind(const Node& node, const Type& type, const std::string& suffix);
  void bind_watch(Node& node, Table& watched);
  void bind_inbox(Node& node, const Type& buffer);
  void bind_playback(Node& node);

  template <class F>
  void run_steps(const Pacing& rate, std::int64_t& backlog, std::uint64_t parent_runs, bool is_tick,
                 F run_step);
  void run_group(Node& group, const Time& parent);
  void run_members(Node& group, const Time& time);
  bool run_tick(std::optional<Duration> delta);
  void run_system(Node& node, const Time& time);
  void run_side_by_side(std::span<Node* const> batch, const Time& time);
  [[nodiscard]] bool due(const Node& node) const;
  void prepare(Node& node);
  void execute(Node& node, const Time& time);
  void finish(Node& node, std::size_t commands_before);
  void take_output(Node& node, std::size_t commands_before);
  void play_commands(const Node& group, Activity when);
  void discard_work();
  [[nodiscard]] Time stamped(Time time) const;

  void collect_events(Node& reader);
  void deliver_events();
  void latch_inputs();
  [[nodiscard]] std::size_t channel_index(std::string_view name, std::uint32_t player) const;

  World& world_;
  Storage& storage_;
  Table* clock_;
  Table* disabled_;
  Nodes nodes_;
  std::map<std::string, Node*, std::less<>> by_name_;
  Node* fixed_step_;
  Node* paused_group_;
  Node* presentation_;
  std::vector<Node*> declared_order_;  // The whole tree, each group before its members.
  std::vector<std::size_t> imposed_ranks_;
  std::vector<Node*> creation_order_;
  std::vector<Node*> readers_;
  std::vector<Node*> queue_owners_;
  std::vector<Node*> senders_;  // Those with something in their outbox.
  std::vector<LintFinding> dropped_edges_;
  std::vector<ServiceSlot> services_;
  std::vector<InputChannel> inputs_;
  std::vector<std::uint32_t> latched_players_;
  RecordPlayer player_;

  bool unresolved_ = true;
  bool unstarted_ = true;
  bool disabled_changed_ = false;
  bool in_frame_ = false;
  bool in_hook_ = false;
  bool watching_ = false;
  bool stopped_ = false;  // The observer has cut this frame short.

  // None of this is state: it depends on how frames fall.
  bool frame_paused_ = false;
  Duration frame_delta_{};
  Time frame_time_{};
  std::int64_t backlog_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t simulation_runs_ = 0;
  std::uint64_t entries_ = 0;
};

}  // namespace sametick::detail
