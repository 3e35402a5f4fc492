// The functions on which the built-in headers of PyTorch rest. gpuproof/torch/Handles.h has their
// contracts.
#include "host/models/LibraryCall.h"

#include "llvm/ADT/Sequence.h"

namespace gpuproof::host {
namespace {

using Origin = Unknown::Origin;

/// Of a list that is longer, only single elements are known.
constexpr int64_t MaxLength = 8;
/// PyTorch has no tensor with more dimensions.
constexpr int64_t MaxDimensions = 64;

/// These lie beyond all indices. The headers number their own keys from `FirstOfHeaders` on.
enum class Key : uint16_t { Length = 1000, Product, Sizes, Strides, FirstOfHeaders };

class Handles {
public:
  explicit Handles(LibraryCall &call)
      : call(call), terms(call.terms), memory(call.memory), known(call.machine.tensors) {}

  Term number(int64_t value) { return terms.constant(64, value); }
  Term keyOf(Key key) { return number(static_cast<int64_t>(key)); }
  Term lost() { return terms.lost(64, call.machine.outermostLibraryCall()); }

  /// The handle that an argument refers to, which goes by the name of what holds it.
  Term named(size_t index) {
    const Term handle = call.value(index);
    if (!terms.is(handle, Opcode::Havoc))
      return handle;
    llvm::StringRef name = terms.about(handle).name;
    if (const Term base = terms.splitPointer(call.raw(index)).first;
        name.empty() && terms.is(base, Opcode::Havoc))
      name = terms.about(base).name;
    known.names.try_emplace(handle, name.empty() ? "tensor" : name.str());
    return handle;
  }

  /// Calls `visit` for each handle that the term may be.
  Term forEach(Term handle, llvm::function_ref<Term(Term)> visit) {
    const Node &node = terms[handle];
    if (node.opcode != Opcode::Select)
      return visit(node.opcode == Opcode::Havoc && !known.resized.contains(handle) ? handle
                                                                                   : lost());
    const Term condition = memory.state.path.decide(terms, node.operands[0]);
    if (const std::optional<uint64_t> isFirst = terms.constantOf(condition))
      return forEach(node.operands[*isFirst != 0 ? 1 : 2], visit);
    const Term ifTrue = forEach(node.operands[1], visit);
    return terms.select(condition, ifTrue, forEach(node.operands[2], visit));
  }

  /// One that nothing has defined is as open or lost as the handle, and as old.
  Term property(Term handle, Term key, llvm::StringRef suffix = "", unsigned width = 64) {
    if (const auto found = known.properties.find({handle, key}); found != known.properties.end())
      return found->second;
    const Unknown &owner = terms.about(handle);
    const Term value = terms.unknown(width, owner.origin, owner.site);
    terms.about(value).whole = owner.whole;
    if (std::string name = known.names.lookup(handle); !name.empty()) {
      // A method of the tensor stands for a property of its list of sizes.
      if (suffix.starts_with("."))
        name.resize(std::min(name.size(), name.find('.')));
      terms.about(value).name = call.machine.keep(known.names[value] = name + suffix.str());
    }
    return known.properties[{handle, key}] = terms.resize(value, 64, /*isSigned=*/true);
  }

  /// A constant if the path leaves it one value.
  Term lengthOf(Term list) {
    const Term length = plainLength(list);
    for (const int64_t candidate : llvm::seq_inclusive<int64_t>(0, MaxLength))
      if (memory.state.path.holds(terms, terms.equal(length, number(candidate))))
        return number(candidate);
    memory.assume(terms.atMost(length, number(MaxDimensions), /*isSigned=*/false));
    return length;
  }

  Term elementOf(Term list, Term index) {
    const Term length = lengthOf(list);
    const std::optional<int64_t> count = terms.signedOf(length);
    if (!count) {
      known.indexed.insert(list);
      index = fromEnd(index, length);
    }
    const std::optional<int64_t> place = terms.signedOf(index);
    if (!place || *place >= MaxDimensions || *place < -MaxDimensions)
      return notNegative(lost());
    if (!count)
      loosenProduct(list);
    else
      relate(list, *count);
    return plainElement(list, count && *place < 0 ? *place + *count : *place);
  }

