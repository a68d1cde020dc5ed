#include "device/sampled/samples_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zstd.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "device/samples.hpp"
#include "support/descriptors.hpp"
#include "support/json_optional.hpp"

template <>
struct nlohmann::adl_serializer<warpsim::Nanoseconds> {
  static void to_json(json& to, warpsim::Nanoseconds time) { to = time.count(); }
  static void from_json(const json& from, warpsim::Nanoseconds& time) {
    time = warpsim::Nanoseconds(from.get<std::int64_t>());
  }
};

// A change to any of these needs a new heading.
namespace warpsim {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AddressRows, address, bytes, pitch, count)
namespace image {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Format, order, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, shape, format, width, height, depth, layers, row_pitch,
                                   slice_pitch)
}  // namespace image
namespace stats {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, file, line, caller)
}
namespace sampling {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, groups, instructions, sectors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mix, lanes, warps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spot, work, mix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sketch, work, footprint, written, cold_sectors, table_sectors, passes,
                                   near_sectors, far_sectors, novel_share, atomics, queued_atomics, mix,
                                   spots)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Census, work, segments, last_groups, peaks, longest_instructions)
}  // namespace sampling
}  // namespace warpsim

namespace warpsim::device {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transfer, kind, bytes, reads, writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, address, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, dimensions, global_offset, global_size, local_size,
                                   dynamic_local_bytes, cluster_size, cooperative, priority, heap,
                                   stack_limit, overhead)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedBlock, address, size, pieces)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedSlice, first, end, l2_bytes, uses, sides, blocks, is_straggler)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedArgument, kind, value, number, block, layout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedFile, name, hash, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedKernel, ptx, entry, name, build_options, code_hash, files, sites,
                                   is_cuda, variables, lowered)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedLaunch, kernel, arguments, launch, local_size, start, end,
                                   thread_instructions, out_of_bounds, sketch, census, slices)

namespace {

constexpr std::string_view kHeading = "warpsim samples 1\n";
constexpr char kBlobKind = 'B';
/// By the alternatives of SampleEvent.
constexpr std::string_view kEventKinds = "KLT";
constexpr std::uint64_t kRecordHeader = 1 + sizeof(std::uint64_t);

std::string numbered_file(const std::string& folder, unsigned number) {
  return fmt::format("{}/{}.samples", folder, number);
}

[[noreturn]] void damaged() { throw UnfitSamples("they are damaged"); }

std::string compressed(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

}  // namespace

std::vector<std::string> sample_files(const std::string& folder) {
  std::vector<std::string> files;
  while (std::filesystem::exists(numbered_file(folder, files.size())))
    files.push_back(numbered_file(folder, files.size()));
  return files;
}

SamplesOut::SamplesOut(const std::string& folder) {
  for (unsigned number = 0;; ++number) {
    path_ = numbered_file(folder, number);
    const int file = open_aside(path_, O_WRONLY | O_CREAT | O_EXCL);
    if (file < 0 && errno == EEXIST) continue;
    if (file >= 0) close(file);
    break;
  }
  append_to_file(path_, kHeading);
  size_ = kHeading.size();
}

Blob SamplesOut::put(std::string_view bytes) {
  const std::size_t hash = std::hash<std::string_view>()(bytes);
  if (const auto known = blobs_.find(hash); known != blobs_.end()) return known->second;
  return blobs_[hash] = append(kBlobKind, bytes);
}

void SamplesOut::add(const SampleEvent& event) {
  std::string bytes;
  nlohmann::json::to_msgpack(std::visit([](const auto& held) { return nlohmann::json(held); }, event), bytes);
  append(kEventKinds[event.index()], bytes);
}

Blob SamplesOut::append(char kind, std::string_view bytes) {
  const std::string frame = compressed(bytes);
  const std::uint64_t length = frame.size();
  append_to_file(path_, kind + std::string(reinterpret_cast<const char*>(&length), sizeof length) + frame);
  return std::exchange(size_, size_ + kRecordHeader + length);
}

SamplesIn::SamplesIn(const std::string& path)
    : file_(path, std::ios::binary), size_(std::filesystem::file_size(path)), next_(kHeading.size()) {
  std::string heading(kHeading.size(), '\0');
  if (!file_.read(heading.data(), heading.size()) || heading != kHeading)
    throw UnfitSamples("they are not in this version's format");
}

std::pair<char, std::uint64_t> SamplesIn::read_header(std::uint64_t offset) {
  char kind = 0;
  std::uint64_t length = 0;
  file_.seekg(static_cast<std::streamoff>(offset));
  if (!file_.get(kind).read(reinterpret_cast<char*>(&length), sizeof length) ||
      length > size_ - offset - kRecordHeader)
    damaged();
  return {kind, length};
}

std::string SamplesIn::get(Blob blob) {
  constexpr std::uint64_t kLargest = 1 << 30;
  std::string frame(read_header(blob).second, '\0');
  file_.read(frame.data(), static_cast<std::streamsize>(frame.size()));
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kLargest) damaged();
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) != size) damaged();
  return bytes;
}

std::optional<SampleEvent> SamplesIn::next() {
  while (next_ < size_) {
    const auto [kind, length] = read_header(next_);
    const Blob record = std::exchange(next_, next_ + kRecordHeader + length);
    if (kind == kBlobKind) continue;
    try {
      const auto json = nlohmann::json::from_msgpack(get(record));
      switch (kEventKinds.find(kind)) {
        case 0: return json.get<SavedKernel>();
        case 1: return json.get<SavedLaunch>();
        case 2: return json.get<Transfer>();
        default: damaged();
      }
    } catch (const nlohmann::json::exception&) {
      damaged();
    }
  }
  return std::nullopt;
}

}  // namespace warpsim::device
