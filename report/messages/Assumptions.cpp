// The words for assumptions.
#include "report/messages/Phrases.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuproof::report {
namespace {

std::string sentenceFor(const result::Assumption &assumption) {
  using enum result::Assumption::Kind;
  std::string text = llvm::join(assumption.subjects, "; ");
  const std::string names = listed(llvm::to_vector(llvm::map_range(assumption.subjects, inQuotes)));
  const bool isOne = assumption.subjects.size() == 1;
  const std::string line = assumption.position ? std::to_string(assumption.position->line) : "";
  switch (assumption.kind) {
  case HostFacts:
    return "as in the host code: " + text;
  case RecordedFacts:
    return "as recorded: " + text;
  case Precondition:
    return "requires " + text;
  case Assume:
    return text + " on line " + line;
  case Allow:
    return "what line " + line + " allows is harmless: " + text;
  case Extents:
    return names + (isOne ? " has its" : " have their") + " stated extent";
  case Distinct:
    return "the elements of " + names + " all differ";
  case DistinctButPadding:
    return "the elements of " + names + " all differ, but for padding";
  case Pure:
    return names + (isOne ? " is" : " are") + " pure";
  case Sorted:
    return "the elements of " + names + " never decrease";
  case NoWrap:
    return "the arithmetic of branches and of indices into " + names + " does not wrap";
  case LockStep:
    return "the " + text + " threads of a warp run in lock step";
  case BoundsUnchecked:
    return "every access stays within its object, which was not checked";
  case BlocksUnchecked:
    return "different blocks do not race, which was not checked";
  case UnreadAxes:
    return "launch dimensions that are not given and that the kernel never reads have size 1";
  case CooperativeLaunch:
    return "the launch is cooperative";
  case UniformGroups:
    return "all work-groups have the same size";
  case UniformBoundedGroups:
    return "all work-groups have the same size, of at most 1024 work-items";
  case MixedScopes:
    return "the atomics on " + names +
           " are atomic towards each other although their scopes differ, as from OpenCL 3.1 on";
  case EqualRounding:
    return "float expressions that are written alike are rounded alike, fused or not";
  case Translation:
    return text;
  case NoAtomicWrap:
    return "the atomic additions to " + names + " do not take it all the way round";
  case Termination:
    return "every loop ends";
  case NoDeadlock:
    return "no wait at a named barrier or mbarrier lasts for ever, which was not checked for "
           "a cycle of three or more waits with one at a warp's or a cluster's barrier";
  }
  llvm_unreachable("invalid assumption");
}

} // namespace

std::vector<std::string> describeAssumptions(const result::Result &result) {
  auto sentences = llvm::map_range(result.assumptions, sentenceFor);
  return {sentences.begin(), sentences.end()};
}

} // namespace gpuproof::report
