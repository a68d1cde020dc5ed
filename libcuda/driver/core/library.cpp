#include "cuda/core/library.hpp"

#include <charconv>
#include <cstdlib>

#include "cuda/core/context.hpp"

namespace warpsim::cuda {
namespace {

/// No code or data lies here, so a handle is never mistaken for the address of a kernel's host function.
constexpr Uint64 kFirstHandle = Uint64{0x4857} << 32;

/// As CUDA does, it stops at the first entry that names no device.
std::vector<unsigned> visible_devices(unsigned count) {
  std::vector<unsigned> indices;
  const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES");
  if (chosen == nullptr || std::string_view(chosen).starts_with("GPU-")) {
    while (indices.size() < count) indices.push_back(indices.size());
    return indices;
  }
  for (std::string_view rest = chosen; !rest.empty();) {
    rest.remove_prefix(std::min(rest.find_first_not_of(", "), rest.size()));
    unsigned index = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), index);
    if (error != std::errc() || index >= count || std::ranges::count(indices, index) != 0) break;
    indices.push_back(index);
    rest.remove_prefix(end - rest.data());
  }
  if (indices.empty() && *chosen != '\0' && *chosen != '-')
    warn(std::string("CUDA_VISIBLE_DEVICES=") + chosen + " names no simulated device; they count from 0");
  return indices;
}

void start_library() {
  runtime::Runtime* below = runtime::start();
  require(below != nullptr, Result::no_device);
  const std::vector<unsigned> indices = visible_devices(below->settings.devices);
  require(!indices.empty(), Result::no_device);
  library().below = below;
  for (const unsigned index : indices) {
    const auto primary = std::make_shared<Context>(library().devices.size());
    publish(primary);
    library().devices.push_back({index, primary});
  }
}

}  // namespace

Library& library() {
  static Library state;
  return state;
}

Thread& this_thread() {
  static thread_local Thread state{};
  return state;
}

Device& device_at(int ordinal) {
  require(static_cast<Size>(ordinal) < library().devices.size(), Result::invalid_device);
  return library().devices[ordinal];
}

PerThreadDefault::PerThreadDefault() : was_(std::exchange(this_thread().has_own_default, true)) {}
PerThreadDefault::~PerThreadDefault() { this_thread().has_own_default = was_; }

void warn(const std::string& message) {
  library().last_warning = message;
  if (runtime::Runtime* below = runtime::start()) below->reporter.warn(message);
}

void fail(Result code) { throw Error{code}; }

void fail(Result code, const std::string& message) {
  warn(message);
  fail(code);
}

void unsupported(const std::string& what) { fail(Result::not_supported, what + " is not supported"); }

Result absent(const char* what) {
  entry([&] { unsupported(what); }, true);
  return Result::not_supported;
}

Handle publish(std::shared_ptr<Object> object, const Context* owner) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Handle handle = reinterpret_cast<Handle>(kFirstHandle + ++library().serial * alignof(std::max_align_t));
  object->handle = handle;
  object->owner = owner;
  library().objects.emplace(handle, std::move(object));
  return handle;
}

/// Its destructor may retire others, so that runs when the table is whole again.
void retire(const Object& object) { const auto last = library().objects.extract(object.handle); }

std::shared_ptr<Object> find_object(Handle handle) {
  const auto found = library().objects.find(handle);
  return found != library().objects.end() ? found->second : nullptr;
}

Result run_entry(void (*body)(const void*), const void* closure, bool starts) {
  if (runtime::the_lock().is_mine()) return Result::unknown;  // A signal handler is exiting.
  const runtime::Call call;
  try {
    if (library().below == nullptr) starts ? start_library() : fail(Result::not_initialized);
    if (this_thread().serial == 0) this_thread().serial = ++library().serial;
    body(closure);
    return Result::success;
  } catch (const Error& error) {
    return error.code;
  } catch (const std::bad_alloc&) {
    return Result::out_of_memory;
  } catch (const std::exception& error) {
    runtime::print_message(error.what());
    return Result::unknown;
  }
}

}  // namespace warpsim::cuda
