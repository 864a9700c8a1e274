// Lists what differs between two paused runs. It walks both in step, from their globals and from what set-up
// returned, through members, pointers and standard containers. Where no type is known it compares words, and
// follows those that point into the heap.
//
// The first path to reach an object decides its counterpart. So owners go first: members and containers, then
// pointers to the start of a block, then pointers into one, and last the parts of blocks that nothing
// explained.
#pragma once

#include <deque>
#include <functional>

#include "origins/containers.hpp"
#include "origins/counterparts.hpp"

namespace sametick::harness {

// One place in both runs.
struct Spot {
  std::uint64_t good = 0;
  std::uint64_t bad = 0;
  std::string path;    // "world->units[3].hp"
  std::string member;  // The same for all instances: "World.units[].hp"
  Declaration declared;
  const char* joint = ".";  // Between the path and the name of a member.
};

struct Difference {
  Spot spot;
  Transplant transplant;
  const DebugType* type = nullptr;  // Null for raw bytes.
  bool is_reordered = false;
  bool is_librarys = false;  // A part of a LibraryState, which is copied only whole.
};

struct TypedObject {
  const DebugType* type = nullptr;  // Of its first element, if it is an array on the heap.
  std::string path;
};

struct Walked {
  std::vector<Difference> differences;
  std::map<std::uint64_t, TypedObject> objects;  // By address. Only of a run that is walked against itself.
};

class Walk {
 public:
  // Gives the class whose vtable holds this address of the good run; or null.
  using ClassOfVtable = std::function<const DebugType*(std::uint64_t)>;

  Walk(PausedRun& good, PausedRun& bad, Counterparts& counterparts, ClassOfVtable class_of_vtable)
      : good_(good), bad_(bad), counterparts_(counterparts), class_of_vtable_(std::move(class_of_vtable)) {}

  // The type may be null.
  void add_root(const Spot& spot, const DebugType* type, std::uint64_t size);
  // A root at the start of these bytes explains only some of them.
  void add_rest(const Spot& spot, std::uint64_t size) {
    unfinished_.try_emplace(spot.good, Block{spot, size});
  }
  void add_library_state(const LibraryState& state);
  // Follows the pointers that the roots led to.
  [[nodiscard]] Walked finish();
  // What it came upon and could not look into.
  [[nodiscard]] const std::set<std::string>& unread() const { return unread_; }

 private:
  struct Pointer {
    Spot spot;
    const DebugType* type = nullptr;  // Of the pointer; null for a raw word.
  };
  // A heap block that a pointer led into, and its counterpart.
  struct Block {
    Spot spot;
    std::uint64_t size = 0;
    const DebugType* element = nullptr;  // If it may be an array.
  };

  void compare(const Spot& spot, const DebugType& type);
  void compare_members(const Spot& spot, const DebugType& type);
  void compare_array(const Spot& spot, const DebugType& element, std::uint64_t first, std::uint64_t count);
  void compare_container(const Spot& spot, const DebugType& type, const Container& container);
  void compare_elements(const Spot& spot, const Container& container, const std::vector<std::uint64_t>& good,
                        const std::vector<std::uint64_t>& bad);
  void compare_words(const Spot& spot, std::uint64_t begin, std::uint64_t end);
  void queue_pointer(const Spot& spot, const DebugType* type);
  [[nodiscard]] bool follow(const Pointer& pointer);
  [[nodiscard]] const DebugType* dynamic_type(Spot& object, const DebugType* declared);
  [[nodiscard]] const DebugType* boxed_type(const Spot& pointer, std::uint64_t size);
  void note_object(const Spot& spot, const DebugType* type);
  void note_if_arena(MemoryRange range, const DebugType& element);
  void look_into_arena(const Spot& object, const DebugType& type);
  void drop_bytes_of_arena_objects();
  void finish_block(std::uint64_t address);
  [[nodiscard]] bool has_equal_bytes(const Spot& spot, std::uint64_t size);
  void add(const Spot& spot, const DebugType* type, std::uint64_t size, std::uint64_t mask = 0,
           bool is_reordered = false);

  PausedRun& good_;
  PausedRun& bad_;
  Counterparts& counterparts_;
  ClassOfVtable class_of_vtable_;
  std::deque<Pointer> pointers_[3];  // To the start of a block, into one, and untyped.
  std::map<std::uint64_t, Block> unfinished_;
  std::vector<Difference> differences_;
  std::map<std::uint64_t, TypedObject> objects_;
  std::map<std::uint64_t, std::uint64_t> arenas_;  // Their sizes, by address in the good run.
  std::map<std::uint64_t, const DebugType*> arena_objects_;
  std::set<std::string> unread_;
  int depth_ = 0;
};

}  // namespace sametick::harness
