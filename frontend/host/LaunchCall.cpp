#include "frontend/host/LaunchCall.h"

#include "frontend/host/Specification.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend::host {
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
    if (isExpressible(condition))
      return call.conditions.push_back((*this)(condition));
    for (const Term unknown : terms.unknownsOf(condition))
      call.values[terms[valueFor(unknown)].payload - firstValue].isLost = true;
  }

  /// Whether it shares an unknown with what has been written down.
  bool bearsOnCall(Term term) const {
    return llvm::any_of(terms.unknownsOf(term),
                        [&](Term unknown) { return leaves.contains(unknown); });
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
      call.values.push_back({"host." + (about.name.empty() ? "value" : about.name),
                             terms.widthOf(term), about.origin == Unknown::Origin::Unread});
    }
    return entry->second;
  }

  Terms &terms;
  size_t firstValue;
  query::LaunchCall &call;
  Substitution leaves;
};

/// A loop's counter is lost too, but it is no answer of the device.
std::vector<uint64_t> testedSizesOf(Terms &terms, const Launch &launch) {
  const auto isLost = [&](Term unknown) {
    return terms.about(unknown).origin == Unknown::Origin::Unread &&
           !terms.about(unknown).invariant;
  };
  const Term path = terms.all(launch.conditions);
  llvm::SetVector<uint64_t, std::vector<uint64_t>> sizes;
  for (const Opcode opcode : {Opcode::SLess, Opcode::ULess, Opcode::Equal})
    for (const Term test : terms.find(path, opcode))
      for (const Term operand : terms[test].operands)
        if (const uint64_t size = terms.constantOf(operand).value_or(0);
            size > 1 && size <= UINT32_MAX && llvm::any_of(terms.unknownsOf(test), isLost))
          sizes.insert(size);
  return sizes.takeVector();
}

/// A test against a value that was not read may be any check.
bool isOfCommandLine(Terms &terms, Term value, llvm::ArrayRef<Term> conditions) {
  const auto isInput = [&](Term unknown) {
    return terms.about(unknown).origin == Unknown::Origin::Input;
  };
  const TermSet inputs = terms.unknownsOf(value);
  return !inputs.empty() && llvm::all_of(inputs, isInput) &&
         llvm::all_of(conditions, [&](Term condition) {
           const TermSet tested = terms.unknownsOf(condition);
           return llvm::all_of(tested, isInput) ||
                  llvm::none_of(tested, [&](Term unknown) { return inputs.contains(unknown); });
         });
}

} // namespace

query::LaunchCall callOf(Terms &terms, const Launch &launch, llvm::ArrayRef<Term> conditions,
                         const ir::Kernel &kernel, const KernelLaunches &found) {
  query::LaunchCall call{.position = launch.position,
                         .mayBeCooperative = launch.mayBeCooperative,
                         .optedInBytes = found.attributes.sharedBytes,
                         .hasNonPortableClusters = found.attributes.hasNonPortableClusters,
                         .mayHaveOtherAttributes = found.hasOthers || found.isExported,
                         .testedSizes = testedSizesOf(terms, launch)};
  Transcriber transcribe(terms, kernel, call);
  for (size_t axis = 0; axis < 3; ++axis) {
    call.block[axis] = transcribe(launch.block[axis]);
    call.grid[axis] = transcribe(launch.grid[axis]);
    call.cluster[axis] = transcribe(launch.cluster[axis]);
  }
  call.sharedBytes = transcribe(launch.sharedBytes);

  const llvm::StringMap<const Argument *> arguments = argumentsByName(launch, kernel);
  for (const ir::ParameterId id : kernel.parameters.ids())
    if (const Argument *argument = arguments.lookup(kernel.parameters[id].name);
        argument != nullptr && terms.widthOf(argument->value) == kernel.parameters[id].width) {
      call.arguments.push_back({id, transcribe(argument->value)});
      if (isOfCommandLine(terms, argument->value, conditions))
        call.commandLineArguments.push_back(id);
    }
  for (const ir::ObjectId id : kernel.objects.ids())
    if (const Argument *argument = arguments.lookup(kernel.objects[id].name);
        kernel.objects[id].isArgument && argument != nullptr && argument->allocated)
      call.allocations.push_back(
          {id, transcribe(terms.binary(Opcode::Sub, *argument->allocated,
                                       terms.splitPointer(argument->value).second))});

  // A case has only the conditions on the launch's own values. But `n <= m` makes `m <= 1024`
  // count.
  const auto bearsOnCall = [&](Term condition) { return transcribe.bearsOnCall(condition); };
  std::vector<Term> remote;
  for (const Term condition : launch.conditions)
    terms.appendConjuncts(condition, remote);
  llvm::erase_if(remote, bearsOnCall);
  for (const Term condition : conditions)
    transcribe.addCondition(condition);
  for (auto next = llvm::find_if(remote, bearsOnCall); next != remote.end();
       next = llvm::find_if(remote, bearsOnCall)) {
    transcribe.addCondition(*next);
    remote.erase(next);
  }
  return call;
}

} // namespace gpuproof::frontend::host
