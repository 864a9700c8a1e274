#include "protocol/runtime.hpp"

#include "shim/client/surroundings.hpp"
#include "trace/codec.hpp"

namespace sametick::harness {

static void fields(Codec& codec, Topic& topic) {
  codec(1, topic.name);
  codec(2, topic.check);
  codec(3, topic.varied);
  codec(4, topic.cause);
  codec(5, topic.why);
  codec(6, topic.help);
}

void fields(Codec& codec, Runtime& runtime) {
  codec(1, runtime.name);
  codec(2, runtime.topics);
  codec(3, runtime.seeds_hashes);
  codec(4, runtime.has_hash_seed_variable);
  codec(5, runtime.follows_lines);
  codec(6, runtime.has_variables);
  codec(7, runtime.lists_suspects);
  codec(8, runtime.stops_debugger);
}

static void fields(Codec& codec, RuntimeVariable& variable) {
  codec(1, variable.key);
  codec(2, variable.name);
  codec(3, variable.text);
  codec(4, variable.digest, Width::kFixed);
  codec(5, variable.unordered_digest, Width::kFixed);
}

static void fields(Codec& codec, RuntimeValue& value) {
  codec(1, value.key);
  codec(2, value.bytes);
}

void fields(Codec& codec, RuntimeOrder& order) {
  codec(1, order.lists_variables);
  codec(2, order.wanted_values);
  codec(3, order.simulation);
  codec(4, order.topic);
}

void fields(Codec& codec, RuntimeTrial& trial) {
  codec(1, trial.values);
  codec(2, trial.follows_lines);
}

void fields(Codec& codec, RuntimeAnswer& answer) {
  codec(1, answer.variables);
  codec(2, answer.unread);
  codec(3, answer.values);
  codec(4, answer.places);
  codec(5, answer.steps);
  codec(6, answer.write_tick);
  codec(7, answer.write_hook);
}

}  // namespace sametick::harness
