// Rewrites what is known of a launch in terms of the kernel's own arguments and sizes.
//
// A fact that is left out only lets more launches in, so any choice here is sound. What is kept is
// what a proof may need and the prover can bear.
#include "frontend/host/Plan.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace gpuproof::frontend::host {
namespace {

using ir::LaunchValue;

constexpr unsigned MaxFactSize = 48;
constexpr unsigned MaxNonLinearFactSize = 24;
constexpr size_t MaxHostValues = 4;

ir::Shape shapeOf(const Terms &terms, const Sizes &sizes) {
  return {terms.constantOf(sizes[0]), terms.constantOf(sizes[1]), terms.constantOf(sizes[2])};
}

bool isSubset(const TermSet &part, const TermSet &whole) {
  return llvm::all_of(part, [&](Term each) { return whole.contains(each); });
}

class Planner {
public:
  Planner(HostCode &host, const Launch &launch, const ir::Kernel &kernel, const KernelUse &use)
      : terms(host.terms), launch(launch), kernel(kernel), use(use),
        plan{shapeOf(terms, launch.block), shapeOf(terms, launch.grid)},
        arguments(argumentsByName(launch, kernel)) {}

  Plan run() {
    collectQuantities();
    bindQuantities();
    relateQuantities();
    stateConditions();
    describeBuffers();
    applyDefaultSizes();
    return std::move(plan);
  }

private:
  /// A parameter or a launch size, and what the host passes for it.
  struct Quantity {
    Term leaf;
    Term value;
  };
  struct Buffer {
    ir::ObjectId object;
    const Argument *argument;
    Term base;
    Term offset;
  };

  void collectQuantities() {
    for (const ir::ParameterId id : kernel.parameters.ids()) {
      const ir::Parameter &parameter = kernel.parameters[id];
      const Argument *argument = arguments.lookup(parameter.name);
      const Term leaf = terms.make(Opcode::Parameter, parameter.width, {}, ir::indexOf(id));
      const bool isRead = argument != nullptr && !terms[argument->value].holdsAddress &&
                          terms.widthOf(argument->value) == parameter.width;
      if (parameter.kind != ir::SourceType::Kind::Float)
        quantities.push_back({leaf, isRead ? argument->value : terms.unknown(parameter.width)});
      else if (isRead && use.steeringFloats.contains(id) && terms.constantOf(argument->value))
        plan.definitions.push_back({leaf, argument->value});
    }
    const auto addSizes = [&](LaunchValue value, const Sizes &sizes) {
      for (const auto [axis, size] : llvm::enumerate(sizes))
        if (!terms.constantOf(size))
          quantities.push_back({sizeLeaf(terms, value, axis), size});
    };
    addSizes(LaunchValue::BlockSize, launch.block);
    addSizes(LaunchValue::GridSize, launch.grid);
    if (terms.constantOf(launch.cluster[0]))
      plan.cluster = shapeOf(terms, launch.cluster);
    llvm::stable_sort(quantities, [&](const Quantity &a, const Quantity &b) {
      return terms[a.value].size < terms[b.value].size;
    });
  }

  Term translateWith(Substitution substitution, Term term) {
    return terms.rewrite(term, substitution);
  }
  Term translate(Term term) { return translateWith(bound, term); }

  bool isPlain(Term term) const {
    return terms[term].size <= (isLinear(term) ? MaxFactSize : MaxNonLinearFactSize) &&
           terms.isIntegerArithmetic(term);
  }
  bool isStatable(Term term) const { return isPlain(term) && terms.unknownsOf(term).empty(); }

  /// Lets the first quantity that holds a value of the host's stand for that value.
  void bindQuantities() {
    llvm::erase_if(quantities, [&](const Quantity &quantity) {
      const Term value = translate(quantity.value);
      if (!isStatable(value)) {
        bind(quantity.value, quantity.leaf);
        return false;
      }
      if (terms.is(quantity.leaf, Opcode::Parameter))
        plan.definitions.push_back({quantity.leaf, value});
      else
        plan.facts.push_back(terms.equal(quantity.leaf, value));
      return true;
    });
  }

  void bind(Term value, Term meaning) {
    bound.try_emplace(value, meaning);
    const Node &node = terms[value];
    if (node.opcode == Opcode::ZExt || node.opcode == Opcode::SExt)
      bind(node.operands[0], terms.resize(meaning, terms.widthOf(node.operands[0])));
    else if ((node.opcode == Opcode::Add || node.opcode == Opcode::Sub) &&
             terms.constantOf(node.operands[1]))
      bind(node.operands[0], terms.make(node.opcode == Opcode::Add ? Opcode::Sub : Opcode::Add,
                                        node.width, {meaning, node.operands[1]}, node.payload));
    else if (node.opcode == Opcode::Select)
      bindTests(value, meaning);
  }

