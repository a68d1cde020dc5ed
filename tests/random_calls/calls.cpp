// The calls to choose from. Many of their arguments are wrong, but no pointer to host memory is.
#include "world.hpp"

namespace warpsim::random_calls {
namespace {

using Triple = std::array<size_t, 3>;

void memory_ended(cl_mem, void* world) { --static_cast<World*>(world)->callbacks_due; }
void event_reached(cl_event, cl_int, void* world) { memory_ended(nullptr, world); }

cl_int expect_callback(World& world, cl_int status) {
  if (status == CL_SUCCESS) ++world.callbacks_due;
  return status;
}

Triple triple(Dice& dice, size_t least) { return {least + dice.below(8), least + dice.below(2), least}; }

cl_int create_memory(World& world, Dice& dice) {
  cl_int status = CL_SUCCESS;
  const cl_mem_flags origin = std::array{0, CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}[dice.below(3)];
  const cl_mem_flags flags = origin | (dice.one_in(4) ? 1 << dice.below(3) : 0);
  void* host = origin == 0 ? nullptr : (origin == CL_MEM_USE_HOST_PTR ? world.target : world.source).data();
  const cl_buffer_region region{dice.size(), dice.size()};
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const size_t kind = dice.below(5);
  world.memories.add(kind == 0 ? clCreateSubBuffer(world.memories.pick(dice), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                   &region, &status)
                     : kind == 1 ? clCreateImage2D(world.context, flags, &format, dice.size(), dice.below(8),
                                                   0, host, &status)
                                 : clCreateBuffer(world.context, flags, 4 * dice.size(), host, &status));
  return status;
}

cl_int create_kernel(World& world, Dice& dice) {
  cl_int status = CL_SUCCESS;
  if (dice.one_in(3)) world.programs.add(build_program(world));
  if (dice.one_in(8)) clBuildProgram(world.programs.pick(dice), 0, nullptr, nullptr, nullptr, nullptr);
  world.kernels.add(dice.one_in(3) ? clCloneKernel(world.kernels.pick(dice), &status)
                                   : clCreateKernel(world.programs.pick(dice), "add", &status));
  return status;
}

cl_int enqueue(World& world, Dice& dice, bool may_block, cl_event gate) {
  cl_command_queue queue = world.queues.pick(dice);
  cl_mem a = world.memories.pick(dice), b = world.memories.pick(dice);
  const std::array list{gate != nullptr ? gate : world.events.pick(dice), world.events.pick(dice)};
  const cl_uint count = dice.below(3);
  const cl_event* waits = count > 0 ? list.data() : nullptr;
  const cl_bool block = may_block && dice.one_in(4);
  const size_t offset = dice.size(), size = dice.size();
  const Triple from = triple(dice, 0), to = triple(dice, 0), box = triple(dice, 1);
  std::byte *source = world.source.data(), *target = world.target.data();

  cl_event event = nullptr;
  const auto call = [&](auto function, auto... arguments) {
    return function(queue, arguments..., count, waits, dice.one_in(2) ? &event : nullptr);
  };
  cl_int status = CL_SUCCESS;
  switch (dice.below(16)) {
    case 0: status = call(clEnqueueReadBuffer, a, block, offset, size, target); break;
    case 1: status = call(clEnqueueWriteBuffer, a, block, offset, size, source); break;
    case 2: status = call(clEnqueueCopyBuffer, a, b, offset, dice.size(), size); break;
    case 3: status = call(clEnqueueFillBuffer, a, source, 1 << dice.below(4), offset, size); break;
    case 4:
      status = call(clEnqueueCopyBufferRect, a, b, from.data(), to.data(), box.data(), offset, 0, size, 0);
      break;
    case 5: status = call(clEnqueueReadImage, a, block, from.data(), box.data(), 0, 0, target); break;
    case 6: status = call(clEnqueueCopyBufferToImage, a, b, offset, to.data(), box.data()); break;
    case 7: status = call(clEnqueueMigrateMemObjects, 1, &a, dice.below(4)); break;
    case 8: status = call(clEnqueueMarkerWithWaitList); break;
    case 9: status = call(clEnqueueBarrierWithWaitList); break;
    case 10: {
      void* mapped =
          clEnqueueMapBuffer(queue, a, block, dice.below(5), offset, size, 0, nullptr, nullptr, nullptr);
      status = call(clEnqueueUnmapMemObject, a, mapped);
      break;
    }
    case 11: {
      void* shared = clSVMAlloc(world.context, 0, size, 0);
      status = call(clEnqueueSVMMemcpy, block, shared, source, size);
      clSVMFree(world.context, shared);
      break;
    }
    default: {
      cl_kernel kernel = world.kernels.pick(dice);
      if (!dice.one_in(4)) clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&a));
      clSetKernelArg(kernel, 1, sizeof(cl_int), source);
      const size_t* local = dice.one_in(4) ? box.data() : nullptr;
      status = call(clEnqueueNDRangeKernel, kernel, 1 + dice.below(3), from.data(), box.data(), local);
    }
  }
  world.events.add(event);
  return status;
}

