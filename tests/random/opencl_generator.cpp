// Random OpenCL C. Signed values are only compared, shifted right, divided, converted and kept small, so
// that they can't overflow.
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
    {"third", {"mad_hi", "mad_sat", "bitselect", "select"}},
    {"wide_edge",
     {"0ul", "1ul", "0xfffffffful", "0x100000000ul", "(ulong)LONG_MAX", "(ulong)LONG_MIN", "ULONG_MAX"}},
    {"real_edge", {"0.0f", "-0.0f", "0x1p-140f", "0x1p31f", "-0x1p31f", "0x1p32f", "0x1p63f", "FLT_MAX"}},
    {"whole", {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"}},
    {"divide", {"QUOTIENT", "REMAINDER"}},
    {"sign", {"^ 0x80000000u", "& 0x7fffffffu", "| 0x80000000u", "+ 0x80000000u", "& 0x7f800000u"}},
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
      "(`u` * `u` + `u`)",
      "(uint)`divide`(`whole`, `u`, `u` & `edge`)",
      "(uint)`third`((int)`u`, (int)`u`, (int)`u`)",
      "(uint)abs_diff((int)`u`, (int)`u`)",
      "(uint)abs((`narrow`)`u`)",
      "(uint)convert_`whole`_sat`round`(`f`)",
      "TRUNCATED(`narrow`, `f`)",
      "(as_uint(`carried`) `sign`)",
      "as_uint(`b`)",
      "(uint)(int)`h`.s`8`",
      "`node`.words[`4`]",
      "node.words[`u` % 4]",
      "(uint)node.bytes[`u` % 16]",
      "`node`.three.z",
      "(uint)`item`.colour.s`3`",
      "(uint)`item`.after",
      "corners[`u` % 3].s`3`",
      "(uint)AFTER_NEXT(`u` % 3).place.s`3`",
      "middle[(int)(`u` % 64) - `64`]",
      "(middle[at + `9`] - middle[at + step] + middle[at + step + step - `9`])"}},
    // A float that holds any bits, and is only moved.
    {"carried",
     {"carried", "as_float(`u`)", "as_float(as_uint(`carried`) `sign`)", "(`if` ? `carried` : `carried`)",
      "select(`carried`, `carried`, `u`)"}},
    {"b",
     {"b", "as_uchar4(`u`)", "(`b` `op` `b`)", "(`b` >> `b`)", "(`b`).wxxz", "`builtin`(`b`, `b`)",
      "`third`(`b`, `b`, `b`)", "as_uchar4(as_char4(`b`) `less` as_char4(`b`))",
      "convert_uchar4_sat((`h`).odd)", "shuffle(`b`, `b`)", "((global const uchar16*)in)[`u` % 64].s05af",
      "(`b` / (`b` | (uchar4)1))"}},
    {"h",
     {"h", "as_short8(`v`)", "convert_short8(as_char8(`l`))", "(`h` ^ `h`)", "(`h` >> (short)`16`)",
      "`builtin`(`h`, `h`)", "(`h` `less` `h` ? `h` : `h`)", "(`h`).s70351122",
      "vload8(`u` % 60, (global const short*)in + `8`)"}},
    {"node",
     {"node", "changed(`node`, `u`)", "changed_apart(`node`, `u`)", "((global const Node*)in)[`u` % 64]",
      "((Node){.words = {`u`, `edge`, u`5`, `u`}})", "(`if` ? `node` : `node`)"}},
    {"item", {"items[`u` % 2]", "AFTER_NEXT(`u` % 3)", "item_of(`b`, `u`)", "painted_apart(`item`, `u`)"}},
    {"l",
     {"l`3`",
      "(ulong)`u`",
      "(ulong)(int)`u`",
      "(`l` `op` `l`)",
      "(`l` `op` `18446744073709551615`ul)",
      "(`l` << `u`)",
      "(`l` >> `64`)",
      "(ulong)((long)`l` >> `u`)",
      "(`l` / (`l` | 1))",
      "(ulong)((long)`l` % 1`999`)",
      "`builtin`(`l`, `l`)",
      "upsample(`u`, `u`)",
      "(`if` ? `l` : `l`)",
      "((ulong)`u` * `u`)",
      "`wide_edge`",
      "`third`(`l`, `l`, `l`)",
      "(ulong)`builtin`((long)`l`, (long)`l`)",
      "(ulong)`divide`(`whole`, `l`, `l` & `wide_edge`)",
      "clz(`l`)",
      "`node`.tagged.value"}},
    {"f",
     {"f`2`", "`50`.`99`f", "(float)(short)`u`", "convert_float`round`(`u`)", "(`f` + `f`)", "(`f` - `f`)",
      "(`f` * `f`)", "fma(`f`, `f`, `f`)", "(- `f`)", "fabs(`f`)", "floor(`f`)", "(`if` ? `f` : `f`)",
      "(float)`d`", "`real_edge`", "convert_float`round`((long)`l`)"}},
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
     {"u`5` += `u`;\n",
      "u`5` ^= `u`;\n",
      "u`5` = `u`;\n",
      "l`3` += `l`;\n",
      "f`2` = fmin(fmax(`f`, -1e5f), 1e5f);\n",
      "v += `v`;\n",
      "mine[`u` % 8] = `u`;\n",
      "own[`u` % 4] += `u`;\n",
      "((global uchar*)own)[`u` % 16] = `u`;\n",
      "atomic_add(out + `4`, `u`);\n",
      "atomic_max(out + 4 + `u` % 4, `u`);\n",
      "atomic_xor(&total, `u`);\n",
      "ADD_BY_RETRIES(out + `4`, `u`)\n",
      "ADD_BY_RETRIES(&retried, `u`)\n",
      "node = `node`;\n",
      "node.bytes[`u` % 16] = `u`;\n",
      "items[`u` % 2] = `item`;\n",
      "carried = `carried`;\n",
      "b = `b`;\n",
      "h = `h`;\n"}},
    {"block",
     {"`simple`", "`simple``block`", "`block``block`", "if (`if`) {\n`block`}\n",
      "if (`if`) {\n`block`} else {\n`block`}\n",
      "for (uint i`#` = 0, n`#` = `u` % 7; i`#` < n`#`; ++i`#`) {\nu`5` += i`#`;\n`block``leave``block`}\n",
      "for (int i`#` = 0; i`#` < `20`; ++i`#`) {\nu`5` += in[i`#` + `9`] * `u`;\n`simple`}\n",
      "for (int i`#` = at; i`#` > -(int)(`u` % 40); i`#` -= step) {\nu`5` += middle[i`#`] ^ middle[i`#` + "
      "`9`];\n`simple`}\n",
      "switch (`u` % 5) {\ncase 0:\n`block`case 1:\n`block`break;\ncase "
      "3:\n`block`break;\ndefault:\n`block`}\n"}},
    {"leave", {"", "if (`if`) break;\n", "if (`if`) continue;\n"}},
    // All of a group's work-items run these together. The tile is written only between two barriers.
    {"together",
     {"`block`", "`block``together`", "`block``together`",
      "u0 += `u`;\nbarrier(CLK_LOCAL_MEM_FENCE);\ntile[lid] = u0;\nbarrier(CLK_LOCAL_MEM_FENCE);\n",
      "u0 += `u`;\nEXCHANGE(out + 7400 + get_group_id(0), u0, u`5`)\n",
      "u1 ^= exchanged(out + 7400 + get_group_id(0), `u`);\n",
      "for (uint i`#` = 0; i`#` < 1 + same % 3; ++i`#`) {\n`together`}\n"}},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

