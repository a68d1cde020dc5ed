"""An OpenCL program that notes each of its runs, and whose launches may depend on what it asks."""
import ctypes
import socket
import sys
from ctypes import byref, c_size_t, c_uint, c_ulong, c_void_p

SOURCE = b"""kernel void walk(global uint* a, uint laps) {
  uint i = get_global_id(0), at = i;
  for (uint lap = laps + a[i] % 2; lap > 0; --lap) at = a[at * 7 % 262144] + lap * i;
  a[262144 + i] = at;
}"""
cl = ctypes.CDLL("libOpenCL.so.1")


def make(name: str, *arguments: object) -> c_void_p:
    function = getattr(cl, name)
    function.restype = c_void_p
    return c_void_p(function(*arguments, None))


def main(asks: str) -> None:
    socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"r", "runs")  # A file would be an output.
    platform, device, event = c_void_p(), c_void_p(), c_void_p()
    cl.clGetPlatformIDs(1, byref(platform), None)
    cl.clGetDeviceIDs(platform, c_ulong(4), 1, byref(device), None)
    context = make("clCreateContext", None, 1, byref(device), None, None)
    queue = make("clCreateCommandQueue", context, device, c_ulong(2))
    program = make("clCreateProgramWithSource", context, 1, byref(ctypes.c_char_p(SOURCE)), None)
    cl.clBuildProgram(program, 0, None, None, None, None)
    kernel = make("clCreateKernel", program, b"walk")
    numbers = (c_uint * 524288)(*(i * i % 9973 for i in range(262144)))
    buffer = make("clCreateBuffer", context, c_ulong(32), c_size_t(4 * 524288), numbers)
    cl.clSetKernelArg(kernel, 0, c_size_t(8), byref(buffer))

    cores, laps = c_uint(4), 1
    if asks == "cores":
        cl.clGetDeviceInfo(device, 0x1002, c_size_t(4), byref(cores), None)
    for _ in range(3):
        cl.clSetKernelArg(kernel, 1, c_size_t(4), byref(c_uint(laps)))
        cl.clEnqueueNDRangeKernel(queue, kernel, 1, None, byref(c_size_t(cores.value * 65536)),
                                  byref(c_size_t(256)), 0, None, byref(event))
        cl.clFinish(queue)
        if asks.endswith("times"):
            start, end = c_ulong(), c_ulong()
            cl.clGetEventProfilingInfo(event, 0x1282, c_size_t(8), byref(start), None)
            cl.clGetEventProfilingInfo(event, 0x1283, c_size_t(8), byref(end), None)
            laps += asks == "heeds_times" and end.value - start.value < 100_000_000


main(sys.argv[1])
