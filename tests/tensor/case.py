"""A case is a piece of PTX, the kernel around it, and its inputs.

A work-group's input has three parts, of the case's three types, at A, B and C. The kernel starts with the
first two in shared memory, at `tile`. Its output starts as the third. Each work-group has another
flavour of numbers.
"""
import functools
import random
from dataclasses import dataclass

from cuda_driver import Tensor

A, B, C, INPUT_BYTES, OUTPUT_BYTES = 0, 12 << 10, 44 << 10, 108 << 10, 64 << 10
FLAVOURS = ("bits", "whole", "near_one", "spread", "tiny", "huge", "sparse", "special")
# Bits of the exponent and of the fraction.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "tf32": (8, 23), "f32": (8, 23), "f64": (11, 52), "e4m3": (4, 3),
          "e5m2": (5, 2)}


@dataclass
class Case:
    name: str
    body: str
    types: tuple[str, str, str] = ("b32", "b32", "b32")
    threads: int = 32
    groups: int = 1
    tensor: Tensor | None = None  # Its map is at `map`. It lies in the output, if the case is a store.
    cluster: int = 1
    directives: str = ""

    def kernel(self) -> str:
        directive = f".reqnctapercluster {self.cluster}" if self.cluster > 1 else self.directives
        meet = "barrier.cluster.arrive; barrier.cluster.wait;" if self.cluster > 1 else "bar.sync 0;"
        return f""".entry k(.param .u64 input, .param .u64 output, .param .align 64 .b8 tensor[128])
{directive} {{
.shared .align 1024 .b8 room[{C + 64}];
.reg .b32 a<16>, b<16>, d<128>, r<8>, id, group, tile, bar; .reg .pred p, q, first;
.reg .b64 xa<8>, xb<4>, xd<4>, x<4>, in, out, mine, result, map;
mov.u32 id, %tid.x; mov.u32 group, %ctaid.x; setp.eq.u32 first, id, 0;
mov.u32 tile, room; add.u32 bar, tile, {C};
ld.param.u64 in, [input]; mad.wide.u32 in, group, {INPUT_BYTES}, in; mad.wide.u32 mine, id, 8, in;
ld.param.u64 out, [output]; mad.wide.u32 out, group, {OUTPUT_BYTES}, out; mad.wide.u32 result, id, 4, out;
mov.u64 map, tensor; cvta.param.u64 map, map;
{self.copy_loop("global", "shared", "in", C) if "tile" in self.body else ""}
{"@first mbarrier.init.shared.b64 [bar], 1; fence.proxy.async;" if self.uses_async_proxy() else ""} {meet}
{self.body.replace("DUMP", meet + self.copy_loop("shared", "global", "out", 16 << 10))}
{meet}
}}"""

    def uses_async_proxy(self) -> bool:
        return any(word in self.body for word in ("bar", "bulk", "wgmma"))

    def copy_loop(self, source: str, target: str, far: str, size: int) -> str:
        place = {"global": "x3", "shared": "r6"}
        return (f"{{ .reg .b32 w<4>; mul.lo.u32 r7, id, 16; more: add.u32 r6, tile, r7;"
                f"mad.wide.u32 x3, r7, 1, {far};"
                f"ld.{source}.v4.b32 {{w0, w1, w2, w3}}, [{place[source]}];"
                f"st.{target}.v4.b32 [{place[target]}], {{w0, w1, w2, w3}};"
                f"add.u32 r7, r7, {16 * self.threads}; setp.lt.u32 q, r7, {size}; @q bra more; }}")

    def inputs(self, group: int) -> bytes:
        ends = (A, B, C, INPUT_BYTES)
        return b"".join(pool(self.types[part], FLAVOURS[group], part)[:ends[part + 1] - ends[part]]
                        for part in range(3))

    def loads(self, name: str, part: int, count: int) -> str:
        """Fills registers from a part of the input. Their names start with x if they have 64 bits."""
        if name.startswith("x"):
            return "".join(f"ld.global.b64 {name}{i}, [mine+{part + 8 * self.threads * i}];"
                           for i in range(count))
        return "".join(f"ld.global.b32 {name}{i}, [mine+{part + 8 * self.threads * (i // 2) + i % 2 * 4}];"
                       for i in range(count))

    def stores(self, name: str, count: int, first: int = 0) -> str:
        """Register i goes to row `first + i` of the output, which has a word for each work-item."""
        if name.startswith("x"):
            halves = "".join(f"mov.b64 {{d{2 * i}, d{2 * i + 1}}}, {name}{i};" for i in range(count))
            return halves + self.stores("d", 2 * count, first)
        return "".join(f"st.global.b32 [result+{4 * self.threads * (first + i)}], {name}{i};"
                       for i in range(count))


def flavours_of(kind: str) -> int:
    """Doubles go without NaNs, whose payloads the card passes on and the simulator doesn't."""
    return len(FLAVOURS) - (kind == "f64") if kind in FLOATS else 2


def random_float(exponent_bits: int, fraction_bits: int, flavour: str, part: int,
                 source: random.Random) -> int:
    """Factors are chosen so that their products are at the limits of the sums' type, where they can be."""
    bias, top = (1 << exponent_bits - 1) - 1, (1 << exponent_bits) - 1
    sign, fraction, dice = source.getrandbits(1), source.getrandbits(fraction_bits), source.getrandbits(16)
    reach = bias if part == 2 else bias // 2 + 2
    exponent = {"spread": dice % 25 - 12, "tiny": -reach - dice % 12,
                "huge": reach - dice % 6}.get(flavour, -(dice % 3))
    exponent = min(max(bias + exponent, 0), top - 1)
    if flavour == "whole":
        exponent, fraction = bias + dice % 2, fraction >> fraction_bits - 1 << fraction_bits - 1
    elif flavour == "sparse" and dice >> 13 != 0:
        exponent, fraction = 0, fraction if dice >> 11 == 4 else 0
    elif flavour == "special" and dice >> 11 == 0:
        exponent, fraction = [(0, 0), (top, 0), (top, 0), (top, (1 << fraction_bits) - 1)][dice >> 9]
    return (sign << exponent_bits | exponent) << fraction_bits | fraction


@functools.cache
def pool(kind: str, flavour: str, part: int) -> bytes:
    """A prime number of values, over and over. No version of Python changes `getrandbits`."""
    source = random.Random(3 * FLAVOURS.index(flavour) + part)
    if kind in FLOATS and flavour != "bits":
        size = (sum(FLOATS[kind]) + 1) // 8
        values = [random_float(*FLOATS[kind], flavour, part, source).to_bytes(size, "little")
                  for _ in range(1021)]
    elif kind == "s32" and flavour != "bits":  # Near the limits, where sums saturate.
        values = [(0x7fff0000 + source.getrandbits(17)).to_bytes(4, "little") for _ in range(1021)]
    else:
        values = [source.getrandbits(8 * 32749).to_bytes(32749, "little")]
    data = b"".join(values)
    return data * (OUTPUT_BYTES // len(data) + 1)
