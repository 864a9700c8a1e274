// Matches the components, fields and values of a scenario with those of a schema.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/expectation.hpp"
#include "scenario_file/script.hpp"

namespace sametick::harness {

class FieldResolver {
 public:
  FieldResolver(const Scenario& scenario, const Schema& schema)
      : path_(scenario.path), schema_(schema), labels_(scenario) {}

  [[nodiscard]] const LabelBook& labels() const { return labels_; }
  [[nodiscard]] const Component& component(const std::string& name, Line line) const;
  // `edits` is the number of edits before this one, which decides the labels that have been spawned by then.
  void resolve(ComponentValue& value, std::size_t edits);
  void resolve(Expectation& expectation) const;
  // The command as the bytes of its input.
  [[nodiscard]] std::string resolve(TypedCommand command, const Input& input);
  // Refuses the bytes of a command's input unless they are commands that it allows.
  void check_commands(const Input& input, std::string_view bytes, Line line) const;
  // `what` is named in errors.
  [[nodiscard]] Literal typed(const Literal& value, Type type, bool is_hex, const std::string& what,
                              Line line) const;

 private:
  struct Place {
    const Field* field = nullptr;
    std::optional<std::uint32_t> item;
  };
  [[nodiscard]] static Place find_place(const Component& component, const std::string& name);
  [[noreturn]] void refuse_field(const Component& component, const std::string& name, Line line) const;
  [[nodiscard]] Literal item(const Literal& value, const Component& component, const Field& field,
                             bool is_hex, std::size_t edits, Line line) const;
  [[nodiscard]] std::string command_items(const FieldValue& given, const Component& command,
                                          const Field& field, Tick tick) const;
  // Leaves one value for each field or cell that is given, with as many items as that takes.
  void arrange(const Component& component, ComponentValue& value);
  [[nodiscard]] std::vector<FieldValue> take_cells(const Component& component, ComponentValue& value) const;
  void gather_inner_lists(const Component& component, ComponentValue& value);
  void check_length(const Component& component, const Field& field, FieldValue& given) const;
  [[nodiscard]] std::vector<FieldValue> gather_fields(const Component& component, ComponentValue& value);
  void fill_list(const Component& component, std::vector<FieldValue>& fields,
                 std::optional<std::size_t> length, Line line);
  void grow(FieldValue& value, std::size_t length);
  // False if nothing is left to check at run time.
  bool place_bound(const Component& component, Bound& bound) const;
  bool place_length(const Component& component, Bound& bound) const;
  void type_bound(const Component& component, Bound& bound, bool is_hex, std::size_t edits) const;
  [[nodiscard]] std::vector<Bound> merged(std::vector<Bound> bounds) const;

  const std::string& path_;
  const Schema& schema_;
  LabelBook labels_;
  std::uint64_t filled_items_ = 0;
};

}  // namespace sametick::harness
