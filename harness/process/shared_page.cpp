#include "process/shared_page.hpp"

#ifdef __linux__

#include <sys/mman.h>
#include <unistd.h>

#include <string_view>

namespace sametick::harness {
namespace {

// It follows the page in its file, so that a child takes no other file for the page.
constexpr std::string_view kPageMark = "sametick page, layout 1";

void* map_page(int descriptor) {
  void* data = mmap(nullptr, SharedPage::kBytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  return data == MAP_FAILED ? nullptr : data;
}

}  // namespace

SharedPage::SharedPage() : descriptor_(memfd_create(kName, MFD_CLOEXEC)) {
  if (pwrite(descriptor_, kPageMark.data(), kPageMark.size(), kBytes) == std::ssize(kPageMark))
    data_ = map_page(descriptor_);
}

SharedPage::~SharedPage() {
  if (data_ != nullptr) munmap(data_, kBytes);
  if (descriptor_ >= 0) close(descriptor_);
}

void* SharedPage::inherited() {
  char mark[kPageMark.size()];
  if (pread(kInheritedDescriptor, mark, sizeof mark, kBytes) != std::ssize(mark)) return nullptr;
  if (std::string_view(mark, sizeof mark) != kPageMark) return nullptr;
  void* data = map_page(kInheritedDescriptor);
  close(kInheritedDescriptor);
  return data;
}

}  // namespace sametick::harness

#else

namespace sametick::harness {

SharedPage::SharedPage() = default;
SharedPage::~SharedPage() = default;
void* SharedPage::inherited() { return nullptr; }

}  // namespace sametick::harness

#endif