  Term productOf(Term list) {
    if (const std::optional<int64_t> count = terms.signedOf(lengthOf(list)))
      return relate(list, *count);
    return notNegative(property(list, keyOf(Key::Product), ".numel()"));
  }

  /// With an unknown number of elements, it is not known how the product follows from them.
  void loosenProduct(Term list) {
    if (!known.indexed.contains(list) || !known.multiplied.contains(list) ||
        terms.constantOf(lengthOf(list)))
      return;
    if (Unknown &about = terms.about(productOf(list)); about.origin != Origin::Lost) {
      about.origin = Origin::Lost;
      about.site = call.machine.outermostLibraryCall();
      about.site.cause = ir::Loss::Cause::Dimensions;
    }
  }

  Term storageOf(Term owner, Term sizes, Term elementBytes, bool isWhole) {
    // Where only some sizes are asked for, the others might be anything.
    const bool isCounted = terms.isChoiceOfConstants(forEach(sizes, [&](Term list) {
      return known.multiplied.contains(list) ? number(0) : lengthOf(list);
    }));
    // One of unknown size serves even where more is known by now: a second would not overlap it.
    const auto isSame = [&](const Tensors::Storage &each) {
      return each.owner == owner && memory.state.path.holds(terms, each.premise) &&
             (each.elementBytes == elementBytes || !terms.constantOf(each.elementBytes));
    };
    if (const auto found = llvm::find_if(llvm::reverse(known.storages), isSame);
        found != known.storages.rend())
      return found->address;
    const Term premise =
        forEach(sizes, [&](Term list) { return terms.equal(plainLength(list), lengthOf(list)); });
    const Term address = memory.add({.kind = Region::Kind::Allocation,
                                     .isOnHeap = true,
                                     .isOfRuntime = isWhole,
                                     .isOfTensor = true});
    Tensors::Storage &storage =
        known.storages.emplace_back(owner, sizes, elementBytes, premise, address);
    if (isCounted)
      count(storage, forEach(sizes, [&](Term list) { return productOf(list); }));
    return address;
  }

  void count(Tensors::Storage &storage, Term elements) {
    storage.isCounted = true;
    if (Region &region = regionAt(storage.address);
        terms.constantOf(storage.elementBytes) &&
        (region.isOfRuntime || !known.strided.contains(storage.owner)))
      region.bytes = terms.exact(Opcode::Mul, elements, storage.elementBytes);
  }

  Region &regionAt(Term address) {
    return call.machine.regions[static_cast<RegionId>(terms[address].payload)];
  }

  LibraryCall &call;
  Terms &terms;
  Memory &memory;
  Tensors &known;

private:
  /// It has 32 bits, so that a test of an `int` that holds it is a test of itself.
  Term plainLength(Term list) { return property(list, keyOf(Key::Length), ".dim()", 32); }

  /// The index as one from the end, if it is the length less a constant.
  Term fromEnd(Term index, Term length) {
    const Term unknown = terms.unknownsOf(length).front();
    std::optional<int64_t> distance;
    for (const int64_t each : llvm::seq_inclusive<int64_t>(0, MaxDimensions)) {
      Substitution trial{{unknown, terms.constantLike(unknown, each)}};
      const std::optional<int64_t> place = terms.signedOf(terms.rewrite(index, trial));
      if (!place || *place >= each || *place - each != distance.value_or(*place - each))
        return index;
      distance = *place - each;
    }
    return number(distance.value_or(0));
  }

  Term notNegative(Term size) {
    if (terms.is(size, Opcode::Havoc)) {
      terms.about(size).isOfTensor = true;
      memory.assume(terms.atMost(number(0), size, /*isSigned=*/true));
    }
    return size;
  }

