"""Kernels that go wrong, wait or take time in known ways.

  scenarios.py NAME...    runs each, and prints the first word of its output and a digest of all
"""
import sys
import zlib

from case import B, Case
from copy_cases import FINISH, SIGNALS, expect
from cuda_driver import Tensor, registers
from vectors import Runner

WAIT = "{ again: mbarrier.try_wait.parity.shared.b64 p, [bar], 0; @!p bra again; }"
COPY = "mad.lo.u32 r0, id, 16, tile; mad.wide.u32 x0, id, 16, in; cp.async.cg.shared.global [r0], [x0], 16;"
COMMIT = "cp.async.commit_group;"
READ_OWN = "ld.shared.b32 d0, [r0]; st.global.b32 [result], d0;"
READ_OTHER = f"xor.b32 r0, r0, 512; {READ_OWN}"
LOAD = ("mov.u32 r0, tile; "
        f"{expect(4096)} @first cp.async.bulk.shared::cluster.global.{SIGNALS} [tile], [in], 4096, [bar];")
STORE = "@first cp.async.bulk.global.shared::cta.bulk_group [out], [tile], 256;"
OVERWRITE = "@first st.shared.b32 [tile+8], 0;"
TENSOR_LOAD = (f"{expect(128)} @first cp.async.bulk.tensor.1d.shared::cluster.global.{SIGNALS} [tile], "
               f"[map, {{0}}], [bar];")
DESCRIBE = "bfe.u32 r0, tile, 4, 14; cvt.u64.u32 x0, r0; or.b64 x0, x0, 0x4000004000010000;"
BEGIN_PRODUCTS = "wgmma.fence.sync.aligned;"
END_PRODUCTS = "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"


def products(count: int, n: int = 64) -> str:
    sums = registers("d", n // 2)
    one = f"wgmma.mma_async.sync.aligned.m64n{n}k16.f32.f16.f16 {sums}, x0, x0, 1, 1, 1, 0, 0;"
    return BEGIN_PRODUCTS + one * count + END_PRODUCTS


def chain(count: int) -> str:
    sums = registers("d", 4)
    one = f"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {sums}, {{a0, a1, a2, a3}}, {{b0, b1}}, {sums};"
    return one * count + "st.global.b32 [result], d0;"


def padded_copy(pitch: int) -> str:
    return (f"shr.u32 r1, id, 2; and.b32 r2, id, 3; shl.b32 r2, r2, 4; mad.lo.u32 r0, r1, {pitch}, tile; "
            "add.u32 r0, r0, r2;"
            "mad.lo.u32 r1, r1, 512, r2; cvt.u64.u32 x0, r1; add.u64 x0, x0, in;"
            "cp.async.cg.shared.global [r0], [x0], 16; cp.async.wait_all;")


def matrix_load(pitch: int) -> str:
    return (f"mad.lo.u32 r0, id, {pitch}, tile; ldmatrix.sync.aligned.m8n8.x2.shared.b16 {{d0, d1}}, [r0];"
            "st.global.b32 [result], d0;")


# A ring of one stage. One work-item frees it for all four warps of the products.
PIPELINE = f"""{DESCRIBE} @first mbarrier.init.shared.b64 [bar+8], 1; bar.sync 0; mov.u32 r4, 0;
setp.lt.u32 q, id, 128; @q bra consumer; setmaxnreg.dec.sync.aligned.u32 40;
setp.ne.u32 q, id, 128; @q bra done;
fill: not.b32 r5, r4; and.b32 r5, r5, 1; {WAIT.replace("[bar], 0", "[bar+8], r5")}
mbarrier.arrive.expect_tx.shared.b64 _, [bar], 8192; mad.wide.u32 x1, r4, 4096, in;
cp.async.bulk.shared::cluster.global.{SIGNALS} [tile], [x1+{B}], 8192, [bar];
add.u32 r4, r4, 1; setp.lt.u32 q, r4, 6; @q bra fill; bra done;
consumer: setmaxnreg.inc.sync.aligned.u32 96; {"".join(f"mov.b32 d{i}, 0;" for i in range(32))}
use: and.b32 r5, r4, 1; {WAIT.replace("[bar], 0", "[bar], r5")} {products(1)}
@first mbarrier.arrive.shared.b64 _, [bar+8]; add.u32 r4, r4, 1; setp.lt.u32 q, r4, 6; @q bra use;
st.global.b32 [result], d0; done:"""

SCENARIOS = {case.name: case for case in [
    Case("copy_waited", f"{COPY} {COMMIT} cp.async.wait_group 0; {READ_OWN} bar.sync 0; {READ_OTHER}",
         threads=64),
    Case("copy_unwaited", f"{COPY} {COMMIT} bar.sync 0; {READ_OWN}"),
    Case("copy_uncommitted", f"{COPY} cp.async.wait_group 0; {READ_OWN}"),
    Case("copy_of_later_group", f"{COMMIT} {COPY} {COMMIT} cp.async.wait_group 1; {READ_OWN}"),
    Case("copy_of_other_warp", f"{COPY} cp.async.wait_all; {READ_OTHER}", threads=64),
    Case("bulk_waited", f"{LOAD} bar.sync 0; {WAIT} {READ_OWN}", threads=64),
    Case("bulk_unwaited", f"{LOAD} bar.sync 0; {READ_OWN} {WAIT}"),
    Case("bulk_unwaited_by_product", f"{LOAD} {DESCRIBE} {products(1)} {WAIT}", threads=128),
    Case("store_waited", STORE + FINISH + OVERWRITE),
    Case("store_by_all_lanes", STORE.replace("@first ", "") + FINISH, threads=32),
    Case("store_unwaited", STORE + OVERWRITE + FINISH),
    Case("too_few_bytes", LOAD.replace("[bar], 4096", "[bar], 8192") + WAIT),
    Case("bad_map", TENSOR_LOAD + WAIT),
    Case("map_of_other_rank", TENSOR_LOAD + WAIT, tensor=Tensor("u8", (128, 4), (128,), (128, 1))),
    Case("bulk_outside", LOAD.replace("[in]", "[in+90000000]") + WAIT),
    Case("lanes_wait_for_each_other", f"setp.eq.u32 q, id, 5; @q bra other; {WAIT} bra over;"
         "other: mbarrier.arrive.shared.b64 _, [bar]; over:" + matrix_load(16)),
    Case("peek", "mbarrier.try_wait.parity.shared.b64 p, [bar], 0; selp.b32 d0, 1, 2, p; "
         "st.global.b32 [result], d0;"),
    Case("pipeline", PIPELINE, ("f16", "f16", "f32"), threads=256, groups=3,
         directives=".maxntid 256 .maxnreg 80"),
    Case("mma_16", chain(16)), Case("mma_48", chain(48)),
    Case("wgmma_16", DESCRIBE + products(16, 128), threads=128),
    Case("wgmma_48", DESCRIBE + products(48, 128), threads=128),
    Case("narrow_wgmma_16", DESCRIBE + products(16, 8), threads=128),
    Case("narrow_wgmma_48", DESCRIBE + products(48, 8), threads=128),
    Case("copy_pitch_64", padded_copy(64)), Case("copy_pitch_80", padded_copy(80)),
    Case("matrix_pitch_80", matrix_load(80)), Case("matrix_pitch_64", matrix_load(64)),
]}

if __name__ == "__main__":
    runner = Runner()
    for name in sys.argv[1:]:
        output = runner.run(SCENARIOS[name])[-1]
        print(name, output[:4].hex(), zlib.crc32(output))
