// What a captured launch's folder holds, and all that BOAST's layout can't say about the launch.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/image.hpp"

namespace warpsim::capture {

/// Version 2 adds `cuda`. A manifest without that is written as version 1, which every release can read.
inline constexpr unsigned kManifestVersion = 2;
inline constexpr std::size_t kMaxManifestBytes = 16 << 20;

inline constexpr const char* kManifestFile = "manifest.json";
inline constexpr const char* kProblemSizeFile = "problem_size";
inline constexpr const char* kPtxFile = "program.ptx";
inline constexpr const char* kSourceFile = "program.cl";

/// An allocation. Addresses are kept because they decide which cache sets and DRAM banks are used.
struct Block {
  Address address = 0;
  std::uint64_t size = 0;

  bool holds(Address start, std::uint64_t bytes) const {
    return start >= address && start - address <= size && bytes <= size - (start - address);
  }
};

/// An argument, or other memory that the kernel reaches. Its bytes are in NAME.in, and if written in
/// NAME.out.
struct Item {
  /// A sampler is a value, and so is a null pointer. The file of a `local` holds its size.
  enum class Kind : std::uint8_t { value, local, buffer, image };

  bool is_memory() const { return kind == Kind::buffer || kind == Kind::image; }
  std::string input_file() const { return name + ".in"; }
  std::string output_file() const { return name + ".out"; }

  std::string name;
  std::string type;  ///< In the kernel's language, if known.
  Kind kind = Kind::value;
  std::uint64_t size = 0;
  Address address = 0;   ///< Of memory.
  bool written = false;  ///< The kernel may change it.
  image::Layout layout;  ///< Of an image.
};

/// What only a CUDA launch has. See device::Launch.
struct CudaLaunch {
  std::uint64_t dynamic_local_bytes = 0, stack_limit = 0;
  std::optional<Dim3> cluster_size;
  bool cooperative = false;
  Block heap;
};

struct Manifest {
  std::string kernel;
  std::string entry;  ///< Its name in the PTX.
  std::string build_options;
  std::uint64_t launch = 0;

  unsigned dimensions = 1;
  Dim3 global_offset{0, 0, 0}, global_size{1, 1, 1};
  std::optional<Dim3> local_size;  ///< None if the application left the choice to the device.

  std::vector<Block> blocks;  ///< In order of address.
  Address variables = 0;      ///< Where the program's variables lie, if it has any.
  std::vector<Item> arguments, shared;
  std::optional<CudaLaunch> cuda;

  /// The index of the block that holds an item's bytes, if one does.
  std::optional<std::size_t> block_of(const Item& item) const;
};

std::string to_json(const Manifest& manifest);

// These throw std::runtime_error.

/// The result has passed `validate`.
Manifest parse_manifest(std::string_view json);
/// Checks all that can be checked without the kernel. Names are then safe as files in the launch's folder.
void validate(const Manifest& manifest);

}  // namespace warpsim::capture
