#include "command_inputs.hpp"

#include <algorithm>
#include <map>
#include <sametick/detail/command_kind.hpp>
#include <sametick/engine.hpp>

#include "field_declaration.hpp"

namespace sametick::detail {
namespace {

constexpr std::byte kCommandMark{1};

// A command with its defaults, in memory that is aligned for any.
class NewCommand {
 public:
  explicit NewCommand(const Type& type) : lines_(type.shape->size / sizeof(Line) + 1) {
    type.construct(data());
  }
  [[nodiscard]] std::byte* data() { return lines_.front().bytes; }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  std::vector<Line> lines_;
};

// One of the column's enabled entities; or none, if it has none.
Entity choose_entity(const Storage& storage, const Column& among, std::size_t number) {
  std::vector<std::uint32_t> candidates;
  for_each_bit({among.enabled, among.pages * kPageWords},
               [&](std::size_t slot) { candidates.push_back(static_cast<std::uint32_t>(slot)); });
  if (candidates.empty()) return {};
  const std::uint32_t slot = candidates[number % candidates.size()];
  return {slot, storage.generations(0)[slot]};
}

// Replaces each SAMETICK_ANY_ENTITY. A plain list gets no entity twice, and is left shorter instead.
void choose_entities(const Storage& storage, const CommandKind::Field& field, std::vector<std::byte>& items) {
  const Column& among = (field.among ? *storage.tables()[*field.among] : *storage.entities).columns[0];
  const bool may_shorten = field.leaf.list != nullptr && field.leaf.owner == field.leaf.name;
  std::vector<Entity> chosen;
  for (engine::Reader in(items.data(), items.size()); !in.rest().empty();) {
    std::uint64_t id = 0;
    in.read(id);
    const bool is_any = id - SAMETICK_ANY_ENTITY < 65536;
    const Entity entity =
        is_any ? choose_entity(storage, among, id - SAMETICK_ANY_ENTITY) : Entity::from_id(id);
    if (!is_any || !may_shorten || (entity && std::ranges::find(chosen, entity) == chosen.end()))
      chosen.push_back(entity);
  }
  const auto bytes = std::as_bytes(std::span(chosen));
  items.assign(bytes.begin(), bytes.end());
}

// Takes one command from the front of `bytes`.
void read_command(const Storage& storage, const CommandKind& kind, std::span<const std::byte>& bytes,
                  std::byte* command) {
  const auto take = [&](std::size_t size) {
    if (size > bytes.size())
      throw WorldError("the input " + std::string(kind.type->name) + " holds a command of another build's");
    return std::exchange(bytes, bytes.subspan(size)).first(size);
  };
  take(sizeof kCommandMark);
  for (const CommandKind::Field& field : kind.fields) {
    const Leaf& leaf = field.leaf;
    auto count = static_cast<std::uint32_t>(leaf.count);
    if (leaf.list != nullptr) std::memcpy(&count, take(sizeof count).data(), sizeof count);
    const std::span<const std::byte> given = take(count * leaf.item->size);
    std::vector<std::byte> items(given.begin(), given.end());
    if (leaf.item->form == Form::Entity) choose_entities(storage, field, items);
    leaf.assign(command, items.data(), items.size() / leaf.item->size);
  }
}

void write_command(const CommandKind& kind, const std::byte* command, std::vector<std::byte>& to) {
  const auto append = [&](const void* from, std::size_t size) {
    to.insert(to.end(), static_cast<const std::byte*>(from), static_cast<const std::byte*>(from) + size);
  };
  to.push_back(kCommandMark);
  for (const CommandKind::Field& field : kind.fields) {
    const auto count = static_cast<std::uint32_t>(field.leaf.count_in(command));
    if (field.leaf.list != nullptr) append(&count, sizeof count);
    for (std::size_t i = 0; i < count; ++i) append(command + field.leaf.offset_of(i), field.leaf.item->size);
  }
}

}  // namespace

CommandInputs::CommandInputs(World& world, sametick_schema* schema) : world_(world) {
  for (const CommandKind& kind : Inspector::command_kinds(world)) {
    handles_.push_back(checked(sametick_declare_command(schema, std::string(kind.type->name).c_str())));
    NewCommand defaults(*kind.type);
    for (const auto& [leaf, range, among] : kind.fields) {
      FieldDeclaration field(leaf);
      if (range) {
        field.notes.flags |= SAMETICK_NOTE_RANGE;
        field.notes.min = range->first;
        field.notes.max = range->second;
      }
      if (leaf.list == nullptr)
        std::memcpy(&field.notes.fallback, defaults.data() + leaf.offset, leaf.item->size);
      if (leaf.item->form == Form::Entity) field.notes.fallback = Entity().id();
      checked(sametick_declare_command_field(schema, handles_.back(), leaf.name.c_str(), field.type,
                                             field.count, &field.notes));
    }
  }
}

void CommandInputs::give(sametick_run* run, std::uint32_t players) const {
  for (std::size_t index = 0; index < handles_.size(); ++index) {
    const CommandKind& kind = Inspector::command_kinds(world_)[index];
    for (std::uint32_t player = 0; player < players; ++player) {
      const sametick_span given = sametick_input_bytes(run, handles_[index], player);
      for (std::span bytes(static_cast<const std::byte*>(given.items), given.count); !bytes.empty();) {
        NewCommand command(*kind.type);
        read_command(Inspector::storage(world_), kind, bytes, command.data());
        Inspector::give_command(world_, *kind.type, command.data(), player);
      }
    }
  }
}

void CommandInputs::record(sametick_recorder* recorder) const {
  for (std::size_t index = 0; index < handles_.size(); ++index) {
    const CommandKind& kind = Inspector::command_kinds(world_)[index];
    std::map<std::uint32_t, std::vector<std::byte>> by_player;
    for (const auto& [player, command] : kind.latched) write_command(kind, command.data(), by_player[player]);
    for (const auto& [player, bytes] : by_player)
      checked(sametick_recorder_input_bytes(recorder, handles_[index], player, bytes.data(), bytes.size()));
  }
}

}  // namespace sametick::detail
