// A GPU of round numbers, so that exact cycles can be worked out by hand and don't move with calibration.
#pragma once

#include <sstream>

#include "config/config.hpp"

namespace warpsim::timing {

inline config::Config round_gpu(const std::string& changes = "") {
  std::istringstream words(R"(
      core.count=1 core.clock_mhz=1000 core.scheduler=gto core.subcores=4 core.max_warps=64 core.max_groups=32
      pipe.alu_latency=4 pipe.alu_interval=2 pipe.fma_latency=5 pipe.fma_interval=2 pipe.fma_count=2
      pipe.special_latency=20 pipe.special_interval=8 pipe.memory_interval=4 pipe.operand_reads=100
      pipe.crossing_latency=0 pipe.load_counters=0 pipe.operand_hold=0 pipe.bank_conflicts=0 pipe.reuse_distance=1 fetch.cache_size=32KiB fetch.miss_interval=20
      control.guard_latency=9 control.branch_interval=2 control.branch_latency=6 control.taken_latency=10
      control.taken_interval=2 control.barrier_latency=12 control.barrier_interval=2 control.barrier_passes=0
      local.latency=20 constant.latency=25 constant.interval=2 constant.outer_latency=50 constant.cache_size=512
      constant.parameter_latency=0 texture.latency=100 texture.interval=8
      l1.latency=30 l1.pass_latency=2 l1.tags_per_cycle=4 l1.fill_cycles=0 l1.mshrs=64 l1.max_writes=64 l1.merge_flits=1000 l1.merge_cycles=0
      l1.tag_banks=1 l1.merge_gap=1000
      crossbar.topology=crossbar crossbar.request_flits=1 crossbar.reply_flits=2 crossbar.queue=16
      crossbar.cluster_request_flits=64 crossbar.cluster_reply_flits=64
      l2.size=64KiB l2.slices=2 l2.partitions=2 l2.ways=2 l2.mapping=linear l2.interleave=128
      l2.home_interleave=128 l2.clock_mhz=1000 l2.latency=200 l2.latency_spread=0 l2.far_latency=100
      l2.read_sectors=2 l2.merged_reads=1 l2.merge_cycles=10 l2.write_clocks=1 l2.min_write_clocks=2
      l2.atomic_clocks=2 l2.atomic_line_clocks=0 l2.atomic_return_clocks=1 l2.mshrs=64 l2.link_flits=64
      dram.channels=1 dram.clock_mhz=1000 dram.bus_width=8 dram.banks=2 dram.row_size=1KiB dram.queue=8
      dram.scheduler=frfcfs dram.write_batch=1 dram.latency=150 dram.activate=15 dram.precharge=10
      dram.activate_interval=6 dram.turnaround=7 dram.refresh_interval=10000 dram.refresh=100
      dispatch.launch_overhead=1000 dispatch.image_overhead=0 dispatch.group_interval=2 dispatch.core_interval=0
      dispatch.seat_interval=0 dispatch.warp_interval=0 dispatch.turnaround=300
      dispatch.placement=round_robin dispatch.neighbours=1 )" +
                           changes);
  std::vector<std::string> overrides;
  for (std::string word; words >> word;) overrides.push_back(word);
  return config::load(config::default_preset, overrides);
}

}  // namespace warpsim::timing
