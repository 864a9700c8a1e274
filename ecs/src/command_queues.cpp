#include "command_queues.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "fail.hpp"
#include "packing.hpp"
#include "sametick/player_commands.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

constexpr std::size_t kCommandFieldsMax = 4096;

template <class T>
T load_as(const std::byte* at) {
  T value{};
  std::memcpy(&value, at, sizeof value);
  return value;
}

double number_at(const Shape& scalar, const std::byte* at) {
  if (scalar.form == Form::F32) return load_as<float>(at);
  if (scalar.form == Form::F64) return load_as<double>(at);
  std::uint64_t bits = 0;
  std::memcpy(&bits, at, scalar.size);
  const bool is_signed = scalar.form == Form::I8 || scalar.form == Form::I16 || scalar.form == Form::I32 ||
                         scalar.form == Form::I64;
  const std::size_t spare = 64 - 8 * scalar.size;
  return is_signed ? static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare)
                   : static_cast<double>(bits);
}

std::string number_text(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%.15g", number);
  return text;
}

// Empty if the field may hold this item.
std::string objection_to(const CommandKind::Field& field, const std::byte* item) {
  const Shape& shape = *field.leaf.item;
  if (shape.form == Form::Entity) {
    const auto entity = load_as<Entity>(item);
    return entity && entity.index >= kPlaceholderBit ? name_of(entity) + ", which other players do not have"
                                                     : "";
  }
  const double number = number_at(shape, item);
  if (field.range) {
    const auto [low, high] = *field.range;
    // The float nearest to 0.1 is above it, and must not be refused by a range that ends at 0.1.
    const auto is_within = [&](auto value) {
      return value >= static_cast<decltype(value)>(field.range->first) &&
             value <= static_cast<decltype(value)>(field.range->second);
    };
    if (shape.form == Form::F32 ? is_within(load_as<float>(item)) : is_within(number)) return "";
    return concat({number_text(number), ", but must be from ", number_text(low), " to ", number_text(high)});
  }
  const auto is_it = [&](const Enumerator& named) { return static_cast<double>(named.value) == number; };
  if (!shape.enumerators.empty() && std::none_of(shape.enumerators.begin(), shape.enumerators.end(), is_it))
    return concat({number_text(number), ", which is no value of ", shape.name});
  return std::isfinite(number) ? "" : "not a finite number";
}

void check_command(const CommandKind& kind, const std::byte* command) {
  // It may have come from the network as plain bytes.
  Bytes packed;
  pack(*kind.type->shape, command, 1, packed);
  if (!valid_packed(*kind.type->shape, packed.data(), 1))
    fail({"a command ", kind.type->name,
          " has a bool that is neither true nor false, or a list that is too long"});
  for (const CommandKind::Field& field : kind.fields) {
    for (std::size_t i = 0; i < field.leaf.count_in(command); ++i) {
      const std::string objection = objection_to(field, command + field.leaf.offset_of(i));
      if (!objection.empty())
        fail({"a command is refused: ", kind.type->name, ".", field.leaf.name, " is ", objection});
    }
  }
}

}  // namespace

std::size_t CommandQueues::declare(const Type& command, const Type& event) {
  if (storage_.guarded) fail({"cannot declare the command ", command.name, " while systems are running"});
  const std::uint32_t table = storage_.table(event).id;
  for (std::size_t index = 0; index < kinds_.size(); ++index) {
    if (kinds_[index].event == table) return index;
  }
  if (count_leaves(*event.shape, Arrays::Spread) > kCommandFieldsMax)
    fail(
        {"the command ", command.name, " is too large: with its lists full, it may hold about 4,000 values"});
  CommandKind kind{&command, table};
  for (Leaf& leaf : leaves_of(*command.shape, Arrays::Usual)) {
    if (leaf.local)
      fail({command.name, ".", leaf.name, " is local, but a command is the same for every player"});
    // No rule could tell the unused items of the inner list from the others.
    if (leaf.length_max != 0)
      fail({"the command ", command.name, " has a List, Text or optional inside ", leaf.owner,
            ": give it a field of its own"});
    kind.fields.push_back({std::move(leaf)});
  }
  kinds_.push_back(std::move(kind));
  return kinds_.size() - 1;
}

std::vector<CommandKind::Field*> CommandQueues::fields_named(std::size_t kind, std::string_view name,
                                                             bool entities) {
  if (storage_.guarded) fail({"cannot change a command's declaration while systems are running"});
  std::vector<CommandKind::Field*> found;
  for (CommandKind::Field& field : kinds_[kind].fields) {
    const std::string& whole = field.leaf.name;
    const bool is_within =
        whole.starts_with(name) &&
        (whole.size() == name.size() || whole[name.size()] == '.' || whole[name.size()] == '[');
    const Shape& item = *field.leaf.item;
    const bool is_number =
        item.form != Form::Entity && item.form != Form::Boolean && !field.leaf.is_in(Listing::Text);
    if (is_within && (entities ? item.form == Form::Entity : is_number)) found.push_back(&field);
  }
  if (found.empty())
    fail({"the command ", kinds_[kind].type->name, " has no field ", name, " that holds ",
          entities ? "entities" : "numbers"});
  return found;
}

void CommandQueues::give(const Type& type, const void* command, std::uint32_t player) {
  require_giver(storage_, type.name, player);
  const auto kind = std::find_if(kinds_.begin(), kinds_.end(),
                                 [&](const CommandKind& each) { return same_type(*each.type, type); });
  if (kind == kinds_.end())
    fail({"there is no command ", type.name, ": declare it in set-up with declare_command"});
  const auto* bytes = static_cast<const std::byte*>(command);
  check_command(*kind, bytes);
  const auto place =
      std::partition_point(kind->waiting.begin(), kind->waiting.end(),
                           [&](const CommandKind::Given& each) { return each.player <= player; });
  kind->waiting.insert(place, {player, Bytes(bytes, bytes + type.shape->size)});
}

void CommandQueues::latch(const EventRouter& events) {
  for (CommandKind& kind : kinds_) {
    kind.latched.swap(kind.waiting);
    kind.waiting.clear();
    const Table& event = *storage_.tables()[kind.event];
    const Shape& shape = *event.type().shape;
    for (const auto& [player, command] : kind.latched) {
      event_.assign(shape.size, {});
      std::memcpy(event_.data(), &player, sizeof player);
      std::memcpy(event_.data() + shape.members[1].offset, command.data(), command.size());
      events.send_from_outside(event, event_.data());
    }
  }
}

std::size_t declare_command(Storage& storage, const Type& command, const Type& event) {
  return storage.scheduler->player_commands.declare(command, event);
}

void limit_command(Storage& storage, std::size_t kind, std::string_view field, double low, double high) {
  if (!std::isfinite(low) || !std::isfinite(high) || low > high)
    fail({"the range of ", field, " needs finite ends, with the lower first"});
  for (CommandKind::Field* each : storage.scheduler->player_commands.fields_named(kind, field, false))
    each->range = {low, high};
}

void aim_command(Storage& storage, std::size_t kind, std::string_view field, const Type& component) {
  if (component.shape->local)
    fail({component.name, " is local, so it cannot choose the entities of a command"});
  for (CommandKind::Field* each : storage.scheduler->player_commands.fields_named(kind, field, true))
    each->among = storage.table(component).id;
}

void give_command(Scheduler& scheduler, const Type& type, const void* command, std::uint32_t player) {
  scheduler.player_commands.give(type, command, player);
}

}  // namespace sametick::detail
