#include "host/specify/LaunchCall.h"

#include "host/specify/Specification.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::host {
namespace {

constexpr unsigned MaxExpressionSize = 200;

/// Turns terms into expressions over the values of a call.
class Transcriber {
public:
  Transcriber(Terms &terms, const ir::Kernel &kernel, query::LaunchCall &call)
      : terms(terms), firstValue(kernel.parameters.size()), call(call) {}

  /// What is too large, or computes on floats or addresses, becomes one lost value.
  query::Expression operator()(Term term) {
    if (!isExpressible(term))
      return expressionOf(terms, valueFor(term));
    for (const Term unknown : terms.unknownsOf(term))
      valueFor(unknown);
    return expressionOf(terms, terms.rewrite(term, leaves));
  }

  /// A condition that cannot be written down leaves it unknown what its values can be.
  void addCondition(Term condition) {
    TermSet doubtful;
    const TermSet unknowns = terms.unknownsOf(condition);
    const bool isOfAllocator =
        llvm::any_of(unknowns, [&](Term each) { return terms.about(each).isOfAllocator; });
    for (const Term unknown : unknowns)
      if (!isExpressible(condition) || isOfAllocator)
        doubtful.insert(unknown);
      else if (terms.widthOf(unknown) == 1)
        doubtful.insert_range(terms.about(unknown).sources);
    for (const Term unknown : doubtful)
      call.values[terms[valueFor(unknown)].payload - firstValue].isLost = true;
    if (isExpressible(condition))
      call.conditions.push_back((*this)(condition));
  }

private:
  bool isExpressible(Term term) const {
    return terms[term].size <= MaxExpressionSize && terms.isIntegerArithmetic(term);
  }

  Term valueFor(Term term) {
    const auto [entry, isNew] = leaves.try_emplace(term);
    if (isNew) {
      entry->second =
          terms.make(Opcode::Parameter, terms.widthOf(term), {}, firstValue + call.values.size());
      const Unknown about = terms.is(term, Opcode::Havoc) ? terms.about(term) : Unknown();
      call.values.push_back({("host." + (about.name.empty() ? "value" : about.name)).str(),
                             terms.widthOf(term), about.origin == Unknown::Origin::Lost});
    }
    return entry->second;
  }

  Terms &terms;
  size_t firstValue;
  query::LaunchCall &call;
  Substitution leaves;
};

/// A loop's variable is lost too, but it is no answer of the device.
std::vector<uint64_t> testedSizesOf(Terms &terms, const Launch &launch) {
  constexpr size_t MaxTests = 200;
  const auto isLost = [&](Term unknown) {
    return terms.about(unknown).origin == Unknown::Origin::Lost && !terms.about(unknown).isOfLoop;
  };
  llvm::SetVector<uint64_t, std::vector<uint64_t>> sizes;
  for (const Term condition : launch.state.path.latest(MaxTests))
    for (const Opcode opcode : {Opcode::SLess, Opcode::ULess, Opcode::Equal})
      for (const Term test : terms.find(condition, opcode))
        for (const Term operand : terms[test].operands)
          if (const uint64_t size = terms.constantOf(operand).value_or(0);
              size > 1 && size <= UINT32_MAX && llvm::any_of(terms.unknownsOf(test), isLost))
            sizes.insert(size);
  return sizes.takeVector();
}

/// False only for the usual launch, which no limit of a device comes near.
bool mayExceedDevice(const Terms &terms, const LaunchShape &shape, const ir::Kernel &kernel) {
  const auto isAtMost = [&](const Sizes &sizes, uint64_t limit) {
    uint64_t product = 1;
    for (const Term size : sizes)
      product = llvm::SaturatingMultiply(product, terms.constantOf(size).value_or(UINT64_MAX));
    return product != 0 && product <= limit;
  };
  const ir::Target &target = kernel.target;
  return terms.constantOf(shape.sharedBytes) != 0U || !isAtMost(shape.cluster, 1) ||
         !isAtMost(shape.grid, target.maxGrid[1]) || terms.constantOf(shape.block[2]) != 1U ||
         !isAtMost(shape.block, kernel.maxBlockThreads.value_or(target.maxBlockThreads));
}

/// A test against a value that was not read may be any check.
bool isStated(Terms &terms, Term value, llvm::ArrayRef<Term> conditions) {
  const auto isInput = [&](Term unknown) {
    return terms.about(unknown).origin == Unknown::Origin::Stated &&
           !terms.about(unknown).mayBeChecked;
  };
  const TermSet inputs = terms.unknownsOf(value);
  const auto bearsOnValue = [&](Term unknown) {
    return inputs.contains(unknown) ||
           (terms.widthOf(unknown) == 1 &&
            llvm::any_of(terms.about(unknown).sources,
                         [&](Term source) { return inputs.contains(source); }));
  };
  return !inputs.empty() && llvm::all_of(inputs, isInput) &&
         llvm::all_of(conditions, [&](Term condition) {
           const TermSet tested = terms.unknownsOf(condition);
           return llvm::all_of(tested, isInput) || llvm::none_of(tested, bearsOnValue);
         });
}

} // namespace

query::LaunchCall callOf(Terms &terms, const Launch &launch, const Case &whole,
                         llvm::ArrayRef<Term> conditions, const KernelLaunches &found,
                         bool isExported) {
  const ir::Kernel &kernel = *found.kernel;
  const LaunchShape &shape = whole.shape;
  query::LaunchCall call{.position = *launch.position,
                         .mayBeCooperative = shape.mayBeCooperative,
                         .optedInBytes = found.attributes.sharedBytes,
                         .hasNonPortableClusters = found.attributes.hasNonPortableClusters,
                         .mayHaveOtherAttributes = found.hasOthers || isExported};
  Transcriber transcribe(terms, kernel, call);
  for (size_t axis = 0; axis < 3; ++axis) {
    call.block[axis] = transcribe(shape.block[axis]);
    call.grid[axis] = transcribe(shape.grid[axis]);
    call.cluster[axis] = transcribe(shape.cluster[axis]);
  }
  call.sharedBytes = transcribe(shape.sharedBytes);
  if (mayExceedDevice(terms, shape, kernel))
    call.testedSizes = testedSizesOf(terms, launch);
  for (const ir::ParameterId id : kernel.parameters.ids())
    if (found.use->steeringParameters.contains(id) ||
        !terms.unknownsOf(whole.parameters[id]).empty()) {
      call.arguments.push_back({id, transcribe(whole.parameters[id])});
      if (isStated(terms, whole.parameters[id], conditions))
        call.statedArguments.push_back(id);
    }
  for (const Case::Buffer &buffer : whole.buffers)
    if (buffer.allocated && found.use->sized.contains(buffer.object))
      call.allocations.push_back(
          {buffer.object, transcribe(terms.binary(Opcode::Sub, *buffer.allocated,
                                                  terms.splitPointer(buffer.pointer).second))});
  for (const Term condition : conditions)
    transcribe.addCondition(condition);
  for (query::LaunchCall::Value &value : call.values)
    value.isLost |= whole.hasMoreConditions;
  return call;
}

} // namespace gpuproof::host
