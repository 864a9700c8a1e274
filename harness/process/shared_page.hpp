// A page of memory that a parent shares with its child, and can still read after the child has died.
#pragma once

#include <cstddef>

namespace sametick::harness {

class SharedPage {
 public:
  static constexpr std::size_t kBytes = 2048;
  static constexpr int kInheritedDescriptor = 40;
  static constexpr const char* kName = "sametick-shared-page";

  // Holds zeros. Only Linux has such pages: elsewhere data() is null.
  SharedPage();
  SharedPage(const SharedPage&) = delete;
  SharedPage& operator=(const SharedPage&) = delete;
  ~SharedPage();

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

  // In a child: the parent's page, until the process ends. Null if a launcher such as ssh did not pass it on.
  [[nodiscard]] static void* inherited();

 private:
  void* data_ = nullptr;
  int descriptor_ = -1;
};

}  // namespace sametick::harness
