#include "child/patches.hpp"

#include <bit>
#include <cstring>
#include <new>

#include "state/state_diff.hpp"

namespace sametick::harness {
namespace {

void apply_patch(MemoryPatch patch, char* place, const std::vector<char*>& new_blocks) {
  for (std::size_t at = 0; at + 1 < patch.links.size(); at += 2) {
    char* word = &patch.bytes.at(patch.links[at] + 7) - 7;
    std::uint64_t pointer = 0;
    std::memcpy(&pointer, word, sizeof pointer);
    pointer += reinterpret_cast<std::uintptr_t>(new_blocks.at(patch.links[at + 1]));
    std::memcpy(word, &pointer, sizeof pointer);
  }
  patch.mask.resize(patch.bytes.size(), '\xFF');
  for (std::size_t at = 0; at < patch.bytes.size(); ++at)
    place[at] = static_cast<char>((place[at] & ~patch.mask[at]) | (patch.bytes[at] & patch.mask[at]));
}

Schema with_nothing_local(Schema schema) {
  for (Component& component : schema.components) {
    component.local = false;
    for (Field& field : component.fields) field.local = false;
  }
  return schema;
}

}  // namespace

void apply_patches(const TickTrial& trial) {
  std::vector<char*> blocks;
  blocks.reserve(trial.new_blocks.size());
  for (const MemoryPatch& block : trial.new_blocks) {
    const std::align_val_t alignment{std::size_t{1} << std::countr_zero(block.address | 256)};
    blocks.push_back(static_cast<char*>(::operator new(block.bytes.size(), alignment)));
  }
  for (std::size_t index = 0; index < blocks.size(); ++index)
    apply_patch(trial.new_blocks[index], blocks[index], blocks);
  for (const MemoryPatch& patch : trial.patches) {
    apply_patch(patch, reinterpret_cast<char*>(static_cast<std::uintptr_t>(patch.address)), blocks);
  }
}

std::vector<ShownChange> shown_changes(Subject& subject, const TickTrial& trial) {
  const Schema& declared = subject.description().schema;
  StateView view(trial.shows == TickTrial::Shows::kLocalToo ? with_nothing_local(declared) : declared,
                 subject.fields());
  subject.show(view, {.keep = true});
  const Snapshot before = view.snapshot();
  apply_patches(trial);
  subject.show(view, {.keep = true});
  std::vector<ShownChange> changes;
  for (const FieldDifference& each :
       diff_states({view.schema(), before}, {view.schema(), view.snapshot()}).first)
    changes.push_back({each.entity_text, each.name(), each.a.text, each.b.text});
  return changes;
}

}  // namespace sametick::harness
