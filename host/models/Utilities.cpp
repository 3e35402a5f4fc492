// Smart pointers, `std::function`, `std::swap` and the like.
#include "host/models/LibraryCall.h"

namespace gpuproof::host {
namespace {

using Passing = Argument::Passing;

bool isSmartPointer(const LibraryCall &call, size_t index) {
  return call.isOfClass(index, "std::unique_ptr") || call.isOfClass(index, "std::shared_ptr");
}

/// A smart pointer is modelled as the plain one at its start.
std::optional<Term> getPointer(LibraryCall &call) { return call.memory.load(call.raw(0), 64); }

std::optional<Term> testPointer(LibraryCall &call) {
  Terms &terms = call.terms;
  return terms.negation(terms.equal(call.memory.load(call.raw(0), 64), terms.constant(64, 0)));
}

std::optional<Term> indexPointer(LibraryCall &call) {
  Terms &terms = call.terms;
  if (call.function.element.bytes == 0)
    return std::nullopt;
  return call.memory.offset(
      call.memory.load(call.raw(0), 64),
      terms.exact(Opcode::Mul, call.integer(1), terms.constant(64, call.function.element.bytes)));
}

std::optional<Term> releasePointer(LibraryCall &call) {
  const Term pointer = call.memory.load(call.raw(0), 64);
  call.memory.store(call.raw(0), call.terms.constant(64, 0));
  return pointer;
}

/// Owners are not counted, so only the one of a `unique_ptr` surely destroys.
void dispose(LibraryCall &call, Term pointer) {
  const std::optional<SymbolId> destroy = call.function.element.destroy;
  if (call.terms.constantOf(pointer) == 0U)
    return;
  if (destroy && call.memory.regionOf(pointer) && call.isOfClass(0, "std::unique_ptr"))
    return call.run(*destroy, pointer);
  if (!call.function.callbacks.empty())
    call.memory.escape(pointer);
  call.runCallbacks();
}

/// What the arguments of a constructor, `reset` or `operator=` give it to hold.
std::optional<Term> takeOver(LibraryCall &call) {
  if (call.count() == 1)
    return call.terms.constant(64, 0);
  if (call.function.element.bytes == 0)
    return std::nullopt;
  if (isSmartPointer(call, 1) && call.count() == 2) {
    const Term pointer = call.memory.load(call.raw(1), 64);
    if (call[1].passing == Passing::RvalueReference)
      call.memory.store(call.raw(1), call.terms.constant(64, 0));
    return pointer;
  }
  if (call[1].type.kind != ScalarType::Kind::Pointer)
    return std::nullopt;
  // The rest is a deleter.
  for (size_t index = 2; index < call.count(); ++index)
    if (call[index].type.width != 0)
      call.machine.callLater(call.value(index));
    else
      call.memory.escapeContents(call.raw(index), call[index].bytes);
  return call.value(1);
}

std::optional<Term> constructPointer(LibraryCall &call) {
  const std::optional<Term> pointer = takeOver(call);
  if (!pointer)
    return std::nullopt;
  call.memory.store(call.raw(0), *pointer);
  if (call.count() > 2)
    call.runCallbacks();
  return call.raw(0);
}

std::optional<Term> resetPointer(LibraryCall &call) {
  const std::optional<Term> pointer = takeOver(call);
  if (!pointer)
    return std::nullopt;
  const Term before = call.memory.load(call.raw(0), 64);
  call.memory.store(call.raw(0), *pointer);
  dispose(call, before);
  return call.raw(0);
}

Term allocateElements(LibraryCall &call, Term count, std::optional<Term> filler = {}) {
  const Term bytes =
      call.terms.exact(Opcode::Mul, count, call.terms.constant(64, call.function.element.bytes));
  return call.memory.add({.kind = Region::Kind::Allocation, .bytes = bytes}, filler);
}

std::optional<Term> makePointer(LibraryCall &call) {
  if (!call.function.element.forward)
    return std::nullopt;
  llvm::SmallVector<Term> arguments{allocateElements(call, call.terms.constant(64, 1))};
  llvm::append_range(arguments, call.invocation.values);
  call.run(*call.function.element.forward, arguments);
  return call.returnPointer(arguments.front());
}

std::optional<Term> makeArray(LibraryCall &call) {
  if (!call.function.element.startsAsZeros)
    return std::nullopt;
  return call.returnPointer(allocateElements(call, call.integer(0), call.terms.constant(8, 0)));
}

void exchangeBytes(LibraryCall &call, uint64_t bytes) {
  const Term spare = call.memory.add({Region::Kind::Local});
  call.memory.copy(spare, call.raw(0), bytes);
  call.memory.copy(call.raw(0), call.raw(1), bytes);
  call.memory.copy(call.raw(1), spare, bytes);
  call.memory.state.regions.erase(call.memory.regionOf(spare).value_or(RegionId()));
}

std::optional<Term> swapObjects(LibraryCall &call) {
  if (const unsigned width = call[0].type.width;
      width != 0 && call[0].passing == Passing::Reference) {
    const Term first = call.value(0);
    call.memory.store(call.raw(0), call.value(1));
    call.memory.store(call.raw(1), first);
  } else if (call[0].passing == Passing::Reference && call.function.callbacks.empty() &&
             (call.function.element.isTrivial || isSmartPointer(call, 0) ||
              call.isOfClass(0, "std::vector") || call.isOfClass(0, "thrust::device_vector"))) {
    exchangeBytes(call, call[0].bytes);
  } else {
    return std::nullopt;
  }
  return call.lostResult();
}

std::optional<Term> swapPointers(LibraryCall &call) {
  exchangeBytes(call, 8);
  return call.lostResult();
}

/// A `std::function` is modelled as a function, and then the object that it is a method of or null.
std::optional<Term> constructFunction(LibraryCall &call) {
  Terms &terms = call.terms;
  const ElementType &element = call.function.element;
  const Term object = terms.offset(call.raw(0), 8);
  if (call.count() == 1) {
    call.memory.fill(call.raw(0), 16, terms.constant(8, 0));
  } else if (call.isOfClass(1, "std::function") && element.isTrivial) {
    call.memory.copy(call.raw(0), call.raw(1), 16);
  } else if (element.invoke && element.isTrivial) {
    const Term copy = call.memory.add({Region::Kind::Allocation});
    call.memory.copy(copy, call.raw(1), call[1].bytes);
    call.memory.store(call.raw(0), call.machine.addressOf({call.callee.unit, *element.invoke}));
    call.memory.store(object, copy);
  } else if (call[1].target == Argument::Target::Function && element.isTrivial) {
    call.memory.store(call.raw(0), call.value(1));
    call.memory.store(object, terms.constant(64, 0));
  } else {
    return std::nullopt;
  }
  return call.raw(0);
}

std::optional<Term> callFunction(LibraryCall &call) {
  Invocation inner = call.invocation;
  inner.arguments = {};
  Term function = call.memory.load(call.raw(0), 64);
  inner.values[0] = call.memory.load(call.terms.offset(call.raw(0), 8), 64);
  if (call.terms.constantOf(inner.values[0]) == 0U)
    inner.values.erase(inner.values.begin());
  else if (!call.memory.regionOf(inner.values[0]))
    call.memory.escape(std::exchange(function, call.terms.lost(64, call.site())));
  return call.machine.invoke(function, inner);
}

std::optional<Term> passOn(LibraryCall &call) { return call.raw(0); }

std::optional<Term> unwrapPointer(LibraryCall &call) {
  return call[0].type.width != 0 ? call.value(0) : call.memory.load(call.raw(0), 64);
}

std::optional<Term> callAtExit(LibraryCall &call) {
  for (const Term value : call.invocation.values)
    call.machine.callLater(value);
  return call.lostResult();
}

constexpr auto Utilities = std::to_array<ModelEntry>({
    {"std::unique_ptr::(constructor)", constructPointer, 1},
    {"std::unique_ptr::(destructor)", resetPointer, 1},
    {"std::unique_ptr::reset", resetPointer, 1},
    {"std::unique_ptr::operator=", resetPointer, 2},
    {"std::unique_ptr::get", getPointer, 1},
    {"std::unique_ptr::operator*", getPointer, 1},
    {"std::unique_ptr::operator->", getPointer, 1},
    {"std::unique_ptr::operator[]", indexPointer, 2},
    {"std::unique_ptr::operator bool", testPointer, 1},
    {"std::unique_ptr::release", releasePointer, 1},
    {"std::unique_ptr::swap", swapPointers, 2},
    {"std::unique_ptr::use_count", doNothing},
    {"std::make_unique", makePointer},
    {"std::make_shared", makePointer},
    {"std::make_unique[]", makeArray, 1},
    {"std::function::(constructor)", constructFunction, 1},
    {"std::function::(destructor)", doNothing},
    {"std::function::operator()", callFunction, 1},
    {"std::function::operator bool", testPointer, 1},
    {"std::swap", swapObjects, 2},
    {"thrust::swap", swapObjects, 2},
    {"thrust::raw_pointer_cast", unwrapPointer, 1},
    {"addressof", passOn, 1},
    {"launder", passOn, 1},
    {"atexit", callAtExit},
});

} // namespace

llvm::ArrayRef<ModelEntry> utilityModels() { return Utilities; }

} // namespace gpuproof::host
