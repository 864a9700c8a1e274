#pragma once

#include "logs/text_log.hpp"
#include "state/state_view.hpp"

namespace sametick::harness {

// A log's records as typed state, for what shows state: `inspect` and the pictures of a page. No verdict
// depends on it, since a number here may have been rounded to a double.
class LogStates {
 public:
  LogStates(const TextLog& log, const LogColumns& columns);
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] Snapshot state_of(const LogRecord& record);

 private:
  void put_value(std::int32_t handle, std::uint64_t id, std::span<const LogValue> values);

  const LogColumns& columns_;
  Schema schema_;
  std::vector<FieldPlace> places_;                  // By handle.
  std::vector<std::vector<std::int32_t>> handles_;  // By component.
  std::vector<std::uint32_t> column_of_handle_;
  std::optional<StateView> view_;
};

}  // namespace sametick::harness
