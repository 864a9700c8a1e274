// Snapshots as bytes. All numbers are little-endian.
//
//   snapshot  "STWS", u32 version, u64 checksum of the base or 0, tables by ascending name, u64 checksum
//   table     u32 length, name, u64 hash of its layout, u32 count, pages in ascending order
//   page      u32 number, 256 bits present, 256 bits enabled, then each present slot's value
//   value     packed fields; for a buffer, u32 count and then its packed elements
//
// A table lists the pages that differ from the base's. A whole snapshot is a delta against nothing.
// Version 3 has local values. Version 4 has no local tables or commands, and zeroes for local fields.
// Versions 1 and 2 are the same with a slower checksum, and are only read.
#include <algorithm>

#include "fail.hpp"
#include "image.hpp"
#include "packing.hpp"

namespace sametick::detail {
namespace {

constexpr std::uint32_t kSnapshotMagic = 0x53575453;
constexpr std::size_t kMaskBytes = kPageWords * sizeof(std::uint64_t);

struct Version {
  static constexpr std::uint32_t kLatest = 4;

  static Version to_write(LocalValues local) { return {local == LocalValues::Include ? 3U : 4U}; }
  [[nodiscard]] LocalValues local() const {
    return number % 2 == 1 ? LocalValues::Include : LocalValues::Omit;
  }

  std::uint32_t number;
};

template <class T>
void append_number(Bytes& to, T value) {
  append_bytes(to, &value, sizeof value);
}

// The checksum detects damage, and a delta that is given the wrong base. It is never 0, which means "no
// base". A forged snapshot is caught by validate_image instead.
std::uint64_t checksum_of(std::span<const std::byte> bytes, Version version) {
  const auto step = [](std::uint64_t sum, std::uint64_t word) {
    return mix(sum + 0x9e3779b97f4a7c15) ^ word;
  };
  const auto word_at = [&](std::size_t at, std::size_t size) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, size);
    return word;
  };
  std::uint64_t sum = bytes.size();
  std::size_t at = 0;
  if (version.number > 2) {
    // Separate sums of every eighth word, which the CPU works on side by side.
    std::array<std::uint64_t, 8> lanes{};
    for (; bytes.size() - at >= sizeof lanes; at += sizeof lanes) {
      [&]<std::size_t... I>(std::index_sequence<I...>) {
        ((lanes[I] = step(lanes[I], word_at(at + 8 * I, 8))), ...);
      }(std::make_index_sequence<8>());
    }
    for (const std::uint64_t lane : lanes) sum = step(sum, lane);
  }
  for (; bytes.size() - at >= 8; at += 8) sum = step(sum, word_at(at, 8));
  if (at != bytes.size()) sum = step(sum, word_at(at, bytes.size() - at));
  return std::max<std::uint64_t>(mix(sum), 1);
}

std::uint64_t layout_of(const Type& type) {
  return mix(layout_hash(*type.shape) + 2 * static_cast<std::uint64_t>(type.kind) + type.buffer);
}

// A table of the image or of its base.
struct Source {
  const Image* image = nullptr;    // Null for a table of a living world, which keeps its local values.
  const Column* column = nullptr;  // Null is empty.
};

Bytes synced_commands(const Image& image, const RawBuffer& queue) {
  const auto shape_of = [&](std::uint64_t key) -> const Shape& {
    const auto has_key = [&](const auto& table) { return table->column.type->key == key; };
    return *(*std::find_if(image.tables.begin(), image.tables.end(), has_key))->column.type->shape;
  };
  return synced_records(shape_of, {static_cast<const std::byte*>(queue.data), queue.size});
}