  /// A test such as `max(1, n) == 1` was folded into one on `n`, in which the choice is not seen.
  void bindTests(Term choice, Term meaning) {
    for (const Term constant : terms.find(choice, Opcode::Constant))
      if (terms.widthOf(constant) == terms.widthOf(choice))
        if (const Term test = terms.equal(choice, constant); terms.is(test, Opcode::Or))
          bound.try_emplace(test, terms.equal(meaning, constant));
  }

  /// Whether `term` takes far from all values, whatever its unknowns are.
  bool isTelling(Term term) const {
    const Node &node = terms[term];
    switch (node.opcode) {
    case Opcode::Constant:
      return true;
    case Opcode::ZExt:
    case Opcode::SExt:
    case Opcode::Extract:
      return isTelling(node.operands[0]);
    case Opcode::Mul:
    case Opcode::Shl:
    case Opcode::And:
    case Opcode::URem:
    case Opcode::SRem:
      return llvm::any_of(node.operands, [&](Term operand) { return isTelling(operand); });
    case Opcode::Select:
      return llvm::all_of(llvm::drop_begin(node.operands), [&](Term arm) {
        return isTelling(arm) || llvm::is_contained(terms[node.operands[0]].operands, arm);
      });
    default:
      return false;
    }
  }

  /// Whether the grid is a quotient of a count that the caller chooses, such as `(n + 255) / 256`.
  /// The threads beyond that count are spare ones, even if the kernel is not told of it.
  bool isRoundedUpGrid(Term leaf, Term value) {
    const auto isChosen = [&](Term unknown) {
      return terms.about(unknown).origin != Unknown::Origin::Unread;
    };
    return terms.is(leaf, Opcode::Launch) && queryOf(terms[leaf]).value == LaunchValue::GridSize &&
           llvm::all_of(terms.unknownsOf(value), isChosen) &&
           !terms.find(value, Opcode::Add).empty() &&
           llvm::any_of(std::array{Opcode::SDiv, Opcode::UDiv, Opcode::AShr, Opcode::LShr},
                        [&](Opcode opcode) { return !terms.find(value, opcode).empty(); });
  }

  /// The products, quotients and remainders whose second operand is no constant.
  TermSet nonLinearPartsOf(Term term) const {
    TermSet parts;
    for (const Opcode opcode :
         {Opcode::Mul, Opcode::UDiv, Opcode::SDiv, Opcode::URem, Opcode::SRem})
      parts.insert_range(terms.find(term, opcode));
    parts.remove_if(
        [&](Term part) { return terms.constantOf(terms[part].operands[1]).has_value(); });
    return parts;
  }
  bool isLinear(Term term) const { return nonLinearPartsOf(term).empty(); }
  bool isLinearInUnknowns(Term term) const {
    return llvm::all_of(nonLinearPartsOf(term),
                        [&](Term part) { return terms.unknownsOf(part).empty(); });
  }

  /// States how the bound quantities follow from values of the host's, where that says something.
  void relateQuantities() {
    std::vector<Term> relations;
    TermSet involved;
    for (const Quantity &quantity : quantities) {
      Substitution scratch = bound;
      const Term value = terms.rewriteOperands(quantity.value, scratch);
      relations.push_back(terms.is(value, Opcode::Havoc) ? quantity.leaf : value);
      involved.insert_range(terms.unknownsOf(relations.back()));
    }
    std::vector<Term> others = relations;
    const std::vector<Term> sizes = sizesOfBuffers();
    for (const Term other : llvm::concat<const Term>(launch.conditions, sizes))
      if (const Term own = translate(other); isSubset(terms.unknownsOf(own), involved))
        others.push_back(own);
    const auto isSimple = [&](Term term) { return isPlain(term) && isLinearInUnknowns(term); };

    for (const auto [quantity, value] : llvm::zip(quantities, relations)) {
      if (value == quantity.leaf)
        continue;
      const TermSet unknowns = terms.unknownsOf(value);
      const auto isShared = [&](Term unknown, bool onlySimply) {
        return llvm::count_if(others, [&](Term other) {
                 return terms.unknownsOf(other).contains(unknown) &&
                        (!onlySimply || isSimple(other));
               }) > 1;
      };
      const bool isWanted =
          isTelling(value) || isRoundedUpGrid(quantity.leaf, value) ||
          llvm::all_of(unknowns, [&](Term unknown) { return isShared(unknown, true); });
      if (isSimple(value) && isWanted && adopt(unknowns))
        plan.facts.push_back(translateWith(hostValues, terms.equal(quantity.leaf, value)));
      else if (!terms.find(value, Opcode::Parameter).empty() ||
               !terms.find(value, Opcode::Launch).empty() ||
               llvm::any_of(unknowns, [&](Term unknown) { return isShared(unknown, false); }))
        hasLostRelation = true;
    }
  }

