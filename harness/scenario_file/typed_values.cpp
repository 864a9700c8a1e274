#include "scenario_file/typed_values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenario/limits.hpp"

namespace sametick::harness {

void ValueFlattener::walk(const TomlNode& node, const std::string& name,
                          const std::function<bool(const TomlNode&, const std::string& name)>& visit) {
  if (std::max(name.size(), node.key.size()) > kKeyBytesMax) {
    refuse_line(path_, node.line, fmt::format("a name is longer than {} bytes", kKeyBytesMax));
  }
  if ((name_bytes_ += name.size()) > kFlatKeyBytesMax) {
    refuse_line(path_, node.line,
                fmt::format("the values and their names take more than {} MiB", kFlatKeyBytesMax >> 20));
  }
  if (node.kind == TomlNode::kTable && !node.children.empty()) {
    for (const TomlNode& child : node.children)
      walk(child, name.empty() ? child.key : name + '.' + child.key, visit);
  } else if (visit(node, name)) {
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      walk(node.children[i], fmt::format("{}[{}]", name, i), visit);
    }
  }
}

ComponentValue ValueFlattener::component(const TomlNode& node) {
  ComponentValue value{node.key, {}, node.line};
  walk(node, "", [&](const TomlNode& leaf, const std::string& name) {
    const auto is_value = [](const TomlNode& item) { return item.kind == TomlNode::kValue; };
    if (leaf.kind == TomlNode::kValue) {
      value.fields.push_back({name, {leaf.value}, leaf.line});
    } else if (leaf.kind == TomlNode::kTable) {
      if (!name.empty() && !name.ends_with(']')) {
        refuse_line(path_, leaf.line, fmt::format("`{}.{}` is given no value", node.key, name));
      }
    } else if (std::all_of(leaf.children.begin(), leaf.children.end(), is_value)) {
      value.fields.push_back({name, {}, leaf.line});
      for (const TomlNode& item : leaf.children) value.fields.back().items.push_back(item.value);
    } else {
      const auto length = static_cast<std::uint64_t>(leaf.children.size());
      if (name.empty()) value.fields.push_back({std::string(kListLength), {length}, leaf.line});
      return true;
    }
    return false;
  });
  return value;
}

void ValueFlattener::add_bounds(const TomlNode& node, std::vector<Bound>& bounds) {
  walk(node, "", [&](const TomlNode& leaf, const std::string& name) {
    name_bytes_ += node.key.size() + sizeof(Bound);
    if (leaf.kind == TomlNode::kValue) {
      bounds.push_back({node.key, name, kItemAsTyped, leaf.value, leaf.value, leaf.line});
    } else if (leaf.kind == TomlNode::kArray) {
      const Literal length = static_cast<std::uint64_t>(leaf.children.size());
      bounds.push_back({node.key, name + std::string(kListLength), kItemAsTyped, length, length, leaf.line});
    } else if (name.empty()) {
      bounds.push_back({node.key, "", kWholeField, std::nullopt, std::nullopt, leaf.line});
    } else if (!name.ends_with(']')) {
      refuse_line(path_, leaf.line, fmt::format("`{}.{}` expects nothing", node.key, name));
    }
    return true;
  });
}

}  // namespace sametick::harness