void encode_page(Source source, std::size_t page, LocalValues local, Bytes& to) {
  const Column* column = source.column;
  if (column == nullptr || !column->occupies(page)) return to.resize(to.size() + 2 * kMaskBytes);
  append_bytes(to, column->present + page * kPageWords, kMaskBytes);
  append_bytes(to, column->enabled + page * kPageWords, kMaskBytes);
  const Type& type = *column->type;
  const bool clears = local == LocalValues::Omit && has_local_fields(*type.shape);
  const auto append_values = [&](const void* values, std::size_t count) {
    pack(*type.shape, values, count, to);
    for (std::size_t left = count; clears && left > 0; --left)
      clear_local_fields(*type.shape, to.data() + to.size() - left * type.shape->packed_size);
  };
  const auto append_buffer = [&](const void* values, std::size_t count) {
    if (count > UINT32_MAX) fail({"cannot encode a buffer of more than 2^32 - 1 ", type.name});
    append_number(to, static_cast<std::uint32_t>(count));
    append_values(values, count);
  };
  if (local == LocalValues::Omit && holds_commands(type)) {
    const Bytes commands = synced_commands(*source.image, column->buffer_at(0));
    append_buffer(commands.data(), commands.size());
  } else if (type.buffer) {
    for_each_bit(column->present_in(page), [&](std::size_t slot) {
      const RawBuffer& buffer = column->buffer_at(page * kPageSlots + slot);
      append_buffer(buffer.data, buffer.size);
    });
  } else if (type.stride != 0) {
    column->for_each_stretch(
        page, [&](std::size_t first, std::size_t count) { append_values(column->at(first), count); });
  }
}

// Each table of the image and of its base, by name.
using Sources = std::map<std::string_view, std::pair<Source, Source>>;

// The size of a whole snapshot without its buffers' elements. It is reserved at once, because growing a
// vector by megabytes costs more than filling it.
std::size_t usual_size_of(const Sources& tables) {
  std::size_t size = 64;
  for (const auto& [name, sources] : tables) {
    const Column& column = *sources.first.column;
    size += name.size() + 16;
    for_each_bit({column.occupied, column.summary_words()}, [&](std::size_t page) {
      size += 4 + 2 * kMaskBytes;
      for (const std::uint64_t word : column.present_in(page))
        size += static_cast<std::size_t>(std::popcount(word)) * column.type->stride;
    });
  }
  return size;
}

void encode_table(std::string_view name, Source source, Source base_source, LocalValues local, Bytes& to) {
  const Column* now = source.column;
  const Column* base = base_source.column;
  const Type& type = *(now != nullptr ? now : base)->type;
  if (local == LocalValues::Omit && type.shape->local) return;
  const auto stamp_of = [](const Column* column, std::size_t page) {
    return column != nullptr && page < column->pages ? column->stamps[page] : 0;
  };
  const std::size_t start = to.size();
  append_number(to, static_cast<std::uint32_t>(name.size()));
  append_bytes(to, name.data(), name.size());
  append_number(to, layout_of(type));
  const std::size_t count_at = to.size();
  std::uint32_t count = 0;
  append_number(to, count);
  Bytes theirs;
  const std::size_t pages = std::max(now != nullptr ? now->pages : 0, base != nullptr ? base->pages : 0);
  for (std::size_t page = 0; page < pages; ++page) {
    if (base == nullptr ? !now->occupies(page) : stamp_of(now, page) == stamp_of(base, page)) continue;
    const std::size_t page_at = to.size();
    append_number(to, static_cast<std::uint32_t>(page));
    encode_page(source, page, local, to);
    theirs.clear();
    encode_page(base_source, page, local, theirs);
    if (std::ranges::equal(std::span(to).subspan(page_at + sizeof count), theirs)) {
      to.resize(page_at);
    } else {
      ++count;
    }
  }
  std::memcpy(to.data() + count_at, &count, sizeof count);
  if (count == 0) to.resize(start);
}

Bytes encode_tables(const Sources& tables, std::uint64_t base_checksum, Version version) {
  Bytes bytes;
  if (base_checksum == 0) bytes.reserve(usual_size_of(tables));
  append_number(bytes, kSnapshotMagic);
  append_number(bytes, version.number);
  append_number(bytes, base_checksum);
  for (const auto& [name, pair] : tables) encode_table(name, pair.first, pair.second, version.local(), bytes);
  append_number(bytes, checksum_of(bytes, version));
  return bytes;
}

Sources sources_of(const Image& image) {
  Sources tables;
  for (const auto& table : image.tables) tables[table->name].first = {&image, &table->column};
  return tables;
}

std::uint64_t checksum_of_image(const Image& image, Version version) {
  if (image.local == LocalValues::Omit && version.local() == LocalValues::Include) ++version.number;
  return checksum_of(encode_tables(sources_of(image), 0, version), version);
}

