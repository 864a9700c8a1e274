// A profile in the Trace Event format, which Perfetto and Chrome open.
#pragma once

#include <cstdint>
#include <string_view>

#include "report/json_writer.hpp"

namespace sametick::harness {

class Timeline {
 public:
  Timeline(std::string_view title, ByteSink& out);
  // Spans may come in any order. The viewer nests them by their times.
  void add(std::string_view name, std::uint64_t tick, std::uint64_t begin_ns, std::uint64_t length_ns);
  void finish();

 private:
  JsonWriter& begin_event(std::string_view name, std::string_view kind);

  JsonWriter json_;
};

}  // namespace sametick::harness