  std::vector<Term> sizesOfBuffers() const {
    std::vector<Term> sizes;
    if (use.dynamicShared)
      sizes.push_back(launch.sharedBytes);
    for (const Argument &argument : launch.arguments)
      if (argument.allocated)
        sizes.push_back(*argument.allocated);
    return sizes;
  }

  /// Makes parameters of these unknowns, unless that would be too many.
  bool adopt(TermSet unknowns) {
    unknowns.remove_if([&](Term unknown) { return hostValues.contains(unknown); });
    if (plan.hostValues.size() + unknowns.size() > MaxHostValues)
      return false;
    for (const Term unknown : unknowns) {
      const Term leaf = terms.make(Opcode::Parameter, terms.widthOf(unknown), {},
                                   kernel.parameters.size() + plan.hostValues.size());
      hostValues[unknown] = bound[unknown] = leaf;
      const std::string &variable = terms.about(unknown).name;
      std::string name = "host." + (variable.empty() ? "value" : variable);
      while (llvm::is_contained(llvm::make_first_range(plan.hostValues), name))
        name += '\'';
      plan.hostValues.emplace_back(std::move(name), terms.widthOf(unknown));
    }
    return true;
  }

  void stateConditions() {
    TermSet involved;
    for (const Quantity &quantity : quantities)
      involved.insert_range(terms.unknownsOf(quantity.value));
    // Only the prover can tell whether these leave any launch.
    for (const Term condition : launch.doubted)
      if (const Term fact = translate(condition); isPlain(fact) && isLinearInUnknowns(fact))
        adopt(terms.unknownsOf(fact));
    for (const Term condition : launch.conditions) {
      if (const Term fact = translate(condition); isStatable(fact)) {
        terms.appendConjuncts(fact, plan.facts);
      } else {
        unstated.insert_range(terms.unknownsOf(condition));
        hasLostRelation |= isSubset(terms.unknownsOf(condition), involved);
      }
    }
  }

  /// Sums and products as whole numbers: a size or an offset that wraps is no one's intention.
  /// If `limits` is given, so are those that were narrowed, and it gets what that takes for
  /// granted.
  Term widened(Term term, bool isSigned, std::vector<Term> *limits = nullptr) {
    const Node &node = terms[term];
    if (node.opcode == Opcode::ZExt || node.opcode == Opcode::SExt)
      return widened(node.operands[0], node.opcode == Opcode::SExt, limits);
    // As in `int bytes = n * sizeof(float)`.
    if (limits != nullptr && node.opcode == Opcode::Extract && node.width == 32 &&
        llvm::is_contained({Opcode::Add, Opcode::Mul}, terms[node.operands[0]].opcode)) {
      const Term whole = widened(node.operands[0], isSigned, limits);
      const Term limit =
          terms.atMost(whole, terms.constant(64, isSigned ? INT32_MAX : UINT32_MAX), true);
      if (!llvm::is_contained(*limits, limit))
        limits->push_back(limit);
      return whole;
    }
    if (node.opcode != Opcode::Add && node.opcode != Opcode::Mul)
      return terms.resize(term, 64, isSigned);
    // An unsigned sum wraps by design if it adds what was negative before its conversion.
    const std::optional<int64_t> constant = terms.signedOf(node.operands[1]);
    const bool maySubtract =
        constant ? *constant < 0 : node.opcode == Opcode::Add && node.width < 64 && !isSigned;
    if (maySubtract || (node.width < 64 && isSigned != (node.payload == NoSignedWrap)))
      return terms.resize(term, 64, isSigned);
    const Term left = widened(node.operands[0], isSigned, limits);
    return terms.make(node.opcode, 64, {left, widened(node.operands[1], isSigned, limits)},
                      NoSignedWrap);
  }

