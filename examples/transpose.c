// Transposes a matrix in three ways, and checks each result. The kernels differ only in how they use memory,
// so their times show what coalescing and bank conflicts cost.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { side = 1024, tile = 16 };

static const char* const source =
    "#define TILE 16\n"
    "// Neighbouring work-items write a whole row apart.\n"
    "kernel void naive(global const float* in, global float* out) {\n"
    "  int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);\n"
    "  out[x * n + y] = in[y * n + x];\n"
    "}\n"
    "// Turns a tile in local memory, so that both reads and writes run along rows.\n"
    "void through(local float* tile, int pitch, global const float* in, global float* out) {\n"
    "  int x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);\n"
    "  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;\n"
    "  tile[y * pitch + x] = in[(top + y) * n + left + x];\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  out[(left + y) * n + top + x] = tile[x * pitch + y];\n"
    "}\n"
    "kernel void tiled(global const float* in, global float* out) {\n"
    "  local float tile[TILE * TILE];\n"
    "  through(tile, TILE, in, out);\n"
    "}\n"
    "// One more column spreads a tile's column over the banks.\n"
    "kernel void tiled_padded(global const float* in, global float* out) {\n"
    "  local float tile[TILE * (TILE + 1)];\n"
    "  through(tile, TILE + 1, in, out);\n"
    "}\n";

static void check(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d while %s\n", status, what);
  exit(EXIT_FAILURE);
}

static cl_program build(cl_context context, cl_device_id device) {
  cl_int status;
  const char* text = source;
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
  check(status, "creating the program");
  status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  if (status != CL_SUCCESS) {
    char log[1 << 14] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fprintf(stderr, "%s\n", log);
  }
  check(status, "building the program");
  return program;
}

/// Runs one kernel, prints its time, and returns whether its result is right.
static int run(cl_context context, cl_command_queue queue, cl_program program, const char* name) {
  static float matrix[side * side];
  for (int i = 0; i < side * side; ++i) matrix[i] = (float)i;

  cl_int status;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status, "creating a kernel");
  cl_mem buffers[2];
  for (cl_uint i = 0; i < 2; ++i) {
    buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof matrix, matrix, &status);
    check(status, "creating a buffer");
    check(clSetKernelArg(kernel, i, sizeof(cl_mem), (const void*)&buffers[i]), "setting an argument");
  }

  const size_t global[] = {side, side}, local[] = {tile, tile};
  cl_event event;
  check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, &event), "launching");
  check(clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof matrix, matrix, 0, NULL, NULL), "reading");
  cl_ulong start, end;
  check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL), "profiling");
  check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL), "profiling");

  int right = 1;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) right &= matrix[y * side + x] == (float)(x * side + y);
  }
  printf("  %-13s %9.3f us  %s\n", name, (double)(end - start) / 1e3, right ? "right" : "WRONG");

  clReleaseEvent(event);
  clReleaseMemObject(buffers[0]);
  clReleaseMemObject(buffers[1]);
  clReleaseKernel(kernel);
  return right;
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  char name[256];
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "naming the device");
  printf("Transposing %d x %d floats on %s\n", side, side, name);

  cl_int status;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "creating a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
  check(status, "creating a queue");
  cl_program program = build(context, device);

  int right = run(context, queue, program, "naive");
  right &= run(context, queue, program, "tiled");
  right &= run(context, queue, program, "tiled_padded");
  fflush(stdout);

  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
