// Entry points of the optional features that the device reports as absent. Each gives the error that OpenCL
// 3.0 prescribes for that case, and names itself once on standard error.
#include "opencl/objects/kernel.hpp"
#include "opencl/objects/platform.hpp"
#include "opencl/objects/queue.hpp"

namespace warpsim::opencl {
namespace {

template <typename T>
cl_int absent(const char* name, typename T::Handle handle, cl_int code = CL_INVALID_OPERATION) {
  return entry([&] {
    get<T>(handle);
    platform().below.reporter.warn(std::string(name) + " is not supported");
    fail(code);
  });
}

std::nullptr_t absent_object(const char* name, cl_context context, cl_int* status, cl_int code) {
  store(status, absent<Context>(name, context, code));
  return nullptr;
}

}  // namespace

extern "C" {

// Partitioning.

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property*, cl_uint, cl_device_id*,
                          cl_uint*) {
  return absent<Device>(__func__, device, CL_INVALID_VALUE);
}
cl_int clCreateSubDevicesEXT(cl_device_id device, const cl_device_partition_property_ext*, cl_uint,
                             cl_device_id*, cl_uint*) {
  return absent<Device>(__func__, device, CL_INVALID_VALUE);
}

// Timers, queues on the device, native kernels and pipes.

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong*, cl_ulong*) {
  return absent<Device>(__func__, device);
}
cl_int clGetHostTimer(cl_device_id device, cl_ulong*) { return absent<Device>(__func__, device); }
cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id, cl_command_queue) {
  return absent<Context>(__func__, context);
}
cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*)(void*), void*, size_t, cl_uint, const cl_mem*,
                             const void**, cl_uint, const cl_event*, cl_event*) {
  return absent<Queue>(__func__, queue);
}
cl_mem clCreatePipe(cl_context context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties*,
                    cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_OPERATION);
}
cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info, size_t, void*, size_t*) {
  return absent<Memory>(__func__, pipe, CL_INVALID_MEM_OBJECT);
}

// Intermediate languages, built-in kernels and program-scope destructors.

cl_program clCreateProgramWithIL(cl_context context, const void*, size_t, cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_OPERATION);
}
cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint, const cl_device_id*, const char*,
                                             cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_VALUE);
}
cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint, size_t, const void*) {
  return absent<Program>(__func__, program);
}
cl_int clSetProgramReleaseCallback(cl_program program, void (*)(cl_program, void*), void*) {
  return absent<Program>(__func__, program);
}

// Sharing with OpenGL and EGL. No context can have been made from one of theirs.

cl_int clGetGLContextInfoKHR(const cl_context_properties*, cl_gl_context_info, size_t, void*, size_t*) {
  return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
}
cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags, cl_GLuint, cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_CONTEXT);
}
cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags, cl_GLuint, cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_CONTEXT);
}
cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint,
                             cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_CONTEXT);
}
cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint,
                               cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_CONTEXT);
}
cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint,
                               cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_CONTEXT);
}
cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync, cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_CONTEXT);
}
cl_int clGetGLObjectInfo(cl_mem memory, cl_gl_object_type*, cl_GLuint*) {
  return absent<Memory>(__func__, memory, CL_INVALID_GL_OBJECT);
}
cl_int clGetGLTextureInfo(cl_mem memory, cl_gl_texture_info, size_t, void*, size_t*) {
  return absent<Memory>(__func__, memory, CL_INVALID_GL_OBJECT);
}
cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                 cl_event*) {
  return absent<Queue>(__func__, queue, CL_INVALID_CONTEXT);
}
cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                 cl_event*) {
  return absent<Queue>(__func__, queue, CL_INVALID_CONTEXT);
}
cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags,
                               const cl_egl_image_properties_khr*, cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_OPERATION);
}
cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR, CLeglDisplayKHR, cl_int* status) {
  return absent_object(__func__, context, status, CL_INVALID_OPERATION);
}
cl_int clEnqueueAcquireEGLObjectsKHR(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                     cl_event*) {
  return absent<Queue>(__func__, queue);
}
cl_int clEnqueueReleaseEGLObjectsKHR(cl_command_queue queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                     cl_event*) {
  return absent<Queue>(__func__, queue);
}

}  // extern "C"
}  // namespace warpsim::opencl