/// The thread doesn't block before it has set the event, so no wait can last for ever.
cl_int enqueue_behind_user_event(World& world, Dice& dice) {
  cl_event gate = clCreateUserEvent(world.context, nullptr);
  clRetainEvent(gate);
  world.events.add(gate);
  for (size_t left = dice.below(6); left > 0; --left) enqueue(world, dice, false, gate);
  const cl_int status = clSetUserEventStatus(gate, dice.one_in(8) ? -1 : CL_COMPLETE);
  clReleaseEvent(gate);
  return status;
}

cl_int query(World& world, Dice& dice) {
  std::array<cl_ulong, 8> answer{};
  const auto ask = [&](auto function, auto& pool, cl_uint first_name) {
    return function(pool.pick(dice), first_name + dice.below(5), dice.below(sizeof answer), answer.data(),
                    nullptr);
  };
  switch (dice.below(6)) {
    case 0: return ask(clGetCommandQueueInfo, world.queues, CL_QUEUE_CONTEXT);
    case 1: return ask(clGetMemObjectInfo, world.memories, CL_MEM_MAP_COUNT);
    case 2: return ask(clGetProgramInfo, world.programs, CL_PROGRAM_CONTEXT);
    case 3: return ask(clGetKernelInfo, world.kernels, CL_KERNEL_FUNCTION_NAME);
    case 4: return ask(clGetEventProfilingInfo, world.events, CL_PROFILING_COMMAND_QUEUED);
    default: return ask(clGetEventInfo, world.events, CL_EVENT_COMMAND_QUEUE);
  }
}

void change_references(World& world, Dice& dice) {
  switch (dice.below(5)) {
    case 0: return world.queues.retain_or_release(dice);
    case 1: return world.memories.retain_or_release(dice);
    case 2: return world.programs.retain_or_release(dice);
    case 3: return world.kernels.retain_or_release(dice);
    default: return world.events.retain_or_release(dice);
  }
}

}  // namespace

cl_program build_program(const World& world) {
  const char* source =
      "kernel void add(global int* values, int amount) { values[get_global_id(0)] += amount; }";
  const auto* bytes = reinterpret_cast<const unsigned char*>(world.binary.data());
  std::array binaries{bytes, bytes};
  const std::array sizes{world.binary.size(), world.binary.size()};
  cl_program program = world.binary.empty()
                           ? clCreateProgramWithSource(world.context, 1, &source, nullptr, nullptr)
                           : clCreateProgramWithBinary(world.context, 2, world.devices.data(), sizes.data(),
                                                       binaries.data(), nullptr, nullptr);
  clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr);
  return program;
}

cl_int random_call(World& world, Dice& dice) {
  cl_int status = CL_SUCCESS;
  cl_event event = world.events.pick(dice);
  switch (dice.below(28)) {
    case 0:
      world.queues.add(
          clCreateCommandQueue(world.context, world.devices[dice.below(2)], dice.below(4), &status));
      return status;
    case 1:
    case 2: return create_memory(world, dice);
    case 3: return create_kernel(world, dice);
    case 4:
    case 5: change_references(world, dice); return CL_SUCCESS;
    case 6:
    case 7: return query(world, dice);
    case 8: return enqueue_behind_user_event(world, dice);
    case 9: return clFlush(world.queues.pick(dice));
    case 10: return clFinish(world.queues.pick(dice));
    case 11: return clWaitForEvents(1, &event);
    case 12: return expect_callback(world, clSetEventCallback(event, dice.below(4), event_reached, &world));
    case 13:
      return expect_callback(
          world, clSetMemObjectDestructorCallback(world.memories.pick(dice), memory_ended, &world));
    default: return enqueue(world, dice, true, nullptr);
  }
}

}  // namespace warpsim::random_calls
