"""Run by clients_test.py: PyOpenCL's generated kernels, against NumPy."""
import importlib

numpy, opencl, array, algorithm = map(importlib.import_module,
                                      ["numpy", "pyopencl", "pyopencl.array", "pyopencl.algorithm"])

queue = opencl.CommandQueue(opencl.create_some_context(interactive=False))
values = numpy.random.default_rng(1).integers(0, 1000, 5000).astype(numpy.int32)
on_device = array.to_device(queue, values)
assert ((on_device * 3).get() == values * 3).all()
assert array.sum(on_device).get() == values.sum()
kept, count, _ = algorithm.copy_if(on_device, "ary[i] > 300")
assert (kept.get()[:count.get()] == values[values > 300]).all()
print("right on", queue.device.name)
