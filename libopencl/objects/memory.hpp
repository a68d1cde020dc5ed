// A memory object: a buffer, a sub-buffer, an image, or a block of shared virtual memory.
#pragma once

#include <optional>

#include "device/launch.hpp"
#include "opencl/objects/context.hpp"
#include "opencl/schedule/residency.hpp"

namespace warpsim::opencl {

inline constexpr cl_mem_flags kKernelAccess = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
inline constexpr cl_mem_flags kHostAccess =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags kHostPointer =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

struct Memory : Handled<cl_mem, CL_INVALID_MEM_OBJECT> {
  struct Mapping {
    void* pointer;
    std::size_t span, bytes;  ///< An image's rows have gaps between them.
    bool writes;
  };

  ~Memory() override;

  /// Gives it `size` bytes: the application's own under CL_MEM_USE_HOST_PTR, and otherwise new ones.
  void allocate(void* host);
  /// Counts `size` against the devices' capacity until it is destroyed.
  void charge();
  /// Makes it a view of a buffer's bytes, with the flags that it inherits.
  void view(const std::shared_ptr<Memory>& buffer, std::size_t origin);

  bool has(cl_mem_flags any) const { return (flags & any) != 0; }
  std::byte* data() const { return allocation->data() + offset; }
  std::size_t offset_of(const void* pointer) const {
    return reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(data());
  }
  /// The object that owns the allocation.
  Memory& root() { return parent ? parent->root() : shared_block ? *shared_block : *this; }
  void require_host_access(bool reads, bool writes) const;

  std::shared_ptr<Context> context;  ///< Null in a shared block, which the context owns.
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  cl_mem_flags flags = 0;
  std::vector<cl_mem_properties> properties;
  std::optional<image::Layout> layout;  ///< Of an image.

  std::shared_ptr<device::Allocation> allocation;
  std::size_t offset = 0, size = 0;  ///< Within the allocation.
  std::shared_ptr<Memory> parent;
  std::shared_ptr<Memory> shared_block;  ///< The one that its host pointer lies in.
  bool charged = false;
  Residency residency;

  std::vector<Mapping> mappings;
  DestructorCallbacks on_destruction;
};

void check_memory_flags(cl_mem_flags flags);
/// Checks the arguments that buffers and images share. The object has no bytes yet.
std::shared_ptr<Memory> make_memory(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, const void* host);

std::shared_ptr<Memory> get_buffer(const std::shared_ptr<Context>& context, cl_mem handle);
std::shared_ptr<Memory> get_image(const std::shared_ptr<Context>& context, cl_mem handle);

}  // namespace warpsim::opencl
