#include "symbols/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "symbols/debug_file.hpp"
#include "symbols/runtimes.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kSiteLocationsMax = 3;
constexpr std::string_view kGeneratedCode = "generated code";

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [text](std::string_view start) { return text.starts_with(start); });
}

bool is_runtime_module(std::string_view path) {
  return starts_with_any(file_name_of(path), {"libc.so", "libm.so", "libstdc++.", "libc++", "libgcc_s.",
                                              "libpthread.", "ld-linux", "linux-vdso.", "libsametick-"});
}

// Templates and inline functions of the standard library, and our ECS and headers, lie in the user's modules.
bool is_library_code(const SourceLocation& location) {
  return is_library_header(location.file) ||
         starts_with_any(location.function, {"sametick::", "_ZN8sametick", "_ZZN8sametick"}) ||
         (location.file.empty() && starts_with_any(location.function, {"std::", "__gnu_cxx::"}));
}

template <class Number>
bool read_number(std::string_view digits, Number& number, int base) {
  const char* end = digits.data() + digits.size();
  return !digits.empty() && std::from_chars(digits.data(), end, number, base).ptr == end;
}

// The inverse of place_text. The first release named the nearest symbol, which may be the wrong function, so
// that name is dropped.
SourceLocation location_from_text(const std::string& place) {
  SourceLocation location;
  const std::size_t colon = place.rfind(':');
  if (colon != std::string::npos && read_number(std::string_view(place).substr(colon + 1), location.line, 10))
    return {.file = place.substr(0, colon), .line = location.line};
  const std::string raw = place.substr(0, place.find(", in "));
  const std::size_t plus = raw.rfind("+0x");
  if (plus != std::string::npos) read_number(std::string_view(raw).substr(plus + 3), location.offset, 16);
  if (raw.substr(0, plus) != kGeneratedCode) location.module = raw.substr(0, plus);
  return location;
}

// An engine's allocator tells of every block from one line, so its caller is the one to name.
void leave_out_allocator(std::vector<SourceLocation>& frames) {
  if (frames.size() > 1) frames.erase(frames.begin());
}

bool is_told_of_pool_block(const CodeAddress& address) {
  return file_name_of(address.module).starts_with("libsametick-shim") &&
         look_up(address).back().function.find("sametick_pool_") != std::string::npos;
}

}  // namespace

std::vector<SourceLocation> users_frames(const std::vector<CodeAddress>& stack) {
  std::vector<SourceLocation> frames;
  for (const CodeAddress& address : stack) {
    const bool is_harness = file_name_of(address.module).starts_with("libsametick.");
    if (is_harness && !frames.empty()) break;
    if (is_harness || is_runtime_module(address.module) || is_interpreter_module(address.module)) continue;
    for (SourceLocation& location : look_up(address)) {
      if (is_library_code(location) || is_foreign_standard_library(location)) continue;
      if (location.line == 0) location.file.clear();  // The compiler merged code from several lines.
      frames.push_back(std::move(location));
    }
  }
  return frames;
}

bool is_library_header(std::string_view path) {
  const auto is_below = [&](const char* folder) { return path.find(folder) != std::string::npos; };
  return is_below("/include/c++/") || is_below("include/sametick/") || path.starts_with("/usr/include/") ||
         path.starts_with("/usr/lib/");
}

std::vector<SourceLocation> users_lines(const std::vector<CodeAddress>& stack) {
  std::vector<SourceLocation> frames = users_frames(stack);
  const auto lacks_line = [](const SourceLocation& frame) { return frame.file.empty(); };
  if (!std::ranges::all_of(frames, lacks_line)) std::erase_if(frames, lacks_line);
  if (std::ranges::any_of(stack, is_told_of_pool_block)) leave_out_allocator(frames);
  return frames;
}

bool is_users_module(std::string_view path) {
  return !is_runtime_module(path) &&
         !starts_with_any(file_name_of(path),
                          {"libsametick.", "libzstd.", "libxxhash.", "libdl.", "librt.", "libmvec."});
}

void locate_sites(ShimReport& report) {
  for (ShimReport::Site& site : report.sites) {
    site.locations = site.lines.empty() ? users_lines(site.frames) : site.lines;
    if (site.lines.empty() && site.function == shim::kPoolAllocated) leave_out_allocator(site.locations);
    for (const std::string& place : site.places) site.locations.push_back(location_from_text(place));
    site.locations.resize(std::min(site.locations.size(), kSiteLocationsMax));
  }
}

std::optional<SourceLocation> line_of(const ShimReport::Site& site, std::size_t depth) {
  if (depth >= site.locations.size()) return std::nullopt;
  SourceLocation location = site.locations[depth];
  if (location.line > 0) location.offset = 0;
  return location;
}

std::string place_text(const SourceLocation& location) {
  if (!location.file.empty()) return fmt::format("{}:{}", location.file, location.line);
  if (location == SourceLocation()) return "a place inside a runtime or a standard library";
  if (location.offset == 0 && !location.module.empty() && !location.function.empty())
    return fmt::format("{}, in {}", file_name_of(location.module), location.function);
  return fmt::format("{}+{:#x}{}{}", location.module.empty() ? kGeneratedCode : file_name_of(location.module),
                     location.offset, location.function.empty() ? "" : ", in ", location.function);
}

}  // namespace sametick::harness
