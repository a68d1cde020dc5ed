"""Runs PTX through CUDA's driver API, on a real GPU or under `warpsim run`."""
import ctypes
from ctypes import byref, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass

HEADER = ".version 8.7\n.target sm_90a\n.address_size 64\n"
MAP_TYPES = "u8 u16 u32 s32 u64 s64 f16 f32 f64 bf16 f32_ftz tf32 tf32_ftz".split()
MAX_DYNAMIC_SHARED_BYTES = 8


@dataclass(frozen=True)
class Tensor:
    """What a tensor map is made of. With corners it is for im2col, and `box` is its channels and pixels."""
    type: str
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    box: tuple[int, ...]
    swizzle: int = 0
    steps: tuple[int, ...] = (1, 1, 1, 1, 1)
    interleave: int = 0
    fills_with_nan: bool = False
    corners: tuple[tuple[int, ...], ...] = ()


class Driver:
    def __init__(self) -> None:
        self.library = ctypes.CDLL("libcuda.so.1")
        context = c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxSetCurrent", context)

    def call(self, function: str, *arguments: object) -> None:
        status = getattr(self.library, function)(*arguments)
        if status != 0:
            raise RuntimeError(f"{function} gave error {status}")

    def name(self) -> str:
        text = ctypes.create_string_buffer(256)
        self.call("cuDeviceGetName", text, len(text), 0)
        return text.value.decode()

    def allocate(self, size: int) -> int:
        address = c_uint64()
        self.call("cuMemAlloc_v2", byref(address), c_size_t(size))
        return address.value

    def write(self, address: int, data: bytes) -> None:
        self.call("cuMemcpyHtoD_v2", c_uint64(address), data, c_size_t(len(data)))

    def read(self, address: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", data, c_uint64(address), c_size_t(size))
        return data.raw

    def tensor_map(self, tensor: Tensor | None, address: int) -> bytes:
        if tensor is None:
            return bytes(128)
        room = ctypes.create_string_buffer(192)
        place = ctypes.addressof(room) + -ctypes.addressof(room) % 64
        box: list[object] = [(c_uint32 * 5)(*tensor.box)]
        if tensor.corners:
            box = [*((c_int * 3)(*corner) for corner in tensor.corners), *tensor.box]
        self.call("cuTensorMapEncodeIm2col" if tensor.corners else "cuTensorMapEncodeTiled", c_void_p(place),
                  MAP_TYPES.index(tensor.type), len(tensor.sizes), c_void_p(address),
                  (c_uint64 * 5)(*tensor.sizes), (c_uint64 * 4)(*tensor.strides), *box,
                  (c_uint32 * 5)(*tensor.steps), tensor.interleave, tensor.swizzle, 0, tensor.fills_with_nan)
        return ctypes.string_at(place, 128)

    def run(self, ptx: str, groups: int, threads: int, arguments: list[int | bytes], shared: int = 0,
            times: int = 1) -> None:
        """Launches the kernel `k`, and waits for it. A number is an address."""
        module, function = c_void_p(), c_void_p()
        self.call("cuModuleLoadData", byref(module), (HEADER + ptx).encode())
        self.call("cuModuleGetFunction", byref(function), module, b"k")
        self.call("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED_BYTES, shared)
        values = [ctypes.create_string_buffer(each if isinstance(each, bytes) else each.to_bytes(8, "little"))
                  for each in arguments]
        places = (c_void_p * len(values))(*map(ctypes.addressof, values))
        for _ in range(times):
            self.call("cuLaunchKernel", function, groups, 1, 1, threads, 1, 1, shared, None, places, None)
        self.call("cuCtxSynchronize")
        self.call("cuModuleUnload", module)


def registers(name: str, count: int, first: int = 0) -> str:
    return "{" + ", ".join(f"{name}{first + i}" for i in range(count)) + "}"
