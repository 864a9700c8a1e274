#include "sametick/detail/leaves.hpp"

#include "fail.hpp"

namespace sametick::detail {
namespace {

const Shape& innermost_element(const Shape& array) {
  const Shape* element = array.element;
  while (element->form == Form::Array) element = element->element;
  return *element;
}

std::size_t leaves_if_folded(const Shape& array) {
  return count_leaves(innermost_element(array), Arrays::Spread);
}

bool folds(const Shape& array, Arrays arrays) {
  return arrays == Arrays::Fold && !array.element->is_char &&
         leaves_if_folded(array) <= array.count * count_leaves(*array.element, arrays);
}

// `leaf` holds what is known from the levels above.
void add_leaves(const Shape& shape, Arrays arrays, Leaf leaf, std::vector<Leaf>& to);

void add_part(const Shape& part, const std::string& suffix, std::size_t offset, Arrays arrays, Leaf leaf,
              std::vector<Leaf>& to) {
  leaf.name += suffix;
  leaf.offset += offset;
  leaf.local |= part.local;
  add_leaves(part, arrays, std::move(leaf), to);
}

void add_array(const Shape& array, Arrays arrays, Leaf leaf, std::vector<Leaf>& to) {
  if (folds(array, arrays)) {
    const Shape& element = innermost_element(array);
    for (const Shape* level = &array; level != &element; level = level->element)
      leaf.extents.push_back(static_cast<std::uint32_t>(level->count));
    leaf.owner = leaf.name;
    leaf.count = array.size / element.size;
    leaf.stride = element.size;
    add_part(element, "", 0, Arrays::Spread, std::move(leaf), to);
  } else if (arrays != Arrays::Spread && array.element->is_scalar()) {
    leaf.count = array.count;
    add_leaves(*array.element, arrays, std::move(leaf), to);
  } else {
    for (std::size_t i = 0; i < array.count; ++i)
      add_part(*array.element, concat({"[", std::to_string(i), "]"}), i * array.element->size, arrays, leaf,
               to);
  }
}

void add_list(const Shape& list, Arrays arrays, Leaf leaf, std::vector<Leaf>& to) {
  if (arrays != Arrays::Spread) {
    leaf.owner = leaf.name;
    leaf.list = &list;
    leaf.list_offset = leaf.offset;
    leaf.count = capacity_of(list);
    leaf.stride = item_of(list).size;
    return add_part(item_of(list), "", 0, Arrays::Spread, std::move(leaf), to);
  }
  const bool is_optional = list.listing == Listing::Optional;
  add_part(is_optional ? item_of(list) : *list.members[0].shape, is_optional ? ".value" : "", 0, arrays, leaf,
           to);
  leaf.length_max = capacity_of(list);
  add_part(*list.members[1].shape, is_optional ? ".has_value" : ".size", list.members[1].offset, arrays, leaf,
           to);
}

void add_leaves(const Shape& shape, Arrays arrays, Leaf leaf, std::vector<Leaf>& to) {
  if (shape.form == Form::Array) return add_array(shape, arrays, std::move(leaf), to);
  if (shape.listing != Listing::Not) return add_list(shape, arrays, std::move(leaf), to);
  if (shape.is_scalar()) {
    leaf.item = &shape;
    if (leaf.stride == 0) leaf.stride = shape.size;
    return to.push_back(std::move(leaf));
  }
  for (const Member& member : std::span(shape.members, shape.count)) {
    Leaf inner = leaf;
    inner.local |= member.local;
    add_part(*member.shape, concat({leaf.name.empty() ? "" : ".", member.name}), member.offset, arrays, inner,
             to);
  }
}

}  // namespace

std::size_t count_leaves(const Shape& shape, Arrays arrays) {
  if (shape.is_scalar()) return 1;
  if (shape.form == Form::Array) {
    if (folds(shape, arrays)) return leaves_if_folded(shape);
    if (arrays != Arrays::Spread && shape.element->is_scalar()) return 1;
    return shape.count * count_leaves(*shape.element, arrays);
  }
  if (shape.listing != Listing::Not && arrays != Arrays::Spread)
    return count_leaves(item_of(shape), Arrays::Spread);
  std::size_t count = 0;
  for (const Member& member : std::span(shape.members, shape.count))
    count += count_leaves(*member.shape, arrays);
  return count;
}

std::vector<Leaf> leaves_of(const Shape& shape, Arrays arrays) {
  std::vector<Leaf> leaves;
  add_leaves(shape, arrays, {}, leaves);
  return leaves;
}

void Leaf::assign(std::byte* value, const void* items, std::size_t given) const {
  if (list != nullptr ? given > count : given != count) {
    fail({name, " takes ", list != nullptr ? "at most " : "", std::to_string(count), " values, not ",
          std::to_string(given)});
  }
  for (std::size_t i = 0; i < given; ++i)
    std::memcpy(value + offset_of(i), static_cast<const std::byte*>(items) + i * item->size, item->size);
  if (list != nullptr)
    std::memcpy(value + list_offset + list->members[1].offset, &given, list->members[1].shape->size);
}

}  // namespace sametick::detail
