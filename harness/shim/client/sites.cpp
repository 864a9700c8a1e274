// Turns the call stacks that the shim saw into the simulation's own lines.
#include "shim/client/parts.hpp"

#if SAMETICK_HAS_SHIM

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>
#include <vector>

#include "base/text.hpp"

namespace sametick::harness::shim {
namespace {

constexpr int kPlacesMax = 3;

bool is_system_module(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  constexpr const char* kNames[] = {"libc.so", "libm.so", "libstdc++.", "libc++", "libpthread.", "ld-"};
  return std::any_of(std::begin(kNames), std::end(kNames),
                     [&](auto* start) { return name.starts_with(start); });
}

bool is_system_header(const std::string& path) {
  return path.find("/include/c++/") != std::string::npos ||
         (path.starts_with("/usr/include/") && path.find("/bits/") != std::string::npos);
}

// Paths below the working folder are given from there, so that a terminal can open them.
std::string short_place(const std::string& place) {
  std::error_code error;
  const std::string here = std::filesystem::current_path(error).string() + "/";
  const std::string plain = std::filesystem::path(place).lexically_normal();
  return plain.starts_with(here) ? plain.substr(here.size()) : plain;
}

// The first of these tools that is installed answers. Without one the output is empty.
std::vector<std::string> ask_addr2line(const std::string& module, const std::string& offsets) {
  const std::string arguments = " -a -f -C -i -e " + shell_word(module) + offsets + " 2>/dev/null";
  std::FILE* pipe = popen(("addr2line" + arguments + " || llvm-addr2line" + arguments).c_str(), "re");
  if (pipe == nullptr) return {};
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  pclose(pipe);
  return split(output, '\n');
}

// What is known of one return address: several places if calls were inlined, and none if all are the
// standard library's.
struct Frame {
  std::string module;
  std::uintptr_t offset = 0;
  bool may_be_misnamed = false;  // In a stripped library, addr2line gives the nearest exported name.
  bool is_answered = false;
  std::vector<std::string> places;

  [[nodiscard]] std::string raw_place() const {
    return fmt::format("{}+{:#x}", std::filesystem::path(module).filename().string(), offset);
  }

  void add(const std::string& function, const std::string& location) {
    is_answered = true;
    const std::string line = location.substr(0, location.find(" (discriminator"));
    if (line.starts_with("??") || line.ends_with(":?") || line.ends_with(":0")) {
      const std::string name = function.substr(0, function.find_first_of("<("));
      if (may_be_misnamed) return places.push_back(raw_place());
      if (name.find("std::") != std::string::npos) return;
      places.push_back(function == "??" ? raw_place() : fmt::format("{}, in {}", raw_place(), name));
    } else if (!is_system_header(line)) {
      places.push_back(short_place(line));
    }
  }
};

Frame frame_at(std::uintptr_t return_address) {
  Dl_info info{};
  link_map* module = nullptr;
  if (dladdr1(reinterpret_cast<void*>(return_address - 1), &info, reinterpret_cast<void**>(&module),
              RTLD_DL_LINKMAP) == 0) {
    return {.module = "generated code", .offset = return_address};
  }
  std::error_code error;
  const bool is_program = *module->l_name == '\0';
  return {
      .module = is_program ? std::filesystem::read_symlink("/proc/self/exe", error).string() : module->l_name,
      .offset = return_address - 1 - module->l_addr,
      .may_be_misnamed = !is_program && info.dli_sname == nullptr};
}

// Each answer is the address, then a function and a location for each level of inlining.
void resolve_batch(const std::vector<Frame*>& frames) {
  std::string offsets;
  for (const Frame* frame : frames) offsets += fmt::format(" {:#x}", frame->offset);
  const std::vector<std::string> lines = ask_addr2line(frames[0]->module, offsets);
  std::size_t answers = 0;
  for (std::size_t at = 0; at + 1 < lines.size(); ++at) {
    if (lines[at].starts_with("0x")) {
      ++answers;
    } else if (answers > 0 && answers <= frames.size()) {
      frames[answers - 1]->add(lines[at], lines[at + 1]);
      ++at;
    }
  }
  for (Frame* frame : frames) {
    if (!frame->is_answered) frame->places = {frame->raw_place()};
  }
}

std::map<std::uintptr_t, Frame> resolve_frames(const Usage& usage) {
  std::map<std::uintptr_t, Frame> frames;
  std::map<std::string, std::vector<Frame*>> by_module;
  for (std::size_t index = 0; index < usage.site_count; ++index) {
    for (const std::uintptr_t address : usage.sites[index].frames) {
      if (address == 0 || frames.contains(address)) continue;
      Frame& frame = frames[address] = frame_at(address);
      if (!is_system_module(frame.module)) by_module[frame.module].push_back(&frame);
    }
  }
  for (const auto& [module, batch] : by_module) resolve_batch(batch);
  return frames;
}

}  // namespace

void describe_sites(const Usage& usage, ShimReport& out) {
  std::map<std::uintptr_t, Frame> frames = resolve_frames(usage);
  for (std::size_t index = 0; index < usage.site_count; ++index) {
    const Site& site = usage.sites[index];
    ShimReport::Site& described = out.sites.emplace_back();
    described.id = site.id;
    described.source = static_cast<shim::Source>(site.source);
    described.is_early = site.is_early;
    described.function = site.function;
    for (const std::uintptr_t address : site.frames) {
      for (const std::string& place : frames[address].places) {
        if (described.places.size() < kPlacesMax) described.places.push_back(place);
      }
    }
  }
}

}  // namespace sametick::harness::shim

#else

namespace sametick::harness::shim {

void describe_sites(const Usage&, ShimReport&) {}

}  // namespace sametick::harness::shim

#endif
