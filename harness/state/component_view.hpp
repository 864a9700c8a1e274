#pragma once

#include <cstdint>
#include <vector>

#include "state/staged_rows.hpp"
#include "state/table_rows.hpp"

namespace sametick::harness {

// What all the components of a StateView share.
struct ShowContext {
  bool trust_stamps = false;
  bool keep = false;
  Page spare;
  Scratch scratch;
};

// One component of a StateView. Its digest is made from the sum of its pages' digests, so a changed page
// costs the same however many others there are.
class ComponentView {
 public:
  // `kept` receives copies of the pages, when a show asks to keep the state.
  ComponentView(const Component& component, bool dense_ids, ShowContext& show, Pages& kept);
  ComponentView(const ComponentView&) = delete;
  ComponentView& operator=(const ComponentView&) = delete;

  void begin(bool watched) {
    watched_ = watched && !component_.local;
    shown_ = Shown::kNot;
    staged_.stop_cursors();
  }
  void watch() { watched_ = !component_.local; }
  void put_table(const sametick_table& table);
  // The rows that take the fields as they are put; null if this component is not being looked at.
  [[nodiscard]] StagedRows* stage() {
    return shown_ == Shown::kByFields && watched_ ? &staged_ : open_stage();
  }
  [[nodiscard]] StagedRows& staged_rows() { return staged_; }
  [[nodiscard]] const RowLayout& layout() const { return layout_; }
  void end();
  void forget_stamps() { are_stamps_valid_ = false; }

  [[nodiscard]] std::uint64_t digest() const { return digest_; }

 private:
  enum class Shown : std::uint8_t { kNot, kByFields, kAsTable };

  StagedRows* open_stage();
  void remember_stamps(const sametick_table& table);
  [[nodiscard]] bool nothing_stamped() const;
  void digest_table();
  void keep_table();
  void digest_staged();

  const Component& component_;
  const RowLayout layout_;
  const std::uint64_t layout_digest_;
  ShowContext& show_;
  TableRows table_;
  StagedRows staged_;
  bool watched_ = false;
  Shown shown_ = Shown::kNot;

  // A bit for each page that changed since it was last hashed. It is valid only while are_stamps_valid_ is
  // true.
  std::vector<std::uint64_t> stamps_;
  bool are_stamps_valid_ = false;
  std::size_t table_rows_ = 0;
  bool table_was_staged_ = false;
  std::vector<std::uint64_t> page_digests_;  // Of a table in page order; 0 for a page without rows.

  std::uint64_t sum_ = 0;
  std::uint64_t digest_ = 0;
  Pages& kept_;
  std::uint64_t kept_sum_ = 0;
};

}  // namespace sametick::harness
