#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/schema.hpp"

namespace sametick::harness {

struct FieldPlace {
  std::uint32_t component = 0;
  std::uint32_t field = 0;
};

// Where some of a component's fields lie in a struct of the engine's.
struct MemberLayout {
  struct Member {
    std::int32_t field = 0;  // Its handle.
    std::size_t offset = 0;
    bool operator==(const Member&) const = default;
  };
  std::int32_t component = 0;
  std::vector<Member> members;
  bool operator==(const MemberLayout&) const = default;
};

// Implements sametick_schema: checks declarations, and gives out handles. Throws Misuse.
class SchemaBuilder {
 public:
  std::int32_t declare_component(std::string_view name, std::uint32_t flags);
  std::int32_t declare_field(std::int32_t component, std::string_view name, int type, std::uint32_t count,
                             std::uint32_t flags);
  void declare_value_names(std::int32_t field, std::span<const char* const> names);
  std::int32_t declare_members(std::int32_t component, std::span<const sametick_member> members);
  std::int32_t declare_input(std::string_view name, int type, double min, double max);
  std::int32_t declare_command(std::string_view name);
  void declare_command_field(std::int32_t command, std::string_view name, int type, std::uint32_t count,
                             const sametick_field_notes& notes);
  void annotate_field(std::int32_t field, const sametick_field_notes& notes);
  void declare_grid(std::int32_t component, std::uint32_t width, std::uint32_t height);
  void declare_prefab(std::string_view name);
  void declare_players(std::uint32_t players);
  void declare_dense_ids();
  // From now on, only what has been declared can be declared again. Each call throws the first error given to
  // remember_error, so calling it again reports a declaration that came too late.
  void freeze();
  // Keeps the error of a failed C call, so that freeze throws it later.
  void remember_error(const std::string& message);

  [[nodiscard]] const Schema& schema() const { return schema_; }
  // Indexed by field handle.
  [[nodiscard]] const std::vector<FieldPlace>& fields() const { return fields_; }
  // Indexed by layout handle.
  [[nodiscard]] const std::vector<MemberLayout>& layouts() const { return layouts_; }

 private:
  void check_new_name(std::string_view name, const char* thing) const;

  Schema schema_;
  std::vector<FieldPlace> fields_;
  std::vector<MemberLayout> layouts_;
  std::vector<std::vector<std::int32_t>> handles_;  // Of each component's fields.
  std::optional<std::string> error_;
  bool frozen_ = false;
};

}  // namespace sametick::harness