class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes) : bytes_(bytes) {}

  [[nodiscard]] bool done() const { return at_ == bytes_.size(); }
  [[noreturn]] void refuse(Words why) const {
    refuse_snapshot(concat({"at byte ", std::to_string(at_), ", ", concat(why)}));
  }

  const std::byte* take(std::size_t count, std::size_t item_bytes = 1) {
    if (item_bytes != 0 && count > (bytes_.size() - at_) / item_bytes) refuse({"it ends too soon"});
    return bytes_.data() + std::exchange(at_, at_ + count * item_bytes);
  }
  template <class T>
  T number() {
    T value{};
    std::memcpy(&value, take(sizeof value), sizeof value);
    return value;
  }

 private:
  std::span<const std::byte> bytes_;
  std::size_t at_ = 0;
};

void decode_page(ByteReader& reader, SavedTable& table, std::size_t page) {
  using Mask = std::array<std::uint64_t, kPageWords>;
  const auto present = reader.number<Mask>();
  const auto enabled = reader.number<Mask>();
  Column& column = table.column;
  const Type& type = *column.type;
  const bool single = type.kind == Kind::Singleton;
  if (single && (page != 0 || (present != Mask{} && present != Mask{1})))
    reader.refuse({"singleton ", table.name, " has more than one value"});
  for (std::size_t word = 0; word < kPageWords; ++word) {
    const bool valid = type.kind != Kind::Component || table.own ? enabled[word] == present[word]
                                                                 : (enabled[word] & ~present[word]) == 0;
    if (!valid) reader.refuse({table.name, " is enabled or disabled where it cannot be"});
  }
  column.reserve(page + 1);
  column.copy_page(nullptr, page);
  column.unsaved[page / 64] |= bit_of(page);
  const auto take_values = [&](std::size_t count) {
    const std::byte* packed = reader.take(count, type.shape->packed_size);
    if (!valid_packed(*type.shape, packed, count))
      reader.refuse({table.name, " has a bool that is neither true nor false, or a list that is too long"});
    return packed;
  };
  if (type.buffer) {
    for_each_bit(present, [&](std::size_t slot) {
      const std::size_t count = reader.number<std::uint32_t>();
      const std::byte* packed = take_values(count);
      auto* buffer = reinterpret_cast<RawBuffer*>(column.insert(page * kPageSlots + slot));
      unpack(*type.shape, packed, count, buffer->extend(count, type.shape->size));
    });
  } else {
    std::copy(present.begin(), present.end(), column.present + page * kPageWords);
    column.for_each_stretch(page, [&](std::size_t first, std::size_t count) {
      if (type.stride != 0) unpack(*type.shape, take_values(count), count, column.at(first));
    });
  }
  std::copy(enabled.begin(), enabled.end(), column.enabled + page * kPageWords);
  column.summarize(page);
}

