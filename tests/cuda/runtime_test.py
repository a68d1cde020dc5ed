"""Programs that nvcc builds, under `warpsim run`. They are skipped where there is no nvcc."""
import shutil
import unittest
from pathlib import Path

from command import BUILD, CommandTest

NVCC = shutil.which("nvcc") or ""
PTX_ONLY = ["-gencode", "arch=compute_90,code=compute_90"]
SMALL = """#include <cstdio>
__device__ int counter = 5;
__global__ void count(int* const* place) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = atomicAdd(&counter, 1) > 0;
  __syncthreads();
  **place = staged[threadIdx.x + 1] + counter;
}
int main() {
  int *value, **place, result = 0;
  cudaMalloc(&value, 4);
  cudaMalloc(&place, 8);
  cudaMemcpy(place, &value, 8, cudaMemcpyDefault);
  for (int pass = 0; pass < 2; ++pass) count<<<1, 1, 8>>>(place);
  printf("%s\\n", cudaGetErrorName(cudaMemcpy(&result, value, 4, cudaMemcpyDefault)));
}
"""
LOADER = """from ctypes import CDLL, byref, c_void_p
cuda, handle = CDLL("libcuda.so.1"), c_void_p()
print(cuda.cuInit(0) or cuda.cuCtxCreate_v2(byref(handle), 0, 0)
      or cuda.cuModuleLoad(byref(handle), b"small.cubin")
      or cuda.cuModuleGetFunction(byref(handle), handle, b"_Z5countPKPi") or cuda.cuFuncLoad(handle))
"""


@unittest.skipUnless(NVCC, "there is no nvcc")
class Runtime(CommandTest):
    def build(self, source: Path | str, *flags: Path | str) -> None:
        self.execute(NVCC, "-w", *PTX_ONLY, *flags, source, "-o", "app")

    def test_the_api_works_in_both_modes_despite_an_rpath_to_nvidias_library(self) -> None:
        decoy = self.folder / "libcudart.so.13"
        decoy.write_text("not a library")
        self.build(Path(__file__).parent / "runtime/main.cu", "-std=c++20", "-cudart", "shared",
                   f"-I{BUILD}/include/cuda", f"-I{BUILD}/include/cudart",
                   f"-Xlinker=--disable-new-dtags,-rpath,{self.folder}")
        for mode in "functional", "performance":
            output = self.warpsim("run", "--mode", mode, "--stats", "stats", "--", "./app")
            self.assertIn("ok", output.splitlines())
            self.assertIn("sums::add<int>", {launch["kernel"] for launch in self.statistics("stats")})
        for fault, message in ("stray", "null pointer"), ("trap", "trap"), ("assertion", "`value == 1`"):
            self.assertIn(message, self.warpsim("run", "--gpu", "small", "--", "./app", fault))

    def test_the_tools_work_and_a_static_runtime_is_explained(self) -> None:
        (self.folder / "small.cu").write_text(SMALL)
        self.execute(NVCC, *PTX_ONLY, "-lineinfo", "--default-stream=per-thread", "-c", "small.cu")
        self.build("small.o", "-cudart", "shared", "--no-device-link")
        self.environment["WARPSIM_GPU"] = "small"
        output = self.warpsim("run", "--capture", "saved", "--capture-launches", "count", "--", "./app")
        self.assertIn("cudaSuccess", output)
        self.assertIn("saved/count/1: outputs match", self.warpsim("replay", "saved"))
        self.assertRegex(self.warpsim("run", "--check", "--", "./app", status=1),
                         r"kernel count, line 7 of \S*small.cu: .* dynamic shared memory \(8")
        self.execute(NVCC, "-arch=sm_90", "-lineinfo", "-cubin", "small.cu")
        self.assertEqual(self.warpsim("run", "--", "python3", "-c", LOADER), "0\n")
        self.build("small.o", "--no-device-link")
        self.assertIn("-cudart shared", self.warpsim("run", "--", "./app"))
