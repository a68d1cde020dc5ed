"""Cases for asynchronous copies and mbarriers."""
import math
from collections.abc import Iterator
from dataclasses import replace

from case import B, C, Case, flavours_of
from cuda_driver import Tensor

# It gives up, so that a wrong count of bytes hangs no GPU. The output says whether it did.
WAIT = ("{ mov.u32 r5, 0; poll: mbarrier.test_wait.parity.shared.b64 p, [bar], 0; add.u32 r5, r5, 1;"
        "setp.lt.and.u32 q, r5, 20000, !p; @q bra poll; "
        "} selp.b32 r5, 1, 0, p; st.global.b32 [result+32768], r5;")
SIGNALS = "mbarrier::complete_tx::bytes"
FINISH = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
PEER = "xor.b32 r0, group, 1; mapa.shared::cluster.u32 r1, tile, r0; mapa.shared::cluster.u32 r2, bar, r0;"


def expect(size: int) -> str:
    return f"@first mbarrier.arrive.expect_tx.shared.b64 _, [bar], {size};"


def plain_copies() -> Iterator[Case]:
    places = f"mad.lo.u32 r0, id, 48, tile; mad.wide.u32 x0, id, 80, in; add.u64 x0, x0, {C};"
    for cache, size, last in [("ca", 4, ""), ("ca", 8, ", r1"), ("ca", 16, ", p"), ("cg", 16, ""),
                              ("cg", 16, ", r1"),
                              ("cg", 16, ", 0")]:
        instruction = f"cp.async.{cache}.shared.global [r0+16], [x0+32], {size}{last};"
        yield Case(instruction, f"{places} rem.u32 r1, id, {size + 1}; setp.lt.u32 p, r1, 8; {instruction}"
                   "cp.async.commit_group; cp.async.wait_group 0; DUMP")
    copy = f"{places} cp.async.cg.shared.global [r0], [x0], 16;"
    yield Case("cp.async.mbarrier.arrive", f"{copy} cp.async.mbarrier.arrive.shared.b64 [bar]; bar.sync 0;"
               f"@first mbarrier.arrive.shared.b64 _, [bar]; {WAIT} DUMP")
    yield Case("cp.async.mbarrier.arrive.noinc", "@first mbarrier.inval.shared.b64 [bar];"
               f"@first mbarrier.init.shared.b64 [bar], 32; bar.sync 0; {copy}"
               f"cp.async.mbarrier.arrive.noinc.shared.b64 [bar]; {WAIT} DUMP")


def barriers() -> Iterator[Case]:
    case = Case("mbarrier", "", threads=1)
    steps = ["arrive.noComplete.shared.b64 x0, [bar+8], 2; mbarrier.pending_count.b64 d30, x0",
             "expect_tx.shared.b64 [bar+8], 100", "arrive_drop.shared.b64 x0, [bar+8]",
             "arrive.shared.b64 x0, [bar+8], 2", "complete_tx.shared.b64 [bar+8], 60",
             "complete_tx.shared.b64 [bar+8], 40", "complete_tx.shared.b64 [bar+8], 16",
             "arrive_drop.noComplete.shared.b64 x0, [bar+8], 2; mbarrier.pending_count.b64 d31, x0",
             "arrive.expect_tx.shared.b64 x0, [bar+8], 16", "arrive.b64 x0, [x1+8]",
             "arrive.b64 x0, [x1+8], 2"]
    case.body = "cvt.u64.u32 x1, bar; cvta.shared.u64 x1, x1; mbarrier.init.shared.b64 [bar+8], 5;"
    for index, step in enumerate(steps):
        case.body += (f"mbarrier.{step}; mbarrier.test_wait.shared.b64 p, [bar+8], x0; selp.b32 d0, 1, 0, p;"
                      "mbarrier.test_wait.parity.b64 p, [x1+8], 0; selp.b32 d1, 1, 0, p;" +
                      case.stores("d", 2, 2 + 2 * index))
    case.body += "st.global.v2.b32 [result], {d30, d31};"
    yield case
    yield Case("mbarrier.arrive.shared::cluster",
               f"{PEER} @first mbarrier.arrive.release.cluster.shared::cluster.b64 _, [r2]; {WAIT}",
               groups=2, cluster=2)
    yield Case("elect", "mov.u32 d0, 99; mov.u32 d1, 9; setp.lt.u32 q, id, 5; @q bra over; "
               "elect.sync d0|p, 0xffffffe0;"
               "selp.b32 d1, 1, 0, p; over: st.global.b32 [result], d0; st.global.b32 [result+128], d1;")


