// Asks Linux how much memory is left.
#include "opencl/core/host_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <limits>
#include <new>
#include <string>

namespace warpsim::opencl {
namespace {

constexpr std::size_t kWorthChecking = 32 << 20;
constexpr std::uint64_t kUnlimited = std::numeric_limits<std::int64_t>::max();

/// The number that follows `label` in a file, or with no label the first word.
std::uint64_t number_in(const std::string& path, const std::string& label, std::uint64_t otherwise) {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) continue;
  std::uint64_t number = 0;
  return file >> number ? number : otherwise;
}

std::uint64_t bytes_left() {
  const std::string machine = "/proc/meminfo";
  const std::uint64_t swap = number_in(machine, "SwapFree:", 0) << 10;
  std::uint64_t left = number_in(machine, "MemAvailable:", kUnlimited >> 10) << 10;
  // Containers and batch systems set a limit, on our group or on any above it.
  std::string group;
  for (std::ifstream groups("/proc/self/cgroup"); !group.starts_with("0::/") && groups >> group;) continue;
  for (; group.starts_with("0::"); group.erase(group.find('/') == std::string::npos ? 0 : group.rfind('/'))) {
    const std::string folder = "/sys/fs/cgroup" + group.substr(3);
    const std::uint64_t limit = number_in(folder + "/memory.max", "", kUnlimited);
    left = std::min(left, limit - std::min(limit, number_in(folder + "/memory.stat", "anon", 0)));
  }
  return left + swap;
}

/// Stops counting once it is beyond `enough`.
std::uint64_t absent_bytes(const std::byte* first, std::size_t size, std::uint64_t enough) {
  const auto page = static_cast<std::size_t>(getpagesize());
  auto* start = const_cast<std::byte*>(first - reinterpret_cast<std::uintptr_t>(first) % page);
  std::array<unsigned char, 4096> present{};
  std::uint64_t absent = 0;
  for (std::size_t done = 0; done < size / page && absent <= enough; done += present.size()) {
    const std::size_t count = std::min(present.size(), size / page - done);
    if (mincore(start + done * page, count * page, present.data()) != 0) break;
    absent += page * std::count_if(present.begin(), present.begin() + count,
                                   [](auto bits) { return bits % 2 == 0; });
  }
  return absent;
}

}  // namespace

void require_host_memory(const std::byte* first, std::size_t size) {
  if (size < kWorthChecking) return;
  const std::uint64_t left = bytes_left();
  if (size > left && absent_bytes(first, size, left) > left) throw std::bad_alloc();
}

}  // namespace warpsim::opencl
