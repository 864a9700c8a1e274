#include "sametick/ecs/buffer.hpp"

#include <algorithm>
#include <cstring>

#include "fail.hpp"
#include "sametick/list.hpp"

namespace sametick::detail {

void RawBuffer::reserve(std::size_t count, std::size_t element_bytes) {
  if (count <= capacity) return;
  if (count > SIZE_MAX / 2 / element_bytes) throw std::bad_alloc();
  count = std::max(count, 2 * capacity);
  void* grown = ::operator new(count * element_bytes);
  if (size != 0) std::memcpy(grown, data, size * element_bytes);
  ::operator delete(data);
  data = grown;
  capacity = count;
}

void RawBuffer::assign(const void* from, std::size_t count, std::size_t element_bytes) {
  size = 0;
  if (count != 0) std::memcpy(extend(count, element_bytes), from, count * element_bytes);
}

std::byte* RawBuffer::extend(std::size_t count, std::size_t element_bytes) {
  reserve(size + count, element_bytes);
  return static_cast<std::byte*>(data) + std::exchange(size, size + count) * element_bytes;
}

std::byte* RawBuffer::open_gap(std::size_t position, std::size_t element_bytes) {
  if (position > size) fail_buffer_index(position, size);
  const std::size_t after = (size - position) * element_bytes;
  std::byte* gap = extend(1, element_bytes) - after;
  std::memmove(gap + element_bytes, gap, after);
  return gap;
}

void RawBuffer::erase(std::size_t position, std::size_t count, std::size_t element_bytes) {
  std::byte* gap = static_cast<std::byte*>(data) + position * element_bytes;
  size -= count;
  std::memmove(gap, gap + count * element_bytes, (size - position) * element_bytes);
}

void RawBuffer::release() {
  ::operator delete(data);
  *this = {};
}

void fail_list_capacity(std::size_t wanted, std::size_t capacity) {
  fail({"a List or Text with room for ", std::to_string(capacity), " cannot hold ", std::to_string(wanted)});
}

void fail_buffer_index(std::size_t index, std::size_t size) {
  fail({"element ", std::to_string(index), " is beyond a buffer of ", std::to_string(size)});
}

}  // namespace sametick::detail
