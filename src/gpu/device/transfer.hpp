// Bytes that move to, from or within a device, as the device sees them. The data itself moves elsewhere.
#pragma once

#include <optional>
#include <vector>

#include "support/address_rows.hpp"

namespace warpsim::device {

/// What an API has in place of the `transfer` keys.
struct TransferCost {
  std::optional<double> latency, gb_per_s;
};

struct Transfer {
  /// `between_devices` is given to the device that receives the bytes.
  enum class Kind : std::uint8_t { host_to_device, device_to_host, copy, fill, between_devices };

  using Rows = AddressRows;

  Kind kind = Kind::copy;
  std::uint64_t bytes = 0;  ///< Not 0.
  /// On this device, in the order in which the bytes move. Both are empty if the host has both ends.
  std::vector<Rows> reads, writes;
  TransferCost cost;
};

}  // namespace warpsim::device
