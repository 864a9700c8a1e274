#include "origins/walk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "origins/values.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kDifferencesMax = 200'000;
constexpr std::size_t kArrayDifferencesMax = 10'000;
constexpr std::uint64_t kBulkBytesMax = 16 << 20;
// From this size, the runs hash their own memory, and only what differs is fetched.
constexpr std::uint64_t kHashedBytes = 1 << 20;
// An array of so many bytes may be an arena, from which the game cuts objects.
constexpr std::uint64_t kArenaBytes = 256;
constexpr std::size_t kPathLengthMax = 100;
constexpr int kContainerDepthMax = 100;
// In a larger run of raw bytes, the words count as instances of one member.
constexpr std::uint64_t kRawMemberBytes = 512;

Spot moved_by(Spot spot, std::uint64_t offset) {
  spot.good += offset;
  spot.bad += offset;
  return spot;
}

Spot element_of(const Spot& spot, std::uint64_t good, std::uint64_t bad, const std::string& index) {
  return {good, bad, fmt::format("{}[{}]", spot.path, index), spot.member + "[]", spot.declared};
}

Spot member_of(const Spot& spot, const DebugType::Member& member) {
  Spot inner = moved_by(spot, member.offset);
  if (!member.is_in_users_paths()) return inner;
  inner.path += std::exchange(inner.joint, ".") + member.name;
  inner.member += "." + member.name;
  if (member.declared.is_users() || !inner.declared.is_users()) inner.declared = member.declared;
  return inner;
}

bool is_lambda(const DebugType& type) { return type.name.empty() || type.name.starts_with("<lambda"); }

// Copying these could only break a trial.
bool belongs_to_system(const DebugType& type) {
  for (const char* name : {"_IO_FILE", "__mutex_base", "__recursive_mutex_base", "__condvar", "ios_base",
                           "basic_filebuf<", "basic_ofstream<", "basic_ifstream<", "basic_fstream<"}) {
    if (type.name.starts_with(name)) return true;
  }
  return !type.members.empty() && type.members[0].type->name.starts_with("__pthread_");
}

bool is_worth_typing(const DebugType* target) {
  return target != nullptr && target->size > 0 && (target->size > 1 || target->name != "char");
}

bool looks_like_address(std::uint64_t word) { return word >> 44 >= 2 && word >> 44 < 16; }

}  // namespace

void Walk::add_root(const Spot& spot, const DebugType* type, std::uint64_t size) {
  counterparts_.add({spot.good, size}, spot.bad);
  note_object(spot, type);
  type != nullptr ? compare(spot, *type) : compare_words(spot, 0, size);
}

void Walk::note_object(const Spot& spot, const DebugType* type) {
  if (&good_ == &bad_ && type != nullptr) objects_.try_emplace(spot.good, TypedObject{type, spot.path});
}

// The C library lies at the same address in both runs, so its pointers are copied as they are.
void Walk::add_library_state(const LibraryState& state) {
  static const DebugType opaque{.is_plain = true};
  const auto spot_of = [&](MemoryRange range) {
    return Spot{range.address, counterparts_.of(range.address).value_or(range.address),
                state.function + "() state", state.function + "()"};
  };
  if (std::ranges::all_of(state.ranges,
                          [&](MemoryRange range) { return has_equal_bytes(spot_of(range), range.size); }))
    return;
  for (const MemoryRange& range : state.ranges) {
    const Spot spot = spot_of(range);
    differences_.push_back({spot, {spot.good, spot.bad, range.size}, &opaque, false, true});
  }
}

Walked Walk::finish() {
  for (;;) {
    good_.require_time();
    auto* queue = std::ranges::find_if(pointers_, [](const auto& each) { return !each.empty(); });
    if (queue != std::end(pointers_)) {
      const Pointer pointer = std::move(queue->front());
      queue->pop_front();
      if (!follow(pointer)) add(pointer.spot, pointer.type, 8);
    } else if (!unfinished_.empty()) {
      finish_block(unfinished_.begin()->first);
    } else {
      drop_bytes_of_arena_objects();
      return {std::move(differences_), std::move(objects_)};
    }
  }
}

