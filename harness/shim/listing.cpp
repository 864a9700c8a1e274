// Directory listings, in an order that the shim chooses. The baseline's is by name.
#include "shim/listing.hpp"

#include <dirent.h>
#include <glob.h>

#include <algorithm>
#include <cstring>

#include "shim/process_id.hpp"
#include "shim/user.hpp"

namespace sametick::harness::shim {

namespace {
constinit thread_local Order listing_order = Order::kAscending;
}

void begin_listing(const char* function) {
  listing_order = note_call(Source::kListing, function) ? Order{settings.listing_order} : Order::kAscending;
}

bool is_listed_before(const char* a, const char* b) {
  if (listing_order == Order::kScrambled && hash_name(a) != hash_name(b)) return hash_name(a) < hash_name(b);
  return listing_order == Order::kDescending ? std::strcmp(a, b) > 0 : std::strcmp(a, b) < 0;
}

namespace {

// A folder is read whole when its first entry is asked for.
struct Listing {
  DIR* folder = nullptr;
  Listing* next = nullptr;
  dirent* entries = nullptr;
  std::size_t count = 0;
  std::size_t position = 0;
};

pthread_mutex_t listings_mutex = PTHREAD_MUTEX_INITIALIZER;
Listing* listings = nullptr;

Listing** link_to(DIR* folder) {
  Listing** link = &listings;
  while (*link != nullptr && (*link)->folder != folder) link = &(*link)->next;
  return link;
}

Listing* read_listing(DIR* folder, dirent* (*read_entry)(DIR*)) {
  begin_listing("readdir");
  Listing listing{.folder = folder};
  for (std::size_t room = 0; const dirent* entry = read_entry(folder);) {
    if (listing.count == room) listing.entries = resized(listing.entries, room = room * 2 + 16);
    dirent& copy = listing.entries[listing.count++] = {};
    std::memcpy(&copy, entry, std::min<std::size_t>(entry->d_reclen, sizeof copy));
    show_name(copy.d_name);
  }
  std::sort(listing.entries, listing.entries + listing.count,
            [](const dirent& a, const dirent& b) { return is_listed_before(a.d_name, b.d_name); });
  return &(*resized<Listing>(nullptr, 1) = listing);
}

void forget_listing(DIR* folder) {
  const Locked locked(listings_mutex);
  Listing** link = link_to(folder);
  if (*link == nullptr) return;
  Listing* listing = std::exchange(*link, (*link)->next);
  __libc_free(listing->entries);
  __libc_free(listing);
}

}  // namespace

SHIM_HOOK(dirent*, readdir, DIR* folder) {
  if (!is_acting()) return SHIM_NEXT(readdir)(folder);
  const auto read_entry = SHIM_NEXT(readdir);
  const Locked locked(listings_mutex);
  Listing*& listing = *link_to(folder);
  if (listing == nullptr) listing = read_listing(folder, read_entry);
  return listing->position < listing->count ? &listing->entries[listing->position++] : nullptr;
}
SHIM_ALIAS(readdir64, readdir);

SHIM_HOOK(int, readdir_r, DIR* folder, dirent* into, dirent** result) {
  if (!is_acting()) return SHIM_NEXT(readdir_r)(folder, into, result);
  const dirent* entry = hook_readdir(folder);
  if (entry != nullptr) std::memcpy(into, entry, offsetof(dirent, d_name) + std::strlen(entry->d_name) + 1);
  *result = entry != nullptr ? into : nullptr;
  return 0;
}
SHIM_ALIAS(readdir64_r, readdir_r);

SHIM_HOOK(long, telldir, DIR* folder) {
  if (!is_acting()) return SHIM_NEXT(telldir)(folder);
  const Locked locked(listings_mutex);
  const Listing* listing = *link_to(folder);
  return listing != nullptr ? static_cast<long>(listing->position) : 0;
}

SHIM_HOOK(void, seekdir, DIR* folder, long position) {
  if (!is_acting()) return SHIM_NEXT(seekdir)(folder, position);
  const Locked locked(listings_mutex);
  if (Listing* listing = *link_to(folder)) listing->position = static_cast<std::size_t>(position);
}

SHIM_HOOK(void, rewinddir, DIR* folder) {
  forget_listing(folder);
  SHIM_NEXT(rewinddir)(folder);
}

SHIM_HOOK(int, closedir, DIR* folder) {
  forget_listing(folder);
  return SHIM_NEXT(closedir)(folder);
}

// Entries that the caller's comparison leaves tied keep the listing's order.
SHIM_HOOK(int, scandir, const char* path, dirent*** out, int (*keep)(const dirent*),
          int (*compare)(const dirent**, const dirent**)) {
  note_if_users_file(path);
  const int count = SHIM_NEXT(scandir)(RealName(path).get(), out, keep, compare);
  if (count <= 0 || !is_acting()) return count;
  for (int index = 0; index < count; ++index) show_name((*out)[index]->d_name);
  begin_listing("scandir");
  std::sort(*out, *out + count, [compare](const dirent* a, const dirent* b) {
    const int order = compare != nullptr ? compare(&a, &b) : 0;
    return order != 0 ? order < 0 : is_listed_before(a->d_name, b->d_name);
  });
  return count;
}
SHIM_ALIAS(scandir64, scandir);

SHIM_HOOK(int, glob, const char* pattern, int flags, int (*on_error)(const char*, int), glob_t* found) {
  const std::size_t earlier = (flags & GLOB_APPEND) != 0 ? found->gl_pathc : 0;
  const int status = SHIM_NEXT(glob)(RealName(pattern).get(), flags, on_error, found);
  if (status != 0 || !is_acting()) return status;
  char** paths = found->gl_pathv + ((flags & GLOB_DOOFFS) != 0 ? found->gl_offs : 0);
  std::for_each(paths + earlier, paths + found->gl_pathc, show_name);
  if ((flags & GLOB_NOSORT) != 0) {
    begin_listing("glob");
    std::sort(paths + earlier, paths + found->gl_pathc, is_listed_before);
  } else if ((flags & GLOB_BRACE) == 0) {  // The C library's own sort does not reach the strcoll hook.
    std::sort(paths + earlier, paths + found->gl_pathc,
              [](auto* a, auto* b) { return std::strcoll(a, b) < 0; });
  }
  return status;
}
SHIM_ALIAS(glob64, glob);

}  // namespace sametick::harness::shim
