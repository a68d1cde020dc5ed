// What nvcc's start-up code tells us of a program's kernels and variables. Nothing is loaded until it is
// used.
#include <map>
#include <mutex>
#include <vector>

#include "cudart/frame.hpp"

namespace warpsim::cuda {
namespace {

struct Binary {
  /// Only the first attempt is made.
  Handle library() {
    if (loaded == nullptr && failure == Result::success)
      failure = cuLibraryLoadData(&loaded, image, nullptr, nullptr, 0, nullptr, nullptr, 0);
    check(failure);
    return loaded;
  }

  const void* image;  ///< nvcc's handle points to this.
  Handle loaded = nullptr;
  Result failure = Result::success;
  std::vector<std::pair<void**, const char*>> managed;  ///< Where the host keeps each one's address.
};

struct Registered {
  Binary* binary;
  const char* name;
  Handle kernel = nullptr;
};

struct Registry {
  std::mutex mutex;
  /// By the host's address. A template's kernel may be in several binaries, and any will do.
  std::multimap<const void*, Registered> kernels, variables;
};

Registry& registry() {
  static Registry state;
  return state;
}

Handle kernel_of(Registered& known) {
  if (known.kernel != nullptr) return known.kernel;
  const Result found = cuLibraryGetKernel(&known.kernel, known.binary->library(), known.name);
  check(found == Result::not_found ? Result::invalid_function : found);
  return known.kernel;
}

}  // namespace

Handle kernel_for(const void* function) {
  const std::lock_guard lock(registry().mutex);
  const auto known = registry().kernels.lower_bound(function);
  if (known != registry().kernels.end() && known->first == function) return kernel_of(known->second);
  Handle handle = const_cast<void*>(function);
  const char* name = nullptr;
  require(function != nullptr, Result::invalid_function);
  check(cuFuncGetName(&name, handle));
  return handle;
}

void* host_function_of(Handle function) {
  const std::lock_guard lock(registry().mutex);
  for (const auto& [address, known] : registry().kernels) {
    Handle own = nullptr;
    if (known.kernel != nullptr && cuKernelGetFunction(&own, known.kernel) == Result::success &&
        own == function)
      return const_cast<void*>(address);
  }
  return function;
}

Pointer symbol_address(const void* symbol, Size offset, Size size, Size* whole_size) {
  const std::lock_guard lock(registry().mutex);
  const auto known = registry().variables.find(symbol);
  require(known != registry().variables.end(), Result::invalid_symbol);
  Pointer address = 0;
  Size bytes = 0;
  const Result found =
      cuLibraryGetGlobal(&address, &bytes, known->second.binary->library(), known->second.name);
  check(found == Result::not_found ? Result::invalid_symbol : found);
  require(fits(offset, size, bytes));
  store(whole_size, bytes);
  return address + offset;
}

// NOLINTBEGIN(*-reserved-identifier): nvcc chose these names.
extern "C" {

Binary* __cudaRegisterFatBinary(const void* image) { return new Binary{image}; }
void __cudaRegisterFatBinaryEnd(Binary* /*binary*/) {}

void __cudaUnregisterFatBinary(Binary* binary) {
  const std::lock_guard lock(registry().mutex);
  for (auto* table : {&registry().kernels, &registry().variables})
    std::erase_if(*table, [&](const auto& entry) { return entry.second.binary == binary; });
  if (binary->loaded != nullptr) cuLibraryUnload(binary->loaded);
  delete binary;
}

void __cudaRegisterFunction(Binary* binary, const void* function, const char* /*on_device*/,
                            const char* name) {
  const std::lock_guard lock(registry().mutex);
  registry().kernels.insert({function, {binary, name}});
}

void __cudaRegisterVar(Binary* binary, const void* shadow, const char* /*on_device*/, const char* name) {
  const std::lock_guard lock(registry().mutex);
  registry().variables.insert({shadow, {binary, name}});
}

void __cudaRegisterManagedVar(Binary* binary, void** pointer, const char* /*on_device*/, const char* name) {
  const std::lock_guard lock(registry().mutex);
  binary->managed.emplace_back(pointer, name);
}

/// The host calls it before it first uses a managed variable.
bool __cudaInitModule(Binary* binary) {
  return Result::success == call([&] {
           const std::lock_guard lock(registry().mutex);
           for (; !binary->managed.empty(); binary->managed.pop_back()) {
             const auto [pointer, name] = binary->managed.back();
             check(
                 cuLibraryGetManaged(reinterpret_cast<Pointer*>(pointer), nullptr, binary->library(), name));
             registry().variables.insert({*pointer, {binary, name}});
           }
         });
}

}  // extern "C"
// NOLINTEND(*-reserved-identifier)
}  // namespace warpsim::cuda