std::string printable(std::string_view name) {
  std::string text(name.substr(0, 80));
  std::replace_if(text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

void decode_table(ByteReader& reader, Image& image, const Storage& storage, std::size_t pages_max,
                  std::string_view& last_name) {
  const auto length = reader.number<std::uint32_t>();
  const std::string_view name(reinterpret_cast<const char*>(reader.take(length)), length);
  if (name <= std::exchange(last_name, name)) reader.refuse({"its tables are out of order"});
  const auto found = std::find_if(image.tables.begin(), image.tables.end(),
                                  [&](const auto& table) { return table->name == name; });
  if (found == image.tables.end())
    reader.refuse(
        {"it has ", printable(name), ", which this world does not know: declare it, or add its system"});
  SavedTable& table = **found;
  if (reader.number<std::uint64_t>() != layout_of(*table.column.type))
    reader.refuse({"its ", name, " has other fields than this world's"});
  if (table.column.type->kind == Kind::Grid) pages_max = storage.find_table(name)->columns[0].pages;
  std::size_t next_page = 0;
  auto count = reader.number<std::uint32_t>();
  // Growing page by page would copy the column again and again.
  if (table.column.type->kind != Kind::Singleton)
    table.column.reserve(std::min<std::size_t>(count, pages_max));
  for (; count > 0; --count) {
    const auto page = reader.number<std::uint32_t>();
    if (page < next_page || page >= pages_max)
      reader.refuse({name, " has a page that is out of order or beyond the entities"});
    decode_page(reader, table, page);
    next_page = page + 1;
  }
  table.column.restamp();
}

// The world's saved tables, holding what the base holds.
Image image_from_base(const Image* base, const Storage& storage, LocalValues local) {
  Image image;
  image.local = local;
  for (const auto& table : storage.tables()) {
    if (!table->saved()) continue;
    const bool is_omitted = table->local && local == LocalValues::Omit;
    const SavedTable* saved = base != nullptr && !is_omitted ? base->find(table->name) : nullptr;
    if (saved != nullptr && !same_type(*saved->column.type, table->type()))
      refuse_snapshot("its base has another type named " + table->name);
    const Column empty(table->type(), false);
    image.update(image.tables.size(), table->name, table->own, saved != nullptr ? saved->column : empty);
  }
  for (std::size_t i = 0; base != nullptr && i < base->tables.size(); ++i) {
    if (image.find(base->tables[i]->name) == nullptr)
      refuse_snapshot("this world does not know its base's " + base->tables[i]->name);
  }
  return image;
}

}  // namespace

void refuse_snapshot(const std::string& why) { fail({"cannot decode the snapshot: ", why}); }

Bytes encode_image(const Image& image, const Image* base, LocalValues local) {
  if (image.local == LocalValues::Omit) local = LocalValues::Omit;
  if (local == LocalValues::Include && base != nullptr && base->local == LocalValues::Omit)
    fail({"cannot encode a delta with local values: its base was decoded from bytes without them"});
  const Version version = Version::to_write(local);
  Sources tables = sources_of(image);
  for (std::size_t i = 0; base != nullptr && i < base->tables.size(); ++i)
    tables[base->tables[i]->name].second = {base, &base->tables[i]->column};
  return encode_tables(tables, base != nullptr ? checksum_of_image(*base, version) : 0, version);
}

Bytes encode_storage(Storage& storage) {
  storage.scheduler->write_tables();
  Sources tables;
  for (const auto& table : storage.tables()) {
    if (table->saved()) tables[table->name].first.column = table->columns;
  }
  return encode_tables(tables, 0, Version::to_write(LocalValues::Include));
}

Image decode_image(std::span<const std::byte> bytes, const Image* base, const Storage& storage) {
  constexpr std::size_t kChecksumBytes = sizeof(std::uint64_t);
  ByteReader reader(bytes.first(bytes.size() - std::min(bytes.size(), kChecksumBytes)));
  if (reader.number<std::uint32_t>() != kSnapshotMagic) refuse_snapshot("these bytes are not a snapshot");
  const Version version{reader.number<std::uint32_t>()};
  if (version.number == 0 || version.number > Version::kLatest)
    refuse_snapshot("it is from another version of sametick");
  if (ByteReader(bytes.last(kChecksumBytes)).number<std::uint64_t>() !=
      checksum_of(bytes.first(bytes.size() - kChecksumBytes), version)) {
    refuse_snapshot("it is damaged or cut short, as its checksum is wrong");
  }
  const auto base_identity = reader.number<std::uint64_t>();
  if (base_identity == 0) {
    base = nullptr;
  } else if (base == nullptr || checksum_of_image(*base, version) != base_identity) {
    refuse_snapshot("it is a delta, and this is not the base that it was made against");
  }
  Image image = image_from_base(base, storage, version.local());
  // A real snapshot holds a generation for every slot of every page. So its size limits the number of pages,
  // and a few forged bytes cannot claim much memory.
  const std::size_t pages_max =
      image.find(storage.slot_table->name)->column.pages + bytes.size() / (kPageSlots * sizeof(Slot)) + 1;
  for (std::string_view last_name; !reader.done();)
    decode_table(reader, image, storage, pages_max, last_name);
  validate_image(image, storage);
  image.tick =
      reinterpret_cast<const Clock*>(image.find(storage.scheduler->clock.table().name)->column.data)->tick;
  return image;
}

}  // namespace sametick::detail