void Walk::add(const Spot& spot, const DebugType* type, std::uint64_t size, std::uint64_t mask,
               bool is_reordered) {
  if (differences_.size() >= kDifferencesMax) {
    unread_.insert(fmt::format("all that differs beyond the first {} values", kDifferencesMax));
    return;
  }
  const bool has_pointers = type == nullptr || !type->is_plain;
  differences_.push_back({spot, {spot.good, spot.bad, size, mask, has_pointers}, type, is_reordered});
}

// What cannot be read counts as equal.
bool Walk::has_equal_bytes(const Spot& spot, std::uint64_t size) {
  if (size >= kHashedBytes) return good_.hash({spot.good, size}) == bad_.hash({spot.bad, size});
  const std::string good = good_.bytes(spot.good, size);
  const std::string bad = bad_.bytes(spot.bad, size);
  return good.empty() || bad.empty() || good == bad;
}

void Walk::note_if_arena(MemoryRange range, const DebugType& element) {
  if (element.size == 1 && range.size >= kArenaBytes) arenas_.try_emplace(range.address, range.size);
}

// A typed pointer into an arena tells what its bytes are.
void Walk::look_into_arena(const Spot& object, const DebugType& type) {
  const auto after = arenas_.upper_bound(object.good);
  if (type.kind != DebugType::Kind::kStruct || after == arenas_.begin()) return;
  const MemoryRange arena{std::prev(after)->first, std::prev(after)->second};
  if (!arena.holds(object.good + type.size - 1) || !arena_objects_.try_emplace(object.good, &type).second)
    return;
  Spot typed = object;
  typed.member = type.name;
  if (typed.path.size() > kPathLengthMax)
    typed.path = "..." + typed.path.substr(typed.path.size() - kPathLengthMax / 2);
  if (&good_ == &bad_) objects_[object.good] = {&type, typed.path};
  compare(typed, type);
}

// Each was found twice: as a byte of its arena, and then as part of its object.
void Walk::drop_bytes_of_arena_objects() {
  std::erase_if(differences_, [&](const Difference& difference) {
    const auto after = arena_objects_.upper_bound(difference.spot.good);
    if (after == arena_objects_.begin()) return false;
    const auto& [address, type] = *std::prev(after);
    return difference.spot.good - address < type->size && difference.transplant.size == 1 &&
           !difference.spot.member.starts_with(type->name + ".");
  });
}

void Walk::compare(const Spot& spot, const DebugType& type) {
  if (type.kind == DebugType::Kind::kArray) note_if_arena({spot.good, type.size}, *type.target);
  // A struct that is large enough to hold an arena is looked into even if it is equal.
  const bool is_whole = type.is_plain && (type.kind != DebugType::Kind::kStruct || type.size < kArenaBytes);
  if ((is_whole && has_equal_bytes(spot, type.size)) || belongs_to_system(type)) return;
  if (const std::optional<Container> container = Container::of(type))
    return compare_container(spot, type, *container);
  switch (type.kind) {
    case DebugType::Kind::kBytes:
      if (type.size == 0 && !type.name.empty())
        unread_.insert(fmt::format("the type {}, which the debug information only declares", type.name));
      return compare_words(spot, 0, type.size);
    case DebugType::Kind::kPointer:
      return queue_pointer(spot, &type);
    case DebugType::Kind::kArray:
      return compare_array(spot, *type.target, 0, type.size == 0 ? 0 : type.size / type.target->size);
    case DebugType::Kind::kStruct:
      return compare_members(spot, type);
    default:
      return add(spot, &type, type.size);
  }
}

void Walk::compare_members(const Spot& spot, const DebugType& type) {
  for (const DebugType::Member& member : type.members) {
    if (member.bits == 0 || member.first_bit + member.bits > 64) {
      compare(member_of(spot, member), *member.type);
      continue;
    }
    const Spot field = member_of(spot, member);
    const std::uint64_t size = (member.first_bit + member.bits + 7) / 8;
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - member.bits) << member.first_bit;
    if (((good_.number(field.good, size) ^ bad_.number(field.bad, size)) & mask) != 0)
      add(field, member.type, size, mask);
  }
}

