// Prints "NAME NANOSECONDS" for what each clock makes of some transfers, and tries the virtual clock's edges.
#define _GNU_SOURCE
#include <CL/cl.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

enum { kClocks = 6, kTransfers = 100 };
static const long kSecond = 1000000000;

static long read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * kSecond + now.tv_nsec;
}

static void read_all(long* times) {
  struct timeval day;
  struct timespec standard;
  gettimeofday(&day, NULL);
  timespec_get(&standard, TIME_UTC);
  times[0] = read_clock(CLOCK_MONOTONIC);
  times[1] = read_clock(CLOCK_MONOTONIC_RAW);
  times[2] = read_clock(CLOCK_REALTIME);
  times[3] = day.tv_sec * kSecond + day.tv_usec * 1000;
  times[4] = standard.tv_sec * kSecond + standard.tv_nsec;
  times[5] = clock() * (kSecond / CLOCKS_PER_SEC);
}

static void time_transfers(void) {
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
  cl_device_id device = NULL;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), (void*)&device, NULL);
  const cl_queue_properties profiled[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, profiled, NULL);
  static char bytes[1 << 20];
  cl_mem buffer = clCreateBuffer(context, 0, sizeof bytes, NULL, NULL);
  long before[kClocks], after[kClocks];
  cl_event events[kTransfers];
  read_all(before);
  for (int i = 0; i < kTransfers; ++i)
    clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof bytes, bytes, 0, NULL, &events[i]);
  clFinish(queue);
  read_all(after);
  cl_ulong start = 0, end = 0;
  clGetEventProfilingInfo(events[0], CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
  clGetEventProfilingInfo(events[kTransfers - 1], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  printf("events %lu\n", end - start);
  for (int i = 0; i < kClocks; ++i) printf("clock%d %ld\n", i, after[i] - before[i]);
}

static void* sleep_and_time(void* slept) {
  const long before = read_clock(CLOCK_MONOTONIC);
  nanosleep(&(struct timespec){0, 1000000}, NULL);
  *(long*)slept = read_clock(CLOCK_MONOTONIC) - before;
  return NULL;
}

static void control(const char* name) { ((void (*)(void))dlsym(RTLD_DEFAULT, name))(); }

// As the simulator does while it works.
static void stop_the_clocks(void) {
  long others = -1, own = -1;
  pthread_t other;
  control("warpsim_clock_stop");
  pthread_create(&other, NULL, sleep_and_time, &others);
  pthread_join(other, NULL);
  sleep_and_time(&own);
  control("warpsim_clock_resume");
  printf("stopped %ld\nsimulator %ld\n", others, own);
}

static struct timespec in_a_millisecond(void) {
  const long deadline = read_clock(CLOCK_REALTIME) + 1000000;
  return (struct timespec){deadline / kSecond, deadline % kSecond};
}

// With the clocks a day ahead, a deadline that the host took as its own would be a day away.
static void wait_for_deadlines(void) {
  control("warpsim_clock_stop");
  ((void (*)(long))dlsym(RTLD_DEFAULT, "warpsim_clock_advance"))(86400 * kSecond);
  control("warpsim_clock_resume");
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  const struct timespec deadline = in_a_millisecond();
  const int timeouts = (clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &deadline, NULL) == 0) +
                       (sem_timedwait(&semaphore, &deadline) == -1) +
                       (sem_clockwait(&semaphore, CLOCK_REALTIME, &deadline) == -1) +
                       (pthread_mutex_timedlock(&mutex, &deadline) == ETIMEDOUT) +
                       (pthread_mutex_clocklock(&mutex, CLOCK_REALTIME, &deadline) == ETIMEDOUT) +
                       (pthread_cond_timedwait(&condition, &mutex, &deadline) == ETIMEDOUT) +
                       (pthread_cond_clockwait(&condition, &mutex, CLOCK_REALTIME, &deadline) == ETIMEDOUT);
  printf("timeouts %d\n", timeouts);
}

int main(void) {
  time_transfers();
  stop_the_clocks();
  wait_for_deadlines();
  return 0;
}