  std::optional<Term> stated(Term bytes, std::vector<Term> *limits = nullptr) {
    const Term own = translate(bytes);
    return isStatable(own) ? std::optional(widened(own, false, limits)) : std::nullopt;
  }

  /// Whether the sizes of the allocations were read together with all that steers the kernel. If
  /// not, the host may keep the two in step in a way that was not read.
  bool areSizesTied(llvm::ArrayRef<Term> sizes) {
    if (hasLostRelation)
      return false;
    TermSet inSizes;
    for (const Term size : sizes)
      inSizes.insert_range(terms.unknownsOf(size));
    for (const Quantity &quantity : quantities)
      for (const Term unknown : terms.unknownsOf(quantity.value))
        if (const bool isFree = terms.about(unknown).origin == Unknown::Origin::Input &&
                                !unstated.contains(unknown);
            !isFree && !inSizes.contains(unknown))
          return false;
    const bool isAnyUnread = llvm::any_of(inSizes, [&](Term unknown) {
      return terms.about(unknown).origin == Unknown::Origin::Unread;
    });
    return !isAnyUnread || llvm::all_of(sizes, [&](Term size) {
      return isSubset(inSizes, terms.unknownsOf(size));
    });
  }

  std::vector<Buffer> findBuffers() {
    std::vector<Buffer> buffers;
    for (const ir::ObjectId id : kernel.objects.ids()) {
      const Argument *argument = arguments.lookup(kernel.objects[id].name);
      if (!kernel.objects[id].isArgument || argument == nullptr ||
          terms.widthOf(argument->value) != ir::PointerWidth)
        continue;
      const auto [base, offset] = terms.splitPointer(argument->value);
      if (const bool isNull = terms.constantOf(argument->value) == 0U;
          use.comparedWithNull.contains(id) ? isNull || terms.is(base, Opcode::Address)
                                            : isNull && use.accessed.contains(id))
        plan.nulls.emplace_back(id, !terms.is(base, Opcode::Address));
      if (use.accessed.contains(id) && !use.described.contains(id) && !terms.constantOf(base))
        buffers.push_back({id, argument, base, offset});
    }
    return buffers;
  }

  void describeBuffers() {
    const std::vector<Buffer> buffers = findBuffers();
    std::vector<Term> sizes;
    for (const Argument &argument : launch.arguments)
      if (argument.allocated && stated(*argument.allocated))
        sizes.push_back(*argument.allocated);
    const bool areTied = areSizesTied(sizes);
    llvm::MapVector<Term, llvm::SmallVector<Buffer, 2>> byBase;
    for (const Buffer &buffer : buffers) {
      const bool isApart = buffer.argument->mayBeKeptApart &&
                           llvm::any_of(byBase.lookup(buffer.base), [](const Buffer &other) {
                             return other.argument->mayBeKeptApart;
                           });
      byBase[isApart ? terms.unknown(64) : buffer.base].push_back(buffer);
    }
    for (const auto &[base, sharers] : byBase)
      describeAllocation(sharers, areTied);

    if (use.dynamicShared && !use.described.contains(*use.dynamicShared))
      if (const auto bytes = stated(launch.sharedBytes, &plan.facts);
          bytes &&
          (!use.indexedByData.contains(*use.dynamicShared) || terms.constantOf(*bytes) == 0U))
        plan.extents.push_back({*use.dynamicShared, *bytes});
  }

  /// Pointers into one allocation that are not described as such are assumed not to overlap.
  void describeAllocation(llvm::ArrayRef<Buffer> sharers, bool areTied) {
    const auto isUnderstood = [&](const Buffer &buffer) {
      return !use.indexedByData.contains(buffer.object) && stated(buffer.offset);
    };
    const Buffer &first = *llvm::min_element(sharers, [&](const Buffer &a, const Buffer &b) {
      return terms.constantOf(a.offset).value_or(UINT64_MAX) <
             terms.constantOf(b.offset).value_or(UINT64_MAX);
    });
    const bool isWhole = llvm::all_of(sharers, isUnderstood) && isFullyKnown(sharers, areTied);
    const std::optional<Term> bytes = isWhole && areTied && first.argument->allocated
                                          ? stated(*first.argument->allocated, &plan.facts)
                                          : std::nullopt;
    for (const Buffer &buffer : sharers) {
      const Buffer &same = *llvm::find_if(
          sharers, [&](const Buffer &other) { return other.offset == buffer.offset; });
      Plan::Overlap overlap{buffer.object, same.object, terms.constant(64, 0)};
      if (isWhole)
        overlap = {buffer.object, first.object,
                   terms.binary(Opcode::Sub, widened(translate(buffer.offset), true),
                                bytes ? overlap.offset : widened(translate(first.offset), true))};
      if (overlap.object != overlap.within || terms.constantOf(overlap.offset) != 0U)
        plan.overlaps.push_back(overlap);
    }
    if (bytes)
      plan.extents.push_back({first.object, *bytes});
    if (sharers.size() == 1 && use.readAsIntegers.contains(first.object))
      for (const auto [index, word] : llvm::enumerate(first.argument->contents))
        plan.words.push_back({first.object, static_cast<unsigned>(index), word});
  }

