#include "report/timeline.hpp"

namespace sametick::harness {
namespace {

double microseconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; }

}  // namespace

Timeline::Timeline(std::string_view title, ByteSink& out) : json_(out) {
  json_.begin_object().key("displayTimeUnit").text("ns").key("traceEvents").begin_array();
  begin_event("process_name", "M")
      .key("args")
      .begin_object()
      .key("name")
      .text(title)
      .end_object()
      .end_object();
}

JsonWriter& Timeline::begin_event(std::string_view name, std::string_view kind) {
  return json_.begin_object()
      .key("name")
      .text(name)
      .key("ph")
      .text(kind)
      .key("pid")
      .number(1)
      .key("tid")
      .number(1);
}

void Timeline::add(std::string_view name, std::uint64_t tick, std::uint64_t begin_ns,
                   std::uint64_t length_ns) {
  begin_event(name, "X").key("ts").real(microseconds(begin_ns)).key("dur").real(microseconds(length_ns));
  json_.key("args").begin_object().key("tick").number(tick).end_object().end_object();
}

void Timeline::finish() { json_.end_array().end_object(); }

}  // namespace sametick::harness
