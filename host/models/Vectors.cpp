// `std::vector` and Thrust's vectors, as a pointer that is followed by a count.
//
// A vector of the host grows in place, since nothing may use a pointer from before it has grown.
// One of Thrust's gets a new allocation of just its size, which kernels are held against.
#include "host/models/LibraryCall.h"

namespace gpuproof::host {
namespace {

constexpr uint64_t MaxConstructedElements = 128;

class Vector {
public:
  explicit Vector(LibraryCall &call, size_t index = 0)
      : call(call), terms(call.terms), memory(call.memory), element(call.function.element),
        object(call.raw(index)) {}

  Term data() { return memory.load(object, 64); }
  Term count() { return memory.load(terms.offset(object, 8), 64); }
  Term bytesOf(Term count) {
    return terms.exact(Opcode::Mul, count, terms.constant(64, element.bytes));
  }
  Term at(Term index) { return memory.offset(data(), bytesOf(index)); }
  Term end() { return memory.offset(data(), bytesOf(count())); }
  bool isOfThrust() const { return call.function.name.starts_with("thrust::"); }

  void set(Term data, Term count) {
    const auto bytes = static_cast<int64_t>(
        std::min<uint64_t>(terms.constantOf(bytesOf(count)).value_or(FarOffset), FarOffset));
    for (const RegionId target : memory.targetsOf(data)) {
      std::optional<int64_t> &most = call.machine.regions[target].mostBytes;
      most = std::max(most.value_or(0), bytes);
    }
    memory.store(object, data);
    memory.store(terms.offset(object, 8), count);
  }

  void allocate(Term count) {
    set(memory.add({.kind = Region::Kind::Allocation,
                    .bytes = isOfThrust() ? std::optional(bytesOf(count)) : std::nullopt,
                    .isOnHeap = isOfThrust(),
                    .isOfRuntime = call.function.name.starts_with("thrust::device_vector")}),
        count);
  }

  /// Keeps the elements that are in both sizes, and leaves the new ones to be constructed.
  void setCount(Term wanted) {
    const Term before = data();
    if ((!isOfThrust() || !terms[before].holdsAddress) && terms.constantOf(before) != 0U)
      return set(before, wanted);
    allocate(wanted);
    if (terms.constantOf(before) != 0U)
      memory.copy(data(), before, std::nullopt);
  }

  /// Calls `visit` with the address and number of each element, if they are few and known.
  bool forEach(Term first, Term last, llvm::function_ref<void(Term, uint64_t)> visit) {
    const auto begin = terms.constantOf(first);
    const auto end = terms.constantOf(last);
    if (!begin || !end || (*end > *begin && *end - *begin > MaxConstructedElements))
      return false;
    for (uint64_t index = *begin; index < *end && memory.state.isReachable; ++index)
      visit(at(terms.constant(64, index)), index);
    return true;
  }

  /// The elements from `first` on get values that are not known, by the program's own functions.
  void loseFrom(Term first) {
    if (!element.isTrivial) {
      memory.escape(data());
      call.runCallbacks();
    }
    memory.forget(memory.offset(data(), bytesOf(first)), std::nullopt, call.site());
  }

  /// Constructs the elements from `first` on, as copies of `model` if there is one.
  void constructFrom(Term first, std::optional<Term> model) {
    const bool areZeros =
        model ? element.isTrivial &&
                    llvm::all_of(
                        memory.loadBytes(*model, element.bytes).value_or(std::vector<uint8_t>{1}),
                        [](uint8_t byte) { return byte == 0; })
              : element.startsAsZeros;
    if (areZeros && terms.constantOf(first))
      return memory.fill(memory.offset(data(), bytesOf(first)), std::nullopt, terms.constant(8, 0));
    const std::optional<SymbolId> maker = model ? element.copy : element.construct;
    if (maker && forEach(first, count(), [&](Term place, uint64_t) {
          call.run(*maker, {place, model.value_or(place)});
        }))
      return;
    if (model)
      memory.escapeContents(*model, element.bytes);
    loseFrom(first);
  }

  /// Gives it new elements that are made from those at `source`, which are `stride` bytes apart.
  void constructAll(Term source, Term length, std::optional<SymbolId> maker, uint64_t stride) {
    allocate(length);
    if (element.isTrivial && maker == element.copy)
      return memory.copy(data(), source, terms.constantOf(bytesOf(length)));
    const Term zero = terms.constant(64, 0);
    if (maker && forEach(zero, length, [&](Term place, uint64_t index) {
          call.run(*maker, {place, terms.offset(source, static_cast<int64_t>(index * stride))});
        }))
      return;
    memory.escapeContents(source);
    loseFrom(zero);
  }

  void destroyFrom(Term first) {
    if (element.destroy &&
        !forEach(first, count(), [&](Term place, uint64_t) { call.run(*element.destroy, place); }))
      loseFrom(first);
  }

