// The words for faults of launches.
#include "report/messages/Launches.h"

#include "report/messages/Phrases.h"
#include "report/messages/Problems.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::report {
namespace {

using llvm::formatv;
using result::LaunchRule;

struct LaunchWords {
  std::string message;
  std::string remedy;
  /// At the related site, if the rule has one.
  std::string note = {};
};

LaunchWords wordsFor(const result::RefusedLaunch &fault) {
  const char axis = "xyz"[fault.axis];
  const auto refused = [](const std::string &why) {
    return "the device refuses this launch: " + why;
  };
  const auto along = [&](const char *whole, const char *part) {
    return formatv("{0} has {1} along {2}", whole, counted(fault.amount, part), axis).str();
  };
  const auto beyond = [&](const std::string &size, const char *limit) {
    return formatv("{0}, where {1} {2}", size, limit, fault.limit).str();
  };
  const std::string threads = "a block has " + counted(fault.amount, "thread");
  const std::string blocks = "a cluster has " + counted(fault.amount, "block");
  const std::string shared =
      "a block has " + counted(fault.amount, "byte") + " of dynamic shared memory" +
      (fault.staticBytes > 0 ? formatv(" beside {0} of static", fault.staticBytes).str() : "");
  const char *smallerBlocks = "use smaller blocks, and more of them";
  const char *eitherOne = "correct the launch or the directive";

  switch (fault.rule) {
  case LaunchRule::SomeThreads:
    return {"this launch runs nothing: " + along("a block", "thread"),
            "skip the launch if there is no work, or round the size up"};
  case LaunchRule::SomeBlocks:
    return {"this launch runs nothing: " + along("the grid", "block"),
            "skip the launch if there is no work, or round the size up"};
  case LaunchRule::BlockThreads:
    return {refused(beyond(threads, "the limit is")), smallerBlocks};
  case LaunchRule::BlockSize:
    return {refused(beyond(along("a block", "thread"), "the limit is")),
            "put the long side of the block along x or y"};
  case LaunchRule::LaunchBounds:
    return {refused(beyond(threads, "__launch_bounds__ allows")),
            "use smaller blocks, or raise the bound"};
  case LaunchRule::Accepted:
    return {"the device refused this launch with " + fault.subject,
            "correct the launch, or test the error that it returns"};
  case LaunchRule::RequiredBlock:
    return {refused(beyond(along("a work-group", "work-item"), "reqd_work_group_size asks for")),
            "state the size that the attribute has, or none"};
  case LaunchRule::GridSize:
    return {refused(beyond(along("the grid", "block"), "the limit is")),
            fault.axis == 0 ? "cap the grid, and let each block loop over the rest"
                            : "put this size along x, or cap it and let each block loop"};
  case LaunchRule::RequiredCluster:
    return {refused(beyond(along("a cluster", "block"), "__cluster_dims__ asks for")),
            "give the cluster's size in one place only"};
  case LaunchRule::ClusterBlocks:
    return {refused(beyond(blocks, "the limit is")), "use smaller clusters"};
  case LaunchRule::WholeClusters:
    return {refused(formatv("{0}, which is no multiple of the cluster's {1}",
                            along("the grid", "block"), fault.limit)),
            "round the grid up to whole clusters"};
  case LaunchRule::PortableCluster:
    return {refused(beyond(blocks, "the portable limit is")),
            "first set cudaFuncAttributeNonPortableClusterSizeAllowed with cudaFuncSetAttribute"};
  case LaunchRule::SharedMemory:
    return {refused(beyond(shared, "the target has room for")), "use smaller tiles"};
  case LaunchRule::SharedOptIn:
    return {refused(beyond(shared, "the kernel may have")),
            "first raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute"};
  case LaunchRule::Cooperative:
    return {"this launch is not cooperative, but the kernel has a barrier of the grid",
            "launch it with cudaLaunchCooperativeKernel", "the grid waits here"};
  case LaunchRule::BlockDirective:
    return {"this launch breaks the kernel's `block` directive: " +
                beyond(along("a block", "thread"), "it says"),
            eitherOne};
  case LaunchRule::GridDirective:
    return {"this launch breaks the kernel's `grid` directive: " +
                beyond(along("the grid", "block"), "it says"),
            eitherOne};
  case LaunchRule::Precondition:
    return {"this launch breaks the kernel's precondition " + inQuotes(fault.subject), eitherOne,
            "required here"};
  case LaunchRule::Extent:
    return {formatv("this launch passes {0} as '{1}', where its extent asks for {2}",
                    counted(fault.amount, "byte"), fault.subject, fault.limit),
            "allocate more, or correct the directive", "the extent is stated here"};
  case LaunchRule::CoveredThreads:
    break;
  }
  llvm_unreachable("that is no fault");
}

} // namespace

void ProblemWording::word(const result::RefusedLaunch &fault) {
  LaunchWords words = wordsFor(fault);
  say(std::move(words.message), std::move(words.remedy));
  notes.assign(finding.related.size(), words.note);
  const auto values = llvm::map_range(fault.values, [](const result::NamedNumber &each) {
    return each.name + " = " + toString(each.value);
  });
  if (!values.empty())
    label = "with " + llvm::join(values, ", ");
}

std::string describe(const result::LaunchLimit &need) {
  const auto orElse = [&](const char *unnamed, const char *consequence) {
    return (need.condition.empty() ? formatv(unnamed, need.limit).str() : need.condition) + ", " +
           consequence;
  };
  const char *shared = "a block has at most {0} bytes of dynamic shared memory";
  const char *refused = "or the device refuses the launch";
  const char *unlessAsked = "unless the caller first asks for more with cudaFuncSetAttribute";
  switch (need.rule) {
  case LaunchRule::CoveredThreads:
    return orElse("the grid has at most {0} threads along x",
                  "since the proof covers fewer than 2^31 threads along x");
  case LaunchRule::SharedOptIn:
    return orElse(shared, unlessAsked);
  case LaunchRule::PortableCluster:
    return orElse("a cluster has at most {0} blocks", unlessAsked);
  case LaunchRule::SharedMemory:
    return orElse(shared, refused);
  default:
    return orElse("the sizes of the launch keep to the limit of {0}", refused);
  }
}

} // namespace gpuproof::report
