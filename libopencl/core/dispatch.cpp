// The table through which an ICD loader reaches this library.
#include "opencl/core/handles.hpp"

namespace warpsim::opencl {

cl_icd_dispatch make_dispatch_table() {
  cl_icd_dispatch table{};
#define SET(name) (table.name = &::name)
  // clang-format off
  SET(clBuildProgram); SET(clCloneKernel); SET(clCompileProgram); SET(clCreateBuffer);
  SET(clCreateBufferWithProperties); SET(clCreateCommandQueue); SET(clCreateCommandQueueWithProperties);
  SET(clCreateContext); SET(clCreateContextFromType); SET(clCreateEventFromEGLSyncKHR);
  SET(clCreateEventFromGLsyncKHR); SET(clCreateFromEGLImageKHR); SET(clCreateFromGLBuffer);
  SET(clCreateFromGLRenderbuffer); SET(clCreateFromGLTexture); SET(clCreateFromGLTexture2D);
  SET(clCreateFromGLTexture3D); SET(clCreateImage); SET(clCreateImage2D); SET(clCreateImage3D);
  SET(clCreateImageWithProperties); SET(clCreateKernel); SET(clCreateKernelsInProgram); SET(clCreatePipe);
  SET(clCreateProgramWithBinary); SET(clCreateProgramWithBuiltInKernels); SET(clCreateProgramWithIL);
  SET(clCreateProgramWithSource); SET(clCreateSampler); SET(clCreateSamplerWithProperties);
  SET(clCreateSubBuffer); SET(clCreateSubDevices); SET(clCreateSubDevicesEXT); SET(clCreateUserEvent);
  SET(clEnqueueAcquireEGLObjectsKHR); SET(clEnqueueAcquireGLObjects); SET(clEnqueueBarrier);
  SET(clEnqueueBarrierWithWaitList); SET(clEnqueueCopyBuffer); SET(clEnqueueCopyBufferRect);
  SET(clEnqueueCopyBufferToImage); SET(clEnqueueCopyImage); SET(clEnqueueCopyImageToBuffer);
  SET(clEnqueueFillBuffer); SET(clEnqueueFillImage); SET(clEnqueueMapBuffer); SET(clEnqueueMapImage);
  SET(clEnqueueMarker); SET(clEnqueueMarkerWithWaitList); SET(clEnqueueMigrateMemObjects);
  SET(clEnqueueNDRangeKernel); SET(clEnqueueNativeKernel); SET(clEnqueueReadBuffer);
  SET(clEnqueueReadBufferRect); SET(clEnqueueReadImage); SET(clEnqueueReleaseEGLObjectsKHR);
  SET(clEnqueueReleaseGLObjects); SET(clEnqueueSVMFree); SET(clEnqueueSVMMap); SET(clEnqueueSVMMemFill);
  SET(clEnqueueSVMMemcpy); SET(clEnqueueSVMMigrateMem); SET(clEnqueueSVMUnmap); SET(clEnqueueTask);
  SET(clEnqueueUnmapMemObject); SET(clEnqueueWaitForEvents); SET(clEnqueueWriteBuffer);
  SET(clEnqueueWriteBufferRect); SET(clEnqueueWriteImage); SET(clFinish); SET(clFlush);
  SET(clGetCommandQueueInfo); SET(clGetContextInfo); SET(clGetDeviceAndHostTimer); SET(clGetDeviceIDs);
  SET(clGetDeviceInfo); SET(clGetEventInfo); SET(clGetEventProfilingInfo); SET(clGetExtensionFunctionAddress);
  SET(clGetExtensionFunctionAddressForPlatform); SET(clGetGLContextInfoKHR); SET(clGetGLObjectInfo);
  SET(clGetGLTextureInfo); SET(clGetHostTimer); SET(clGetImageInfo); SET(clGetKernelArgInfo);
  SET(clGetKernelInfo); SET(clGetKernelSubGroupInfo); SET(clGetKernelSubGroupInfoKHR);
  SET(clGetKernelWorkGroupInfo); SET(clGetMemObjectInfo); SET(clGetPipeInfo); SET(clGetPlatformIDs);
  SET(clGetPlatformInfo); SET(clGetProgramBuildInfo); SET(clGetProgramInfo); SET(clGetSamplerInfo);
  SET(clGetSupportedImageFormats); SET(clLinkProgram); SET(clReleaseCommandQueue); SET(clReleaseContext);
  SET(clReleaseDevice); SET(clReleaseDeviceEXT); SET(clReleaseEvent); SET(clReleaseKernel);
  SET(clReleaseMemObject); SET(clReleaseProgram); SET(clReleaseSampler); SET(clRetainCommandQueue);
  SET(clRetainContext); SET(clRetainDevice); SET(clRetainDeviceEXT); SET(clRetainEvent); SET(clRetainKernel);
  SET(clRetainMemObject); SET(clRetainProgram); SET(clRetainSampler); SET(clSVMAlloc); SET(clSVMFree);
  SET(clSetCommandQueueProperty); SET(clSetContextDestructorCallback); SET(clSetDefaultDeviceCommandQueue);
  SET(clSetEventCallback); SET(clSetKernelArg); SET(clSetKernelArgSVMPointer); SET(clSetKernelExecInfo);
  SET(clSetMemObjectDestructorCallback); SET(clSetProgramReleaseCallback);
  SET(clSetProgramSpecializationConstant); SET(clSetUserEventStatus); SET(clUnloadCompiler);
  SET(clUnloadPlatformCompiler); SET(clWaitForEvents);
  // clang-format on
#undef SET
  return table;
}

}  // namespace warpsim::opencl
