// nftw and fts_open read folders without calling the readdir hook, so their order is set here.
#include <fts.h>
#include <ftw.h>

#include <algorithm>
#include <cstring>

#include "shim/listing.hpp"
#include "shim/process_id.hpp"

namespace sametick::harness::shim {
namespace {

struct Visit {
  char* path;
  struct stat status;
  int kind;
  FTW place;
};

struct Tree {
  Visit* visits = nullptr;
  std::size_t count = 0;
};
constinit thread_local Tree gathered;

int gather(const char* path, const struct stat* status, int kind, FTW* place) {
  if (gathered.count % 256 == 0) gathered.visits = resized(gathered.visits, gathered.count + 256);
  char* copy = copy_off_heap(path);
  show_name(copy);
  gathered.visits[gathered.count++] = {copy, *status, kind, *place};
  return 0;
}

// Two paths are in the order of the first names in which they differ.
bool is_visited_before(const char* a, const char* b, bool folders_last) {
  while (*a != '\0' && *b != '\0') {
    char names[2][NAME_MAX + 1] = {};
    const std::size_t sizes[] = {std::strcspn(a, "/"), std::strcspn(b, "/")};
    std::memcpy(names[0], a, std::min<std::size_t>(sizes[0], NAME_MAX));
    std::memcpy(names[1], b, std::min<std::size_t>(sizes[1], NAME_MAX));
    if (std::strcmp(names[0], names[1]) != 0) return is_listed_before(names[0], names[1]);
    a += sizes[0] + (a[sizes[0]] == '/' ? 1 : 0);
    b += sizes[1] + (b[sizes[1]] == '/' ? 1 : 0);
  }
  return *(folders_last ? a : b) != '\0';
}

using Visitor = int (*)(const char*, const struct stat*, int, FTW*);

// Walks the whole tree first, and then makes the visits in order.
template <class Call>
int walk_in_order(int (*walk_tree)(const char*, Visitor, int, int), const char* root, int descriptors,
                  int flags, Call call) {
  int result = walk_tree(RealName(root).get(), gather, descriptors, flags);
  begin_listing("nftw");
  const Tree tree = std::exchange(gathered, {});
  std::sort(tree.visits, tree.visits + tree.count, [flags](const Visit& a, const Visit& b) {
    return is_visited_before(a.path, b.path, (flags & FTW_DEPTH) != 0);
  });
  for (Visit* visit = tree.visits; visit != tree.visits + tree.count; ++visit) {
    if (result == 0) result = call(*visit);
    __libc_free(visit->path);
  }
  __libc_free(tree.visits);
  return result;
}

}  // namespace

// A walk that the visitor steers, or that changes the working folder, cannot be made beforehand.
SHIM_HOOK(int, nftw, const char* root, Visitor visitor, int descriptors, int flags) {
  if (!is_acting() || (flags & (FTW_CHDIR | FTW_ACTIONRETVAL)) != 0) {
    return SHIM_NEXT(nftw)(RealName(root).get(), visitor, descriptors, flags);
  }
  return walk_in_order(SHIM_NEXT(nftw), root, descriptors, flags, [visitor](Visit& each) {
    return visitor(each.path, &each.status, each.kind, &each.place);
  });
}
SHIM_ALIAS(nftw64, nftw);

SHIM_HOOK(int, ftw, const char* root, int (*visitor)(const char*, const struct stat*, int), int descriptors) {
  if (!is_acting()) return SHIM_NEXT(ftw)(RealName(root).get(), visitor, descriptors);
  return walk_in_order(SHIM_NEXT(nftw), root, descriptors, 0, [visitor](Visit& each) {
    return visitor(each.path, &each.status, each.kind == FTW_SLN ? FTW_NS : each.kind);
  });
}
SHIM_ALIAS(ftw64, ftw);

// The comparison is put in afterwards, so that the roots keep the caller's order.
SHIM_HOOK(FTS*, fts_open, char* const* roots, int options, int (*compare)(const FTSENT**, const FTSENT**)) {
  FTS* walk = SHIM_NEXT(fts_open)(RealNames(roots).get(), options, compare);
  if (walk == nullptr || compare != nullptr || !is_acting()) return walk;
  begin_listing("fts_open");
  walk->fts_compar = [](const void* a, const void* b) {
    const char* first = (*static_cast<FTSENT* const*>(a))->fts_name;
    const char* second = (*static_cast<FTSENT* const*>(b))->fts_name;
    return is_listed_before(first, second) ? -1 : static_cast<int>(is_listed_before(second, first));
  };
  return walk;
}
SHIM_ALIAS(fts64_open, fts_open);

}  // namespace sametick::harness::shim
