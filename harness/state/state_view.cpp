#include "state/state_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/error.hpp"
#include "base/growable.hpp"
#include "state/component_view.hpp"
#include "state/hash.hpp"
#include "state/schema_rules.hpp"

namespace sametick::harness {

namespace {

FieldTarget target_for(ComponentView& view, FieldPlace place, const Field& field) {
  FieldTarget target{
      &view,      &view.staged_rows(), view.layout().places[place.field].offset,          place,
      field.type, field.count,         static_cast<std::uint32_t>(item_bytes(field.type))};
  target.synced_bytes = field.local ? 0 : target.count * target.item_bytes;
  if (field.count != 1 || is_float(field.type)) return target;
  target.max = field.type == Type::kBool ? 1 : ~std::uint64_t{0} >> (64 - 8 * target.item_bytes);
  if (is_signed(field.type)) {
    target.max /= 2;
    target.min = -static_cast<std::int64_t>(target.max) - 1;
  }
  return target;
}

}  // namespace

struct StateView::Impl {
  Impl(Schema declared, const std::vector<FieldPlace>& places) : schema(std::move(declared)) {
    snapshot.components.resize(schema.components.size());
    for (std::uint32_t c = 0; c < schema.components.size(); ++c) {
      views.emplace_back(schema.components[c], schema.dense_ids, show, snapshot.components[c]);
      by_name.push_back(c);
    }
    std::sort(by_name.begin(), by_name.end(), [&](std::uint32_t a, std::uint32_t b) {
      return schema.components[a].name < schema.components[b].name;
    });
    digests.reserve(views.size());
    for (const FieldPlace place : places) {
      targets.push_back(
          target_for(views[place.component], place, schema.components[place.component].fields[place.field]));
    }
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse_handle(std::int32_t handle, const char* thing) const {
    if (!open) throw Misuse("state is put outside the tick or hook that it was given for");
    throw Misuse(fmt::format("{} is no {}'s handle", handle, thing));
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse_value(const FieldTarget& target, std::uint64_t id,
                                                           std::string_view given) const {
    const Component& component = schema.components[target.place.component];
    const Field& field = component.fields[target.place.field];
    throw Misuse(fmt::format("`{}` has the type {}, but entity {} is given {}", field_path(component, field),
                             field_type_name(field), id, given));
  }

  template <class Integer>
  [[noreturn, gnu::cold, gnu::noinline]] void refuse_integer(const FieldTarget& target, std::uint64_t id,
                                                             Integer value) const {
    refuse_value(target, id, fmt::format("the integer {}", value));
  }

  const FieldTarget& target(std::int32_t field) const {
    if (!open || static_cast<std::uint32_t>(field) >= targets.size()) refuse_handle(field, "field");
    return targets[static_cast<std::uint32_t>(field)];
  }

  ComponentView& view(std::int32_t component) {
    if (!open || static_cast<std::uint32_t>(component) >= views.size()) refuse_handle(component, "component");
    return views[static_cast<std::uint32_t>(component)];
  }

  // Null if the value is to be dropped.
  static char* place_of(const FieldTarget& target, std::uint64_t id) {
    StagedRows* stage = target.view->stage();
    return stage == nullptr ? nullptr : stage->put_fixed(target.place.field, id);
  }

  template <class T>
  static void put(const FieldTarget& target, std::uint64_t id, T value) {
    char* place = target.synced_bytes != 0 ? target.claim_in_open_row(id) : nullptr;
    if (place == nullptr) place = place_of(target, id);
    if (place != nullptr) std::memcpy(place, &value, sizeof value);
  }

  static void put_integer(const FieldTarget& target, std::uint64_t id, std::uint64_t bits) {
    if (target.item_bytes == 4) return put(target, id, static_cast<std::uint32_t>(bits));
    if (target.item_bytes == 1) return put(target, id, static_cast<std::uint8_t>(bits));
    if (target.item_bytes == 2) return put(target, id, static_cast<std::uint16_t>(bits));
    put(target, id, bits);
  }

  const Schema schema;
  ShowContext show;
  Snapshot snapshot;
  std::deque<ComponentView> views;
  std::vector<std::uint32_t> by_name;
  std::vector<FieldTarget> targets;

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

StateView::StateView(Schema schema, const std::vector<FieldPlace>& fields)
    : impl_(std::make_unique<Impl>(std::move(schema), fields)) {}

StateView::~StateView() = default;

void StateView::begin(const ShowOptions& options) {
  Impl& self = *impl_;
  if (self.failed) forget_stamps();
  self.open = self.failed = true;
  open_targets_ = self.targets;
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
  if (value >= 0) return put_uint(field, id, static_cast<std::uint64_t>(value));
  const FieldTarget& target = impl_->target(field);
  if (value < target.min) impl_->refuse_integer(target, id, value);
  Impl::put_integer(target, id, static_cast<std::uint64_t>(value));
}

void StateView::put_uint(std::int32_t field, std::uint64_t id, std::uint64_t value) {
  const FieldTarget& target = impl_->target(field);
  if (target.max == 0 || value > target.max) impl_->refuse_integer(target, id, value);
  Impl::put_integer(target, id, value);
}

void StateView::put_any_f32(std::int32_t field, std::uint64_t id, float value) {
  const FieldTarget& target = impl_->target(field);
  if (target.type != Type::kF32 || target.count != 1) impl_->refuse_value(target, id, "an f32");
  Impl::put(target, id, value);
}

void StateView::put_any_f64(std::int32_t field, std::uint64_t id, double value) {
  const FieldTarget& target = impl_->target(field);
  if (target.type != Type::kF64 || target.count != 1) impl_->refuse_value(target, id, "an f64");
  Impl::put(target, id, value);
}

void StateView::put_items(std::int32_t field, std::uint64_t id, const void* items, std::size_t count) {
  const bool fits = is_open(field) && open_targets_[field].count == count && items != nullptr;
  if (fits && (put_quickly<4>(field, id, items) || put_quickly<8>(field, id, items))) return;
  put_any_items(field, id, items, count);
}

[[gnu::noinline]] void StateView::put_any_items(std::int32_t field, std::uint64_t id, const void* items,
                                                std::size_t count) {
  const FieldTarget& target = impl_->target(field);
  const char* fault = nullptr;
  if (target.count != 0 && count != target.count) fault = "";
  if (count > kValueBytesMax / target.item_bytes) fault = ", which take more than 128 MiB";
  if (items == nullptr && count != 0) fault = " at NULL";
  if (fault != nullptr) impl_->refuse_value(target, id, fmt::format("{} items{}", count, fault));
  const std::string_view bytes(static_cast<const char*>(items), count * target.item_bytes);
  if (target.count != 0) {
    if (char* place = Impl::place_of(target, id)) bytes.copy(place, bytes.size());
  } else if (StagedRows* stage = target.view->stage()) {
    stage->put_variable(target.place.field, id, bytes);
  }
}

void StateView::put_component(std::int32_t component, std::uint64_t id, bool enabled) {
  if (StagedRows* stage = impl_->view(component).stage()) stage->put_row(id, enabled);
}

void StateView::end() {
  Impl& self = *impl_;
  open_targets_ = {};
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
