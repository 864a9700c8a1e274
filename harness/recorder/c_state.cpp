#include "base/error.hpp"
#include "recorder/guard.hpp"
#include "state/state_view.hpp"

namespace {

using sametick::harness::StateView;

template <class F>
sametick_status put_into(sametick_state* state, F put) noexcept {
  StateView* view = StateView::from_handle(state);
  return sametick::harness::guarded_for(view, [&] { put(*sametick::harness::required(view, "the state")); });
}

// Not inlined, so that a put which was expected needs no stack frame.
template <auto kPut, class... Arguments>
[[gnu::noinline]] sametick_status put_unexpected(sametick_state* state, Arguments... arguments) noexcept {
  return put_into(state, [=](StateView& view) { (view.*kPut)(arguments...); });
}

}  // namespace

// These first try what the public header does inline, for callers in other languages and unoptimised builds.

sametick_status sametick_put_int(sametick_state* state, sametick_field field, uint64_t id, int64_t value) {
  sametick_target_* target = nullptr;
  if (sametick_expects_(state, field, id, &target) != 0 && sametick_fits_int_(target, value) != 0)
    return sametick_store_integer_(target, static_cast<uint64_t>(value));
  return put_unexpected<&StateView::put_int>(state, field, id, value);
}

sametick_status sametick_put_uint(sametick_state* state, sametick_field field, uint64_t id, uint64_t value) {
  sametick_target_* target = nullptr;
  if (sametick_expects_(state, field, id, &target) != 0 && sametick_fits_uint_(target, value) != 0)
    return sametick_store_integer_(target, value);
  return put_unexpected<&StateView::put_uint>(state, field, id, value);
}

sametick_status sametick_put_f32(sametick_state* state, sametick_field field, uint64_t id, float value) {
  sametick_target_* target = nullptr;
  if (sametick_expects_(state, field, id, &target) != 0 && target->float_bytes == sizeof value)
    return sametick_store_(&target->cursor, &value, sizeof value);
  return put_unexpected<&StateView::put_f32>(state, field, id, value);
}

sametick_status sametick_put_f64(sametick_state* state, sametick_field field, uint64_t id, double value) {
  sametick_target_* target = nullptr;
  if (sametick_expects_(state, field, id, &target) != 0 && target->float_bytes == sizeof value)
    return sametick_store_(&target->cursor, &value, sizeof value);
  return put_unexpected<&StateView::put_f64>(state, field, id, value);
}

sametick_status sametick_put_items(sametick_state* state, sametick_field field, uint64_t id,
                                   const void* items, size_t count) {
  sametick_target_* target = nullptr;
  if (sametick_expects_(state, field, id, &target) != 0 && count == target->count && items != nullptr) {
    if (target->synced_bytes == 4) [[likely]]
      return sametick_store_(&target->cursor, items, 4);
    if (target->synced_bytes != 0) return sametick_store_(&target->cursor, items, target->synced_bytes);
  }
  return put_unexpected<&StateView::put_items>(state, field, id, items, count);
}

sametick_status sametick_put_members(sametick_state* state, sametick_layout layout, uint64_t id,
                                     const void* object) {
  if (state != nullptr && StateView::from_handle(state)->put_expected_members(layout, id, object))
    return SAMETICK_OK;
  return put_unexpected<&StateView::put_members>(state, layout, id, object);
}

void sametick_refuse_state(sametick_state* state, const char* message) {
  put_into(state, [=](StateView& /*view*/) {
    throw sametick::harness::Misuse(sametick::harness::required(message, "the message"));
  });
}

sametick_status sametick_put_component(sametick_state* state, sametick_component component, uint64_t id,
                                       int enabled) {
  return put_into(state, [=](auto& view) { view.put_component(component, id, enabled != 0); });
}

sametick_status sametick_put_table(sametick_state* state, const sametick_table* table) {
  return put_into(state,
                  [=](auto& view) { view.put_table(*sametick::harness::required(table, "the table")); });
}
