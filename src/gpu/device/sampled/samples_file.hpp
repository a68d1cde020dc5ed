// The file of one process's samples: a heading with the format's version, then records. A record is a letter
// for its kind, a length of 8 bytes, and a zstd frame. Events are MessagePack, and name a blob by its
// record's offset.
#pragma once

#include <fstream>
#include <unordered_map>

#include "device/launch.hpp"
#include "device/transfer.hpp"
#include "sampling/work.hpp"

namespace warpsim::device {

using Blob = std::uint64_t;

/// An allocation. What no piece covers is zero, or is not touched.
struct SavedBlock {
  Address address = 0;
  std::uint64_t size = 0;
  std::vector<std::pair<std::uint64_t, Blob>> pieces;  ///< By their offsets.
};

struct SavedSlice {
  std::uint64_t first = 0, end = 0;  ///< The groups whose memory is saved.
  std::uint64_t l2_bytes = 0;        ///< The largest L2 that `uses` can fill, or 0 for any.
  Blob uses = 0;
  std::vector<std::uint8_t> sides;  ///< Of the GPU for which `uses` were noted.
  std::vector<SavedBlock> blocks;
  bool is_straggler = false;
};

struct SavedArgument {
  std::size_t kind = 0;             ///< Its alternative's number in Argument.
  std::vector<std::uint8_t> value;  ///< Of a value.
  std::uint64_t number = 0;         ///< An offset, a local size or a sampler's bits.
  SavedBlock block;                 ///< Without pieces.
  image::Layout layout;
};

struct SavedFile {
  std::string name, hash;
  std::optional<Blob> text;
};

struct SavedKernel {
  Blob ptx = 0;
  std::string entry, name, build_options, code_hash;
  std::vector<SavedFile> files;
  std::vector<stats::Site> sites;
  bool is_cuda = false;
  Address variables = 0;
  std::string lowered;  ///< A digest of what the GPU's limits made of it.
};

struct SavedLaunch {
  std::size_t kernel = 0;  ///< Among those of the file.
  std::vector<SavedArgument> arguments;
  Launch launch;  ///< Without its kernel and arguments.
  stats::Sizes local_size;
  std::int64_t start = 0, end = 0;
  stats::Count thread_instructions = 0, out_of_bounds = 0;
  sampling::Sketch sketch;
  sampling::Census census;
  std::vector<SavedSlice> slices;
};

using SampleEvent = std::variant<SavedKernel, SavedLaunch, Transfer>;

/// It throws std::runtime_error.
class SamplesOut {
 public:
  /// Makes the next file of the folder.
  explicit SamplesOut(const std::string& folder);

  /// Equal bytes are stored once.
  Blob put(std::string_view bytes);
  void add(const SampleEvent& event);

 private:
  Blob append(char kind, std::string_view bytes);

  std::string path_;
  std::uint64_t size_ = 0;
  std::unordered_map<std::size_t, Blob> blobs_;
};

/// It throws UnfitSamples.
class SamplesIn {
 public:
  explicit SamplesIn(const std::string& path);

  std::optional<SampleEvent> next();
  std::string get(Blob blob);

 private:
  std::pair<char, std::uint64_t> read_header(std::uint64_t offset);

  std::ifstream file_;
  std::uint64_t size_, next_;
};

}  // namespace warpsim::device
