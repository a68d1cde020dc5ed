// Random OpenCL C. Signed values are only compared, shifted right, divided and converted, which can't
// overflow.
#include "random/generators.hpp"
#include "random/grammar.hpp"

namespace warpsim::random_kernels {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
const Rules kOpenClRules{
    {"op", {"+", "-", "*", "&", "|", "^"}},
    {"less", {"<", "<=", "==", "!=", ">", ">="}},
    {"edge",
     {"0u", "1u", "2u", "3u", "8u", "31u", "32u", "255u", "65535u", "0x7fffffffu", "0x80000000u",
      "0xffffffffu"}},
    {"builtin", {"min", "max", "mul_hi", "add_sat", "sub_sat", "hadd", "rhadd", "rotate"}},
    {"narrow", {"char", "uchar", "short", "ushort"}},
    {"round", {"", "_rte", "_rtp", "_rtn"}},
    {"u",
     {"u`5`",
      "u`5`",
      "`edge`",
      "`1000`u",
      "id",
      "lid",
      "same",
      "(`u` `op` `u`)",
      "(`u` `op` `u`)",
      "(`u` `op` `edge`)",
      "(`u` << `u`)",
      "(`u` >> `32`)",
      "(uint)((int)`u` >> `u`)",
      "(`u` / (`u` | 1))",
      "(`u` % 1`90`u)",
      "(uint)((int)`u` / 1`9`)",
      "(uint)((int)`u` % (int)(`u` % 99 + 1))",
      "(`if` ? `u` : `u`)",
      "(uint)`if`",
      "`builtin`(`u`, `u`)",
      "(uint)`builtin`((int)`u`, (int)`u`)",
      "popcount(`u`)",
      "clz(`u`)",
      "(uint)(`narrow`)`u`",
      "(uint)`builtin`((short)`u`, (short)`u`)",
      "(uint)convert_`narrow`_sat((int)`u`)",
      "(uint)`l`",
      "(uint)(`l` >> 32)",
      "(uint)convert_int_sat`round`(`f`)",
      "(uint)convert_long_sat(`d`)",
      "in[`u` % 256]",
      "in[lid + `100`]",
      "(uint)((global const `narrow`*)in)[`u` % 512]",
      "mine[`u` % 8]",
      "mine[`8`]",
      "own[`u` % 4]",
      "tile[`u` % size]",
      "`v`.s`4`",
      "(`u` * `u` + `u`)"}},
    {"l",
     {"l`3`", "(ulong)`u`", "(ulong)(int)`u`", "(`l` `op` `l`)", "(`l` `op` `18446744073709551615`ul)",
      "(`l` << `u`)", "(`l` >> `64`)", "(ulong)((long)`l` >> `u`)", "(`l` / (`l` | 1))",
      "(ulong)((long)`l` % 1`999`)", "`builtin`(`l`, `l`)", "upsample(`u`, `u`)", "(`if` ? `l` : `l`)",
      "((ulong)`u` * `u`)"}},
    {"f",
     {"f`2`", "`50`.`99`f", "(float)(short)`u`", "convert_float`round`(`u`)", "(`f` + `f`)", "(`f` - `f`)",
      "(`f` * `f`)", "fma(`f`, `f`, `f`)", "(-`f`)", "fabs(`f`)", "floor(`f`)", "(`if` ? `f` : `f`)",
      "(float)`d`"}},
    {"d",
     {"(double)f`2`", "(double)(long)`l`", "(`d` * `d`)", "(`d` - `f`)", "(`d` / 1`9`.5)",
      "sqrt(fabs(`d`))"}},
    {"v",
     {"v", "((uint4)(`u`, `u`, u`5`, `edge`))", "(`v` `op` `v`)", "(`v`).wzxy", "vload4(`u` % 60, in + `4`)",
      "convert_uint4(as_uchar4(`u`))", "((global const uint4*)in)[`u` % 64]"}},
    {"if",
     {"((u`5` & 1`9`) > 4)", "(`u` `less` `u`)", "((int)`u` `less` (int)`u`)", "((long)`l` `less` (long)`l`)",
      "(`f` `less` `f`)", "(lid `less` `64`)", "(`u` % 3 == 0)", "(`if` && `if`)", "(`if` || `if`)",
      "(!`if`)"}},
    {"simple",
     {"u`5` += `u`;\n", "u`5` ^= `u`;\n", "u`5` = `u`;\n", "l`3` += `l`;\n",
      "f`2` = fmin(fmax(`f`, -1e5f), 1e5f);\n", "v += `v`;\n", "mine[`u` % 8] = `u`;\n",
      "own[`u` % 4] += `u`;\n", "((global uchar*)own)[`u` % 16] = `u`;\n", "atomic_add(out + `4`, `u`);\n",
      "atomic_max(out + 4 + `u` % 4, `u`);\n", "atomic_xor(&total, `u`);\n"}},
    {"block",
     {"`simple`", "`simple``block`", "`block``block`", "if (`if`) {\n`block`}\n",
      "if (`if`) {\n`block`} else {\n`block`}\n",
      "for (uint i`#` = 0, n`#` = `u` % 7; i`#` < n`#`; ++i`#`) {\nu`5` += i`#`;\n`block``leave``block`}\n",
      "for (int i`#` = 0; i`#` < `20`; ++i`#`) {\nu`5` += in[i`#` + `9`] * `u`;\n`simple`}\n",
      "switch (`u` % 5) {\ncase 0:\n`block`case 1:\n`block`break;\ncase "
      "3:\n`block`break;\ndefault:\n`block`}\n"}},
    {"leave", {"", "if (`if`) break;\n", "if (`if`) continue;\n"}},
    // All of a group's work-items run these together. The tile is written only between two barriers.
    {"together",
     {"`block`", "`block``together`", "`block``together`",
      "u0 += `u`;\nbarrier(CLK_LOCAL_MEM_FENCE);\ntile[lid] = u0;\nbarrier(CLK_LOCAL_MEM_FENCE);\n",
      "for (uint i`#` = 0; i`#` < 1 + same % 3; ++i`#`) {\n`together`}\n"}},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

constexpr const char* kOpenClKernel = R"((global uint* out, global const uint* in) {
const uint id = get_global_id(0), lid = get_local_id(0), size = get_local_size(0), same = in[get_group_id(0)];
global uint* own = out + 8 + 24 * id;
local uint tile[128], total;
uint u0 = id, u1 = in[lid], u2 = same, u3 = `1000`, u4 = in[255 - lid] >> `32`, mine[8] = {1, 2, id, u1};
ulong l0 = u1 * 0x123456789ul, l1 = id, l2 = -same;
float f0 = lid, f1 = (char)u1 * 0.25f;
uint4 v = (uint4)(id, u1, 7, same);
tile[lid] = u4;
if (lid == 0) total = 0;
barrier(CLK_LOCAL_MEM_FENCE);
`together``together``together``together``together``together`barrier(CLK_LOCAL_MEM_FENCE);
own[4] = u0, own[5] = u1, own[6] = u2, own[7] = u3, own[8] = u4, own[9] = total, own[10] = mine[id % 8];
if (`if`) return;
vstore4(v, 3, own);
((global ulong*)own)[8] = l0, ((global ulong*)own)[9] = l1, ((global ulong*)own)[10] = l2;
own[22] = (int)(f0 * 1024), own[23] = (int)(f1 * 1024);
}
)";

}  // namespace

Case opencl_case(std::uint64_t seed) {
  Grammar grammar(kOpenClRules, seed, 8);
  Case made{std::to_string(seed).insert(0, 1, 'k'), "#pragma OPENCL FP_CONTRACT OFF\nkernel void ",
            1 + grammar.below(3), 1 + grammar.below(100)};
  made.text += made.name + grammar.expand(kOpenClKernel);
  return made;
}

Words input_words() {
  std::mt19937 random(1);
  Words words(kInputWords);
  for (std::uint32_t& word : words) word = random();
  return words;
}

}  // namespace warpsim::random_kernels
