#include "origins/containers.hpp"

#include <algorithm>

namespace sametick::harness {
namespace {

constexpr std::uint64_t kElementsMax = 1 << 22;

using Addresses = std::vector<std::uint64_t>;

std::uint64_t aligned_up(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

// Each node begins with a pointer to the next.
std::optional<Addresses> chained_nodes(PausedRun& run, std::uint64_t head, std::uint64_t count) {
  if (count > kElementsMax) return std::nullopt;
  Addresses nodes;
  for (std::uint64_t node = head; nodes.size() < count; nodes.push_back(node)) {
    node = run.number(node);
    if (node == 0) return std::nullopt;
  }
  return nodes;
}

std::optional<Addresses> tree_nodes(PausedRun& run, std::uint64_t root, std::uint64_t count) {
  constexpr std::uint64_t kLeft = 16;
  constexpr std::uint64_t kRight = 24;
  Addresses nodes;
  Addresses above;
  for (std::uint64_t node = root; node != 0 || !above.empty();) {
    if (nodes.size() + above.size() > std::min(count, kElementsMax)) return std::nullopt;
    if (node != 0) {
      above.push_back(node);
      node = run.number(node + kLeft);
    } else {
      nodes.push_back(above.back());
      above.pop_back();
      node = run.number(nodes.back() + kRight);
    }
  }
  return nodes;
}

std::optional<Addresses> deque_elements(PausedRun& run, std::uint64_t address, std::uint64_t size) {
  const std::uint64_t chunk_bytes = std::max<std::uint64_t>(512 / size, 1) * size;
  const std::uint64_t end = run.number(address + 48);
  std::uint64_t chunk = run.number(address + 40);
  Addresses elements;
  for (std::uint64_t at = run.number(address + 16); at != end;) {
    if (at == 0 || elements.size() > kElementsMax) return std::nullopt;
    elements.push_back(at);
    at += size;
    if (at == run.number(chunk) + chunk_bytes) at = run.number(chunk += 8);
  }
  return elements;
}

}  // namespace

std::optional<Container> Container::of(const DebugType& type) {
  if (type.name.starts_with("basic_string<char,") && type.size == 32) return Container{.kind = Kind::kString};
  if (type.members.size() != 1 || type.arguments.empty() || type.arguments[0]->size == 0) return std::nullopt;
  const DebugType* first = type.arguments[0];
  const auto is = [&](std::string_view inner, std::uint64_t size) {
    return type.size == size && type.members[0].type->name.starts_with(inner);
  };
  const auto sequence = [&](Kind kind) {
    return Container{.kind = kind, .value = first, .alignment = first->alignment};
  };
  if (is("_Vector_base<", 24)) return sequence(Kind::kVector);
  if (is("_Deque_base<", 80)) return sequence(Kind::kDeque);
  if (is("_List_base<", 24)) return sequence(Kind::kList);
  if (!is("_Rb_tree<", 48) && !is("_Hashtable<", 56)) return std::nullopt;
  Container container{
      .kind = type.size == 48 ? Kind::kTree : Kind::kHashTable, .key = first, .alignment = first->alignment};
  if (type.name.substr(0, type.name.find('<')).ends_with("map") && type.arguments.size() > 1) {
    container.value = type.arguments[1];
    container.value_offset = aligned_up(first->size, container.value->alignment);
    container.alignment = std::max(first->alignment, container.value->alignment);
  }
  return container;
}

MemoryRange Container::storage(PausedRun& run, std::uint64_t address) const {
  const std::uint64_t begin = run.number(address);
  return {begin, run.number(address + 8) - (kind == Kind::kString ? 0 : begin)};
}

std::optional<Addresses> Container::elements(PausedRun& run, std::uint64_t address) const {
  const auto after_links = [&](std::optional<Addresses> nodes, std::uint64_t link_bytes) {
    if (!nodes) return nodes;
    for (std::uint64_t& node : *nodes) node += aligned_up(link_bytes, alignment);
    return nodes;
  };
  switch (kind) {
    case Kind::kList:
      return after_links(chained_nodes(run, address, run.number(address + 16)), 16);
    case Kind::kHashTable:
      return after_links(chained_nodes(run, address + 16, run.number(address + 24)), 8);
    case Kind::kTree:
      return after_links(tree_nodes(run, run.number(address + 16), run.number(address + 40)), 32);
    case Kind::kDeque:
      return deque_elements(run, address, value->size);
    case Kind::kString:
    case Kind::kVector:
      break;
  }
  const MemoryRange range = storage(run, address);
  const std::uint64_t size = value != nullptr ? value->size : 1;
  if (range.size / size > kElementsMax) return std::nullopt;
  Addresses all(range.size / size);
  for (std::size_t index = 0; index < all.size(); ++index) all[index] = range.address + index * size;
  return all;
}

std::vector<MemoryRange> Container::words_to_watch(PausedRun& run, std::uint64_t address) const {
  const auto word = [&](std::uint64_t offset) { return MemoryRange{address + offset, 8}; };
  switch (kind) {
    case Kind::kList:
      return {word(0), word(8), word(16)};
    case Kind::kHashTable:
      return {word(16), word(24), word(8)};
    case Kind::kTree:
      return {word(16), word(24), word(40)};
    case Kind::kDeque:
      return {word(16), word(48)};
    case Kind::kString:
    case Kind::kVector:
      break;
  }
  std::vector<MemoryRange> words = {word(0), word(8)};
  if (const MemoryRange range = storage(run, address); range.size > 0) words.push_back(range);
  return words;
}

MemoryRange Container::word_of_order(PausedRun& run, std::uint64_t address) const {
  const std::vector<MemoryRange> words = words_to_watch(run, address);
  return kind == Kind::kVector ? words.back() : kind == Kind::kTree ? words[1] : words.front();
}

}  // namespace sametick::harness