  Term plainElement(Term list, int64_t place) {
    const Term element = property(list, number(place), "(" + std::to_string(place) + ")");
    if (known.strides.contains(list) && terms.is(element, Opcode::Havoc))
      terms.about(element).strideAxis = static_cast<int>(place);
    // A list of the program's own may hold any number.
    return known.names.contains(list) ? notNegative(element) : element;
  }

  /// States how what was asked before the length was known follows from the elements. Returns their
  /// product.
  Term relate(Term list, int64_t count) {
    const auto equate = [&](Term key, llvm::function_ref<Term()> value) {
      if (const auto found = known.properties.find({list, key}); found != known.properties.end()) {
        const Term earlier = found->second;
        memory.assume(terms.equal(earlier, value()));
      }
    };
    Term product = number(1);
    for (const int64_t place : llvm::seq(count)) {
      product = terms.exact(Opcode::Mul, product, plainElement(list, place));
      equate(number(place - count), [&] { return plainElement(list, place); });
    }
    equate(keyOf(Key::Product), [&] { return product; });
    return product;
  }
};

std::optional<Term> makeHandle(LibraryCall &call) { return Handles(call).lost(); }

Term ownKey(Handles &handles, size_t index) {
  return handles.terms.binary(Opcode::Add, handles.call.integer(index),
                              handles.keyOf(Key::FirstOfHeaders));
}

std::optional<Term> getProperty(LibraryCall &call) {
  Handles handles(call);
  return handles.forEach(handles.named(0),
                         [&](Term handle) { return handles.property(handle, ownKey(handles, 1)); });
}

std::optional<Term> setProperty(LibraryCall &call) {
  Handles handles(call);
  handles.known.properties[{call.value(0), ownKey(handles, 1)}] = call.integer(2);
  return call.lostResult();
}

template <Key List> std::optional<Term> getList(LibraryCall &call) {
  Handles handles(call);
  return handles.forEach(handles.named(0), [&](Term tensor) {
    const Term list =
        handles.property(tensor, handles.keyOf(List), List == Key::Sizes ? ".size" : ".stride");
    if (List == Key::Strides)
      handles.known.strides.insert(list);
    return list;
  });
}

std::optional<Term> makeTensor(LibraryCall &call) {
  Handles handles(call);
  const Term tensor = handles.lost();
  handles.known.properties[{tensor, handles.keyOf(Key::Sizes)}] = call.value(0);
  return tensor;
}

std::optional<Term> makeList(LibraryCall &call) {
  Handles handles(call);
  const Term list = handles.lost();
  const std::optional<int64_t> count = call.terms.signedOf(call.integer(1));
  if (!count || *count < 0 || *count > MaxLength)
    return list;
  handles.known.properties[{list, handles.keyOf(Key::Length)}] = handles.number(*count);
  for (const int64_t place : llvm::seq(*count))
    handles.known.properties[{list, handles.number(place)}] =
        call.memory.load(call.terms.offset(call.value(0), 8 * place), 64);
  return list;
}

std::optional<Term> getLength(LibraryCall &call) {
  Handles handles(call);
  return handles.forEach(call.value(0), [&](Term list) { return handles.lengthOf(list); });
}

std::optional<Term> getElement(LibraryCall &call) {
  Handles handles(call);
  return handles.forEach(call.value(0),
                         [&](Term list) { return handles.elementOf(list, call.integer(1)); });
}

std::optional<Term> getProduct(LibraryCall &call) {
  Handles handles(call);
  return handles.forEach(call.value(0), [&](Term list) {
    handles.known.multiplied.insert(list);
    handles.loosenProduct(list);
    const Term product = handles.productOf(list);
    // A launch may take the address first, and the number of elements after it.
    if (!call.terms.constantOf(handles.lengthOf(list)))
      for (Tensors::Storage &storage : handles.known.storages)
        if (storage.sizes == list && !storage.isCounted)
          handles.count(storage, product);
    return product;
  });
}

std::optional<Term> isConstant(LibraryCall &call) {
  return call.terms.truth(call.terms.constantOf(call.value(0)).has_value());
}

std::optional<Term> isKnown(LibraryCall &call) {
  const Term condition = call.terms.resize(call.value(0), 1);
  return call.terms.truth(call.memory.state.path.holds(call.terms, condition));
}

std::optional<Term> getData(LibraryCall &call) {
  Handles handles(call);
  return handles.forEach(call.value(0), [&](Term owner) {
    const Term address = handles.storageOf(owner, call.value(1), call.integer(2),
                                           call.terms.constantOf(call.integer(3)) == 1U);
    if (const Term doubted = call.value(4); call.terms.is(doubted, Opcode::Havoc) &&
                                            call.terms.about(doubted).origin == Origin::Open &&
                                            !handles.known.strided.contains(owner))
      handles.regionAt(address).takenAsContiguous = call.terms.about(doubted).name;
    call.memory.escape(address);
    call.memory.forgetRegion(address, call.machine.outermostLibraryCall());
    return address;
  });
}

/// Regions are read only when all runs have ended, so this holds for earlier launches too.
std::optional<Term> noteStrides(LibraryCall &call) {
  Handles handles(call);
  handles.forEach(call.value(0), [&](Term owner) {
    handles.known.strided.insert(owner);
    for (const Tensors::Storage &storage : handles.known.storages)
      if (Region &region = handles.regionAt(storage.address); storage.owner == owner) {
        region.takenAsContiguous = {};
        if (!region.isOfRuntime)
          region.bytes.reset();
      }
    return owner;
  });
  return call.lostResult();
}

std::optional<Term> noteResize(LibraryCall &call) {
  Handles handles(call);
  handles.forEach(call.value(0), [&](Term tensor) {
    // What `contiguous` or `to` gave may be this very tensor, and has its list of sizes.
    const Term key = handles.keyOf(Key::Sizes);
    const Term sizes = handles.property(tensor, key);
    for (const auto &[property, value] : handles.known.properties)
      if (property.second == key && value == sizes)
        handles.known.resized.insert(property.first);
    return tensor;
  });
  return call.lostResult();
}

std::optional<Term> noteWrite(LibraryCall &call) {
  for (const Tensors::Storage &storage : call.machine.tensors.storages)
    call.memory.forgetRegion(storage.address, call.machine.outermostLibraryCall());
  return call.lostResult();
}

std::optional<Term> exportFunction(LibraryCall &call) {
  const std::optional<RegionId> function = call.memory.regionOf(call.value(0));
  if (!function || call.machine.regions[*function].kind != Region::Kind::Function)
    return std::nullopt;
  call.machine.exported.push_back(call.machine.regions[*function].entity);
  return call.lostResult();
}

constexpr auto Functions = std::to_array<ModelEntry>({
    {"__gpuproof_torch::unknown", makeHandle},
    {"__gpuproof_torch::get", getProperty, 2},
    {"__gpuproof_torch::define", setProperty, 3},
    {"__gpuproof_torch::sizes", getList<Key::Sizes>, 1},
    {"__gpuproof_torch::strides", getList<Key::Strides>, 1},
    {"__gpuproof_torch::tensor", makeTensor, 1},
    {"__gpuproof_torch::list", makeList, 2},
    {"__gpuproof_torch::length", getLength, 1},
    {"__gpuproof_torch::element", getElement, 2},
    {"__gpuproof_torch::product", getProduct, 1},
    {"__gpuproof_torch::is_constant", isConstant, 1},
    {"__gpuproof_torch::is_known", isKnown, 1},
    {"__gpuproof_torch::data", getData, 5},
    {"__gpuproof_torch::note_strides", noteStrides, 1},
    {"__gpuproof_torch::note_resize", noteResize, 1},
    {"__gpuproof_torch::note_write", noteWrite},
    {"__gpuproof_torch::export_function", exportFunction, 1},
});

} // namespace

llvm::ArrayRef<ModelEntry> tensorModels() { return Functions; }

} // namespace gpuproof::host
