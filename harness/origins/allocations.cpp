#include "origins/allocations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "origins/halving.hpp"
#include "origins/places.hpp"
#include "origins/program.hpp"
#include "origins/varied_run.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint64_t kBlockBytesMax = 32 << 20;
constexpr std::uint64_t kStackFillBytesMax = 128 << 10;

// The call stacks that allocate through one line of the user's, called from one other.
struct AllocatingLine {
  SourceLocation location;
  std::optional<SourceLocation> caller;
  std::vector<CodeAddress> stack;  // One of them.
  std::vector<std::uint32_t> sites;
};

std::vector<AllocatingLine> allocating_lines(const ShimReport& report) {
  std::vector<AllocatingLine> lines;
  for (const ShimReport::Site& site : report.sites) {
    if (site.source != shim::Source::kAllocation || site.locations.empty()) continue;
    const AllocatingLine line{*line_of(site, 0), line_of(site, 1), site.frames};
    auto same = std::ranges::find_if(lines, [&](const AllocatingLine& other) {
      return other.location == line.location && other.caller == line.caller;
    });
    if (same == lines.end()) same = lines.insert(same, line);
    same->sites.push_back(site.id);
  }
  return lines;
}

// An engine's own allocator is one line for all its callers, so then the caller is what tells.
Origin origin_of(const AllocatingLine& line, const std::vector<AllocatingLine>& all, Origin::Kind kind) {
  Origin origin{.proved = true, .places = {{Role::kAllocated, line.location}}, .kind = kind};
  if (line.caller && std::ranges::count(all, line.location, &AllocatingLine::location) > 1)
    add_place(origin, OriginPlace{Role::kCalled, *line.caller});
  return origin;
}

struct TypedBlock {
  const DebugType* type = nullptr;
  std::uint64_t first = 0;  // Where the object lies, or the first element.
  std::string path;
};

// What points to the block tells its type best. If nothing does any more, the code that allocated it has to
// do.
TypedBlock type_of_block(const Search& search, const Plan& plan, const shim::LastFill& block,
                         std::uint64_t address, const Inspection& pause, const AllocatingLine& line) {
  try {
    PausedRun run(search.source.launcher, plan, pause);
    Counterparts counterparts(run, run);
    std::vector<std::string> unread;
    const auto objects = walk_program(search.types, run, run, counterparts, unread).objects;
    const auto after = objects.upper_bound(address);
    if (after != objects.begin() && std::prev(after)->first >= block.address) {
      const auto& [first, object] = *std::prev(after);
      const bool is_array = first == block.address && block.size % object.type->size == 0;
      if (is_array || address - first < object.type->size) return {object.type, first, object.path};
    }
  } catch (const NeverPaused&) {  // NOLINT(bugprone-empty-catch): it was allocated as the run ended.
  }
  const Contents contents = search.types.contents_of(line.stack, block.size);
  return {contents.type, block.address + contents.offset};
}

void name_member(const TypedBlock& typed, const shim::LastFill& block, std::uint64_t address,
                 Origin& origin) {
  const std::uint64_t offset = address - block.address;
  if (offset >= block.size) {
    origin.variable =
        fmt::format("a byte {} the block{}", address < block.address ? "before" : "past the end of",
                    typed.type != nullptr ? " of " + typed.type->name : "");
  } else if (typed.type == nullptr || typed.type->size == 0 || address < typed.first) {
    origin.variable = fmt::format("byte {} of {}", offset, block.size);
  } else if (const Part part = part_at(*typed.type, (address - typed.first) % typed.type->size);
             part.path.empty()) {
    // An element of a plain array is known only by what points to it.
    std::string path = typed.path.empty() ? typed.type->name : typed.path;
    if (path.starts_with("(*") && path.ends_with(')')) path = path.substr(2, path.size() - 3);
    if (path.ends_with("[0]")) path.resize(path.size() - 3);
    origin.variable = fmt::format("{}[{}]", path, (address - typed.first) / typed.type->size);
  } else {
    origin.variable = member_name(*typed.type, part);
    if (origin.places.size() + (origin.kind == Origin::Kind::kFreed ? 2 : 1) < 4)
      add_declaration(origin, part.declared);
  }
}