void Walk::compare_array(const Spot& spot, const DebugType& element, std::uint64_t first,
                         std::uint64_t count) {
  constexpr std::uint64_t kStride = 256;
  const std::uint64_t long_stride = kStride * (kHashedBytes / kStride / element.size + 1);
  const std::size_t before = differences_.size();
  for (std::uint64_t index = first; index < count && differences_.size() < kDifferencesMax; ++index) {
    const std::uint64_t offset = index * element.size;
    const auto skips = [&](std::uint64_t stride) {
      const bool is_equal =
          element.is_plain && index % stride == 0 &&
          has_equal_bytes(moved_by(spot, offset), std::min(stride, count - index) * element.size);
      if (is_equal) index += stride - 1;
      return is_equal;
    };
    if (index % kStride == 0) good_.require_time();
    if (skips(long_stride) || skips(kStride)) continue;
    // One array of a profiler must not crowd out all else.
    if (element.is_plain && differences_.size() - before > kArrayDifferencesMax) {
      const std::uint64_t rest = (count - index) * element.size;
      if (rest > kBulkBytesMax)
        return void(unread_.insert("most of " + spot.path + ", as too much of it differs"));
      return add(element_of(spot, spot.good + offset, spot.bad + offset, std::to_string(index)), &element,
                 rest);
    }
    compare(element_of(spot, spot.good + offset, spot.bad + offset, std::to_string(index)), element);
  }
}

void Walk::compare_container(const Spot& spot, const DebugType& type, const Container& container) {
  if (container.kind == Container::Kind::kString) {
    if (fingerprint(good_, type, spot.good) != fingerprint(bad_, type, spot.bad)) add(spot, &type, type.size);
    return;
  }
  if (container.kind == Container::Kind::kVector && container.value->is_plain) {
    const MemoryRange good = container.storage(good_, spot.good);
    const MemoryRange bad = container.storage(bad_, spot.bad);
    Spot first = spot;
    first.good = good.address;
    first.bad = bad.address;
    note_object(first, container.value);
    note_if_arena(good, *container.value);
    if (good.size == bad.size && (has_equal_bytes(first, good.size) || good.size >= kHashedBytes)) {
      counterparts_.add(good, bad.address);
      if (good.size >= kHashedBytes)
        compare_array(first, *container.value, 0, good.size / container.value->size);
      return;
    }
    if (good.size > kBulkBytesMax) return void(unread_.insert(spot.path + ", which is too large to copy"));
  }
  const auto good = container.elements(good_, spot.good);
  const auto bad = container.elements(bad_, spot.bad);
  if (!good || !bad || depth_ == kContainerDepthMax) {
    unread_.insert(spot.member + ", which is too large or too deep, or is no longer a whole container");
    return;
  }
  // Keys decide which element is which. A sequence has none, so its order shows only if all else is equal.
  const auto prints = [&](PausedRun& run, const std::vector<std::uint64_t>& elements) {
    std::vector<std::uint64_t> all;
    for (const std::uint64_t element : elements) {
      if (all.size() % 1024 == 0) run.require_time();
      all.push_back(fingerprint(run, container.key != nullptr ? *container.key : *container.value, element));
    }
    return all;
  };
  bool is_reordered = false;
  if (good->size() == bad->size()) {
    std::vector<std::uint64_t> good_prints = prints(good_, *good);
    std::vector<std::uint64_t> bad_prints = prints(bad_, *bad);
    const bool is_alike = good_prints == bad_prints;
    std::ranges::sort(good_prints);
    std::ranges::sort(bad_prints);
    is_reordered = !is_alike && good_prints == bad_prints;
    if (is_alike || (!is_reordered && container.key == nullptr))
      return compare_elements(spot, container, *good, *bad);
  }
  for (const std::uint64_t element : *good) {
    if (const std::optional<MemoryRange> block = good_.block_at(element)) counterparts_.set_apart(*block);
  }
  add(spot, &type, type.size, 0, is_reordered);
}

