#include <algorithm>
#include <cstring>

#include "node.hpp"

namespace sametick::detail {
namespace {

template <class T>
void append_all(std::vector<T>& to, const std::vector<T>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

Scope::Scope(const Storage& of, Node* system, Lane& output, const Time* clock, bool is_job)
    : storage(&of),
      node(system),
      lane(&output),
      time(clock),
      job(is_job),
      head(&of.innermost_scope()),
      outer(std::exchange(*head, this)) {}

Scope::~Scope() { *head = outer; }

const Scope*& Scope::innermost() {
  thread_local const Scope* scope = nullptr;
  return scope;
}

const Scope* Scope::current(const Storage& storage) {
  const Scope* scope = storage.innermost_scope();
  while (scope != nullptr && scope->storage != &storage) scope = scope->outer;
  return scope;
}

bool Scope::in_tick(const Storage& storage) {
  const Scope* scope = current(storage);
  return scope != nullptr && scope->node != nullptr && !scope->node->per_frame();
}

void Lane::count_draws(const char* stream, std::uint64_t count) {
  used = true;
  const auto known = std::find_if(draws.begin(), draws.end(), [&](const Draws& each) {
    return each.stream == stream || std::strcmp(each.stream, stream) == 0;
  });
  if (known == draws.end()) {
    draws.push_back({stream, count});
  } else {
    known->count += count;
  }
}

void Lane::absorb(Lane& job) {
  if (!job.used) return;
  used = true;
  append_all(commands, job.commands);
  append_all(events, job.events);
  append_all(new_types, job.new_types);
  append_all(lines, job.lines);
  for (const Draws& each : job.draws) count_draws(each.stream, each.count);
  job.commands.clear();
  job.clear_output();
}

// Leaves the commands, which are cleared only when they have played.
void Lane::clear_output() {
  used = false;
  events.clear();
  new_types.clear();
  lines.clear();
  draws.clear();
}

}  // namespace sametick::detail
