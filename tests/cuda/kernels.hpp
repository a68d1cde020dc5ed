// PTX for the tests of the driver API.
#pragma once

#include <string>

namespace warpsim::cuda {

inline const std::string kHeader = ".version 8.0\n.target sm_90\n.address_size 64\n";

/// Its kernel is `sums::add<int>(char factor, int* to)`: `to[thread] += factor * step`.
inline const std::string kSums = kHeader + R"(
.global .align 4 .u32 step = 1;
.visible .entry _ZN4sums3addIiEEvcPT_(.param .u8 factor, .param .u64 to) {
  .reg .b32 %r<4>;
  .reg .b64 %rd<3>;
  ld.param.s8 %r0, [factor];
  ld.param.u64 %rd0, [to];
  ld.global.u32 %r1, [step];
  mov.u32 %r2, %tid.x;
  mad.wide.u32 %rd1, %r2, 4, %rd0;
  ld.global.u32 %r3, [%rd1];
  mad.lo.s32 %r3, %r0, %r1, %r3;
  st.global.u32 [%rd1], %r3;
  ret;
})";
inline constexpr const char* kAdd = "_ZN4sums3addIiEEvcPT_";

}  // namespace warpsim::cuda