void Walk::compare_elements(const Spot& spot, const Container& container,
                            const std::vector<std::uint64_t>& good, const std::vector<std::uint64_t>& bad) {
  const bool has_nodes = container.kind >= Container::Kind::kList;
  ++depth_;
  for (std::size_t index = 0; index < good.size(); ++index) {
    if (index % 1024 == 0) good_.require_time();
    const std::optional<MemoryRange> node = has_nodes ? good_.block_at(good[index]) : std::nullopt;
    if (node) counterparts_.add(*node, bad[index] - (good[index] - node->address));
    if (!has_nodes) counterparts_.add({good[index], container.value->size}, bad[index]);
    if (container.value == nullptr) continue;
    const std::string key = container.key != nullptr ? value_text(good_, *container.key, good[index]) : "";
    const Spot element = element_of(spot, good[index], bad[index], key.empty() ? std::to_string(index) : key);
    note_object(moved_by(element, container.value_offset), container.value);
    compare(moved_by(element, container.value_offset), *container.value);
  }
  --depth_;
}

void Walk::compare_words(const Spot& spot, std::uint64_t begin, std::uint64_t end) {
  const auto word_at = [&](std::uint64_t offset) {
    Spot word = moved_by(spot, offset);
    if (end > 8 || offset > 0) word.path += fmt::format("+{:#x}", offset);
    word.member += end <= kRawMemberBytes ? fmt::format("+{:#x}", offset) : "+";
    return word;
  };
  for (std::uint64_t at = begin, size = 0; at < end && !good_.is_read_out(); at += size) {
    if (at % 4096 < 8) good_.require_time();
    // That also skips its pointers, which is the price of a very large arena.
    if (end - begin > kBulkBytesMax && (spot.good + at) % kHashedBytes < 8 && end - at >= kHashedBytes &&
        has_equal_bytes(moved_by(spot, at), kHashedBytes)) {
      size = kHashedBytes;
      continue;
    }
    size = std::min(end - at, 8 - (spot.good + at) % 8);
    const std::uint64_t good = good_.number(spot.good + at, size);
    const std::uint64_t bad = bad_.number(spot.bad + at, size);
    if (looks_like_address(good) || looks_like_address(bad)) {
      queue_pointer(word_at(at), nullptr);
    } else if (good != bad) {
      // Most variables have 4 bytes, and a watchpoint on the whole word would catch the neighbour's lines.
      for (std::uint64_t half = 0; half < size; half += 4) {
        if (static_cast<std::uint32_t>((good ^ bad) >> (half * 8)) != 0)
          add(word_at(at + half), nullptr, std::min<std::uint64_t>(size - half, 4));
      }
    }
  }
}

void Walk::queue_pointer(const Spot& spot, const DebugType* type) {
  const std::uint64_t good = good_.number(spot.good);
  if (good == 0 && bad_.number(spot.bad) == 0) return;
  const std::optional<MemoryRange> block = good_.block_at(good);
  const bool is_typed = type != nullptr && is_worth_typing(type->target);
  pointers_[!is_typed ? 2 : block && block->address == good ? 0 : 1].push_back({spot, type});
}

// Moves `object` to the start of the whole object, if a base class led into it.
const DebugType* Walk::dynamic_type(Spot& object, const DebugType* declared) {
  const std::uint64_t vtable = good_.number(object.good);
  if ((declared != nullptr && !declared->has_vtable) || good_.module_at(vtable) == nullptr) return declared;
  const DebugType* type = class_of_vtable_(vtable);
  if (type == nullptr) return declared;
  object = moved_by(object, good_.number(vtable - 16));
  return type;
}

// Our ECS holds a system or a service as a void*, followed by a pointer to a table that is made for its type.
const DebugType* Walk::boxed_type(const Spot& pointer, std::uint64_t size) {
  const std::uint64_t table = good_.number(pointer.good + 8);
  const DebugType* type = good_.module_at(table) != nullptr ? class_of_vtable_(table) : nullptr;
  return type != nullptr && type->size == size ? type : nullptr;
}

