#include "child/serve.hpp"

#include <algorithm>
#include <cstdio>

#include "base/files.hpp"
#include "child/load_server.hpp"
#include "child/run_plan.hpp"
#include "child/timed_run.hpp"
#include "process/modules.hpp"
#include "process/restart.hpp"
#include "protocol/protocol.hpp"
#include "shim/client/link.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

std::uint64_t digest_of_file(const std::string& path) {
  InputFile file(path);
  std::string block(1 << 20, '\0');
  std::uint64_t digest = 0;
  while (const std::size_t count = file.read(block.data(), block.size()))
    digest = hash_bytes({block.data(), count}, digest);
  return digest;
}

}  // namespace

Reply serve(const Request& request, ByteSource& input, ByteSink& output, Progress& progress) {
  Reply reply{.protocol = kProtocolVersion};
  try {
    if (!request.working_folder.empty()) change_working_folder(request.working_folder);
    const Plan& plan = request.plan();
    if (request.describe) {
      describe_plan(plan, progress, reply);
    } else if (plan.work == Work::kTrace || plan.work == Work::kInspect) {
      run_plan(plan, input, output, progress, reply);
    } else if (takes_orders(plan.work)) {
      serve_loads(plan, input, output, progress, reply);
    } else {
      time_plan(plan, output, progress, reply);
    }
    if (request.identify) reply.program_digest = digest_of_file(restart_of({""}).command.front());
  } catch (const std::exception& error) {
    reply.error = error.what();
  }
  std::fflush(nullptr);
  reply.is_sanitized = is_sanitized();
  return reply;
}

void load_shim(std::vector<std::string> words, unsigned layout) {
  std::vector<char*> argv(words.size() + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](std::string& word) { return word.data(); });
  if (shim::is_preloaded()) return shim::load(argv.data(), layout);
  const std::string here = working_folder();
  const std::string start = start_folder();
  if (start != here) change_working_folder(start);
  shim::load(argv.data(), layout);
  if (start != here) change_working_folder(here);
}

}  // namespace sametick::harness
