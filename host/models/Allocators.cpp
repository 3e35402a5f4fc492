// The allocators of the C library, the CUDA runtime and the driver. They are taken to succeed.
#include "host/models/LibraryCall.h"

namespace gpuproof::host {
namespace {

Term allocateOnHeap(LibraryCall &call, Term bytes) {
  return call.memory.add(
      {.kind = Region::Kind::Allocation, .bytes = bytes, .isOnHeap = true, .isOfRuntime = true});
}

Term succeed(LibraryCall &call) {
  return call.terms.constant(std::max(call.invocation.result.width, 1U), 0);
}

std::optional<Term> allocatePlain(LibraryCall &call) {
  return call.memory.add({.kind = Region::Kind::Allocation, .bytes = call.integer(0)});
}

std::optional<Term> allocateZeroed(LibraryCall &call) {
  const Term bytes = call.terms.exact(Opcode::Mul, call.integer(0), call.integer(1));
  return call.memory.add({.kind = Region::Kind::Allocation, .bytes = bytes},
                         call.terms.constant(8, 0));
}

std::optional<Term> allocateAligned(LibraryCall &call) {
  return call.memory.add({.kind = Region::Kind::Allocation, .bytes = call.integer(1)});
}

std::optional<Term> allocateAlignedAt(LibraryCall &call) {
  call.memory.store(call.value(0),
                    call.memory.add({.kind = Region::Kind::Allocation, .bytes = call.integer(2)}));
  return succeed(call);
}

std::optional<Term> allocateAt(LibraryCall &call) {
  call.memory.store(call.value(0), allocateOnHeap(call, call.integer(1)));
  return succeed(call);
}

/// Each row starts as an allocation does, at a multiple of 256 bytes, and is no longer than
/// `memPitch`.
Term makePitch(Terms &terms) {
  const Term pitch = terms.unknown(64, Unknown::Origin::Stated);
  const Term rest = terms.binary(Opcode::URem, pitch, terms.constant(64, 256));
  terms.about(pitch).name = "pitch";
  terms.about(pitch).isOfAllocator = true;
  terms.about(pitch).invariant =
      terms.all({terms.atMost(terms.constant(64, 0), pitch, true),
                 terms.atMost(pitch, terms.constant(64, INT32_MAX), true),
                 terms.equal(rest, terms.constant(64, 0))});
  return pitch;
}

Term choosePitch(LibraryCall &call, Term rowBytes) {
  const auto [known, isNew] = call.machine.pitches.try_emplace(rowBytes);
  if (isNew)
    known->second = makePitch(call.terms);
  call.memory.assume(call.terms.atMost(rowBytes, known->second, false));
  return known->second;
}

std::optional<Term> allocatePitched(LibraryCall &call) {
  const Term pitch = choosePitch(call, call.integer(2));
  call.memory.store(call.value(0),
                    allocateOnHeap(call, call.terms.exact(Opcode::Mul, pitch, call.integer(3))));
  call.memory.store(call.value(1), pitch);
  return succeed(call);
}

std::optional<Term> allocateVolume(LibraryCall &call) {
  const std::optional<Structure> result = call.structure(0);
  const std::optional<Structure> extent = call.structure(1);
  if (!call.addressOf(result, "ptr"))
    return std::nullopt;
  const Term width = call.member(extent, "width", 64);
  const Term height = call.member(extent, "height", 64);
  const Term pitch = choosePitch(call, width);
  const Term rows = call.terms.exact(Opcode::Mul, height, call.member(extent, "depth", 64));
  for (const auto &[name, value] :
       {std::pair("ptr", allocateOnHeap(call, call.terms.exact(Opcode::Mul, pitch, rows))),
        {"pitch", pitch},
        {"xsize", width},
        {"ysize", height}})
    if (const std::optional<Term> address = call.addressOf(result, name))
      call.memory.store(*address, value);
  return succeed(call);
}

std::optional<Term> allocateByNode(LibraryCall &call) {
  const std::optional<Structure> parameters = call.structure(4);
  const std::optional<Term> result = call.addressOf(parameters, "dptr");
  if (!result)
    return std::nullopt;
  call.memory.store(*result, allocateOnHeap(call, call.member(parameters, "bytesize", 64)));
  call.memory.forget(call.value(0), sizeof(uint64_t), call.site());
  return succeed(call);
}

/// One that a graph has captured happens later.
std::optional<Term> release(LibraryCall &call) {
  if (!call.machine.hasGraphs)
    call.memory.release(call.value(0));
  return call.lostResult();
}

std::optional<Term> registerMemory(LibraryCall &call) {
  for (const RegionId target : call.memory.targetsOf(call.value(0)))
    call.machine.regions[target].isOnHeap = true;
  call.memory.escape(call.value(0));
  return call.lostResult();
}

/// With unified addressing, the device's pointer is the host's.
std::optional<Term> mapToDevice(LibraryCall &call) {
  call.memory.store(call.value(0), call.value(1));
  return call.lostResult();
}

constexpr auto Allocators = std::to_array<ModelEntry>({
    {"malloc", allocatePlain, 1},
    {"alloca", allocatePlain, 1},
    {"operator new", allocatePlain, 1},
    {"operator new[]", allocatePlain, 1},
    {"calloc", allocateZeroed, 2},
    {"aligned_alloc", allocateAligned, 2},
    {"posix_memalign", allocateAlignedAt, 3},
    {"cudaMalloc", allocateAt, 2},
    {"cudaMallocManaged", allocateAt, 2},
    {"cudaMallocHost", allocateAt, 2},
    {"cudaHostAlloc", allocateAt, 2},
    {"cudaMallocAsync", allocateAt, 2},
    {"cudaMallocFromPoolAsync", allocateAt, 2},
    {"cuMemAlloc", allocateAt, 2},
    {"cuMemAllocManaged", allocateAt, 2},
    {"cuMemAllocHost", allocateAt, 2},
    {"cuMemHostAlloc", allocateAt, 2},
    {"cuMemAllocAsync", allocateAt, 2},
    {"cudaMallocPitch", allocatePitched, 4},
    {"cuMemAllocPitch", allocatePitched, 4},
    {"cudaMalloc3D", allocateVolume, 2},
    {"cudaGraphAddMemAllocNode", allocateByNode, 5},
    {"cudaHostRegister", registerMemory, 1},
    {"cudaHostGetDevicePointer", mapToDevice, 2},
    {"free", doNothing},
    {"operator delete", doNothing},
    {"operator delete[]", doNothing},
    {"cudaFree", release, 1},
    {"cudaFreeHost", release, 1},
    {"cudaFreeAsync", release, 1},
    {"cudaHostUnregister", doNothing},
    {"cudaMemPrefetchAsync", doNothing},
    {"cudaMemAdvise", doNothing},
    {"cudaStreamAttachMemAsync", doNothing},
    {"cuMemFree", release, 1},
});

} // namespace

llvm::ArrayRef<ModelEntry> allocatorModels() { return Allocators; }

} // namespace gpuproof::host
