// Runs a kernel that takes the simulator a while. Around each run, "by-the-host" reads the host's clock, and
// "locks" takes a lock as Python does.
#include <CL/cl.h>
#include <semaphore.h>
#include <string.h>
#include <sys/time.h>

static void act(char** words) {
  for (; *words != NULL; ++words) {
    sem_t lock;
    sem_init(&lock, 0, 1);
    struct timeval time;
    gettimeofday(&time, NULL);
    if (strcmp(*words, "locks") == 0) sem_trywait(&lock);
  }
}

int main(int count, char** arguments) {
  (void)count;
  const char* source = "kernel void k() { for (volatile int i = 0; i < 200; ++i); }";
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
  cl_device_id device = NULL;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), (void*)&device, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  for (int run = 0; run < 3; ++run) {
    act(arguments + 1);
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){16384}, NULL, 0, NULL, NULL) != CL_SUCCESS)
      return 1;
    clFinish(queue);
    act(arguments + 1);
  }
  return 0;
}
