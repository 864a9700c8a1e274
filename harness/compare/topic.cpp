#include "compare/topic.hpp"

namespace sametick::harness {

std::string topic_of(const CheckResult& check) {
  const Diagnosis& diagnosis = check.finding.diagnosis;
  if (!diagnosis.trial) return {};
  const Surroundings& surroundings = diagnosis.trial->variation.surroundings;
  if (!surroundings.runtime_factor.empty()) return surroundings.runtime_factor;
  if (shim::is_hash_seed(surroundings.layout)) return "hashes";
  if (check.id == CheckId::kEntropy && surroundings.layout != 0) return "start-up";
  if (diagnosis.cause.kind == Cause::Kind::kLocale) return "locale";
  if (diagnosis.cause.kind == Cause::Kind::kTimeZone) return "time-zone";
  if (diagnosis.cause.kind == Cause::Kind::kListingOrder) return "listing";
  return check.name();
}

}  // namespace sametick::harness