// Returns whether the two pointers stand for the same thing, or for something that is none of the
// simulation's.
bool Walk::follow(const Pointer& pointer) {
  Spot object = pointer.spot;
  object.good = good_.number(pointer.spot.good);
  object.bad = bad_.number(pointer.spot.bad);
  object.joint = "->";
  if (object.good == 0 || object.bad == 0 || counterparts_.is_apart(object.good)) return false;
  const DebugType* type = pointer.type != nullptr ? pointer.type->target : nullptr;
  if (!is_worth_typing(type)) type = nullptr;
  const std::optional<MemoryRange> good = good_.block_at(object.good);
  const std::optional<MemoryRange> bad = bad_.block_at(object.bad);
  if (const auto array = good ? unfinished_.find(good->address) : unfinished_.end();
      array != unfinished_.end() && type != nullptr && array->second.element == type &&
      object.good != good->address)
    finish_block(good->address);
  if (const std::optional<std::uint64_t> known = counterparts_.of(object.good)) {
    if (*known == object.bad && type != nullptr) look_into_arena(object, *type);
    return *known == object.bad;
  }
  if (good.has_value() != bad.has_value() || counterparts_.is_taken(object.bad)) return false;
  if (!looks_like_address(object.good) || !looks_like_address(object.bad)) return object.good == object.bad;
  const bool is_on_stack = good_.is_on_stack(object.good);
  if (!good && (type == nullptr || is_on_stack)) return true;

  const bool is_same_shape =
      good && good->size == bad->size && object.good - good->address == object.bad - bad->address;
  const bool is_whole = good && object.good == good->address && object.bad == bad->address;
  if (!is_same_shape && (type == nullptr || is_whole)) return false;
  const DebugType* declared = std::exchange(type, dynamic_type(object, type));
  if (type != declared && counterparts_.of(good_.number(object.good)) != bad_.number(object.bad))
    return false;
  if (type == nullptr && is_whole) type = boxed_type(pointer.spot, good->size);
  if (pointer.type == nullptr) {
    // A chain of offsets would tell nobody anything.
    object.path = object.member =
        type != nullptr ? type->name : fmt::format("(a block of {} bytes)", good->size);
    object.joint = "::";
    if (type != nullptr && is_lambda(*type)) {
      object.path = "";
      object.member = fmt::format("lambda@{}", fmt::ptr(type));
      object.joint = "";
    }
    object.declared = {};
  }
  if (type != nullptr && !is_lambda(*type) && type->kind == DebugType::Kind::kStruct)
    object.member = type->name;
  if (object.path.size() > kPathLengthMax)
    object.path = "..." + object.path.substr(object.path.size() - kPathLengthMax / 2);
  if (object.member.size() > kPathLengthMax) object.member = "...";
  if (is_same_shape) {
    const bool may_be_array = is_whole && type != nullptr && type == declared && good->size % type->size == 0;
    Spot start = moved_by(object, good->address - object.good);
    if (!may_be_array && pointer.type != nullptr) start.path = "(*" + start.path + ")";
    unfinished_.try_emplace(good->address, Block{start, good->size, may_be_array ? type : nullptr});
  }
  if (type == nullptr) return true;
  if (is_whole && type == declared && good->size >= 2 * type->size && good->size % type->size == 0) {
    object = element_of(object, object.good, object.bad, "0");
  } else if (type->kind != DebugType::Kind::kStruct || Container::of(*type)) {
    object.path = "(*" + object.path + ")";
    object.member += "*";
  }
  add_root(object, type, type->size);
  return true;
}

void Walk::finish_block(std::uint64_t address) {
  const Block block = std::move(unfinished_.extract(address).mapped());
  const Spot& spot = block.spot;
  const std::vector<Counterparts::Pair> known = counterparts_.within({address, block.size});
  // A pool's objects may lie in another order in the other run, and the rest of it is of no interest.
  const auto is_in_step = [&](const Counterparts::Pair& pair) {
    return pair.bad - spot.bad == pair.good.address - spot.good;
  };
  if (!std::ranges::all_of(known, is_in_step)) return;
  counterparts_.add({address, block.size}, spot.bad);
  if (block.element != nullptr && known.size() == 1 && known[0].good.size == block.element->size)
    return compare_array(spot, *block.element, 1, block.size / block.element->size);
  std::uint64_t done = 0;
  for (const Counterparts::Pair& pair : known) {
    compare_words(spot, done, pair.good.address - address);
    done = pair.good.end() - address;
  }
  compare_words(spot, done, block.size);
}

}  // namespace sametick::harness
