#include "device/device.hpp"

#include "device/engine.hpp"
#include "exec/handlers.hpp"

namespace warpsim::device {

Nanoseconds transfer_time(const config::Config& config, Transfer kind, std::uint64_t bytes) {
  const auto& link = config.transfer;
  // A gigabyte a second is a byte a nanosecond.
  const auto time = [bytes](double latency, double gb_per_s) {
    return Nanoseconds(std::llround(latency + static_cast<double>(bytes) / gb_per_s));
  };
  if (kind == Transfer::host_to_device) return time(link.write_latency, link.write_gb_per_s);
  if (kind == Transfer::device_to_host) return time(link.read_latency, link.read_gb_per_s);
  if (kind == Transfer::between_devices)
    return time(link.read_latency + link.write_latency, link.peer_gb_per_s);
  // A kernel does it, and each byte crosses the memory bus twice.
  const auto bus_bytes = static_cast<double>(config.dram.channels * config.dram.bus_width);
  return time(config.dispatch.launch_overhead, bus_bytes * config.dram.clock_mhz / 1000);
}

Engine::Engine(const config::Settings& settings, ProgressObserver observer)
    : config_(settings.gpu),
      observer_(std::move(observer)),
      handlers_(exec::find_handlers(settings.simd)),
      crew_(settings.threads) {
  if (handlers_ == nullptr) throw config::Error("WARPSIM_SIMD: this processor doesn't have " + settings.simd);
}

LaunchId Engine::start(Launch launch, Nanoseconds at) {
  auto job = std::make_unique<Job>(next_id_, std::move(launch), at, config_);
  if (job->occupancy().groups == 0) {
    throw std::runtime_error("a work-group of kernel " + job->kernel()->name +
                             " doesn't fit a core, for lack of " + std::string(job->occupancy().limit));
  }
  take(std::move(job));
  return next_id_++;
}

Device::Device(const config::Settings& settings, ProgressObserver observer)
    : engine_(settings.mode == config::Mode::functional
                  ? make_functional_engine(settings, std::move(observer))
                  : make_timing_engine(settings, std::move(observer))) {}

Device::~Device() = default;

LaunchId Device::start(Launch launch, Nanoseconds at) { return engine_->start(std::move(launch), at); }

std::optional<Completion> Device::advance(Nanoseconds limit) { return engine_->advance(limit); }

}  // namespace warpsim::device
