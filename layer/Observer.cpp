#include "layer/Observer.h"

namespace gpuproof::layer {

void Observer::addGap(std::string function) const {
  writer.store(journal::GapItem{{recording::Gap::Cause::Function, std::move(function)}});
}

void Observer::afterForkInChild() {
  writer.leaveSegment();
  isForked = true;
  mutex.unlock();
}

void Observer::atExit() {
  // A signal handler may exit while its thread holds the lock.
  if (const std::unique_lock lock(mutex, std::try_to_lock); lock)
    writer.leaveSegment();
}

void Observer::addKernel(cl_kernel kernel, cl_program program) {
  const auto get = next().clGetKernelInfo;
  KernelState state{queryText(get, kernel, CL_KERNEL_FUNCTION_NAME), stateOf(program)};
  state.arguments.resize(query<cl_uint>(get, kernel, CL_KERNEL_NUM_ARGS));
  const std::scoped_lock lock(mutex);
  kernels[kernel] = std::move(state);
}

void Observer::cloneKernel(cl_kernel clone, cl_kernel original) {
  const std::scoped_lock lock(mutex);
  kernels[clone] = kernels.at(original);
}

void Observer::setArgument(cl_kernel kernel, cl_uint index, PlacedArgument argument) {
  const std::scoped_lock lock(mutex);
  kernels.at(kernel).arguments.at(index) = std::move(argument);
}

std::optional<OpenEntry> Observer::launch(const LaunchCall &call) {
  const std::optional<journal::Entry> entry = describe(call);
  const std::scoped_lock lock(mutex);
  return entry ? std::optional(writer.append(*entry)) : std::nullopt;
}

void Observer::addCommandBuffer(const void *buffer, cl_command_queue queue) {
  const std::scoped_lock lock(mutex);
  commandBuffers[buffer] = {queue};
}

void Observer::addCommand(const void *buffer, LaunchCall call, cl_int error) {
  if (!call.queue) {
    const std::scoped_lock lock(mutex);
    call.queue = commandBuffers[buffer].queue;
  }
  std::optional<journal::Entry> entry = describe(call);
  const std::scoped_lock lock(mutex);
  if (entry && error != CL_SUCCESS)
    writer.append(*entry).setError(error);
  else if (entry)
    commandBuffers[buffer].launches.push_back(std::move(*entry));
}

std::vector<OpenEntry> Observer::enqueueCommands(const void *buffer) {
  const std::scoped_lock lock(mutex);
  std::vector<OpenEntry> entries;
  for (const journal::Entry &entry : commandBuffers[buffer].launches)
    entries.push_back(writer.append(entry));
  return entries;
}

std::optional<journal::Entry> Observer::describe(const LaunchCall &call) {
  if (!call.queue || call.dimensions < 1 || call.dimensions > 3)
    return std::nullopt;
  auto *device = query<cl_device_id>(next().clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
  if (!device)
    return std::nullopt;
  cl_device_id root = rootOf(next(), device);

  const auto sizes = [&](const size_t *values) {
    return values ? std::vector<uint64_t>(values, values + call.dimensions)
                  : std::vector<uint64_t>(call.dimensions);
  };
  journal::Entry entry{.launch = {sizes(call.globalSize), sizes(call.globalOffset)}};
  if (call.localSize)
    entry.launch.localSize = sizes(call.localSize);
  {
    const std::scoped_lock lock(mutex);
    const auto found = kernels.find(call.kernel);
    if (found == kernels.end())
      return std::nullopt;
    const KernelState &kernel = found->second;
    entry.launch.arguments = numberAllocations(kernel.arguments);
    if (const auto build = kernel.program.builds.find(root); build != kernel.program.builds.end())
      if (const auto key = build->second->kernels.find(kernel.name);
          key != build->second->kernels.end()) {
        entry.kernel = key->second;
        return entry;
      }
  }
  entry.kernel = storeKernel(call.kernel, device);
  return entry;
}

journal::Key Observer::storeKernel(cl_kernel kernel, cl_device_id device) {
  std::unique_lock lock(mutex);
  const ProgramState program = kernels.at(kernel).program;
  lock.unlock();
  cl_device_id root = rootOf(next(), device);
  const std::shared_ptr<BuildState> build = buildOf(program, root);
  const auto limit =
      query<size_t>(next().clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);

  lock.lock();
  KernelState &state = kernels.at(kernel);
  state.program.builds[root] = build;
  if (!build->key)
    build->key = writer.store(build->build);
  const journal::Key key = writer.store(journal::KernelItem{*build->key, state.name, limit});
  build->kernels[state.name] = key;
  return key;
}

} // namespace gpuproof::layer
