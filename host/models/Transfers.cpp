// Copies and fills, of the C library and of the CUDA runtime, and the reading of input.
//
// The host is taken to order its streams, so an asynchronous one happens at once.
#include "host/models/LibraryCall.h"

namespace gpuproof::host {
namespace {

/// How many bytes a write changes.
struct Span {
  /// Empty for all the rest of the region.
  std::optional<uint64_t> bytes;
  /// If not, it changes some unknown part of those.
  bool isExact;
};

Span spanOf(LibraryCall &call, Term destination, Term bytes) {
  const std::optional<RegionId> region = call.memory.regionOf(destination);
  if (const auto constant = call.terms.constantOf(bytes)) {
    // The runtime refuses one that goes past the end.
    const std::optional<Term> size = region ? call.machine.regions[*region].bytes : std::nullopt;
    const uint64_t start =
        call.terms.constantOf(call.terms.splitPointer(destination).second).value_or(0);
    return {constant,
            !size || start + *constant <= call.terms.constantOf(*size).value_or(UINT64_MAX)};
  }
  return {std::nullopt, region && call.terms.is(destination, Opcode::Address) &&
                            call.machine.regions[*region].bytes == bytes};
}

/// What a graph has captured happens whenever that is launched.
bool isDeferred(LibraryCall &call, Term destination) {
  if (!call.machine.hasGraphs || !llvm::StringRef(call.function.name).ends_with("Async"))
    return false;
  call.memory.escape(destination);
  return true;
}

/// Nothing that the host reads directly lies behind a pointer to the device's memory.
bool writesUnknownDeviceMemory(LibraryCall &call, Term destination, bool isOnDevice) {
  if (!isOnDevice || call.terms[destination].holdsAddress)
    return false;
  call.memory.clobber(Reach::Heap, call.site());
  return true;
}

void copyBytes(LibraryCall &call, Term destination, Term source, Term bytes, bool isToDevice) {
  const Span span = spanOf(call, destination, bytes);
  const bool isLater = isDeferred(call, destination);
  if (writesUnknownDeviceMemory(call, destination, isToDevice))
    return call.memory.escapeContents(source);
  if (span.isExact && !isLater)
    return call.memory.copy(destination, source, span.bytes);
  if (isLater)
    call.memory.escape(source);
  call.memory.escapeContents(source);
  call.memory.forget(destination, span.bytes, call.site());
}

void fillBytes(LibraryCall &call, bool isOnDevice) {
  const Term destination = call.value(0);
  const Term byte = call.integer(1, 8);
  const Span span = spanOf(call, destination, call.integer(2));
  const bool isKnown =
      !isDeferred(call, destination) && span.isExact && call.terms.constantOf(byte);
  if (!writesUnknownDeviceMemory(call, destination, isOnDevice))
    call.memory.fill(destination, span.bytes, isKnown ? byte : call.terms.lost(64, call.site()));
}

std::optional<Term> copyOnHost(LibraryCall &call) {
  copyBytes(call, call.value(0), call.value(1), call.integer(2), false);
  return call.value(0);
}

std::optional<Term> fillOnHost(LibraryCall &call) {
  fillBytes(call, false);
  return call.value(0);
}

std::optional<Term> copyByRuntime(LibraryCall &call) {
  // From `cudaMemcpyKind` in the toolkit's driver_types.h.
  constexpr uint64_t HostToDevice = 1;
  constexpr uint64_t DeviceToDevice = 3;
  const std::optional<uint64_t> kind = call.terms.constantOf(call.integer(3));
  copyBytes(call, call.value(0), call.value(1), call.integer(2),
            kind == HostToDevice || kind == DeviceToDevice);
  return call.lostResult();
}

template <bool IsToDevice> std::optional<Term> copyByDriver(LibraryCall &call) {
  copyBytes(call, call.value(0), call.value(1), call.integer(2), IsToDevice);
  return call.lostResult();
}

std::optional<Term> fillByRuntime(LibraryCall &call) {
  fillBytes(call, true);
  return call.lostResult();
}

/// Of a copy or fill by rows, only the target is known.
std::optional<Term> writeRows(LibraryCall &call) {
  isDeferred(call, call.value(0));
  if (call[2].type.kind == ScalarType::Kind::Pointer)
    call.memory.escapeContents(call.value(2));
  call.memory.forget(call.value(0), std::nullopt, call.site());
  return call.lostResult();
}

/// The templates take the variable itself, and the functions of C its address.
std::optional<Term> symbolOf(LibraryCall &call, size_t index) {
  const std::optional<RegionId> region = call.memory.regionOf(call.raw(index));
  const bool isSymbol = region && call.machine.regions[*region].kind == Region::Kind::Global &&
                        call.machine.regions[*region].isOnHeap;
  return isSymbol ? std::optional(call.raw(index)) : std::nullopt;
}

/// It may be any variable of the device.
Term writeUnknownSymbol(LibraryCall &call) {
  for (const Term value : call.invocation.values)
    call.memory.escape(value);
  call.memory.clobber(Reach::Named, call.site());
  return call.lostResult();
}

Term placeInSymbol(LibraryCall &call, Term symbol) {
  return call.count() > 3 ? call.memory.offset(symbol, call.integer(3)) : symbol;
}

std::optional<Term> copyToSymbol(LibraryCall &call) {
  const std::optional<Term> symbol = symbolOf(call, 0);
  if (!symbol)
    return writeUnknownSymbol(call);
  copyBytes(call, placeInSymbol(call, *symbol), call.value(1), call.integer(2), true);
  return call.lostResult();
}

std::optional<Term> copyFromSymbol(LibraryCall &call) {
  const Term symbol = symbolOf(call, 1).value_or(call.terms.lost(64, call.site()));
  copyBytes(call, call.value(0), placeInSymbol(call, symbol), call.integer(2), false);
  return call.lostResult();
}

std::optional<Term> findSymbol(LibraryCall &call) {
  const std::optional<Term> symbol = symbolOf(call, 1);
  if (!symbol)
    return writeUnknownSymbol(call);
  call.memory.store(call.value(0), *symbol);
  return call.lostResult();
}

Term input(LibraryCall &call) { return call.terms.unknown(64, Unknown::Origin::Open, call.site()); }

std::optional<Term> readFile(LibraryCall &call) {
  const Term bytes = call.terms.binary(Opcode::Mul, call.integer(1), call.integer(2));
  call.memory.fill(call.value(0), call.terms.constantOf(bytes), input(call));
  return call.lostResult();
}

std::optional<Term> readStream(LibraryCall &call) {
  call.memory.fill(call.value(1), call.terms.constantOf(call.integer(2)), input(call));
  return call.invocation.result.kind == ScalarType::Kind::Pointer ? call.raw(0) : call.lostResult();
}

std::optional<Term> readFormatted(LibraryCall &call) {
  for (size_t index = call.callee->identifier == "scanf" ? 1 : 2; index < call.count(); ++index) {
    // Text may be longer than one character.
    const bool isOneObject =
        call[index].target == Argument::Target::WholeObject || call[index].targetBytes > 1;
    call.memory.fill(call.value(index),
                     isOneObject ? std::optional(call[index].targetBytes) : std::nullopt,
                     input(call));
  }
  return call.lostResult();
}

constexpr auto Transfers = std::to_array<ModelEntry>({
    {"memcpy", copyOnHost, 3},
    {"memmove", copyOnHost, 3},
    {"memset", fillOnHost, 3},
    {"cudaMemcpy", copyByRuntime, 4},
    {"cudaMemcpyAsync", copyByRuntime, 3},
    {"cuMemcpyHtoD", copyByDriver<true>, 3},
    {"cuMemcpyDtoD", copyByDriver<true>, 3},
    {"cuMemcpyDtoH", copyByDriver<false>, 3},
    {"cuMemsetD8", fillByRuntime, 3},
    {"cudaMemset", fillByRuntime, 3},
    {"cudaMemsetAsync", fillByRuntime, 3},
    {"cudaMemcpy2D", writeRows, 3},
    {"cudaMemcpy2DAsync", writeRows, 3},
    {"cudaMemset2D", writeRows, 3},
    {"cudaMemset2DAsync", writeRows, 3},
    {"cudaMemcpyToArray", doNothing},
    {"cudaMemcpy2DToArray", doNothing},
    {"cudaMemcpyToSymbol", copyToSymbol, 3},
    {"cudaMemcpyToSymbolAsync", copyToSymbol, 3},
    {"cudaMemcpyFromSymbol", copyFromSymbol, 3},
    {"cudaMemcpyFromSymbolAsync", copyFromSymbol, 3},
    {"cudaGetSymbolAddress", findSymbol, 2},
    {"fread", readFile, 4},
    {"std::basic_istream::read", readStream, 3},
    {"std::basic_istream::readsome", readStream, 3},
    {"scanf", readFormatted},
    {"fscanf", readFormatted},
    {"sscanf", readFormatted},
    {"printf", doNothing},
    {"fprintf", doNothing},
    {"vprintf", doNothing},
    {"vfprintf", doNothing},
    {"puts", doNothing},
    {"fputs", doNothing},
    {"putchar", doNothing},
    {"fputc", doNothing},
    {"perror", doNothing},
    {"fwrite", doNothing},
    {"fflush", doNothing},
});

} // namespace

llvm::ArrayRef<ModelEntry> transferModels() { return Transfers; }

} // namespace gpuproof::host
