#include "state/state_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/growable.hpp"
#include "state/component_view.hpp"
#include "state/hash.hpp"
#include "state/schema_rules.hpp"

namespace sametick::harness {

struct alignas(sizeof(void*) == 8 ? 64 : alignof(sametick_target_)) FieldTarget : sametick_target_ {};
static_assert(sizeof(FieldTarget) == sizeof(sametick_target_),
              "the public header steps through an array of these");

namespace {

FieldTarget target_for(const Field& field) {
  const auto bytes = static_cast<std::uint32_t>(item_bytes(field.type));
  FieldTarget target{{.cursor = kStoppedCursor,
                      .count = field.count,
                      .synced_bytes = field.local ? 0 : field.count * bytes}};
  if (field.count != 1) return target;
  (is_float(field.type) ? target.float_bytes : target.integer_bytes) = bytes;
  if (is_float(field.type)) return target;
  target.max = field.type == Type::kBool ? 1 : ~std::uint64_t{0} >> (64 - 8 * bytes);
  target.signed_range = is_signed(field.type) ? target.max : std::min<std::uint64_t>(target.max, INT64_MAX);
  if (is_signed(field.type)) {
    target.max /= 2;
    target.min = -static_cast<std::int64_t>(target.max) - 1;
  }
  return target;
}

}  // namespace

struct StateView::Impl {
  Impl(Schema declared, std::vector<FieldPlace> handles, const std::vector<MemberLayout>& layouts)
      : schema(std::move(declared)), places(std::move(handles)) {
    snapshot.components.resize(schema.components.size());
    for (std::uint32_t c = 0; c < schema.components.size(); ++c) {
      views.emplace_back(schema.components[c], schema.dense_ids, show, snapshot.components[c]);
      by_name.push_back(c);
    }
    std::sort(by_name.begin(), by_name.end(), [&](std::uint32_t a, std::uint32_t b) {
      return schema.components[a].name < schema.components[b].name;
    });
    digests.reserve(views.size());
    state.reserve(1 + places.size());  // The views point into it.
    state.emplace_back();
    for (const FieldPlace place : places) {
      FieldTarget& added =
          state.emplace_back(target_for(schema.components[place.component].fields[place.field]));
      views[place.component].staged_rows().use_cursor(place.field, added.cursor);
    }
    targets = std::span(state).subspan(1);
    for (const MemberLayout& layout : layouts) structs.push_back(struct_target_for(layout));
  }

