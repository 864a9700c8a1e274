#include "recorder/guard.hpp"
#include "state/state_view.hpp"

namespace {

template <class F>
sametick_status put_into(sametick_state* state, F put) noexcept {
  using namespace sametick::harness;
  auto* view = reinterpret_cast<StateView*>(state);
  return guarded_for(view, [&] { put(*required(view, "the state")); });
}

}  // namespace

sametick_status sametick_put_int(sametick_state* state, sametick_field field, uint64_t id, int64_t value) {
  return put_into(state, [=](auto& view) { view.put_int(field, id, value); });
}

sametick_status sametick_put_uint(sametick_state* state, sametick_field field, uint64_t id, uint64_t value) {
  return put_into(state, [=](auto& view) { view.put_uint(field, id, value); });
}

sametick_status sametick_put_f32(sametick_state* state, sametick_field field, uint64_t id, float value) {
  return put_into(state, [=](auto& view) { view.put_f32(field, id, value); });
}

sametick_status sametick_put_f64(sametick_state* state, sametick_field field, uint64_t id, double value) {
  return put_into(state, [=](auto& view) { view.put_f64(field, id, value); });
}

sametick_status sametick_put_items(sametick_state* state, sametick_field field, uint64_t id,
                                   const void* items, size_t count) {
  return put_into(state, [=](auto& view) { view.put_items(field, id, items, count); });
}

sametick_status sametick_put_component(sametick_state* state, sametick_component component, uint64_t id,
                                       int enabled) {
  return put_into(state, [=](auto& view) { view.put_component(component, id, enabled != 0); });
}

sametick_status sametick_put_table(sametick_state* state, const sametick_table* table) {
  return put_into(state,
                  [=](auto& view) { view.put_table(*sametick::harness::required(table, "the table")); });
}
