// The functions of the runtime and the driver that launch a kernel. The importer writes `<<<>>>` as
// a call of `cudaLaunchKernel`, and `cudaLaunchKernelEx` as one of `cudaLaunchKernelExC`.
#include "host/models/LibraryCall.h"

namespace gpuproof::host {
namespace {

constexpr uint64_t MaxLaunchAttributes = 16;

Sizes sizesIn(LibraryCall &call, const std::optional<Structure> &sizes) {
  return {call.member(sizes, "x", 32), call.member(sizes, "y", 32), call.member(sizes, "z", 32)};
}

Sizes along(LibraryCall &call, Term x) {
  return {x, call.terms.constant(32, 1), call.terms.constant(32, 1)};
}

Sizes sizesAt(LibraryCall &call, size_t index) {
  return call.isInteger(index) ? along(call, call.integer(index, 32))
                               : sizesIn(call, call.structure(index));
}

std::optional<Term> launchDirectly(LibraryCall &call) {
  call.machine.launch(
      call.value(0),
      {.grid = sizesAt(call, 1),
       .block = sizesAt(call, 2),
       .cluster = along(call, call.terms.constant(32, 1)),
       .sharedBytes = call.count() > 4 ? call.integer(4) : call.terms.constant(64, 0),
       .mayBeCooperative = call.function.name == "cudaLaunchCooperativeKernel"},
      call.value(3));
  return call.lostResult();
}

/// Returns false if some attribute could not be read.
bool readAttributes(LibraryCall &call, const std::optional<Structure> &configuration,
                    LaunchShape &shape) {
  // From `cudaLaunchAttributeID` in the toolkit's driver_types.h. The driver's are the same.
  constexpr uint64_t Cooperative = 2;
  constexpr uint64_t ClusterDimension = 4;
  constexpr uint64_t PreferredClusterDimension = 11;
  Terms &terms = call.terms;
  const auto count = terms.constantOf(call.member(configuration, "numAttrs", 32));
  std::optional<Structure> attribute = call.structure(configuration, "attrs");
  if (!count || !attribute || *count > MaxLaunchAttributes)
    return false;
  for (uint64_t index = 0; index < *count; ++index) {
    const auto id = terms.constantOf(call.member(attribute, "id", 32));
    const std::optional<Structure> value =
        call.structure(attribute, shape.isOfLoadedModule ? "value" : "val");
    if (!id || id == PreferredClusterDimension)
      return false;
    if (id == ClusterDimension)
      shape.cluster = sizesIn(call, call.structure(value, "clusterDim"));
    if (id == Cooperative)
      shape.mayBeCooperative = terms.constantOf(call.member(value, "cooperative", 32)) != 0U;
    attribute->address =
        terms.offset(attribute->address, static_cast<int64_t>(attribute->record->bytes));
  }
  return true;
}

LaunchShape withAttributes(LibraryCall &call, const std::optional<Structure> &configuration,
                           LaunchShape shape) {
  shape.cluster = along(call, call.terms.constant(32, 1));
  if (!readAttributes(call, configuration, shape)) {
    shape.cluster = sizesIn(call, std::nullopt);
    shape.mayBeCooperative = true;
  }
  return shape;
}

LaunchShape shapeIn(LibraryCall &call, const std::optional<Structure> &configuration,
                    llvm::StringRef sharedBytes) {
  return withAttributes(call, configuration,
                        {.grid = sizesIn(call, call.structure(configuration, "gridDim")),
                         .block = sizesIn(call, call.structure(configuration, "blockDim")),
                         .cluster = {},
                         .sharedBytes = call.member(configuration, sharedBytes, 64)});
}

void launchNode(LibraryCall &call, const std::optional<Structure> &node) {
  call.machine.launch(call.member(node, "func", 64), shapeIn(call, node, "sharedMemBytes"),
                      call.member(node, "kernelParams", 64));
}

std::optional<Term> launchConfigured(LibraryCall &call) {
  call.machine.launch(call.value(1), shapeIn(call, call.structure(0), "dynamicSmemBytes"),
                      call.value(2));
  return call.lostResult();
}

/// The parameters of a graph's node come last.
std::optional<Term> launchByNode(LibraryCall &call) {
  const std::optional<Structure> node = call.structure(call.count() - 1);
  if (!call.addressOf(node, "func"))
    return std::nullopt;
  call.machine.hasGraphs = true;
  launchNode(call, node);
  if (call.function.name == "cudaGraphAddKernelNode")
    call.memory.forget(call.value(0), 8, call.site());
  return call.lostResult();
}

std::optional<Term> addNode(LibraryCall &call) {
  // From `cudaGraphNodeType` in the toolkit's driver_types.h.
  constexpr uint64_t KernelNode = 0;
  constexpr uint64_t ConditionalNode = 13;
  const std::optional<Structure> node = call.structure(call.count() - 1);
  const std::optional<Structure> choices = call.structure(node, "");
  const std::optional<uint64_t> type = call.terms.constantOf(call.member(node, "type", 32));
  const std::optional<Structure> kernel = call.structure(choices, "kernel");
  const std::optional<Term> bodies =
      call.addressOf(call.structure(choices, "conditional"), "phGraph_out");
  if (type == KernelNode && kernel)
    launchNode(call, kernel);
  else if (type == ConditionalNode && bodies)
    call.memory.forget(*bodies, 8, call.site());
  else
    return std::nullopt;
  call.memory.forget(call.value(0), 8, call.site());
  return call.lostResult();
}

/// Arguments that come packed in `extra` are not read.
std::optional<Term> launchByDriver(LibraryCall &call) {
  constexpr size_t Arguments = 9;
  if (call.terms.constantOf(call.value(Arguments)) == 0U)
    return std::nullopt;
  const auto sizesFrom = [&](size_t first) {
    return Sizes{call.integer(first, 32), call.integer(first + 1, 32), call.integer(first + 2, 32)};
  };
  call.machine.launch(call.value(0),
                      {.grid = sizesFrom(1),
                       .block = sizesFrom(4),
                       .cluster = along(call, call.terms.constant(32, 1)),
                       .sharedBytes = call.integer(7),
                       .mayBeCooperative = call.function.name == "cuLaunchCooperativeKernel",
                       .isOfLoadedModule = true},
                      call.value(Arguments));
  return call.lostResult();
}

std::optional<Term> launchConfiguredByDriver(LibraryCall &call) {
  constexpr size_t Arguments = 2;
  if (call.terms.constantOf(call.value(Arguments)) == 0U)
    return std::nullopt;
  const std::optional<Structure> configuration = call.structure(0);
  const auto sizesOf = [&](const std::string &name) {
    return Sizes{call.member(configuration, name + "X", 32),
                 call.member(configuration, name + "Y", 32),
                 call.member(configuration, name + "Z", 32)};
  };
  call.machine.launch(
      call.value(1),
      withAttributes(call, configuration,
                     {.grid = sizesOf("gridDim"),
                      .block = sizesOf("blockDim"),
                      .cluster = {},
                      .sharedBytes = call.member(configuration, "sharedMemBytes", 64),
                      .isOfLoadedModule = true}),
      call.value(Arguments));
  return call.lostResult();
}

/// The handle that comes back is lost, so any kernel may be launched through it.
std::optional<Term> findAnyKernel(LibraryCall &call) {
  for (const Entity kernel : call.machine.namedKernels())
    call.memory.escape(call.machine.addressOf(kernel));
  call.memory.forget(call.value(0), std::nullopt, call.site());
  return call.lostResult();
}

/// Empty unless the name is a string literal, or a choice among some.
std::optional<Term> kernelNamed(LibraryCall &call, Term name) {
  if (call.terms.is(name, Opcode::Select)) {
    const auto operands = call.terms[name].operands;
    const std::optional<Term> first = kernelNamed(call, operands[1]);
    const std::optional<Term> second = kernelNamed(call, operands[2]);
    return first && second ? std::optional(call.terms.select(operands[0], *first, *second))
                           : std::nullopt;
  }
  const std::optional<RegionId> region = call.memory.regionOf(name);
  const Entity text = region ? call.machine.regions[*region].entity : Entity();
  const Variable *variable = text.unit != nullptr ? text->variable() : nullptr;
  if (variable == nullptr || !variable->namedKernel || name != call.machine.addressOf(text))
    return std::nullopt;
  return call.machine.addressOf({text.unit, *variable->namedKernel});
}

std::optional<Term> findKernel(LibraryCall &call) {
  const std::optional<Term> kernel = kernelNamed(call, call.value(2));
  if (!kernel)
    return findAnyKernel(call);
  call.memory.store(call.value(0), *kernel);
  return call.lostResult();
}

/// A kernel that it reaches through an unknown pointer has escaped before.
std::optional<Term> setAttribute(LibraryCall &call) {
  // From `cudaFuncAttribute` in the toolkit's driver_types.h, and `CUfunction_attribute` in cuda.h.
  constexpr uint64_t MaxDynamicSharedMemorySize = 8;
  constexpr uint64_t NonPortableClusterSizeAllowed = 14;
  const auto attribute = call.terms.constantOf(call.integer(1));
  const uint64_t value = call.terms.constantOf(call.integer(2)).value_or(UINT64_MAX);
  for (const RegionId target : call.memory.targetsOf(call.value(0))) {
    Attributes &granted = call.machine.attributesOf(call.machine.regions[target].entity);
    if (!attribute || attribute == MaxDynamicSharedMemorySize)
      granted.sharedBytes = std::max(granted.sharedBytes, value);
    if (!attribute || attribute == NonPortableClusterSizeAllowed)
      granted.hasNonPortableClusters |= value != 0;
  }
  return call.lostResult();
}

constexpr auto Launchers = std::to_array<ModelEntry>({
    {"cudaLaunchKernel", launchDirectly, 4},
    {"cudaLaunchCooperativeKernel", launchDirectly, 4},
    {"cudaLaunchKernelExC", launchConfigured, 3},
    {"cudaGraphAddKernelNode", launchByNode, 2},
    {"cudaGraphAddNode", addNode, 5},
    {"cudaGraphKernelNodeSetParams", launchByNode, 2},
    {"cudaGraphExecKernelNodeSetParams", launchByNode, 2},
    {"cudaFuncSetAttribute", setAttribute, 3},
    {"cuFuncSetAttribute", setAttribute, 3},
    {"cuLaunchKernel", launchByDriver, 10},
    {"cuLaunchCooperativeKernel", launchByDriver, 10},
    {"cuLaunchKernelEx", launchConfiguredByDriver, 4},
    {KernelLookupName, findKernel, 3},
    {"cuModuleEnumerateFunctions", findAnyKernel, 1},
    {"cuLibraryGetKernel", findAnyKernel, 1},
    {"cuLibraryEnumerateKernels", findAnyKernel, 1},
    {"cudaLibraryGetKernel", findAnyKernel, 1},
    {"cudaLibraryEnumerateKernels", findAnyKernel, 1},
});

} // namespace

llvm::ArrayRef<ModelEntry> launchModels() { return Launchers; }

} // namespace gpuproof::host
