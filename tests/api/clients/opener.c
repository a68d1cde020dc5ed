// Opens an OpenCL library by name, as language bindings do, and prints its first platform: opener LIBRARY
#include <dlfcn.h>
#include <stdio.h>

#include "../opencl.h"

int main(int argc, char** argv) {
  // Twice, because an application may close the library and open it again.
  for (int round = 0; round < 2; ++round) {
    void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (library == NULL) return 1;
    __typeof__(clGetPlatformIDs)* list = dlsym(library, "clGetPlatformIDs");
    __typeof__(clGetPlatformInfo)* describe = dlsym(library, "clGetPlatformInfo");
    cl_platform_id platform = NULL;
    char name[128];
    if (list(1, &platform, NULL) != CL_SUCCESS) return 1;
    if (describe(platform, CL_PLATFORM_NAME, sizeof name, name, NULL) != CL_SUCCESS) return 1;
    puts(name);
    dlclose(library);
  }
  return 0;
}
