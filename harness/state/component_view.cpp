#include "state/component_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

// Builds a component's next pages, sharing those that have not changed.
class PageKeeper {
 public:
  explicit PageKeeper(const Pages& old) : old_(old) {}

  // Reuses the old page of this number if it has this digest, and returns whether it did. Call it with
  // ascending numbers.
  bool share(std::uint64_t number, std::uint64_t digest) {
    while (next_ < old_.size() && old_[next_]->number < number) ++next_;
    if (next_ == old_.size() || old_[next_]->digest != digest) return false;
    add(old_[next_]);
    return true;
  }
  void add(std::shared_ptr<const Page> page) {
    sum += page->digest;
    pages.push_back(std::move(page));
  }

  Pages pages;
  std::uint64_t sum = 0;

 private:
  const Pages& old_;
  std::size_t next_ = 0;
};

}  // namespace

ComponentView::ComponentView(const Component& component, bool dense_ids, ShowContext& show, Pages& kept)
    : component_(component),
      layout_(component),
      layout_digest_(digest_of_layout(component)),
      show_(show),
      table_(component, layout_, dense_ids),
      staged_(component, layout_, dense_ids),
      kept_(kept) {}

StagedRows* ComponentView::open_stage() {
  if (shown_ == Shown::kAsTable) {
    throw Misuse(fmt::format("`{}` is shown both as a table and field by field", component_.name));
  }
  shown_ = Shown::kByFields;
  are_stamps_valid_ = false;
  if (!watched_) return nullptr;
  staged_.clear();
  return &staged_;
}

void ComponentView::put_table(const sametick_table& table) {
  if (shown_ != Shown::kNot) {
    throw Misuse(fmt::format("`{}` is shown {}", component_.name,
                             shown_ == Shown::kAsTable ? "in two tables, but must be in one"
                                                       : "both as a table and field by field"));
  }
  shown_ = Shown::kAsTable;
  if (component_.local) return;
  table_.open(table);
  remember_stamps(table);
  if (!watched_) return;
  if (!show_.trust_stamps) are_stamps_valid_ = false;
  if (are_stamps_valid_ && nothing_stamped() && (!show_.keep || kept_sum_ == sum_)) return;

  const bool staged = !table_.in_page_order();
  if (staged != table_was_staged_) are_stamps_valid_ = false;
  table_was_staged_ = staged;
  if (staged) {
    staged_.clear();
    staged_.put_table(table_);
    digest_staged();
  } else {
    digest_table();
    if (show_.keep && kept_sum_ != sum_) keep_table();
  }
  std::fill(stamps_.begin(), stamps_.end(), 0);
  are_stamps_valid_ = true;
}

void ComponentView::remember_stamps(const sametick_table& table) {
  if (table.changed_pages == nullptr) are_stamps_valid_ = false;
  const std::size_t pages = table_.pages();
  const std::size_t words = (pages + 63) / 64;
  if (stamps_.size() < words) stamps_.resize(words);
  for (std::size_t w = 0; are_stamps_valid_ && w < words; ++w) stamps_[w] |= table.changed_pages[w];
  if (table.rows == table_rows_) return;
  // The table grew or shrank, which an engine need not stamp, so mark the pages at its end as changed.
  const std::size_t end = (std::max(table.rows, table_rows_) + kPageRows - 1) / kPageRows;
  for (std::size_t page = std::min(table.rows, table_rows_) / kPageRows; page < end; ++page) {
    stamps_[page / 64] |= std::uint64_t{1} << (page % 64);
  }
  table_rows_ = table.rows;
}

bool ComponentView::nothing_stamped() const {
  return std::all_of(stamps_.begin(), stamps_.end(), [](std::uint64_t word) { return word == 0; });
}

void ComponentView::digest_table() {
  const std::size_t pages = table_.pages();
  if (!are_stamps_valid_) {
    page_digests_.clear();
    sum_ = 0;
  }
  SAMETICK_ASSERT(stamps_.size() * 64 >= pages);
  for (std::size_t page = pages; page < page_digests_.size(); ++page) sum_ -= page_digests_[page];
  page_digests_.resize(pages);
  for (std::size_t w = 0; w * 64 < pages; ++w) {
    for (std::uint64_t bits = are_stamps_valid_ ? stamps_[w] : ~std::uint64_t{0}; bits != 0;
         bits &= bits - 1) {
      const std::size_t page = w * 64 + static_cast<std::size_t>(std::countr_zero(bits));
      if (page >= pages) break;
      const std::uint64_t digest = table_.digest_page(page, show_.spare, show_.scratch);
      sum_ += digest - page_digests_[page];
      page_digests_[page] = digest;
    }
  }
}

void ComponentView::keep_table() {
  SAMETICK_ASSERT(page_digests_.size() == table_.pages());
  PageKeeper keeper(kept_);
  for (std::size_t number = 0; number < page_digests_.size(); ++number) {
    if (page_digests_[number] == 0 || keeper.share(number, page_digests_[number])) continue;
    auto page = std::make_shared<Page>();
    table_.copy_page(number, *page);
    // Hash the copy, because the cached digest is stale if the engine changed the page without stamping it.
    page->digest = digest_of_page(*page, layout_, show_.scratch);
    if (!page->present.empty()) keeper.add(std::move(page));
  }
  kept_ = std::move(keeper.pages);
  kept_sum_ = keeper.sum;
}

void ComponentView::digest_staged() {
  staged_.finish();
  PageKeeper keeper(kept_);
  Page& page = show_.spare;
  sum_ = 0;
  while (staged_.next_page(page)) {
    page.digest = digest_of_page(page, layout_, show_.scratch);
    sum_ += page.digest;
    if (show_.keep && !keeper.share(page.number, page.digest)) keeper.add(std::make_shared<Page>(page));
  }
  if (!show_.keep) return;
  kept_ = std::move(keeper.pages);
  kept_sum_ = keeper.sum;
}

void ComponentView::end() {
  if (!watched_) return;
  if (shown_ == Shown::kByFields) digest_staged();
  if (shown_ == Shown::kNot) {
    are_stamps_valid_ = false;
    sum_ = kept_sum_ = 0;
    kept_.clear();
  }
  digest_ = sum_ == 0 ? 0 : chain(layout_digest_, sum_);
}

}  // namespace sametick::harness
