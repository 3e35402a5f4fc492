// Follows the objects of one process, and writes its launches to the journal.
//
// A handle's entry is replaced when the driver gives that handle out again. It is not removed on
// release, since a program may get a handle back from an object that still holds it.
//
// Drivers run callbacks under their own locks, and those may call OpenCL. So no driver is called
// under ours.
#pragma once

#include "layer/JournalWriter.h"
#include "layer/Memory.h"
#include "layer/Queries.h"
#include "layer/SourceUnit.h"

#include <mutex>

namespace gpuproof::layer {

using Code = decltype(recording::Unit::code);

struct BuildState {
  const journal::Build build;
  /// The items that have been stored: the build, and its kernels by their names.
  std::optional<journal::Key> key;
  std::map<std::string, journal::Key> kernels;
};

/// By root device.
using Builds = std::map<cl_device_id, std::shared_ptr<BuildState>>;

/// What `clEnqueueNDRangeKernel` and its like are given.
struct LaunchCall {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t *globalOffset;
  const size_t *globalSize;
  const size_t *localSize;
};

/// Threads may share it. What fails throws.
class Observer {
public:
  explicit Observer(std::string folder) : writer(std::move(folder)) {}

  /// A process may load the loader more than once.
  void connect(const Dispatch &dispatch) { target = &dispatch; }
  const Dispatch &next() const { return *target; }

  journal::Status &status() const { return writer.status(); }
  void addGap(std::string function) const;

  void beforeFork() { mutex.lock(); }
  void afterForkInParent() { mutex.unlock(); }
  void afterForkInChild();
  /// Lets the segment be collected before the whole run ends.
  void atExit();

  //===--- Programs: Programs.cpp
  //---------------------------------------------------------------===//

  void addProgram(cl_program program, Code code);
  void setConstant(cl_program program, uint32_t id, recording::Bytes value);

  /// Builds or compiles for the devices, or for all if there are none. Returns the builds that the
  /// program had.
  Builds build(cl_program program, std::span<const cl_device_id> devices, const char *options,
               const EmbeddedHeaders &headers);
  Builds link(cl_context context, std::span<const cl_device_id> devices, const char *options,
              std::span<const cl_program> inputs);
  void setBuilds(cl_program program, Builds builds);
  std::string sourceOf(cl_program program);

  /// The program has fetched these, in the order of its devices.
  void addBinaries(cl_program program, std::span<const unsigned char *const> binaries);
  /// Null unless some recorded process has fetched the binary.
  std::shared_ptr<BuildState> findBinary(std::string_view binary) const;

  //===--- Memory and launches: Observer.cpp
  //----------------------------------------------------===//

  /// Returns what `use(memory)` does.
  auto withMemory(const auto &use) {
    const std::scoped_lock lock(mutex);
    return use(memory);
  }

  void addKernel(cl_kernel kernel, cl_program program);
  void cloneKernel(cl_kernel clone, cl_kernel original);
  void setArgument(cl_kernel kernel, cl_uint index, PlacedArgument argument);

  /// Empty if the call is too wrong to describe a launch.
  std::optional<OpenEntry> launch(const LaunchCall &call);

  void addCommandBuffer(const void *buffer, cl_command_queue queue);
  /// A command that was refused is written at once, and any other when its buffer is enqueued.
  void addCommand(const void *buffer, LaunchCall call, cl_int error);
  std::vector<OpenEntry> enqueueCommands(const void *buffer);

private:
  struct ProgramState {
    std::shared_ptr<const Code> code;
    Builds builds;
  };

  struct KernelState {
    std::string name;
    /// As they were when the kernel was made.
    ProgramState program;
    std::vector<PlacedArgument> arguments;
  };

  struct CommandBuffer {
    cl_command_queue queue;
    std::vector<journal::Entry> launches;
  };

  /// What a compiler has been asked under some options.
  struct CompilerMacros {
    std::set<std::string> asked;
    recording::Macros defined;
    bool hasFailed = false;
  };

  ProgramState stateOf(cl_program program);
  /// The program's build for the device, or one that says why there is no source.
  std::shared_ptr<BuildState> buildOf(const ProgramState &program, cl_device_id root) const;
  void addMacros(cl_program program, cl_device_id device, SourceUnit &unit);
  std::optional<journal::Entry> describe(const LaunchCall &call);
  journal::Key storeKernel(cl_kernel kernel, cl_device_id device);

  std::atomic<const Dispatch *> target = nullptr;
  std::mutex mutex;
  JournalWriter writer;
  Memory memory;
  std::unordered_map<cl_program, ProgramState> programs;
  std::unordered_map<cl_kernel, KernelState> kernels;
  std::unordered_map<const void *, CommandBuffer> commandBuffers;
  std::map<std::pair<cl_device_id, std::string>, CompilerMacros> compilers;
  /// The driver's threads did not come along, so a kernel of ours might never run.
  bool isForked = false;
};

} // namespace gpuproof::layer
