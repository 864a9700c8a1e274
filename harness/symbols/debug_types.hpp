// The variables and types of a user's program or library, from its debug information.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/source_location.hpp"
#include "process/call_stack.hpp"
#include "process/own_memory.hpp"

namespace sametick::harness {

// The texts live as long as the DebugTypes that gave them.
struct Declaration {
  const char* folder = nullptr;
  const char* file = nullptr;
  std::uint32_t line = 0;

  [[nodiscard]] SourceLocation location() const;
  // False in the system's headers and in ours, and if the file is not known.
  [[nodiscard]] bool is_users() const;
};

// Without typedefs and qualifiers. A reference is a pointer, and an enumeration is an integer.
struct DebugType {
  // kBytes is all that cannot be taken apart: a union, void, a type that is only declared.
  enum class Kind : std::uint8_t { kBytes, kSigned, kUnsigned, kBool, kFloat, kPointer, kArray, kStruct };
  struct Member {
    std::string name;  // Empty for a base class.
    std::uint64_t offset = 0;
    std::uint32_t first_bit = 0;  // Of a bit-field, within the byte at `offset`.
    std::uint32_t bits = 0;
    const DebugType* type = nullptr;
    Declaration declared;

    // False for a base class, and for the standard library's own members, such as a queue's `c`.
    [[nodiscard]] bool is_in_users_paths() const {
      return !name.empty() && ((!name.starts_with('_') && name != "c") || declared.is_users());
    }
  };

  Kind kind = Kind::kBytes;
  std::string name;        // Without its namespace.
  std::uint64_t size = 0;  // 0 if it is not known.
  std::uint64_t alignment = 1;
  bool is_plain = false;  // It holds no pointer, so equal bytes are equal values.
  bool has_vtable = false;
  const DebugType* target = nullptr;  // Of a pointer, or the element of an array.
  std::vector<Member> members;
  std::vector<const DebugType*> arguments;  // Of a template; only those that are types.
  std::map<std::uint64_t, std::string> enumerators;
};

struct GlobalVariable {
  std::string name;
  std::uint64_t offset = 0;  // From the module's base, or from the start of its thread-local variables.
  std::uint64_t size = 0;
  const DebugType* type = nullptr;  // Null if only a symbol tells of it.
  Declaration declared;
  bool is_thread_local = false;
};

struct StackFrame {
  FrameRegisters registers;
  std::uint64_t end = 0;  // The caller's stack pointer.
};

struct LocalVariable {
  std::string name;
  std::uint64_t address = 0;
  const DebugType* type = nullptr;
  Declaration declared;
};

struct TypedPointer {
  std::string name;
  const DebugType* target = nullptr;
};

// Not thread-safe. It is empty if the file cannot be read, or the tool has no libdw.
class DebugTypes {
 public:
  // Reads units until the deadline.
  DebugTypes(const LoadedModule& module, std::chrono::steady_clock::time_point deadline);
  ~DebugTypes();

  [[nodiscard]] bool has_debug_information() const;
  [[nodiscard]] bool was_cut_short() const;
  // Those that can be written to, statics of functions and classes included.
  [[nodiscard]] const std::vector<GlobalVariable>& globals() const;
  // The class whose vtable holds this offset; or null. The table of functions that our ECS keeps beside each
  // system and service counts as its vtable.
  [[nodiscard]] const DebugType* class_of_vtable(std::uint64_t offset);
  // The variable of these functions that most likely points to a struct in so many bytes. If they have none,
  // one of their neighbours' will do, provided that no other struct there has just that size. Otherwise its
  // target is null.
  [[nodiscard]] TypedPointer pointer_in(const std::vector<std::uint64_t>& function_offsets,
                                        std::uint64_t size);
  // Those that lie whole on the stack while this instruction runs.
  [[nodiscard]] std::vector<LocalVariable> locals_at(std::uint64_t offset, const StackFrame& frame);
  // What this instruction's call allocates a block of this size for: the element of a standard allocator, or
  // the only struct of that size that the code around it points to. Otherwise null.
  [[nodiscard]] const DebugType* type_allocated_at(std::uint64_t offset, std::uint64_t size);

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace sametick::harness
