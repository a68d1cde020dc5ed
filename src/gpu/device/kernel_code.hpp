// The part of a kernel that only the simulators see.
#pragma once

#include "device/kernel_source.hpp"
#include "device/program.hpp"
#include "exec/program.hpp"
#include "native/code.hpp"

namespace warpsim::device {

struct KernelCode {
  exec::Program program;
  std::vector<unsigned> local_alignments;  ///< For each parameter, if it is a __local pointer.
  AddressSpace memory;                     ///< What its pointers lead into.
  std::shared_ptr<Allocation> variables;   ///< The program's, which its kernels share. Null if it has none.
  std::shared_ptr<const KernelSource> source;
  std::shared_ptr<const std::string> ptx;  ///< Its whole module.
  bool is_cuda = false;
  mutable native::Variants compiled;
};

}  // namespace warpsim::device
