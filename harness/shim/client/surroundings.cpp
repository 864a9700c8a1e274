#include "shim/client/surroundings.hpp"

#include "trace/codec.hpp"

namespace sametick::harness {

namespace shim {

static void fields(Codec& codec, FillChoice& choice) {
  codec(1, choice.first);
  codec(2, choice.end);
  codec(3, choice.first_byte);
  codec(4, choice.end_byte);
}

static void fields(Codec& codec, LastFill& fill) {
  codec(1, fill.address);
  codec(2, fill.size);
  codec(3, fill.tick);
}

}  // namespace shim

void fields(Codec& codec, Surroundings& surroundings) {
  // Fields are written in the order of their numbers.
  const auto settings_numbered = [&](std::uint32_t first, std::uint32_t last) {
    shim::for_each_setting(surroundings, [&](std::uint32_t number, const char*, auto& value, auto) {
      if (first <= number && number <= last) codec(number, value);
    });
  };
  codec(1, surroundings.layout);
  settings_numbered(2, 16);
  codec(17, surroundings.only_sites, Width::kFixed);
  codec(18, surroundings.rounding);
  codec(19, surroundings.flip_flush_to_zero);
  settings_numbered(20, 21);
  codec(22, surroundings.copied_home_files);
  codec(23, surroundings.alter_home_files);
  codec(24, surroundings.only_fills);
  settings_numbered(25, 69);
  codec(70, surroundings.runtime_factor);
  codec(71, surroundings.runtime_value);
}

void fields(Codec& codec, CodeAddress& address) {
  codec(1, address.module);
  codec(2, address.build_id);
  codec(3, address.offset);
}

void fields(Codec& codec, SourceLocation& line) {
  codec(1, line.file);
  codec(2, line.line);
  codec(3, line.function);
  codec(4, line.module);
}

void fields(Codec& codec, Preloadable& preloadable) {
  codec(1, preloadable.program);
  codec(2, preloadable.shim);
  codec(3, preloadable.control_version);
  codec(70, preloadable.runtime.variables);
  codec(71, preloadable.runtime.hash_seed_variable);
}

static void fields(Codec& codec, ShimReport::Site& site) {
  codec(1, site.id, Width::kFixed);
  codec(2, site.source);
  codec(3, site.is_early);
  codec(4, site.function);
  codec(5, site.places);
  codec(6, site.frames);
  codec(70, site.lines);
}

static void fields(Codec& codec, ShimReport::HomeFile& file) {
  codec(1, file.path);
  codec(2, file.exists);
}

void fields(Codec& codec, ShimReport& report) {
  codec(1, report.unavailable);
  codec(2, report.ineffective);
  codec(3, report.calls);
  codec(4, report.early_calls);
  codec(5, report.sites);
  codec(6, report.statics_wander);
  codec(7, report.disturbed_frames);
  codec(8, report.variables);
  codec(9, report.home_files);
  codec(10, report.has_other_home);
  codec(11, report.fills);
  codec(12, report.last_fill);
  codec(40, report.threads_started);
}

}  // namespace sametick::harness
