// A tuner's loop: builds one matrix multiplication with each combination of three parameters, and checks each
// result. It times nothing itself, since the simulator tells its variants apart and ranks them.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { max_side = 1024 };

static const char* const source =
    "// A work-group computes TILE x TILE results, and each work-item ROWS of them.\n"
    "kernel void matmul(global const float* a, global const float* b, global float* c, int n) {\n"
    "  local float left[TILE][TILE], right[TILE][TILE + PAD];\n"
    "  int x = get_local_id(0), y = get_local_id(1) * ROWS;\n"
    "  int column = get_group_id(0) * TILE, row = get_group_id(1) * TILE;\n"
    "  float sums[ROWS] = {0};\n"
    "  for (int start = 0; start < n; start += TILE) {\n"
    "    for (int r = 0; r < ROWS; ++r) {\n"
    "      left[y + r][x] = a[(row + y + r) * n + start + x];\n"
    "      right[y + r][x] = b[(column + y + r) * n + start + x];  // b is stored transposed.\n"
    "    }\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (int k = 0; k < TILE; ++k)\n"
    "      for (int r = 0; r < ROWS; ++r) sums[r] += left[y + r][k] * right[x][k];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  }\n"
    "  for (int r = 0; r < ROWS; ++r) c[(row + y + r) * n + column + x] = sums[r];\n"
    "}\n";

struct Problem {
  int side;
  float a[max_side * max_side], b[max_side * max_side], expected[max_side * max_side];
};

/// A call that fails makes the later ones fail, so only the result is checked.
static int is_right(cl_context context, cl_command_queue queue, struct Problem* problem, int tile, int rows,
                    int pad) {
  const int side = problem->side;
  static float c[max_side * max_side];
  const size_t size = sizeof(float) * side * side;
  char options[64];
  snprintf(options, sizeof options, "-DTILE=%d -DROWS=%d -DPAD=%d", tile, rows, pad);
  const char* text = source;
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  clBuildProgram(program, 0, NULL, options, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "matmul", NULL);
  cl_mem buffers[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, problem->a, NULL),
                      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, problem->b, NULL),
                      clCreateBuffer(context, CL_MEM_WRITE_ONLY, size, NULL, NULL)};
  for (cl_uint i = 0; i < 3; ++i) clSetKernelArg(kernel, i, sizeof(cl_mem), (const void*)&buffers[i]);
  clSetKernelArg(kernel, 3, sizeof(cl_int), &side);
  const size_t global[] = {side, side / rows}, local[] = {tile, tile / rows};
  int right = clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL) == CL_SUCCESS &&
              clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, size, c, 0, NULL, NULL) == CL_SUCCESS;
  for (int i = 0; i < side * side; ++i) right &= c[i] == problem->expected[i];
  if (!right) printf("%s is WRONG\n", options);
  for (int i = 0; i < 3; ++i) clReleaseMemObject(buffers[i]);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  return right;
}

int main(int count, char** arguments) {
  const int side = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 256;
  if (side <= 0 || side > max_side || side % 32 != 0) {
    fprintf(stderr, "Usage: tune [SIDE]    (a multiple of 32, up to %d)\n", max_side);
    return 2;
  }
  static struct Problem problem;
  problem.side = side;
  // Small whole numbers, whose sums are exact in any order.
  for (int i = 0; i < side * side; ++i) {
    problem.a[i] = (float)(i % 7);
    problem.b[i] = (float)(i % 5);
  }
  for (int i = 0; i < side * side; ++i) {
    for (int k = 0; k < side; ++k)
      problem.expected[i] += problem.a[i / side * side + k] * problem.b[i % side * side + k];
  }

  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
    fprintf(stderr, "There is no OpenCL device\n");
    return 1;
  }
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  int right = 1;
  for (int tile = 8; tile <= 32; tile *= 2) {
    for (int rows = 1; rows <= 4; rows *= 4) {
      for (int pad = 0; pad <= 1; ++pad) right &= is_right(context, queue, &problem, tile, rows, pad);
    }
  }
  if (right) puts("All 12 variants are right");
  return !right;
}