  /// Whether the offsets are tied to all that steers the kernel, as sizes must be.
  bool isFullyKnown(llvm::ArrayRef<Buffer> sharers, bool areAllocationsTied) {
    std::vector<Term> offsets;
    for (const Buffer &buffer : sharers)
      if (buffer.offset != sharers.front().offset)
        offsets.insert(offsets.end(), {buffer.offset, sharers.front().offset});
    llvm::erase_if(offsets, [&](Term offset) { return terms.constantOf(offset) == 0U; });
    return offsets.empty() || areAllocationsTied || areSizesTied(offsets);
  }

  /// A `dim3` of which the host code shows nothing is as if it were not given.
  void applyDefaultSizes() {
    const auto isBare = [&](Term value) { return terms.is(value, Opcode::Havoc); };
    const auto apply = [&](LaunchValue size, LaunchValue id, const Sizes &sizes, ir::Shape &shape) {
      for (unsigned axis = 0; axis < 3 && llvm::all_of(sizes, isBare); ++axis) {
        const Term leaf = sizeLeaf(terms, size, axis);
        const auto mentionsIt = [&](Term term) {
          return terms.find(term, Opcode::Launch).contains(leaf);
        };
        if (use.reads(size, axis) || use.reads(id, axis) ||
            use.reads(LaunchValue::GlobalId, axis) || llvm::any_of(plan.facts, mentionsIt) ||
            llvm::any_of(plan.definitions, [&](auto &each) { return mentionsIt(each.value); }) ||
            llvm::any_of(plan.extents, [&](auto &each) { return mentionsIt(each.bytes); }))
          continue;
        shape[axis] = 1;
        plan.leansOnDefault = true;
      }
    };
    apply(LaunchValue::BlockSize, LaunchValue::ThreadId, launch.block, *plan.block);
    apply(LaunchValue::GridSize, LaunchValue::BlockId, launch.grid, *plan.grid);
  }

  Terms &terms;
  const Launch &launch;
  const ir::Kernel &kernel;
  const KernelUse &use;
  Plan plan;
  llvm::StringMap<const Argument *> arguments;
  std::vector<Quantity> quantities;
  /// The values of the host's that the kernel's leaves stand for.
  Substitution bound;
  Substitution hostValues;
  /// The unknowns of the conditions that could not be stated.
  TermSet unstated;
  /// Whether the host ties the quantities together in a way that was read, but is not stated.
  bool hasLostRelation = false;
};

} // namespace

llvm::StringMap<const Argument *> argumentsByName(const Launch &launch, const ir::Kernel &kernel) {
  llvm::StringMap<const Argument *> arguments;
  // Members of different bases, or the elements of a parameter pack, may share a name.
  for (const Argument &argument : launch.arguments)
    if (const auto [entry, isNew] = arguments.try_emplace(argument.name, &argument); !isNew)
      entry->second = nullptr;
  // So may members that are no arguments, such as those of an anonymous structure.
  llvm::StringSet<> names;
  const auto noteName = [&](const std::string &name) {
    if (!names.insert(name).second)
      arguments.erase(name);
  };
  for (const ir::Parameter &parameter : kernel.parameters)
    noteName(parameter.name);
  for (const ir::Object &object : kernel.objects)
    if (object.isArgument)
      noteName(object.name);
  return arguments;
}

Term sizeLeaf(Terms &terms, LaunchValue value, unsigned axis) {
  return terms.make(Opcode::Launch, 32, {}, (static_cast<uint64_t>(value) * 3) + axis);
}

ir::LaunchQuery queryOf(const Node &leaf) {
  return {static_cast<LaunchValue>(leaf.payload / 3), static_cast<uint8_t>(leaf.payload % 3)};
}

Plan planOf(HostCode &host, const Launch &launch, const ir::Kernel &kernel, const KernelUse &use) {
  return Planner(host, launch, kernel, use).run();
}

} // namespace gpuproof::frontend::host