// Other compilers get REFERENCE, which computes the same without what they get wrong: failing divisions,
// `restrict` across barriers, a union with padding, and tables that hold vectors of three or point to
// themselves.
constexpr const char* kOpenClHeader = R"(#pragma OPENCL FP_CONTRACT OFF
#ifndef QUOTIENT
#ifdef REFERENCE
#define restrict
#define OPERAND(fails, x) (fails ? 1 : x)
#define WHOLE uint4 whole;
#define CORNER(...) (uint4)(__VA_ARGS__, 0)
#define AFTER_NEXT(i) listed_item(((i) + 2) % 3)
typedef uint4 Corner;
#else
#define OPERAND(fails, x) x
#define WHOLE
#define CORNER (uint3)
#define AFTER_NEXT(i) ring[i].next->next->item
typedef uint3 Corner;
#endif
#define DIVISIONS(T) \
  bool fails_##T(T a, T b) { return b == 0 || (b < 0 && b == (T)-1 && a == (T)(1ul << (8 * sizeof(T) - 1))); } \
  T quotient_##T(T a, T b) { const T q = a / OPERAND(fails_##T(a, b), b); return fails_##T(a, b) ? a : q; } \
  T remainder_##T(T a, T b) { const T r = a % OPERAND(fails_##T(a, b), b); return fails_##T(a, b) ? a : r; } \
  uint truncated_##T(float f) { const T t = OPERAND(!(f >= 0 && f < 127), f); return f >= 0 && f < 127 ? t : (long)t >> 16 > 0; }
