#include "trace/build.hpp"

#include "base/self.hpp"
#include "base/text.hpp"

namespace sametick::harness {

Build parse_build(const std::string& text) {
  Build build = {{"system", system_name()}, {"sametick", version()}};
  for (const std::string& part : split(text, ';')) {
    const std::size_t equals = part.find('=');
    if (equals == std::string::npos) {
      build["game"] = part;
    } else if (part.substr(equals + 1) != "unknown") {
      build[part.substr(0, equals)] = part.substr(equals + 1);
    }
  }
  return build;
}

}  // namespace sametick::harness
