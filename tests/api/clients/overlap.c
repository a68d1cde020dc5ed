// Keeps four queues on two devices busy, with callbacks, and prints each event's times: overlap PAUSE_US
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../opencl.h"

enum { kQueues = 4, kCommands = 40, kItems = 256 };

static void ignore_event(cl_event event, cl_int status, void* data) { (void)event, (void)status, (void)data; }

int main(int argc, char** argv) {
  const char* source =
      "kernel void work(global uint* x, int n) { while (n--) x[get_global_id(0)] = x[get_global_id(0)] * n + "
      "1; }";
  cl_device_id devices[2];
  if (argc != 2 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 2, devices, NULL) != CL_SUCCESS) return 1;
  cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "work", NULL);
  cl_command_queue queues[kQueues];
  cl_mem buffers[3];
  for (int i = 0; i < kQueues; ++i) {
    queues[i] = clCreateCommandQueue(context, devices[i % 2], CL_QUEUE_PROFILING_ENABLE, NULL);
  }
  for (int i = 0; i < 3; ++i) buffers[i] = clCreateBuffer(context, 0, kItems * sizeof(cl_uint), NULL, NULL);

  cl_event events[kCommands];
  const size_t items = kItems;
  for (int i = 0; i < kCommands; ++i) {
    const cl_int rounds = i * 37 % 200;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffers[i % 3]);
    clSetKernelArg(kernel, 1, sizeof rounds, &rounds);
    clEnqueueNDRangeKernel(queues[i % kQueues], kernel, 1, NULL, &items, NULL, i >= 3,
                           i >= 3 ? &events[i - 3] : NULL, &events[i]);
    clFlush(queues[i % kQueues]);
    if (i % 7 == 6) clSetEventCallback(events[i - 1], CL_COMPLETE, ignore_event, NULL);
    if (i % 11 == 10) clWaitForEvents(1, &events[i - 4]);
    if (atoi(argv[1]) > 0) usleep(atoi(argv[1]));
  }
  if (clWaitForEvents(kCommands, events) != CL_SUCCESS) return 1;
  for (int i = 0; i < kCommands; ++i) {
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; ++name) {
      cl_ulong time = 0;
      if (clGetEventProfilingInfo(events[i], name, sizeof time, &time, NULL) != CL_SUCCESS) return 1;
      printf("%lu\n", time);
    }
  }
  return 0;
}