DIVISIONS(char) DIVISIONS(uchar) DIVISIONS(short) DIVISIONS(ushort) DIVISIONS(int) DIVISIONS(uint) DIVISIONS(long) DIVISIONS(ulong)
#define QUOTIENT(T, a, b) quotient_##T(a, b)
#define REMAINDER(T, a, b) remainder_##T(a, b)
#define TRUNCATED(T, f) truncated_##T(f)
#define ADD_BY_RETRIES(p, x) \
  for (uint more = x, seen = 0, old; (old = atomic_cmpxchg(p, seen, seen + more)) != seen;) seen = old;
#define EXCHANGE(p, given, taken) taken += *(p); barrier(CLK_GLOBAL_MEM_FENCE); \
  if (get_local_id(0) == 0) *(p) = given; \
  barrier(CLK_GLOBAL_MEM_FENCE); taken ^= *(p);
uint exchanged(global uint* restrict p, uint x) { uint y = 0; EXCHANGE(p, x, y) return y; }
typedef union { WHOLE struct { char tag; ulong value; } tagged; uint words[4]; uint3 three; uchar bytes[16]; } Node;
Node changed(Node n, uint x) { n.words[x % 4] += x; return n; }
__attribute__((noinline)) Node changed_apart(Node n, uint x) { n.bytes[x % 16] ^= x >> 4; return n; }
typedef struct { uchar3 colour; int3 place; short after; } Item;
Item item_of(uchar4 b, uint x) { Item item = {b.xyz, (int3)(x, 1, b.w), x >> 8}; return item; }
__attribute__((noinline)) Item painted_apart(Item item, uint x) { item.colour.y = x; return item; }
#define ITEM(i) {(uchar3)(i, 2 + i, 3), (int3)(4, 5 * i, -i), 7 - 9 * i}
#ifdef REFERENCE
Item listed_item(int i) { Item item = ITEM(i); return item; }
#else
typedef struct Link { constant struct Link* next; Item item; } Link;
constant Link ring[3] = {{ring + 1, ITEM(0)}, {ring + 2, ITEM(1)}, {ring, ITEM(2)}};
#endif
#endif
kernel void )";

constexpr const char* kOpenClKernel = R"((global uint* restrict out, global const uint* restrict in) {
constant Corner corners[3] = {CORNER(`edge`, `99`, 1), CORNER(`99`, `edge`, 2), CORNER(3, `99`, `edge`)};
const uint id = get_global_id(0), lid = get_local_id(0), size = get_local_size(0), same = in[get_group_id(0)];
global uint* own = out + 8 + 24 * id;
global const uint* middle = in + 120 + same % 8;
const int at = lid % 32, step = same % 5 + 1;
local uint tile[128], total, retried;
uint u0 = id, u1 = in[lid], u2 = same, u3 = `1000`, u4 = in[255 - lid] >> `32`, mine[8] = {1, 2, id, u1};
ulong l0 = u1 * 0x123456789ul, l1 = id, l2 = -same;
float f0 = lid, f1 = (char)u1 * 0.25f;
uint4 v = (uint4)(id, u1, 7, same);
float carried = as_float(u1 | `edge`);
uchar4 b = as_uchar4(u4);
short8 h = as_short8(v);
Node node = {.words = {u1, id, same, u4}};
Item items[2] = {AFTER_NEXT(lid % 3), item_of(b, u1)};
tile[lid] = u4;
if (lid == 0) total = retried = 0;
barrier(CLK_LOCAL_MEM_FENCE);
`together``together``together``together``together``together`barrier(CLK_LOCAL_MEM_FENCE);
own[4] = u0, own[5] = u1, own[6] = u2, own[7] = u3, own[8] = u4, own[9] = total, own[10] = mine[id % 8];
own[11] = retried + as_uint(b) + as_uint(carried) + items[id % 2].colour.y + items[id % 2].place.x + items[1].after;
if (`if`) return;
vstore4(v + as_uint4(h) * 3 + vload4(0, node.words) * 5, 3, own);
((global ulong*)own)[8] = l0, ((global ulong*)own)[9] = l1, ((global ulong*)own)[10] = l2;
own[22] = (int)(f0 * 1024), own[23] = (int)(f1 * 1024);
}
)";

}  // namespace

Case opencl_case(std::uint64_t seed) {
  Grammar grammar(kOpenClRules, seed, 8);
  Case made{std::to_string(seed).insert(0, 1, 'k'), kOpenClHeader, 1 + grammar.below(3),
            1 + grammar.below(100)};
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