void name_filled_member(const Search& search, VariedRun& run, const AllocatingLine& line, Origin& origin) {
  const std::optional<shim::LastFill> block = run.narrow_fills(kBlockBytesMax);
  if (!block) return;
  const shim::FillChoice choice = run.surroundings().only_fills;
  const std::uint64_t address = block->address - shim::kMarginBytes + choice.end_byte - 1;
  const InspectAnswer use =
      use_of_fill(search.source.launcher, run.plan(),
                  {.tick = block->tick, .watched = {{address, 1}}, .after_fills = choice.end});
  run.surroundings().only_fills.first_byte = choice.end_byte;
  const bool is_freed = origin.kind == Origin::Kind::kFreed;
  const std::uint64_t inside =
      std::clamp(address, block->address, block->address + std::max<std::uint64_t>(block->size, 1) - 1);
  name_member(
      type_of_block(search, run.plan(), *block, inside, {.tick = block->tick, .is_after = !is_freed}, line),
      *block, address, origin);
  if (!could_watch(search, use)) return;
  add_place(origin, place_of_read(use.access, origin.variable));
  if (std::optional<OriginPlace> freeing = is_freed ? place_of(use.fill, Role::kWritten) : std::nullopt) {
    freeing->frees = true;
    add_place(origin, std::move(freeing));
  }
}

void name_type(const Search& search, VariedRun& run, const AllocatingLine& line, Origin& origin) {
  std::vector<std::uint32_t> sites = line.sites;
  std::swap(sites, run.surroundings().only_sites);
  try {
    const shim::LastFill block = run.report().last_fill;
    const TypedBlock typed = type_of_block(search, run.plan(), block, block.address + block.size / 2,
                                           {.tick = block.tick, .is_after = true}, line);
    if (typed.type != nullptr) origin.variable = typed.type->name;
  } catch (const RunFailure&) {  // NOLINT(bugprone-empty-catch): a run that crashes tells of no block.
  }
  run.surroundings().only_sites = std::move(sites);
}

}  // namespace

void find_guilty_allocations(const Search& search, Origin::Kind kind) {
  VariedRun run(search);
  std::vector<std::uint32_t>& varied = run.surroundings().only_sites;
  varied = {shim::kNoSite};
  const std::vector<AllocatingLine> lines = allocating_lines(run.report(true));
  const auto goes_wrong_with = [&](const Subset& some) {
    varied = {shim::kNoSite};
    for (const std::size_t index : some)
      varied.insert(varied.end(), lines[index].sites.begin(), lines[index].sites.end());
    return run.goes_wrong();
  };
  const Subset all = first_numbers(lines.size());
  if (goes_wrong_with({}) || !goes_wrong_with(all)) return;
  const Subset guilty = least_subset(all, goes_wrong_with);
  if (!goes_wrong_with(guilty)) return;
  for (const std::size_t index : guilty) {
    if (search.finding.origins.size() == kOriginsMax) return;
    Origin& origin = search.finding.origins.emplace_back(origin_of(lines[index], lines, kind));
    origin.together = guilty.size() - 1;
    if (!search.source.can_pause) continue;
    const bool is_filled = kind == Origin::Kind::kUnset || kind == Origin::Kind::kFreed;
    if (!is_filled) name_type(search, run, lines[index], origin);
    if (is_filled && guilty.size() == 1) name_filled_member(search, run, lines[index], origin);
  }
}

void find_unset_local(const Search& search) {
  VariedRun run(search);
  const std::optional<shim::LastFill> fill = run.narrow_fills(kStackFillBytesMax);
  if (!fill)
    return search.note_unread("the stacks of other threads; no one place on that of the hooks explains it");
  const shim::FillChoice& choice = run.surroundings().only_fills;
  const std::uint64_t address = fill->address - choice.end_byte;
  const InspectAnswer use =
      use_of_fill(search.source.launcher, run.plan(),
                  {.tick = fill->tick, .watched = {{address, 1}}, .after_fills = choice.end});
  if (!could_watch(search, use) || !use.access) return;
  Origin origin{.proved = true, .kind = Origin::Kind::kUnset};
  add_place(origin, place_of_read(use.access, origin.variable));
  const PausedRun paused(search.source.launcher, search.good, {.tick = search.tick});
  for (const LoadedModule& module : paused.process().modules) {
    if (is_users_module(module.path)) static_cast<void>(search.types.of(module));
  }
  for (const LocalVariable& local : search.types.locals_at(*use.access)) {
    if (address - local.address >= local.type->size) continue;
    const Part part = part_at(*local.type, address - local.address);
    origin.variable = (part.type == nullptr ? "the padding after " : "") + local.name + part.path;
    add_declaration(origin, local.declared);
    break;
  }
  if (!origin.places.empty()) search.finding.origins.push_back(std::move(origin));
}

}  // namespace sametick::harness
