// Which GPUs have the matrix and asynchronous instructions, and the newer small floats.
#include <cmath>

#include "lower/translate/forms.hpp"

namespace warpsim::lower {
namespace {

/// An instruction needs the capability if it has the opcode and the modifier. An empty one stands for any.
struct Need {
  std::string_view opcode, modifier;
  int tenths;
};

// clang-format off
constexpr std::array kNeeds{
    Need{"wmma", "", 70}, Need{"wmma", "s32", 72}, Need{"wmma", "m8n8k32", 75}, Need{"wmma", "m8n8k128", 75},
    Need{"wmma", "m16n16k8", 80}, Need{"wmma", "f64", 80}, Need{"wmma", "and", 80},
    Need{"mma", "", 70}, Need{"mma", "m16n8k8", 75}, Need{"mma", "s32", 75}, Need{"mma", "m16n8k16", 80},
    Need{"mma", "m16n8k32", 80}, Need{"mma", "m16n8k64", 80}, Need{"mma", "m16n8k128", 80},
    Need{"mma", "m16n8k256", 80}, Need{"mma", "f64", 80}, Need{"mma", "and", 80},
    Need{"ldmatrix", "", 75}, Need{"movmatrix", "", 75}, Need{"stmatrix", "", 90}, Need{"wgmma", "", 90},
    Need{"setmaxnreg", "", 90}, Need{"tensormap", "", 90}, Need{"prefetch", "tensormap", 90},
    Need{"cp", "", 80}, Need{"cp", "bulk", 90}, Need{"st", "async", 90}, Need{"red", "async", 90},
    Need{"fence", "async", 90}, Need{"fence", "tensormap::generic", 90}, Need{"fence", "mbarrier_init", 90},
    Need{"mbarrier", "", 80}, Need{"mbarrier", "try_wait", 90}, Need{"mbarrier", "expect_tx", 90},
    Need{"mbarrier", "complete_tx", 90}, Need{"mbarrier", "shared::cluster", 90},
    Need{"", "bf16", 80}, Need{"", "bf16x2", 80}, Need{"", "tf32", 80},
    Need{"", "e4m3", 89}, Need{"", "e5m2", 89}, Need{"", "e4m3x2", 89}, Need{"", "e5m2x2", 89},
};
// clang-format on

std::string capability_text(int tenths) {
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

}  // namespace

void check_capability(const Statement& statement, double compute_capability) {
  const int present = static_cast<int>(std::lround(compute_capability * 10));
  int needed = 0;
  for (const Need& need : kNeeds) {
    if (need.tenths > std::max(present, needed) &&
        (need.opcode.empty() || need.opcode == statement.opcode()) &&
        (need.modifier.empty() || statement.is_written_with(need.modifier)))
      needed = need.tenths;
  }
  if (statement.opcode() == "mma" && statement.is_written_with("f64") && !statement.is_written_with("m8n8k4"))
    needed = 90;
  if (needed > present) {
    statement.fail("it needs compute capability " + capability_text(needed) +
                   ", and device.compute_capability is " + capability_text(present));
  }
}

}  // namespace warpsim::lower
