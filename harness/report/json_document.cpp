#include "report/json_document.hpp"

#include "base/text.hpp"
#include "report/words.hpp"

namespace sametick::harness {

void begin_document(JsonWriter& json, std::string_view command, Status status, std::optional<int> code) {
  json.begin_object().key("format").number(kJsonFormat).key("version").text(version());
  json.key("command").text(command).key("status").text(status_word(status));
  json.key("exit_code").number(static_cast<std::uint64_t>(code.value_or(exit_code(status))));
}

}  // namespace sametick::harness
