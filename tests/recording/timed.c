// Runs a kernel that takes the simulator a while. With an argument it reads the host's clock around each run.
#include <CL/cl.h>
#include <sys/time.h>

int main(int count, char** arguments) {
  (void)arguments;
  const char* source = "kernel void k() { for (volatile int i = 0; i < 200; ++i); }";
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
  cl_device_id device = NULL;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), (void*)&device, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  for (int run = 0; run < 3; ++run) {
    struct timeval time;
    if (count > 1) gettimeofday(&time, NULL);
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){16384}, NULL, 0, NULL, NULL) != CL_SUCCESS)
      return 1;
    clFinish(queue);
    if (count > 1) gettimeofday(&time, NULL);
  }
  return 0;
}
