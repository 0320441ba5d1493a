// Buffers that stand for memory which something else owns.
#include <tapegrad/tensor/buffer.hpp>

#include <utility>

namespace tapegrad {

// The owner is stored where the elements would be.
Counted<Buffer> Buffer::holding(Owner owner) {
  auto* buffer = new (pool::allocate(sizeof(Buffer) + sizeof(Owner))) Buffer(0);
  new (buffer->elements()) Owner(std::move(owner));
  return Counted(buffer);
}

void Buffer::destroy_holder(Buffer* buffer) {
  std::destroy_at(static_cast<Owner*>(buffer->elements()));
  pool::release(buffer, sizeof(Buffer) + sizeof(Owner));
}

}  // namespace tapegrad
