// Saves one launch to a folder: what it starts from, and then what it leaves.
#pragma once

#include <exception>
#include <filesystem>
#include <map>
#include <set>

#include "capture/manifest.hpp"
#include "device/launch.hpp"

namespace warpsim::capture {

/// What the device is not told about a launch.
struct Origin {
  std::uint64_t launch = 0;
  std::string kernel, build_options, ptx;
  std::string source;  ///< Empty if it is not known.
  /// With each argument's name and type, and for memory its size and whether it may be written.
  std::vector<Item> arguments;
  bool is_cuda = false;
};

/// The functions throw std::runtime_error if the disk refuses.
class Recording {
 public:
  Recording(std::filesystem::path root, Origin origin) : root_(std::move(root)), origin_(std::move(origin)) {}

  /// Call it as the launch starts. What it saves can be replayed, even if the launch never ends. It must then
  /// outlive the launch, which tells it of the other memory that the kernel reaches.
  void save_inputs(device::Launch& launch, const device::AddressSpace& memory);
  void save_outputs(const device::Completion& completion);

 private:
  void describe(const device::Launch& launch);
  void save_other(const std::shared_ptr<device::Allocation>& block);
  device::Range before_access(const std::shared_ptr<device::Allocation>& block, device::Range bytes);
  void save_manifest();
  void make_folder();
  void save(const std::string& name, std::string_view bytes) const;

  /// An item of memory, and where its bytes are.
  struct Kept {
    Item item;
    std::shared_ptr<device::Allocation> allocation;

    std::string_view bytes() const;
  };

  std::filesystem::path root_, folder_;
  Origin origin_;
  Manifest manifest_;
  std::vector<Kept> kept_;
  std::map<Address, std::uint64_t> blocks_;  ///< Their sizes.
  std::set<Address> others_;                 ///< The blocks that are saved whole.
  std::uint64_t reached_ = 0;
  std::exception_ptr error_;  ///< From saving what the kernel reached.
};

}  // namespace warpsim::capture
