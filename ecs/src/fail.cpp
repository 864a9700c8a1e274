#include "fail.hpp"

#include "node.hpp"

namespace sametick::detail {

std::string concat(Words parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

std::string name_of(Entity entity) {
  if (!entity) return "the null entity";
  if ((entity.index & kPlaceholderBit) != 0) return "a placeholder entity";
  std::string text =
      concat({side_of(entity) == 0 ? "entity " : "presentation entity ", std::to_string(slot_of(entity))});
  if (entity.generation != 0) text += concat({" (generation ", std::to_string(entity.generation), ")"});
  return text;
}

void fail_assertion(const char* condition, const char* file, int line) {
  throw std::logic_error(
      concat({"a bug in sametick: ", file, ":", std::to_string(line), ": ", condition, " does not hold"}));
}

void fail(Words message) {
  const Scope* scope = Scope::innermost();
  if (scope == nullptr || scope->node == nullptr) throw WorldError(concat(message));
  throw WorldError(concat({"system ", scope->node->name(), ": ", concat(message)}));
}

}  // namespace sametick::detail