def bulk_copies() -> Iterator[Case]:
    load = f"cp.async.bulk.shared::cluster.global.{SIGNALS}"
    yield Case("bulk load", f"{expect(32 * 208)} bar.sync 0; mad.lo.u32 r0, id, 256, tile;"
               f"mad.wide.u32 x0, id, 400, in; {load} [r0], [x0+{C}], 208, [bar]; {WAIT} DUMP")
    yield Case("bulk multicast",
               f"{expect(2048)} mad.lo.u32 r0, group, 2048, tile; .reg .b16 both; mov.b16 both, 3;"
               f"@first {load}.multicast::cluster [r0], [in+{C}], 1024, [bar], both; {WAIT} DUMP", groups=2,
               cluster=2)
    yield Case("bulk store",
               f"@first cp.async.bulk.global.shared::cta.bulk_group [out+48], [tile+16], 5008; {FINISH}")
    between = f"shared::cluster.shared::cta.{SIGNALS}"
    for instruction in (f"cp.async.bulk.{between}", f"cp.reduce.async.bulk.{between}.max.s32",
                        f"cp.reduce.async.bulk.{between}.add.u64"):
        yield Case(instruction, f"{PEER} {expect(1040)} @first {instruction} [r1+32], [tile+{B}], 1040, [r2];"
                   f"{WAIT} DUMP", groups=2, cluster=2)
    for instruction, value in ((f"st.async.weak.shared::cluster.{SIGNALS}.v2.b32", "{id, group}"),
                               (f"red.async.relaxed.cluster.shared::cluster.{SIGNALS}.add.u64", "x0")):
        yield Case(instruction,
                   f"{PEER} {expect(256)} mad.lo.u32 r1, id, 8, r1; mul.wide.u32 x0, id, 0xfedcba98;"
                   f"{instruction} [r1], {value}, [r2]; {WAIT} DUMP", groups=2, cluster=2)
    for update in ("add.noftz.f16", "min.f16", "max.bf16", "add.noftz.bf16", "add.f32", "add.f64", "add.u64",
                   "min.s32", "max.s64", "inc.u32", "xor.b64"):
        kind = update.split(".")[-1]
        yield Case(f"bulk store {update}",
                   f"@first cp.reduce.async.bulk.global.shared::cta.bulk_group.{update} "
                   f"[out+16], [tile], 528; {FINISH}", (kind, kind, kind), groups=flavours_of(kind)
                   if "f" in kind else 1)


