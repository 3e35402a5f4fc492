#include "test/host/judge/Snapshot.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::host_campaign {

Snapshot::Snapshot(const ir::Kernel &kernel, const LoggedLaunch &launch)
    : kernel(kernel), launch(launch) {
  for (const ir::ObjectId id : kernel.objects.ids())
    if (std::optional<Pointer> pointer = locate(id))
      pointers.emplace(id, std::move(*pointer));
}

uint64_t Snapshot::bitsAt(ir::ArgumentPlace place, unsigned width) const {
  uint64_t bits = 0;
  for (unsigned byte = 0; byte * 8 < width; ++byte)
    bits |= uint64_t{launch.arguments.at(place.index).at(place.offset + byte)} << byte * 8;
  return bits & llvm::maskTrailingOnes<uint64_t>(width);
}

std::optional<Snapshot::Pointer> Snapshot::locate(ir::ObjectId id) const {
  const ir::Object &object = kernel.objects[id];
  // What is not in the device's global memory gets an address beyond the host's.
  const uint64_t apart = (uint64_t{1} << 56) + (static_cast<uint64_t>(id) << 32);
  if (object.space == ir::Space::Shared && !object.bytes)
    return Pointer{apart, {apart, launch.sharedBytes, {{0, 0}}}};
  if (object.place && !object.isArgument) {
    const std::vector<uint8_t> &bytes = launch.arguments.at(object.place->index);
    Region structure{apart, bytes.size(), {}};
    for (const auto [offset, byte] : llvm::enumerate(bytes))
      structure.changes[offset] = byte;
    return Pointer{apart, structure};
  }
  if (!object.place) {
    const auto found = llvm::find_if(launch.regions, [&](const Region &region) {
      return !object.symbol.empty() && region.variable == object.name;
    });
    return found == launch.regions.end() ? std::optional<Pointer>()
                                         : Pointer{found->address, *found};
  }
  const uint64_t address = bitsAt(*object.place, 64);
  if (address == 0)
    return Pointer{};
  for (const Region &region : launch.regions)
    if (region.contains(address))
      return Pointer{address, region};
  throw std::runtime_error("'" + object.name + "' of '" + kernel.name + "' points to no memory");
}

std::optional<uint64_t> Snapshot::valueOf(const query::Input &input) const {
  if (const auto *id = std::get_if<ir::ParameterId>(&input)) {
    if (static_cast<size_t>(*id) >= kernel.parameters.size())
      return std::nullopt;
    return bitsAt(*kernel.parameters[*id].place, kernel.parameters[*id].width);
  }
  const auto size = std::get<ir::LaunchQuery>(input);
  switch (size.value) {
  case ir::LaunchValue::BlockSize:
    return launch.block[size.axis];
  case ir::LaunchValue::GridSize:
    return launch.grid[size.axis];
  case ir::LaunchValue::ClusterSize:
    return launch.cluster[size.axis];
  default:
    throw std::logic_error("a launch is described by a value that the host does not choose");
  }
}

std::string Snapshot::describe() const {
  std::string text =
      llvm::formatv("{0}<<<{1:$[x]}, {2:$[x]}>>>", kernel.name, llvm::iterator_range(launch.grid),
                    llvm::iterator_range(launch.block));
  for (const ir::ParameterId id : kernel.parameters.ids())
    text += llvm::formatv("; {0} = {1}", kernel.parameters[id].name,
                          llvm::SignExtend64(*valueOf(id), kernel.parameters[id].width));
  for (const auto &[id, pointer] : pointers) {
    const std::string &name = kernel.objects[id].name;
    if (pointer.address == 0)
      text += llvm::formatv("; {0} is null", name);
    else
      text += llvm::formatv("; {0} is at byte {1} of the {2} at {3:x}", name,
                            pointer.address - pointer.region.address, pointer.region.bytes,
                            pointer.region.address);
  }
  return text;
}

} // namespace gpuproof::host_campaign
