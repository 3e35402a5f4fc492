// What the layer does around OpenCL's functions.
//
// A hook takes the real function and then its arguments, so that one serves both a core function
// and the extension that it came from. It calls that function once, with those arguments, and
// returns its result.
#pragma once

#include "layer/Observer.h"

#include <cerrno>
#include <cstring>

namespace gpuproof::layer {

/// Set before any hook runs, and never freed, since programs call OpenCL as they exit.
inline Observer *observer = nullptr;

/// Hides the action from the program. If it fails, the recording says that it is incomplete.
void observe(const auto &action) noexcept {
  const int savedErrno = errno;
  try {
    action();
  } catch (const std::exception &) {
    observer->status().isIncomplete = true;
  }
  errno = savedErrno;
}

/// Observes the object that a call made, unless the call failed.
template <typename Handle> Handle observeNew(Handle handle, const auto &action) {
  if (handle)
    observe([&] { action(handle); });
  return handle;
}

cl_int observeSuccess(cl_int error, const auto &action) {
  if (error == CL_SUCCESS)
    observe(action);
  return error;
}

/// A wrong call may pass a count with no list.
template <typename T> std::span<const T> listOf(const T *items, size_t count) {
  return {items, items ? count : 0};
}

inline std::span<const uint8_t> bytesOf(const void *start, size_t size) {
  return listOf(static_cast<const uint8_t *>(start), size);
}

inline recording::Bytes copyOf(const void *start, size_t size) {
  const std::span bytes = bytesOf(start, size);
  return {bytes.begin(), bytes.end()};
}

namespace hooks {

//===--- Programs
//-------------------------------------------------------------------------------===//

constexpr auto CreateProgramWithSource = [](auto real, cl_context context, cl_uint count,
                                            const char **strings, const size_t *lengths,
                                            cl_int *error) {
  return observeNew(real(context, count, strings, lengths, error), [&](cl_program program) {
    std::string text;
    // Lengths often count the null byte at the end.
    for (cl_uint index = 0; index < count; ++index)
      text.append(strings[index], lengths && lengths[index]
                                      ? strnlen(strings[index], lengths[index])
                                      : std::strlen(strings[index]));
    observer->addProgram(program, recording::Source{std::move(text)});
  });
};

constexpr auto CreateProgramWithIl = [](auto real, cl_context context, const void *il, size_t size,
                                        cl_int *error) {
  return observeNew(real(context, il, size, error), [&](cl_program program) {
    observer->addProgram(program, recording::Spirv{copyOf(il, size)});
  });
};

/// The one hook that may not call the real function, if the user asks for that.
constexpr auto CreateProgramWithBinary = [](auto real, cl_context context, cl_uint count,
                                            const cl_device_id *devices, const size_t *sizes,
                                            const unsigned char **binaries, cl_int *statuses,
                                            cl_int *error) -> cl_program {
  Code code = recording::NoSource{recording::NoSource::Cause::Binary};
  Builds builds;
  bool isUnknown = false;
  observe([&] {
    for (cl_uint index = 0; devices && sizes && binaries && index < count; ++index) {
      const std::string_view binary(reinterpret_cast<const char *>(binaries[index]),
                                    binaries[index] ? sizes[index] : 0);
      if (const std::shared_ptr<BuildState> build = observer->findBinary(binary))
        builds[rootOf(observer->next(), devices[index])] = build;
      else if (count == 1 && binary.starts_with("\x03\x02\x23\x07"))
        code = recording::Spirv{copyOf(binary.data(), binary.size())};
      else
        isUnknown |= !binary.empty();
    }
  });
  if (isUnknown && observer->status().refusesBinaries) {
    std::fill_n(statuses, statuses ? count : 0, CL_INVALID_BINARY);
    if (error)
      *error = CL_INVALID_BINARY;
    return nullptr;
  }
  return observeNew(real(context, count, devices, sizes, binaries, statuses, error),
                    [&](cl_program program) {
                      observer->addProgram(program, std::move(code));
                      observer->setBuilds(program, std::move(builds));
                    });
};

constexpr auto CreateProgramWithBuiltInKernels = [](auto real, auto... arguments) {
  return observeNew(real(arguments...), [](cl_program program) {
    observer->addProgram(program, recording::NoSource{recording::NoSource::Cause::BuiltIn});
  });
};

constexpr auto SetSpecializationConstant = [](auto real, cl_program program, cl_uint id,
                                              size_t size, const void *value) {
  return observeSuccess(real(program, id, size, value),
                        [&] { observer->setConstant(program, id, copyOf(value, size)); });
};

/// The build is noted first, since its callback may make kernels before the call returns.
cl_int observeBuild(cl_program program, const auto &note, const auto &call) {
  std::optional<Builds> old;
  if (program)
    observe([&] { old = note(); });
  const cl_int error = call();
  if (error != CL_SUCCESS && old)
    observe([&] { observer->setBuilds(program, std::move(*old)); });
  return error;
}

constexpr auto BuildProgram = [](auto real, cl_program program, cl_uint count,
                                 const cl_device_id *devices, const char *options, auto... rest) {
  return observeBuild(
      program, [&] { return observer->build(program, listOf(devices, count), options, {}); },
      [&] { return real(program, count, devices, options, rest...); });
};

constexpr auto CompileProgram = [](auto real, cl_program program, cl_uint count,
                                   const cl_device_id *devices, const char *options,
                                   cl_uint headerCount, const cl_program *headers,
                                   const char **names, auto... rest) {
  const auto note = [&] {
    EmbeddedHeaders embedded;
    // Of several with one name, the first counts.
    for (cl_uint index = 0; headers && names && index < headerCount; ++index)
      if (names[index])
        embedded.emplace(names[index], observer->sourceOf(headers[index]));
    return observer->build(program, listOf(devices, count), options, embedded);
  };
  return observeBuild(program, note, [&] {
    return real(program, count, devices, options, headerCount, headers, names, rest...);
  });
};

/// The callback of a link may see the new program before the call returns it.
struct Link {
  using Callback = void(CL_CALLBACK *)(cl_program, void *);