def box_bytes(tensor: Tensor) -> int:
    element = int(tensor.type.removesuffix("_ftz").lstrip("bfstu")) // 8
    if tensor.corners:
        return element * math.prod(tensor.box)
    sides = [tensor.box[0]] + [-(-side // step) for side, step in zip(tensor.box[1:], tensor.steps[1:])]
    if tensor.interleave:
        sides[-2] = 1
    return math.prod(sides) * (8 << tensor.interleave if tensor.interleave else element)


def place_text(tensor: Tensor, at: tuple[int, ...]) -> tuple[str, str]:
    return f"{len(tensor.sizes)}d", "[map, {" + ", ".join(map(str, at)) + "}]"


def tensor_load(tensor: Tensor, at: tuple[int, ...], to: int = 0, offsets: str = "",
                before: str = "") -> Case:
    rank, place = place_text(tensor, at)
    mode = ".im2col" if tensor.corners else ""
    return Case(f"tensor load {tensor} at {at} to {to}{offsets}", f"{before} {expect(box_bytes(tensor))}"
                f"@first cp.async.bulk.tensor.{rank}.shared::cluster.global{mode}.{SIGNALS} [tile+{to}], "
                f"{place}, [bar]"
                f"{offsets}; {WAIT} DUMP", tensor=tensor)


def tensor_store(tensor: Tensor, at: tuple[int, ...], update: str = "") -> Case:
    rank, place = place_text(tensor, at)
    mode = ".im2col_no_offs" if tensor.corners else ""
    return Case(f"tensor store{update} {tensor} at {at}",
                f"@first cp{'.reduce' if update else ''}.async.bulk.tensor."
                f"{rank}.global.shared::cta{update}{mode}.bulk_group {place}, [tile+128]; {FINISH}",
                tensor=tensor)


def tensor_copies() -> Iterator[Case]:
    matrix = Tensor("f16", (93, 50), (208,), (8, 20))
    for swizzle, width in [(0, 72), (1, 16), (2, 32), (3, 64), (3, 32), (2, 8)]:
        tensor = replace(matrix, box=(width, 20), swizzle=swizzle)
        yield tensor_load(tensor, (8, 3))
        yield tensor_load(tensor, (-8, -2), to=384)
        yield tensor_load(tensor, (88, 41))
        yield tensor_store(tensor, (88, 41))
    for kind in ("f16", "bf16", "f32", "f64", "f32_ftz", "tf32", "tf32_ftz"):
        yield tensor_load(Tensor(kind, (21, 50), (208,), (24, 60), fills_with_nan=True), (0, -1))
    yield tensor_store(Tensor("tf32", (21, 50), (208,), (24, 60)), (0, 0))
    for tensor, at in [
            (Tensor("u8", (1001,), (), (256,)), (896,)),
            (Tensor("u32", (10, 9, 8), (48, 480), (8, 4, 5)), (4, 7, 4)),
            (Tensor("u64", (6, 5, 4, 3), (64, 320, 1280), (4, 5, 3, 3), steps=(1, 2, 1, 2)), (2, 1, 2, 0)),
            (Tensor("u16", (40, 3, 4, 5, 3), (80, 240, 960, 4800), (32, 2, 3, 2, 2), 2), (16, 2, 0, 4, 1)),
            (Tensor("u16", (8, 5, 4), (256, 1280), (8, 3, 2), interleave=1), (2, 3, 1)),
            (Tensor("u16", (8, 5, 4, 3), (256, 1280, 5120), (8, 3, 2, 2), 2, interleave=1), (2, 1, 1, 1)),
            (Tensor("u32", (7, 5, 4, 3), (256, 1280, 5120), (4, 3, 2, 2), 1, interleave=2), (5, 1, 1, 0))]:
        yield tensor_load(tensor, at)
        yield tensor_store(tensor, at)
    yield tensor_load(Tensor("u32", (40, 9), (160,), (16, 4), steps=(2, 1)), (4, 1))
    for kind, update in [("f16", "add"), ("bf16", "max"), ("f32", "add"), ("f32_ftz", "add"), ("s32", "min"),
                         ("u32", "min"), ("u64", "add"), ("u32", "xor")]:
        yield tensor_store(Tensor(kind, (21, 50), (208,), (16, 60), swizzle=3 if "64" in kind else 0), (8, 4),
                           f".{update}")
    images = Tensor("u16", (24, 7, 6, 3), (48, 336, 2016), (32, 50), 2, corners=((-1, -2), (-1, 0)))
    yield tensor_load(images, (0, 2, -1, 0), offsets=", {0, 0}")
    yield tensor_load(images, (8, -1, 3, 2), offsets=", {2, 1}")
    yield tensor_load(replace(images, steps=(1, 2, 3, 1)), (0, 1, -2, 0), offsets=", {1, 1}")
    yield tensor_load(Tensor("u16", (8, 30, 4), (16, 480), (8, 64), corners=((-2,), (1,))), (0, 20, 0),
                      offsets=", {3}")
    yield tensor_store(replace(images, corners=((0, 0), (0, 0))), (0, 2, 1, 0))

    changes = ["global_address.shared::cta.b1024.b64 [r0], x0", "global_dim.shared::cta.b1024.b32 [r0], 1, 9",
               "global_stride.shared::cta.b1024.b64 [r0], 0, 320",
               "box_dim.shared::cta.b1024.b32 [r0], 0, 16",
               "box_dim.shared::cta.b1024.b32 [r0], 1, 10", "swizzle_mode.shared::cta.b1024.b32 [r0], 1",
               "elemtype.shared::cta.b1024.b32 [r0], 10", "fill_mode.shared::cta.b1024.b32 [r0], 1"]
    before = (f"add.u32 r0, tile, {32 << 10}; mad.wide.u32 x0, id, 4, map; ld.b32 r1, [x0]; "
              "mad.lo.u32 r2, id, 4, r0;"
              "st.shared.b32 [r2], r1; bar.sync 0; add.u64 x0, in, 4096;" +
              "".join(f"@first tensormap.replace.tile.{change};" for change in changes) +
              "bar.sync 0; add.u64 map, out, 49152; "
              "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic."
              "release.gpu.sync.aligned [map], [r0], 128; "
              "fence.proxy.tensormap::generic.acquire.gpu [map], 128;")
    case = tensor_load(matrix, (8, 3), before=before)
    yield replace(case, name="tensormap.replace", body=case.body + "st.global.b32 [result+49152], 0;")


def copy_cases() -> Iterator[Case]:
    for family in (plain_copies, barriers, bulk_copies, tensor_copies):
        yield from family()
