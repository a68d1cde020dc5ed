// An ordinary OpenCL program, for what only a whole process can show: client SCENARIO [COUNT]
// It uses the first GPU of any platform, and so also runs on other implementations.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../opencl.h"

typedef struct {
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernel;
  cl_mem counter;
} Setup;

static void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  printf("error %d\n", status);
  exit(1);
}

static Setup set_up(const char* source) {
  cl_platform_id platforms[8];
  cl_uint count = 0;
  check(clGetPlatformIDs(8, platforms, &count));
  cl_device_id device = NULL;
  for (cl_uint i = 0; i < count && device == NULL; ++i) {
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
  }
  char name[128];
  check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  printf("%s, platforms: %u\n", name, count);
  fflush(stdout);

  Setup setup;
  cl_int zero = 0;
  setup.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  setup.queue = clCreateCommandQueue(setup.context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(setup.context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  setup.kernel = clCreateKernel(program, "tick", NULL);
  setup.counter = clCreateBuffer(setup.context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, NULL);
  check(clSetKernelArg(setup.kernel, 0, sizeof(cl_mem), (const void*)&setup.counter));
  return setup;
}

/// Launches the kernel some times, and prints the counter.
static void count(const Setup* setup, long launches) {
  for (long i = 0; i < launches; ++i) {
    cl_event event = NULL;
    check(clEnqueueTask(setup->queue, setup->kernel, 0, NULL, &event));
    clReleaseEvent(event);
  }
  cl_int value = 0;
  check(clEnqueueReadBuffer(setup->queue, setup->counter, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
  printf("count %d\n", value);
  fflush(stdout);
}

static void count_at_exit(int status, void* setup) { count(setup, status + 1); }

static void ignore_event(cl_event event, cl_int status, void* data) { (void)event, (void)status, (void)data; }

static long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

/// Prints the status and the answer of each query about sub-groups.
static void describe_sub_groups(cl_kernel kernel) {
  const struct {
    cl_kernel_sub_group_info name;
    size_t inputs, input[2], outputs;
  } queries[] = {{CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 2, {9, 5}, 1},
                 {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 2, {9, 5}, 1},
                 {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 1, {3}, 2},
                 {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 1, {33}, 2},
                 {CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, {0}, 1},
                 {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 0, {0}, 1}};
  for (size_t i = 0; i < sizeof queries / sizeof *queries; ++i) {
    size_t answer[2] = {7, 7};
    const cl_int status =
        clGetKernelSubGroupInfo(kernel, NULL, queries[i].name, queries[i].inputs * sizeof(size_t),
                                queries[i].input, queries[i].outputs * sizeof(size_t), answer, NULL);
    printf("%d: %zu %zu\n", status, answer[0], answer[1]);
  }
}

int main(int argc, char** argv) {
  const char* scenario = argc > 1 ? argv[1] : "count";
  const long launches = argc > 2 ? atol(argv[2]) : 1;
  const char* source = "kernel void tick(global int* counter) { ++*counter; }";
  if (strcmp(scenario, "empty") == 0) source = "kernel void tick(global int* counter) {}";
  if (strcmp(scenario, "endless") == 0)
    source = "kernel void tick(volatile global int* x) { while (*x == 0); }";
  static Setup setup;
  if (strcmp(scenario, "late") == 0) on_exit(count_at_exit, &setup);
  setup = set_up(source);

  if (strcmp(scenario, "endless") == 0) {
    // The callback has the kernel run while the application goes on, and exits.
    cl_event event = NULL;
    check(clEnqueueTask(setup.queue, setup.kernel, 0, NULL, &event));
    check(clSetEventCallback(event, CL_COMPLETE, ignore_event, NULL));
    usleep(20000);
    return 0;
  }
  count(&setup, launches);
  if (strcmp(scenario, "pending") == 0) check(clEnqueueTask(setup.queue, setup.kernel, 0, NULL, NULL));
  if (strcmp(scenario, "sub-groups") == 0) describe_sub_groups(setup.kernel);
  if (strcmp(scenario, "reuse") == 0) {
    volatile cl_int value = 100;
    check(clEnqueueWriteBuffer(setup.queue, setup.counter, CL_FALSE, 0, sizeof value, (void*)&value, 0, NULL,
                               NULL));
    value = 0;
    count(&setup, 1);
  }
  if (strcmp(scenario, "fork") == 0) {
    const pid_t child = fork();
    if (child != 0) waitpid(child, NULL, 0);
    count(&setup, child == 0 ? 10 : 1);
  }
  if (strcmp(scenario, "growth") == 0) {
    const long before = peak_kib();
    count(&setup, launches);
    printf("grew by %ld KiB to %ld KiB\n", peak_kib() - before, peak_kib());
  }
  if (strcmp(scenario, "limited") == 0) {
    const struct rlimit limit = {1UL << 31, 1UL << 31};
    setrlimit(RLIMIT_AS, &limit);
    cl_int status = CL_SUCCESS;
    clCreateBuffer(setup.context, 0, 1UL << 32, NULL, &status);
    printf("status %d\n", status);
    count(&setup, 1);
  }
  return 0;
}