  void note(cl_program program) const {
    observer->addProgram(program, recording::NoSource{recording::NoSource::Cause::Unseen});
    observer->setBuilds(program, builds);
  }

  static void CL_CALLBACK finish(cl_program program, void *self) {
    const std::unique_ptr<Link> link(static_cast<Link *>(self));
    observe([&] { link->note(program); });
    link->callback(program, link->data);
  }

  Builds builds;
  Callback callback;
  void *data;
};

constexpr auto LinkProgram = [](auto real, cl_context context, cl_uint count,
                                const cl_device_id *devices, const char *options,
                                cl_uint inputCount, const cl_program *inputs,
                                Link::Callback callback, void *data, cl_int *error) {
  Link link{{}, callback, data};
  observe([&] {
    link.builds =
        observer->link(context, listOf(devices, count), options, listOf(inputs, inputCount));
    if (callback) {
      data = new Link(link);
      callback = Link::finish;
    }
  });
  return observeNew(
      real(context, count, devices, options, inputCount, inputs, callback, data, error),
      [&](cl_program program) {
        // The callback may have released it already.
        if (!callback)
          link.note(program);
      });
};

constexpr auto GetProgramInfo = [](auto real, cl_program program, cl_program_info name, size_t size,
                                   void *value, size_t *sizeNeeded) {
  return observeSuccess(real(program, name, size, value, sizeNeeded), [&] {
    if (name == CL_PROGRAM_BINARIES && value)
      observer->addBinaries(program, {static_cast<unsigned char **>(value), size / sizeof(void *)});
  });
};

//===--- Memory
//---------------------------------------------------------------------------------===//

inline void CL_CALLBACK forgetObject(cl_mem object, void * /*data*/) {
  observe([&] { observer->withMemory([&](Memory &memory) { memory.removeObject(object); }); });
}

inline void noteObject(cl_mem object) {
  const Dispatch &cl = observer->next();
  const auto get = cl.clGetMemObjectInfo;
  recording::Argument description = describeMemory(cl, object);
  Memory::Storage storage{query<cl_mem>(get, object, CL_MEM_ASSOCIATED_MEMOBJECT),
                          query<size_t>(get, object, CL_MEM_OFFSET)};
  if (!storage.parent && std::holds_alternative<recording::Image>(description))
    storage.parent = query<cl_mem>(cl.clGetImageInfo, object, CL_IMAGE_BUFFER);
  if (query<cl_mem_flags>(get, object, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR)
    storage.host = query<void *>(get, object, CL_MEM_HOST_PTR);
  observer->withMemory(
      [&](Memory &memory) { memory.addObject(object, std::move(description), storage); });
  cl.clSetMemObjectDestructorCallback(object, forgetObject, nullptr);
}

constexpr auto CreateObject = [](auto real, auto... arguments) {
  return observeNew(real(arguments...), noteObject);
};

constexpr auto GetObjectInfo = [](auto real, cl_mem object, cl_mem_info name, size_t size,
                                  void *value, size_t *sizeNeeded) {
  // CL_MEM_DEVICE_ADDRESS_EXT, which Debian 12's headers lack.
  constexpr cl_mem_info DeviceAddress = 0x5001;
  return observeSuccess(real(object, name, size, value, sizeNeeded), [&] {
    if (name == DeviceAddress && value)
      observer->withMemory([&](Memory &memory) {
        memory.addDeviceAddress(object, *static_cast<const cl_ulong *>(value));
      });
  });
};

constexpr auto CreateSampler = [](auto real, auto... arguments) {
  return observeNew(real(arguments...), [](cl_sampler sampler) {
    const recording::Sampler description = describeSampler(observer->next(), sampler);
    observer->withMemory([&](Memory &memory) { memory.addHandle(sampler, description); });
  });
};

constexpr auto CreateQueue = [](auto real, auto... arguments) {
  return observeNew(real(arguments...), [](cl_command_queue queue) {
    const auto get = observer->next().clGetCommandQueueInfo;
    if (query<cl_command_queue_properties>(get, queue, CL_QUEUE_PROPERTIES) & CL_QUEUE_ON_DEVICE)
      observer->withMemory([&](Memory &memory) { memory.addHandle(queue, recording::Queue()); });
  });
};

inline uint64_t addressOf(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }
inline uint64_t addressOf(cl_ulong address) { return address; }

inline void *observeAllocation(void *start, size_t size, cl_mem_flags flags) {
  return observeNew(start, [&](void *) {
    observer->withMemory(
        [&](Memory &memory) { memory.addAllocation(addressOf(start), size, accessOf(flags)); });
  });
}

/// Before the call, after which another thread may be given the address.
inline void forgetAllocations(std::span<void *const> starts) {
  observe([&] {
    for (const void *start : starts)
      observer->withMemory([&](Memory &memory) { memory.removeAllocation(addressOf(start)); });
  });
}

constexpr auto AllocateShared = [](auto real, cl_context context, cl_mem_flags flags, size_t size,
                                   cl_uint alignment) {
  return observeAllocation(real(context, flags, size, alignment), size, flags);
};

/// Intel's functions all end in a size, an alignment and an error.
constexpr auto AllocateUnified = [](auto real, auto... arguments) {
  const size_t size = std::get<sizeof...(arguments) - 3>(std::tie(arguments...));
  return observeAllocation(real(arguments...), size, CL_MEM_READ_WRITE);
};

constexpr auto Free = [](auto real, cl_context context, void *start) {
  forgetAllocations({&start, 1});
  return real(context, start);
};

constexpr auto EnqueueFree = [](auto real, cl_command_queue queue, cl_uint count, void **starts,
                                auto callback, auto... rest) {
  // A callback decides for itself what to free.
  if (!callback)
    forgetAllocations(listOf(starts, count));
  return real(queue, count, starts, callback, rest...);
};

//===--- Kernels
//--------------------------------------------------------------------------------===//

constexpr auto CreateKernel = [](auto real, cl_program program, auto... rest) {
  return observeNew(real(program, rest...),
                    [&](cl_kernel kernel) { observer->addKernel(kernel, program); });
};

constexpr auto CreateKernels = [](auto real, cl_program program, cl_uint room, cl_kernel *kernels,
                                  cl_uint *count) {
  cl_uint ownCount = 0;
  if (!count && kernels)
    count = &ownCount;
  return observeSuccess(real(program, room, kernels, count), [&] {
    for (cl_uint index = 0; kernels && index < std::min(room, *count); ++index)
      observer->addKernel(kernels[index], program);
  });
};

constexpr auto CloneKernel = [](auto real, cl_kernel kernel, cl_int *error) {
  return observeNew(real(kernel, error),
                    [&](cl_kernel clone) { observer->cloneKernel(clone, kernel); });
};

constexpr auto SetArgument = [](auto real, cl_kernel kernel, cl_uint index, size_t size,
                                const void *value) {
  return observeSuccess(real(kernel, index, size, value), [&] {
    const auto interpret = [&](const Memory &memory) {
      return memory.interpret(bytesOf(value, size));
    };
    observer->setArgument(kernel, index,
                          value ? observer->withMemory(interpret)
                                : PlacedArgument{recording::Local{size}});
  });
};

constexpr auto SetPointer = [](auto real, cl_kernel kernel, cl_uint index, auto pointer) {
  return observeSuccess(real(kernel, index, pointer), [&] {
    observer->setArgument(kernel, index, observer->withMemory([&](const Memory &memory) {
      return memory.interpretPointer(addressOf(pointer));
    }));
  });
};

//===--- Launches
//-------------------------------------------------------------------------------===//

cl_int observeLaunch(const LaunchCall &launch, const auto &call) {
  std::optional<OpenEntry> entry;
  observe([&] { entry = observer->launch(launch); });
  const cl_int error = call();
  if (entry)
    entry->setError(error);
  else if (error == CL_SUCCESS)
    observer->status().isIncomplete = true;
  return error;
}

constexpr auto EnqueueKernel = [](auto real, cl_command_queue queue, cl_kernel kernel,
                                  cl_uint dimensions, const size_t *offset, const size_t *global,
                                  const size_t *local, auto... rest) {
  return observeLaunch({queue, kernel, dimensions, offset, global, local}, [&] {
    return real(queue, kernel, dimensions, offset, global, local, rest...);
  });
};

constexpr auto EnqueueTask = [](auto real, cl_command_queue queue, cl_kernel kernel, auto... rest) {
  const size_t one = 1;
  return observeLaunch({queue, kernel, 1, nullptr, &one, &one},
                       [&] { return real(queue, kernel, rest...); });
};

constexpr auto CreateCommandBuffer = [](auto real, cl_uint count, const cl_command_queue *queues,
                                        auto... rest) {
  return observeNew(real(count, queues, rest...),
                    [&](const void *buffer) { observer->addCommandBuffer(buffer, queues[0]); });
};

constexpr auto AddKernelCommand = [](auto real, cl_command_buffer_khr buffer,
                                     cl_command_queue queue, auto properties, cl_kernel kernel,
                                     cl_uint dimensions, const size_t *offset, const size_t *global,
                                     const size_t *local, auto... rest) {
  const cl_int error =
      real(buffer, queue, properties, kernel, dimensions, offset, global, local, rest...);
  observe([&] {
    observer->addCommand(buffer, {queue, kernel, dimensions, offset, global, local}, error);
  });
  return error;
};

constexpr auto EnqueueCommands = [](auto real, cl_uint count, cl_command_queue *queues,
                                    cl_command_buffer_khr buffer, auto... rest) {
  std::vector<OpenEntry> entries;
  observe([&] { entries = observer->enqueueCommands(buffer); });
  const cl_int error = real(count, queues, buffer, rest...);
  for (const OpenEntry &entry : entries)
    entry.setError(error);
  return error;
};

constexpr auto UpdateCommands = [](auto real, auto... arguments) {
  return observeSuccess(real(arguments...), [] { observer->addGap("clUpdateMutableCommandsKHR"); });
};

constexpr auto RemapCommands = [](auto real, auto... arguments) {
  return observeNew(real(arguments...), [](const void *buffer) {
    observer->addCommandBuffer(buffer, nullptr);
    observer->addGap("clRemapCommandBufferKHR");
  });
};

} // namespace hooks
} // namespace gpuproof::layer
