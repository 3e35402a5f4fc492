// The properties of the device, and the answers of the occupancy calculator.
#include "host/models/LibraryCall.h"
#include "ir/Target.h"

namespace gpuproof::host {
namespace {

constexpr ir::Target Device = ir::cudaTarget();
constexpr int32_t WarpSize = 32;

struct Property {
  llvm::StringLiteral field;
  unsigned element;
  /// From `cudaDeviceAttr` in the toolkit's driver_types.h.
  uint64_t attribute;
  /// Where the two are equal, it is the same on every device.
  int64_t least;
  int64_t most = INT32_MAX;
  unsigned width = 32;
};

constexpr auto Properties = std::to_array<Property>({
    {"maxThreadsPerBlock", 0, 1, Device.maxBlockThreads, Device.maxBlockThreads},
    {"maxThreadsDim", 0, 2, Device.maxBlock[0], Device.maxBlock[0]},
    {"maxThreadsDim", 1, 3, Device.maxBlock[1], Device.maxBlock[1]},
    {"maxThreadsDim", 2, 4, Device.maxBlock[2], Device.maxBlock[2]},
    {"maxGridSize", 0, 5, Device.maxGrid[0], Device.maxGrid[0]},
    {"maxGridSize", 1, 6, Device.maxGrid[1], Device.maxGrid[1]},
    {"maxGridSize", 2, 7, Device.maxGrid[2], Device.maxGrid[2]},
    {"sharedMemPerBlock", 0, 8, ir::DefaultSharedBytes, ir::DefaultSharedBytes, 64},
    {"warpSize", 0, 10, WarpSize, WarpSize},
    {"multiProcessorCount", 0, 16, 1},
    {"maxThreadsPerMultiProcessor", 0, 39, Device.maxBlockThreads},
});

Term answerWithin(LibraryCall &call, int64_t least, int64_t most, llvm::StringRef name = {}) {
  Terms &terms = call.terms;
  if (least == most)
    return terms.constant(32, least);
  const Term answer = terms.lost(32, call.site(ir::Loss::Cause::Device));
  terms.about(answer).name = name;
  terms.about(answer).invariant =
      terms.all({terms.atMost(terms.constant(32, least), answer, true),
                 most == INT32_MAX ? terms.truth(true)
                                   : terms.atMost(answer, terms.constant(32, most), true)});
  return answer;
}

std::optional<Term> getProperties(LibraryCall &call) {
  const std::optional<Structure> properties = call.structure(0);
  if (!properties)
    return std::nullopt;
  call.memory.forget(properties->address, properties->record->bytes,
                     call.site(ir::Loss::Cause::Device));
  for (const Property &each : Properties)
    if (const std::optional<Term> address = call.addressOf(properties, each.field))
      call.memory.store(
          call.terms.offset(*address, int64_t{4} * each.element),
          call.terms.resize(answerWithin(call, each.least, each.most, each.field), each.width));
  return call.lostResult();
}

std::optional<Term> getAttribute(LibraryCall &call) {
  const auto *found =
      std::ranges::find(Properties, call.terms.constantOf(call.integer(1)),
                        [](const Property &each) { return std::optional(each.attribute); });
  call.memory.store(call.value(0), found != Properties.end()
                                       ? answerWithin(call, found->least, found->most)
                                       : call.terms.lost(32, call.site(ir::Loss::Cause::Device)));
  return call.lostResult();
}

std::optional<Term> getCount(LibraryCall &call) {
  call.memory.store(call.value(0), answerWithin(call, 0, INT32_MAX));
  return call.lostResult();
}

/// The toolkit's cuda_runtime.h tries the limit, if there is one, and the whole warps below it.
/// `Limit` is the place of the argument that limits the size.
template <size_t Limit> std::optional<Term> suggestBlockSize(LibraryCall &call) {
  Terms &terms = call.terms;
  const std::optional<int64_t> limit =
      call.count() > Limit ? terms.signedOf(call.integer(Limit)) : 0;
  const int64_t most =
      limit > 0 ? std::min<int64_t>(*limit, Device.maxBlockThreads) : Device.maxBlockThreads;
  const Term threads =
      limit && most % WarpSize == 0
          ? terms.exact(Opcode::Mul, answerWithin(call, 1, most / WarpSize, "warps"),
                        terms.constant(32, WarpSize))
          : answerWithin(call, 1, most);
  call.memory.store(call.value(0), answerWithin(call, 1, INT32_MAX));
  call.memory.store(call.value(1), threads);
  return call.lostResult();
}

/// The kernel that it is asked about does not escape.
std::optional<Term> inspectKernel(LibraryCall &call) {
  call.memory.forget(call.value(0),
                     call[0].targetBytes != 0 ? std::optional(call[0].targetBytes) : std::nullopt,
                     call.site(ir::Loss::Cause::Device));
  return call.lostResult();
}

/// Another device, or one that is reset, lacks what was written to the variables of this one.
std::optional<Term> leaveDevice(LibraryCall &call) {
  for (const Term variable : call.machine.deviceVariables())
    if (const std::optional<RegionId> region = call.memory.regionOf(variable);
        region && call.memory.state.regions.lookup(*region))
      call.memory.forgetRegion(variable, call.site());
  return call.lostResult();
}

constexpr auto DeviceQueries = std::to_array<ModelEntry>({
    {"cudaGetDeviceProperties", getProperties, 1},
    {"cudaDeviceGetAttribute", getAttribute, 2},
    {"cuDeviceGetAttribute", getAttribute, 2},
    {"cudaSetDevice", leaveDevice},
    {"cudaDeviceReset", leaveDevice},
    {"cuCtxSetCurrent", leaveDevice},
    {"cudaGetDeviceCount", getCount, 1},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", getCount, 1},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", getCount, 1},
    {"cudaOccupancyMaxActiveClusters", getCount, 1},
    {"cudaOccupancyMaxPotentialBlockSize", suggestBlockSize<4>, 2},
    {"cudaOccupancyMaxPotentialBlockSizeWithFlags", suggestBlockSize<4>, 2},
    {"cuOccupancyMaxPotentialBlockSize", suggestBlockSize<5>, 2},
    {"cudaOccupancyMaxPotentialClusterSize", inspectKernel, 1},
    {"cudaOccupancyAvailableDynamicSMemPerBlock", inspectKernel, 1},
    {"cudaFuncGetAttributes", inspectKernel, 1},
    {"cudaFuncSetCacheConfig", doNothing},
    {"cudaFuncSetSharedMemConfig", doNothing},
});

} // namespace

llvm::ArrayRef<ModelEntry> deviceModels() { return DeviceQueries; }

} // namespace gpuproof::host
