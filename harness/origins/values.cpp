#include "origins/values.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/text.hpp"
#include "origins/containers.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint64_t kStringBytesShown = 40;
constexpr std::uint64_t kElementsHashed = 64;

}  // namespace

std::string number_text(const DebugType& type, std::uint64_t raw, std::uint64_t bits) {
  const std::uint64_t unused = 64 - bits;
  const std::uint64_t value = raw << unused >> unused;
  const std::int64_t with_sign = static_cast<std::int64_t>(raw << unused) >> unused;
  if (const auto name = type.enumerators.find(value); name != type.enumerators.end()) return name->second;
  if (type.kind == DebugType::Kind::kSigned) return std::to_string(with_sign);
  if (type.kind == DebugType::Kind::kBool && value < 2) return value == 1 ? "true" : "false";
  if (type.kind != DebugType::Kind::kFloat) return std::to_string(value);
  return bits == 32 ? fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(value)))
                    : fmt::format("{}", std::bit_cast<double>(value));
}

std::string value_text(PausedRun& run, const DebugType& type, std::uint64_t address) {
  if (const std::optional<Container> container = Container::of(type)) {
    if (container->kind == Container::Kind::kString) {
      const MemoryRange text = container->storage(run, address);
      return fmt::format("\"{}\"{}", run.bytes(text.address, std::min(text.size, kStringBytesShown)),
                         text.size > kStringBytesShown ? "..." : "");
    }
    const auto elements = container->elements(run, address);
    return elements ? counted(elements->size(), "element") : "unreadable";
  }
  switch (type.kind) {
    case DebugType::Kind::kBytes:
    case DebugType::Kind::kArray:
    case DebugType::Kind::kStruct:
      return {};
    case DebugType::Kind::kPointer:
      return run.number(address) == 0 ? "null" : fmt::format("{:#x}", run.number(address));
    default:
      return number_text(type, run.number(address, type.size), type.size * 8);
  }
}

std::uint64_t fingerprint(PausedRun& run, const DebugType& type, std::uint64_t address, int pointer_steps) {
  std::uint64_t hash = 0;
  if (const std::optional<Container> container = Container::of(type)) {
    if (container->kind != Container::Kind::kString) return hash_bytes(value_text(run, type, address));
    const MemoryRange text = container->storage(run, address);
    return hash_bytes(run.bytes(text.address, text.size));
  }
  switch (type.kind) {
    case DebugType::Kind::kPointer:
      if (run.number(address) == 0 || pointer_steps == 0) return run.number(address) == 0 ? 0 : 1;
      return fingerprint(run, *type.target, run.number(address), pointer_steps - 1);
    case DebugType::Kind::kStruct:
      for (const DebugType::Member& member : type.members)
        hash = chain(hash, fingerprint(run, *member.type, address + member.offset, pointer_steps));
      return hash;
    case DebugType::Kind::kArray:
      for (std::uint64_t at = 0; at < std::min(type.size, kElementsHashed * type.target->size);
           at += type.target->size)
        hash = chain(hash, fingerprint(run, *type.target, address + at, pointer_steps));
      return hash;
    default:
      return type.is_plain ? hash_bytes(run.bytes(address, type.size)) : 0;
  }
}

}  // namespace sametick::harness
