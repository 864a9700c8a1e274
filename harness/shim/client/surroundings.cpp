#include "shim/client/surroundings.hpp"

#include "trace/codec.hpp"

namespace sametick::harness {

void fields(Codec& codec, Surroundings& surroundings) {
  codec(1, surroundings.layout);
  codec(2, surroundings.fresh_fill);
  codec(3, surroundings.freed_fill);
  codec(4, surroundings.stack_fill);
  codec(5, surroundings.heap_order);
  codec(6, surroundings.heap_seed);
  codec(7, surroundings.reuse_at_once);
  codec(8, surroundings.clock_offset_ns);
  codec(9, surroundings.clock_rate);
  codec(10, surroundings.tick_ns);
  codec(11, surroundings.entropy_seed);
  codec(12, surroundings.foreign_locale);
  codec(13, surroundings.time_zone);
  codec(14, surroundings.listing_order);
  codec(15, surroundings.cores);
  codec(16, surroundings.libm_ulps);
  codec(17, surroundings.only_sites, Width::kFixed);
  codec(18, surroundings.rounding);
  codec(19, surroundings.flip_flush_to_zero);
  codec(20, surroundings.libm_coarse);
  codec(21, surroundings.other_machine);
  codec(22, surroundings.copied_home_files);
  codec(23, surroundings.alter_home_files);
}

static void fields(Codec& codec, ShimReport::Site& site) {
  codec(1, site.id, Width::kFixed);
  codec(2, site.source);
  codec(3, site.is_early);
  codec(4, site.function);
  codec(5, site.places);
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
  codec(40, report.threads_started);
}

}  // namespace sametick::harness
