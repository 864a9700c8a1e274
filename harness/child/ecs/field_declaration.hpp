#pragma once

#include <sametick/sametick.h>

#include <sametick/detail/leaves.hpp>
#include <vector>

namespace sametick::detail {

static_assert(static_cast<int>(Form::Entity) - static_cast<int>(Form::Boolean) ==
              SAMETICK_ID - SAMETICK_BOOL);

// Throws WorldError with the harness's reason if a call of the C API has failed.
inline std::int32_t checked(std::int32_t result) {
  if (result < 0) throw WorldError(sametick_last_error());
  return result;
}

// A leaf as the C API declares a field. It points into the leaf.
struct FieldDeclaration {
  explicit FieldDeclaration(const Leaf& leaf)
      : type(leaf.is_in(Listing::Text) ? SAMETICK_TEXT : SAMETICK_BOOL + static_cast<int>(leaf.item->form)),
        count(leaf.owner.empty() ? static_cast<std::uint32_t>(leaf.count) : SAMETICK_VARIABLE) {
    for (const auto& [name, value] :
         type == SAMETICK_BOOL ? std::span<const Enumerator>() : leaf.item->enumerators) {
      names.push_back(name);
      values.push_back(value);
    }
    notes.names = names.data();
    notes.values = values.data();
    notes.name_count = names.size();
    notes.list = leaf.owner.empty() || type == SAMETICK_TEXT ? nullptr : leaf.owner.c_str();
    notes.extents = leaf.extents.data();
    notes.extent_count = leaf.extents.size();
    notes.items_max = leaf.list != nullptr ? static_cast<std::uint32_t>(leaf.count) : 0;
    if (leaf.is_in(Listing::Optional)) notes.flags |= SAMETICK_NOTE_OPTIONAL;
    if (leaf.item->is_char && count > 1) notes.flags |= SAMETICK_NOTE_CHARACTERS;
  }
  FieldDeclaration(const FieldDeclaration&) = delete;
  FieldDeclaration& operator=(const FieldDeclaration&) = delete;

  sametick_type type;
  std::uint32_t count;
  std::vector<const char*> names;
  std::vector<std::int64_t> values;
  sametick_field_notes notes{.struct_size = sizeof(sametick_field_notes)};
};

}  // namespace sametick::detail