  LibraryCall &call;
  Terms &terms;
  Memory &memory;
  const ElementType &element;
  Term object;
};

Term zeroOf(LibraryCall &call) { return call.terms.constant(64, 0); }

bool isVector(const LibraryCall &call, size_t index) {
  return llvm::any_of(std::array{"std::vector", "thrust::device_vector", "thrust::host_vector",
                                 "thrust::universal_vector"},
                      [&](llvm::StringRef name) { return call.isOfClass(index, name); });
}

/// The pointer that an argument is, or that an iterator over contiguous elements holds.
std::optional<Term> pointerAt(LibraryCall &call, size_t index) {
  if (call[index].type.kind == ScalarType::Kind::Pointer)
    return call.value(index);
  return call.isOfClass(index, "__gnu_cxx::__normal_iterator")
             ? std::optional(call.memory.load(call.raw(index), 64))
             : std::nullopt;
}

/// Fills the vector from the arguments that a constructor, `assign` and `operator=` have alike.
bool fillFromArguments(LibraryCall &call) {
  Vector vector(call);
  Terms &terms = call.terms;
  const ElementType &element = vector.element;
  const uint64_t stride = element.sourceBytes;
  if (call.isInteger(1)) {
    const bool hasModel = call.count() > 2 && !call.isOfClass(2, "std::allocator") &&
                          call[2].passing == Argument::Passing::ConstReference &&
                          call[2].bytes == element.bytes;
    const Term count = call.integer(1);
    if (call.count() > 2 && call.isInteger(2) && !hasModel)
      return false;
    vector.allocate(count);
    vector.constructFrom(zeroOf(call), hasModel ? std::optional(call.raw(2)) : std::nullopt);
  } else if (isVector(call, 1) && call[1].passing == Argument::Passing::RvalueReference &&
             !vector.isOfThrust()) {
    Vector source(call, 1);
    vector.set(source.data(), source.count());
    source.allocate(zeroOf(call));
  } else if (isVector(call, 1) || call.isOfClass(1, "std::initializer_list")) {
    // A list has the same two members.
    Vector source(call, 1);
    const Term data = source.data();
    const Term count = source.count();
    vector.constructAll(data, count, stride == 0 ? element.copy : element.forward,
                        stride == 0 ? element.bytes : stride);
  } else if (call.count() > 2 && pointerAt(call, 1) && pointerAt(call, 2)) {
    const auto [base, first] = terms.splitPointer(pointerAt(call, 1).value_or(Term()));
    const auto [otherBase, last] = terms.splitPointer(pointerAt(call, 2).value_or(Term()));
    if (base != otherBase)
      return false;
    const uint64_t bytes = stride == 0 ? element.bytes : stride;
    vector.constructAll(terms.binary(Opcode::Offset, base, first),
                        terms.binary(Opcode::SDiv, terms.binary(Opcode::Sub, last, first),
                                     terms.constant(64, bytes)),
                        stride == 0 ? element.copy : element.forward, bytes);
  } else {
    return false;
  }
  return true;
}

std::optional<Term> constructVector(LibraryCall &call) {
  if (call.count() == 1 || call.isOfClass(1, "std::allocator"))
    Vector(call).allocate(zeroOf(call));
  else if (!fillFromArguments(call))
    return std::nullopt;
  return call.raw(0);
}

/// Elements that the program assigns or destroys by functions of its own are not followed.
std::optional<Term> assignVector(LibraryCall &call) {
  if (call.function.element.destroy || !call.function.callbacks.empty())
    return std::nullopt;
  const Term before = Vector(call).data();
  if (!fillFromArguments(call))
    return std::nullopt;
  // The library may well have put the new elements where the old ones were.
  call.memory.forgetRegion(before, call.site());
  return call.raw(0);
}

std::optional<Term> destroyVector(LibraryCall &call) {
  Vector(call).destroyFrom(zeroOf(call));
  return call.raw(0);
}

std::optional<Term> clearVector(LibraryCall &call) {
  Vector vector(call);
  vector.destroyFrom(zeroOf(call));
  call.memory.forgetRegion(vector.data(), call.site());
  vector.allocate(zeroOf(call));
  return call.raw(0);
}

/// As it grows, it may move its elements by the program's own functions.
void mayMove(Vector &vector) {
  if (vector.element.hasOwnCopies && vector.terms.constantOf(vector.count()) != 0U)
    vector.loseFrom(zeroOf(vector.call));
}

std::optional<Term> resizeVector(LibraryCall &call) {
  Vector vector(call);
  const Term before = vector.count();
  const Term wanted = call.integer(1);
  mayMove(vector);
  if (call.terms.constantOf(before) != 0U)
    vector.destroyFrom(wanted);
  vector.setCount(wanted);
  vector.constructFrom(before, call.count() > 2 ? std::optional(call.raw(2)) : std::nullopt);
  return call.raw(0);
}

std::optional<Term> reserveElements(LibraryCall &call) {
  Vector vector(call);
  mayMove(vector);
  // A kernel may use what one of Thrust's has in reserve.
  if (vector.isOfThrust())
    vector.set(call.terms.lost(64, call.site()), vector.count());
  return call.raw(0);
}

std::optional<Term> appendElement(LibraryCall &call) {
  Vector vector(call);
  if (!vector.element.forward)
    return std::nullopt;
  const Term before = vector.count();
  mayMove(vector);
  vector.setCount(call.terms.exact(Opcode::Add, before, call.terms.constant(64, 1)));
  llvm::SmallVector<Term> arguments = call.invocation.values;
  arguments[0] = call.memory.offset(vector.data(), vector.bytesOf(before));
  call.run(*vector.element.forward, arguments);
  return arguments[0];
}

Term lastIndex(Vector &vector) {
  return vector.terms.exact(Opcode::Sub, vector.count(), vector.terms.constant(64, 1));
}

std::optional<Term> dropElement(LibraryCall &call) {
  Vector vector(call);
  vector.destroyFrom(lastIndex(vector));
  vector.set(vector.data(), lastIndex(vector));
  return call.raw(0);
}

/// The device's elements are reached through an object, whose operators have no model.
Term referTo(LibraryCall &call, Term address) {
  if (call.invocation.resultAddress)
    call.memory.escape(address);
  return call.returnPointer(address);
}

std::optional<Term> getElement(LibraryCall &call) {
  return referTo(call, Vector(call).at(call.integer(1)));
}

std::optional<Term> getCheckedElement(LibraryCall &call) {
  call.memory.assume(call.terms.less(call.integer(1), Vector(call).count(), false));
  return getElement(call);
}

std::optional<Term> getFront(LibraryCall &call) { return referTo(call, Vector(call).data()); }

std::optional<Term> getBack(LibraryCall &call) {
  Vector vector(call);
  return referTo(call, vector.at(lastIndex(vector)));
}

std::optional<Term> getBegin(LibraryCall &call) { return call.returnPointer(Vector(call).data()); }
std::optional<Term> getEnd(LibraryCall &call) { return call.returnPointer(Vector(call).end()); }
std::optional<Term> getSize(LibraryCall &call) { return Vector(call).count(); }

std::optional<Term> testEmpty(LibraryCall &call) {
  return call.terms.equal(Vector(call).count(), zeroOf(call));
}

std::optional<Term> swapVectors(LibraryCall &call) {
  Vector first(call);
  Vector second(call, 1);
  const Term data = first.data();
  const Term count = first.count();
  first.set(second.data(), second.count());
  second.set(data, count);
  return call.raw(0);
}

template <Model Function> std::optional<Term> ifSized(LibraryCall &call) {
  return call.function.element.bytes != 0 ? Function(call) : std::nullopt;
}

constexpr auto Vectors = std::to_array<ModelEntry>({
    {"std::vector::(constructor)", ifSized<constructVector>, 1},
    {"std::vector::(destructor)", ifSized<destroyVector>, 1},
    {"std::vector::operator=", ifSized<assignVector>, 2},
    {"std::vector::assign", ifSized<assignVector>, 2},
    {"std::vector::clear", ifSized<clearVector>, 1},
    {"std::vector::resize", ifSized<resizeVector>, 2},
    {"std::vector::reserve", ifSized<reserveElements>, 1},
    {"std::vector::shrink_to_fit", ifSized<reserveElements>, 1},
    {"std::vector::push_back", ifSized<appendElement>, 2},
    {"std::vector::emplace_back", ifSized<appendElement>, 1},
    {"std::vector::pop_back", ifSized<dropElement>, 1},
    {"std::vector::operator[]", ifSized<getElement>, 2},
    {"std::vector::at", ifSized<getCheckedElement>, 2},
    {"std::vector::front", ifSized<getFront>, 1},
    {"std::vector::back", ifSized<getBack>, 1},
    {"std::vector::data", getBegin, 1},
    {"std::vector::begin", getBegin, 1},
    {"std::vector::cbegin", getBegin, 1},
    {"std::vector::rend", getBegin, 1},
    {"std::vector::end", ifSized<getEnd>, 1},
    {"std::vector::cend", ifSized<getEnd>, 1},
    {"std::vector::rbegin", ifSized<getEnd>, 1},
    {"std::vector::size", getSize, 1},
    {"std::vector::empty", testEmpty, 1},
    {"std::vector::capacity", doNothing},
    {"std::vector::swap", swapVectors, 2},
});

} // namespace

llvm::ArrayRef<ModelEntry> vectorModels() { return Vectors; }

} // namespace gpuproof::host