  StructTarget struct_target_for(const MemberLayout& layout) {
    ComponentView& owner = views[layout.component];
    StructTarget copier{layout, &no_rows};
    std::set<std::int32_t> synced;
    for (const auto [field, offset] : layout.members) {
      const RowLayout::Place& place = owner.layout().places[places[field].field];
      if (place.bytes == 0) continue;
      if (!synced.insert(field).second) return copier;  // Putting it member by member will report this.
      StructTarget::Run* last = copier.runs.empty() ? nullptr : &copier.runs.back();
      if (last != nullptr && last->from + last->bytes == offset && last->to + last->bytes == place.offset) {
        last->bytes += place.bytes;
      } else {
        copier.runs.push_back({offset, place.offset, place.bytes});
      }
    }
    if (!synced.empty() && synced.size() == owner.layout().synced_fields)
      copier.cursor = &owner.staged_rows().whole_row_cursor();
    return copier;
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse_handle(std::int32_t handle, const char* thing) const {
    if (!open) throw Misuse("state is put outside the tick or hook that it was given for");
    throw Misuse(fmt::format("{} is no {}'s handle", handle, thing));
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse_value(std::int32_t handle, std::uint64_t id,
                                                           std::string_view given) const {
    const Component& component = schema.components[places[handle].component];
    const Field& field = component.fields[places[handle].field];
    throw Misuse(fmt::format("`{}` has the type {}, but entity {} is given {}", field_path(component, field),
                             field_type_name(field), id, given));
  }

  const FieldTarget& target(std::int32_t field) const {
    if (!open || static_cast<std::uint32_t>(field) >= targets.size()) refuse_handle(field, "field");
    return targets[static_cast<std::uint32_t>(field)];
  }

  ComponentView& view(std::int32_t component) {
    if (!open || static_cast<std::uint32_t>(component) >= views.size()) refuse_handle(component, "component");
    return views[static_cast<std::uint32_t>(component)];
  }

  // Null if the component is not being looked at.
  StagedRows* stage_of(std::int32_t field) { return views[places[field].component].stage(); }

  void put_fixed(std::int32_t field, std::uint64_t id, const void* value) {
    StagedRows* stage = stage_of(field);
    if (char* place = stage == nullptr ? nullptr : stage->put_fixed(places[field].field, id))
      copy_few(place, static_cast<const char*>(value), targets[field].synced_bytes);
  }

  template <class Integer>
  void put_integer(std::int32_t field, std::uint64_t id, Integer value) {
    const auto bits = static_cast<std::uint64_t>(value);
    if ((std::is_signed_v<Integer> ? sametick_fits_int_(&target(field), static_cast<std::int64_t>(bits))
                                   : sametick_fits_uint_(&target(field), bits)) == 0)
      refuse_value(field, id, "the integer " + std::to_string(value));
    put_fixed(field, id, &value);
  }

  const Schema schema;
  const std::vector<FieldPlace> places;
  ShowContext show;
  Snapshot snapshot;
  std::deque<ComponentView> views;
  std::vector<std::uint32_t> by_name;
  std::vector<FieldTarget> state;  // As the public header describes a sametick_state.
  std::span<const FieldTarget> targets;
  std::vector<StructTarget> structs;
  RowCursor no_rows = kStoppedCursor;

  bool open = false;
  bool failed = false;  // The last show stopped halfway.
  std::optional<std::string> error;
  std::optional<std::string> stray_error;
  std::vector<std::uint64_t> digests;
  std::uint64_t digest = 0;

  bool wants_nan = false;
  std::optional<std::string> first_nan;
  Snapshot without_nan;
};

StateView::StateView(Schema schema, const std::vector<FieldPlace>& fields,
                     const std::vector<MemberLayout>& layouts)
    : impl_(std::make_unique<Impl>(std::move(schema), fields, layouts)) {
  impl_->state[0].cursor.place = reinterpret_cast<char*>(this);
}

sametick_state* StateView::handle() { return reinterpret_cast<sametick_state*>(impl_->state.data()); }

StateView::~StateView() = default;

void StateView::begin(const ShowOptions& options) {
  Impl& self = *impl_;
  if (self.failed) forget_stamps();
  self.open = self.failed = true;
  self.state[0].count = static_cast<std::uint32_t>(self.targets.size());
  open_structs_ = self.structs;
  self.error.reset();
  self.wants_nan = options.find_nan;
  self.show.trust_stamps = options.trust_stamps;
  self.show.keep = options.keep || options.find_nan;
  for (ComponentView& view : self.views) view.begin(options.only == nullptr);
  if (options.only == nullptr) return;
  for (const std::uint32_t component : *options.only) self.views.at(component).watch();
}

void StateView::put_table(const sametick_table& table) {
  const sametick_table known = read_growable(&table, "sametick_table");
  impl_->view(known.component).put_table(known);
}

void StateView::put_int(std::int32_t field, std::uint64_t id, std::int64_t value) {
  impl_->put_integer(field, id, value);
}

void StateView::put_uint(std::int32_t field, std::uint64_t id, std::uint64_t value) {
  impl_->put_integer(field, id, value);
}

void StateView::put_f32(std::int32_t field, std::uint64_t id, float value) {
  if (impl_->target(field).float_bytes != sizeof value) impl_->refuse_value(field, id, "an f32");
  const float with_room[2] = {value};  // MinGW cannot see that only four bytes are copied, and would warn.
  impl_->put_fixed(field, id, with_room);
}

void StateView::put_f64(std::int32_t field, std::uint64_t id, double value) {
  if (impl_->target(field).float_bytes != sizeof value) impl_->refuse_value(field, id, "an f64");
  impl_->put_fixed(field, id, &value);
}

void StateView::put_items(std::int32_t field, std::uint64_t id, const void* items, std::size_t count) {
  const FieldTarget& target = impl_->target(field);
  if (target.count != 0 && count == target.count && items != nullptr)
    return impl_->put_fixed(field, id, items);
  const FieldPlace place = impl_->places[field];
  const std::size_t bytes = impl_->views[place.component].layout().places[place.field].item_bytes;
  const char* fault = target.count != 0 ? "" : nullptr;
  if (count > kValueBytesMax / bytes) fault = ", which take more than 128 MiB";
  if (items == nullptr && count != 0) fault = " at NULL";
  if (fault != nullptr) impl_->refuse_value(field, id, fmt::format("{} items{}", count, fault));
  if (StagedRows* stage = impl_->stage_of(field)) {
    stage->put_variable(place.field, id, {static_cast<const char*>(items), count * bytes});
  }
}

void StateView::put_members(std::int32_t layout, std::uint64_t id, const void* object) {
  if (static_cast<std::uint32_t>(layout) >= open_structs_.size()) impl_->refuse_handle(layout, "layout");
  const StructTarget& target = open_structs_[layout];
  if (target.layout.members.empty()) return put_component(target.layout.component, id, true);
  if (object == nullptr) throw Misuse(fmt::format("the struct of entity {} is NULL", id));
  StagedRows* stage = impl_->views[target.layout.component].stage();
  if (stage == nullptr) return;
  if (const auto row = target.cursor != &impl_->no_rows ? stage->put_whole_row(id) : std::nullopt)
    return target.copy(object, *row);
  for (const auto [field, offset] : target.layout.members) {
    const char* member = static_cast<const char*>(object) + offset;
    sametick_target_* expecting = nullptr;
    if (sametick_expects_(handle(), field, id, &expecting) != 0) {
      copy_few(advance_cursor(expecting->cursor), member, expecting->synced_bytes);
    } else {
      impl_->put_fixed(field, id, member);
    }
  }
}

void StateView::put_component(std::int32_t component, std::uint64_t id, bool enabled) {
  if (StagedRows* stage = impl_->view(component).stage()) stage->put_row(id, enabled);
}

void StateView::end() {
  Impl& self = *impl_;
  self.state[0].count = 0;
  open_structs_ = {};
  if (!std::exchange(self.open, false)) throw Misuse("the state has been ended already");
  if (self.error) throw Misuse(*self.error);
  self.digests.clear();
  for (const std::uint32_t component : self.by_name) {
    ComponentView& view = self.views[component];
    view.end();
    if (view.digest() != 0) self.digests.push_back(view.digest());
  }
  self.digest = hash_bytes(bytes_of(self.digests.data(), self.digests.size()));
  self.failed = false;
  self.first_nan.reset();
  if (!self.wants_nan) return;
  self.first_nan = find_nan(self.schema, self.snapshot, self.without_nan);
  if (!self.first_nan) self.without_nan = self.snapshot;
}

void StateView::remember_error(const std::string& message) {
  std::optional<std::string>& first = impl_->open ? impl_->error : impl_->stray_error;
  if (!first) first = message;
}

const std::optional<std::string>& StateView::stray_error() const { return impl_->stray_error; }

void StateView::forget_stamps() {
  for (ComponentView& view : impl_->views) view.forget_stamps();
}

const Schema& StateView::schema() const { return impl_->schema; }
std::uint64_t StateView::digest() const { return impl_->digest; }
std::uint64_t StateView::component_digest(std::uint32_t component) const {
  return impl_->views.at(component).digest();
}
const Snapshot& StateView::snapshot() const { return impl_->snapshot; }
const std::optional<std::string>& StateView::first_nan() const { return impl_->first_nan; }

}  // namespace sametick::harness
