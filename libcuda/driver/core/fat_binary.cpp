#include "cuda/core/fat_binary.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <lz4.h>
#include <zstd.h>

#include <cstring>

#include "cuda/core/cubin.hpp"
#include "cuda/core/library.hpp"

namespace warpsim::cuda {
namespace {

constexpr std::uint32_t kWrapperMagic = 0x466243b1, kFatMagic = 0xba55ed50, kElfMagic = 0x464c457f;
constexpr Size kLongestText = Size{1} << 30;

struct Wrapper {
  std::uint32_t magic, version;
  const char* data;
  const char* const* parts;  ///< In version 2: what was linked into `data`. The list ends in null.
};

struct FatHeader {
  std::uint32_t magic;
  std::uint16_t version, header_bytes;
  Uint64 bytes;
};

struct FatEntry {
  static constexpr std::uint16_t kPtx = 1, kCubin = 2;
  static constexpr Uint64 kLz4 = 0x2000, kZstd = 0x8000, kOneArchitecture = 0x100000;

  std::uint16_t kind, version;
  std::uint32_t header_bytes;
  Uint64 bytes;
  std::uint32_t packed_bytes, options, code_version, architecture;
  Uint64 name, flags, key, unpacked_bytes;
};

void expect_whole(bool holds) {
  if (!holds) fail(Result::invalid_image, "a fat binary is damaged or cut short");
}

template <typename T>
T read_at(const char* bytes, Size size) {
  expect_whole(size >= sizeof(T));
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::string unpack(const FatEntry& entry, const char* payload) {
  std::string text;
  if ((entry.flags & (FatEntry::kLz4 | FatEntry::kZstd)) == 0) {
    text.assign(payload, entry.bytes);
  } else {
    expect_whole(entry.packed_bytes <= std::min(entry.bytes, kLongestText) &&
                 entry.unpacked_bytes <= kLongestText);
    text.resize(entry.unpacked_bytes);
    const Size made = (entry.flags & FatEntry::kZstd) != 0
                          ? ZSTD_decompress(text.data(), text.size(), payload, entry.packed_bytes)
                          : LZ4_decompress_safe(payload, text.data(), entry.packed_bytes, text.size());
    expect_whole(made == text.size());
  }
  return text;
}

/// Machine code runs only within its own generation.
bool runs_on(const FatEntry& entry, unsigned architecture) {
  if ((entry.flags & FatEntry::kOneArchitecture) != 0) return entry.architecture == architecture;
  return entry.architecture <= architecture &&
         (entry.kind == FatEntry::kPtx || entry.architecture / 10 == architecture / 10);
}

/// The newest that the GPU could run, or else the oldest that it couldn't.
auto rank_of(const FatEntry& entry, unsigned architecture) {
  const bool is_exact = (entry.flags & FatEntry::kOneArchitecture) != 0;
  return std::tuple(runs_on(entry, architecture), -std::abs(std::int64_t{entry.architecture} - architecture),
                    is_exact);
}

std::optional<std::string> choose_entry(std::uint16_t kind, const char* bytes, Size size,
                                        unsigned architecture) {
  const auto header = read_at<FatHeader>(bytes, size);
  expect_whole(header.magic == kFatMagic && fits(header.header_bytes, header.bytes, size));
  std::optional<FatEntry> best;
  const char* payload = nullptr;
  bool card_runs_one = false;
  for (Size at = header.header_bytes, end = at + header.bytes; at < end;) {
    const auto entry = read_at<FatEntry>(bytes + at, end - at);
    expect_whole(entry.header_bytes >= sizeof entry && fits(entry.header_bytes, entry.bytes, end - at));
    if (entry.kind == kind && (!best || rank_of(entry, architecture) > rank_of(*best, architecture))) {
      best = entry;
      payload = bytes + at + entry.header_bytes;
    }
    card_runs_one |= runs_on(entry, architecture);
    at += entry.header_bytes + entry.bytes;
  }
  if (!best) return std::nullopt;
  if (!card_runs_one) {
    warn(
        fmt::format("code for sm_{} is chosen, though a real GPU of compute capability {}.{} would refuse it",
                    best->architecture, architecture / 10, architecture % 10));
  }
  return unpack(*best, payload);
}

std::vector<std::string> ptx_in_fat_binary(const Wrapper& wrapper, Size size, unsigned architecture) {
  std::vector<std::string> texts;
  const auto take = [&](const char* bytes) {
    if (const auto text = choose_entry(FatEntry::kPtx, bytes, size, architecture))
      texts.emplace_back(text->c_str());
  };
  take(wrapper.data);
  if (texts.empty() && wrapper.version == 2 && wrapper.parts != nullptr) {
    for (const char* const* part = wrapper.parts; *part != nullptr; ++part) take(*part);
  }
  if (!texts.empty()) return texts;
  const auto cubin = choose_entry(FatEntry::kCubin, wrapper.data, size, architecture).value_or("");
  return ptx_in_cubin(cubin.data(), cubin.size());
}

[[noreturn]] void refuse_machine_code(const void* image, unsigned architecture) {
  Dl_info place{};
  const bool is_in_file = dladdr(image, &place) != 0 && place.dli_fname != nullptr;
  fail(Result::no_binary_for_gpu,
       fmt::format("{0} has machine code but no PTX, which is what is simulated. Build it with nvcc's "
                   "-gencode arch=compute_{1},code=compute_{1}, or make its cubin with -lineinfo",
                   is_in_file ? place.dli_fname : "a CUDA module", architecture));
}

}  // namespace

std::vector<std::string> ptx_in(const void* image, Size size, unsigned architecture) {
  require(image != nullptr);
  const char* bytes = static_cast<const char*>(image);
  // No magic number has a zero byte, and a text may be shorter than one.
  std::uint32_t magic = 0;
  std::memcpy(&magic, bytes, strnlen(bytes, std::min(size, sizeof magic)));
  const bool is_wrapper = magic == kWrapperMagic && size == kUnknownSize;
  if (magic != kFatMagic && magic != kElfMagic && !is_wrapper)
    return {std::string(bytes, size == kUnknownSize ? std::strlen(bytes) : strnlen(bytes, size))};

  const Wrapper wrapper = is_wrapper ? read_at<Wrapper>(bytes, size) : Wrapper{0, 1, bytes};
  auto texts =
      magic == kElfMagic ? ptx_in_cubin(bytes, size) : ptx_in_fat_binary(wrapper, size, architecture);
  if (texts.empty()) refuse_machine_code(image, architecture);
  return texts;
}

}  // namespace warpsim::cuda
