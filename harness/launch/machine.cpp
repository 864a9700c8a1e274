#include "launch/machine.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace sametick::harness {
namespace {

std::string contents_of(const std::string& path) {
  try {
    return read_file(path, 1 << 20);
  } catch (const InputError&) {
    return {};
  }
}

// 0 for "max" and -1, which mean no limit.
double limit_in(const std::string& text) {
  return std::max(0.0, static_cast<double>(std::atoll(text.c_str())));
}

// The folders of this process's control groups, and of all above them, as a limit anywhere there holds.
// /proc/self/cgroup has "0::/path" for version 2, and "4:cpu,cpuacct:/path" for each controller of version 1.
std::vector<std::string> control_groups(const std::string& root) {
  std::vector<std::string> folders;
  for (const std::string& line : split(contents_of(root + "/proc/self/cgroup"), '\n')) {
    const std::size_t controllers = line.find(':') + 1;
    const std::size_t path = line.find(':', controllers);
    if (path == std::string::npos) continue;
    std::string folder = root + "/sys/fs/cgroup/" + line.substr(controllers, path - controllers);
    folders.push_back(folder);
    for (const std::string& part : split(line.substr(path + 1), '/'))
      folders.push_back((folder += '/') += part);
  }
  return folders;
}

unsigned cores_of_mask() {
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return static_cast<unsigned>(CPU_COUNT(&mask));
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace

unsigned usable_cores(const std::string& root) {
  double cores = cores_of_mask();
  const auto limit_to = [&](double quota, double period) {
    if (quota > 0 && period > 0) cores = std::min(cores, std::ceil(quota / period));
  };
  for (const std::string& group : control_groups(root)) {
    if (const auto max = split(contents_of(group + "/cpu.max"), ' '); max.size() == 2)
      limit_to(limit_in(max[0]), limit_in(max[1]));
    limit_to(limit_in(contents_of(group + "/cpu.cfs_quota_us")),
             limit_in(contents_of(group + "/cpu.cfs_period_us")));
  }
  return std::max(1U, static_cast<unsigned>(cores));
}

std::uint64_t usable_memory_bytes(const std::string& root) {
  constexpr std::string_view kKey = "MemAvailable:";
  const std::string machine = contents_of(root + "/proc/meminfo");
  const std::size_t at = machine.find(kKey);
  if (at == std::string::npos) return 0;
  double bytes = 1024 * limit_in(machine.substr(at + kKey.size()));
  for (const std::string& group : control_groups(root)) {
    for (const char* name : {"/memory.max", "/memory.limit_in_bytes"}) {
      if (const double limit = limit_in(contents_of(group + name)); limit > 0) bytes = std::min(bytes, limit);
    }
  }
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace sametick::harness
