"""Cases for mma, wmma, wgmma and the instructions that move matrices."""
import re
from collections.abc import Iterator
from itertools import product

from case import A, B, C, Case, flavours_of
from cuda_driver import registers


def bits(kind: str) -> int:
    return 8 if kind[0] == "e" else int(kind.lstrip("bfstu"))


def sides(shape: str) -> list[int]:
    return [int(side) for side in re.findall(r"\d+", shape)]


def product_case(instruction: str, types: tuple[str, str, str], counts: tuple[int, int, int, int]) -> Case:
    """`counts` are the registers of A, B, C and D."""
    case = Case(instruction, "", types, groups=flavours_of(types[0]))
    a, b, d = ("xa", "xb", "xd") if types[0] == "f64" else ("a", "b", "d")
    operands = ", ".join(map(registers, (d, a, b, d), (counts[3], *counts[:3])))
    case.body = (case.loads(a, A, counts[0]) + case.loads(b, B, counts[1]) + case.loads(d, C, counts[2]) +
                 f"{instruction} {operands};" + case.stores(d, counts[3]))
    return case


def count(elements: int, kind: str) -> int:
    """Of registers, for a matrix that a warp holds."""
    return elements * min(bits(kind), 32) // 1024


def mma() -> Iterator[Case]:
    for shapes, factors, sums, extras in [
            ("m16n8k8 m16n8k16", "f16.f16", "f16 f32", [""]), ("m16n8k8 m16n8k16", "bf16.bf16", "f32", [""]),
            ("m16n8k4 m16n8k8", "tf32.tf32", "f32", [""]),
            ("m16n8k16 m16n8k32", "e4m3.e4m3 e5m2.e4m3", "f16 f32", [""]),
            ("m8n8k4 m16n8k4 m16n8k8 m16n8k16", "f64.f64", "f64", [""]),
            ("m16n8k4", "f64.f64", "f64", [".rz", ".rp"]),
            ("m8n8k16 m16n8k16 m16n8k32", "s8.s8 u8.s8", "s32", ["", ".satfinite"]),
            ("m8n8k32 m16n8k32 m16n8k64", "s4.u4", "s32", ["", ".satfinite"]),
            ("m8n8k128 m16n8k128 m16n8k256", "b1.b1", "s32", [".and.popc", ".xor.popc"])]:
        for shape, pair, d, extra in product(shapes.split(), factors.split(), sums.split(), extras):
            (m, n, k), (a, b) = sides(shape), pair.split(".")
            yield product_case(f"mma.sync.aligned.{shape}.row.col.{d}.{pair}.{d}{extra}", (a, b, d),
                               (count(m * k, a), count(n * k, b), count(m * n, d), count(m * n, d)))
    for layouts, (d, c) in product(["row.col", "col.row"], [("f32", "f32"), ("f32", "f16"), ("f16", "f16")]):
        yield product_case(f"mma.sync.aligned.m8n8k4.{layouts}.{d}.f16.f16.{c}", ("f16", "f16", c),
                           (2, 2, bits(c) // 4, bits(d) // 4))


def wmma_moves(shape: str, role: str, kind: str, length: int) -> Iterator[Case]:
    name = "xa" if kind == "f64" else "a"
    layouts = ["row", "col"] if role == "c" or bits(kind) >= 8 else ["row" if role == "a" else "col"]
    for layout in layouts:
        case = Case(f"wmma.load.{role}.{layout}.{shape}.{kind}", "")
        stride = 1280 // bits(kind)
        places = [(".shared", f"[tile+32], {stride}"), (".global", "[in]"), ("", "[x0], r0")]
        case.body = f"cvt.u64.u32 x0, tile; cvta.shared.u64 x0, x0; mad.lo.u32 r0, group, 128, {stride};"
        for index, (space, place) in enumerate(places):
            case.body += (f"wmma.load.{role}.sync.aligned.{layout}.{shape}{space}.{kind} "
                          f"{registers(name, length)}, {place};" + case.stores(name, length, 8 * index))
        if role == "c":
            case.body += case.loads(name, B, length) + (
                f"wmma.store.d.sync.aligned.{layout}.{shape}.global.{kind} [out+8192], "
                f"{registers(name, length)}, r0;")
        yield case


def wmma() -> Iterator[Case]:
    large = "m16n16k16 m32n8k16 m8n32k16"
    moved = set()
    for shapes, a, sums, extra in [
            (large, "f16", "f32.f32 f16.f16", ""), ("m16n16k16", "f16", "f32.f16 f16.f32", ""),
            (large, "bf16", "f32.f32", ""), ("m16n16k8", "tf32", "f32.f32", ""),
            ("m8n8k4", "f64", "f64.f64", ".rm"),
            (large, "s8", "s32.s32", ""), ("m16n16k16", "u8", "s32.s32", ".satfinite"),
            ("m8n8k32", "s4", "s32.s32", ""), ("m8n8k128", "b1", "s32.s32", ".xor.popc")]:
        for shape, pair in product(shapes.split(), sums.split()):
            (m, n, k), (d, c) = sides(shape), pair.split(".")
            counts = (8 if a == "f16" else count(m * k, a), 8 if a == "f16" else count(n * k, a),
                      count(m * n, c),
                      count(m * n, d))
            types = pair if a == "f16" else f"{d}.{a}.{a}.{c}"
            before, after = (extra, "") if a == "b1" else ("", extra)
            for layouts in ["row.col", "col.row"] if bits(a) >= 8 else ["row.col"]:
                yield product_case(f"wmma.mma{before}.sync.aligned.{layouts}.{shape}.{types}{after}",
                                   (a, a, c), counts)
            for role, kind, length in zip("abc", (a, a, c), counts):
                if (shape, role, kind) not in moved:
                    moved.add((shape, role, kind))
                    yield from wmma_moves(shape, role, kind, length)


def matrix_moves() -> Iterator[Case]:
    rows = "mul.lo.u32 r0, id, 37; and.b32 r0, r0, 127; mad.lo.u32 r0, r0, 48, tile;"
    for length, order in product((1, 2, 4), ("", ".trans")):
        form = f"sync.aligned.m8n8.x{length}{order}"
        case = Case(f"ldmatrix.{form}", "")
        case.body = (f"{rows} ldmatrix.{form}.shared.b16 {registers('d', length)}, [r0+16];" +
                     case.stores("d", length))
        yield case
        yield Case(f"stmatrix.{form}", f"{rows} {case.loads('a', C, length)} cvt.u64.u32 x0, r0;"
                   f"cvta.shared.u64 x0, x0; stmatrix.{form}.b16 [x0], {registers('a', length)}; DUMP")
    yield Case("movmatrix", case.loads("a", A, 1) + "movmatrix.sync.aligned.m8n8.trans.b16 d0, a0;" +
               case.stores("d", 1))


def wgmma_case(n: int, d: str, a: str, b: str, rest: str, swizzle: int = 1, in_registers: bool = False,
               start: int = 0, base: int = 0, flavours: int = 0, extra: str = "") -> Case:
    instruction = f"wgmma.mma_async.sync.aligned.m64n{n}k{256 // bits(a)}.{d}.{a}.{b}{extra}"
    source = "registers" if in_registers else "shared"
    name = f"{instruction} {source}, {rest}; swizzle {swizzle} at {start}, {base}"
    case = Case(name, "", (a, b, d), 128, flavours or flavours_of(a))
    length = n * bits(d) // 64
    leading, stride = (2048, 1024) if swizzle == 1 else (1024, 512) if swizzle == 2 else (512, 256)
    for register, part in (("x0", A), ("x1", B)):
        fields = leading >> 4 << 16 | stride >> 4 << 32 | base << 49 | swizzle << 62
        case.body += (f"add.u32 r0, tile, {part + start}; bfe.u32 r0, r0, 4, 14; cvt.u64.u32 {register}, r0;"
                      f"or.b64 {register}, {register}, {fields:#x};")
    case.body += (case.loads("a", A, 4) + case.loads("d", C, length) + "setp.gt.u32 p, group, 99;"
                  f"wgmma.fence.sync.aligned; {instruction} {registers('d', length)}, "
                  f"{registers('a', 4) if in_registers else 'x0'}, x1, {rest};"
                  "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" +
                  case.stores("d", length))
    return case


def wgmma() -> Iterator[Case]:
    for d, a, b, rest in [("f32", "f16", "f16", "1, 1, 1, 0"), ("f16", "f16", "f16", "1, -1, 1, 0"),
                          ("f32", "bf16", "bf16", "1, 1, -1, 0"), ("f32", "tf32", "tf32", "1, 1, 1"),
                          ("f32", "e4m3", "e4m3", "1, 1, 1"), ("f32", "e5m2", "e4m3", "p, -1, -1"),
                          ("f32", "e5m2", "e5m2", "1, 1, 1"), ("f16", "e4m3", "e5m2", "1, 1, 1"),
                          ("s32", "s8", "s8", "1"), ("s32", "u8", "s8", "p")]:
        yield wgmma_case(24, d, a, b, rest, in_registers=True)
        yield wgmma_case(16, d, a, b, rest + (", 0" if bits(a) == 16 else ""))
    yield wgmma_case(8, "s32", "s8", "u8", "1", extra=".satfinite")
    yield wgmma_case(8, "s32", "b1", "b1", "1", extra=".and.popc")
    for swizzle, order in product(range(4), ("0, 0", "1, 1")):
        yield wgmma_case(256, "f32", "f16", "f16", f"1, 1, 1, {order}", swizzle, flavours=2)
        for start, base in ((32, 0), (384, 0), (384, 3)):
            yield wgmma_case(72, "f16", "f16", "f16", f"p, 1, 1, {order}", swizzle, False, start, base, 2)


def matrix_cases() -> Iterator[Case]:
    for family in (mma, wmma, matrix_moves, wgmma):
        yield from family()
