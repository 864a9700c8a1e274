// A series of states, each stored as its changed pages: XORed with the state before, and byte-transposed so
// that the zeros lie together. The state before a keyframe is empty.
#pragma once

#include <string>
#include <vector>

#include "state/page.hpp"
#include "state/snapshot.hpp"
#include "trace/wire.hpp"

namespace sametick::harness {

class StateEncoder {
 public:
  explicit StateEncoder(const Schema& schema);
  void add(const Snapshot& state, std::string& out);
  void forget();  // The next state is a keyframe.

 private:
  void add_page(std::uint32_t component, const Page& page, const Page* old, std::string& out);

  std::vector<RowLayout> layouts_;
  std::vector<bool> local_;
  Snapshot last_;
  std::string spare_;
};

// Throws an InputError that gives the cause only.
class StateDecoder {
 public:
  explicit StateDecoder(const Schema& schema);  // Which outlives it.
  // Turns `state`, which is as the last call left it, into the next one.
  void read(WireReader& in, Snapshot& state);
  void forget(Snapshot& state);
  // Copies of states hold memory until the next tick begins, so they count towards the limit.
  void begin_tick() { held_bytes_ = 0; }
  void count_copy(const Snapshot& state);

 private:
  Pages read_pages(WireReader& in, std::uint32_t component, const Pages& old_pages);
  void read_shape(WireReader& in, Page& page) const;
  void read_values(WireReader& in, const RowLayout& layout, const Pages& old_pages, const Page* old,
                   Page& page);
  void check_order(const Component& component, const Pages& pages) const;
  void retire(const std::shared_ptr<const Page>& page);

  const Schema& schema_;
  std::vector<RowLayout> layouts_;
  std::size_t live_bytes_ = 0;
  std::size_t held_bytes_ = 0;
  std::string spare_;
};

}  // namespace sametick::harness
