#include "trace/codec.hpp"

#include "trace/limits.hpp"

namespace sametick::harness {

Codec::Codec(std::string_view bytes, std::uint64_t& memory) : bytes_(bytes), memory_(&memory) {}

void Codec::put_number(std::string& out, std::uint64_t bits, Kind kind) {
  if (kind == Kind::kVarint) append_varint(out, bits);
  if (kind == Kind::kFixed64) append_fixed(out, bits);
  if (kind == Kind::kFixed32) append_fixed(out, static_cast<std::uint32_t>(bits));
}

std::uint64_t Codec::next_number(WireReader& reader, Kind kind) {
  try {
    if (kind == Kind::kFixed64) return reader.fixed<std::uint64_t>();
    if (kind == Kind::kFixed32) return reader.fixed<std::uint32_t>();
    return reader.varint();
  } catch (const InputError&) {
    throw Unparsable();
  }
}

Codec::Entry Codec::next_entry(WireReader& reader) {
  const std::uint64_t key = next_number(reader, Kind::kVarint);
  const auto kind = static_cast<Kind>(key & 7);
  const bool is_known = kind <= Kind::kBytes || kind == Kind::kFixed32;
  if (!is_known || key >> 3 == 0 || key > UINT32_MAX) throw Unparsable();
  Entry entry{static_cast<std::uint32_t>(key >> 3), kind, next_number(reader, kind)};
  if (kind != Kind::kBytes) return entry;
  if (entry.bits > reader.left()) throw Unparsable();
  entry.bytes = reader.take(entry.bits);
  return entry;
}

std::optional<Codec::Entry> Codec::last(std::uint32_t number, Kind kind) const {
  std::optional<Entry> found;
  for (WireReader rest(bytes_); rest.left() > 0;) {
    const Entry entry = next_entry(rest);
    if (entry.number == number && entry.kind == kind) found = entry;
  }
  return found;
}

// Two bytes of input can parse into a struct of a hundred, so memory is limited as well as the message's
// size.
void Codec::count_memory(std::size_t bytes) {
  check_limit(*memory_ += bytes, kHeaderMemoryMax, "bytes of memory in the trace's parsed header");
}

}  // namespace sametick::harness
