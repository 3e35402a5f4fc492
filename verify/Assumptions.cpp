#include "verify/Assumptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using llvm::formatv;

/// Such as "'a', 'b' and 'c'".
std::string listNames(const ir::Kernel &kernel, llvm::ArrayRef<ir::ObjectId> objects) {
  std::string text;
  for (auto [index, object] : llvm::enumerate(objects))
    text += (index == 0                    ? "'"
             : index + 1 == objects.size() ? " and '"
                                           : ", '") +
            kernel.objects[object].name + "'";
  return text;
}

} // namespace

std::vector<Sentence> listAssumptions(const ir::Kernel &kernel, const Options &options,
                                      const Leanings &leanings) {
  std::vector<Sentence> sentences;
  auto add = [&](const Sentence &sentence) {
    if (!llvm::is_contained(sentences, sentence))
      sentences.push_back(sentence);
  };

  std::vector<std::string> hostFacts;
  analysis::PointsTo pointsTo(kernel);
  analysis::ObjectSet used(kernel.objects.size());
  analysis::ObjectSet sized(kernel.objects.size());
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions) {
      const ir::Instruction &instruction = kernel[id];
      if (instruction.has<ir::HostFact>())
        hostFacts.push_back(instruction.as<ir::HostFact>().text);
      else if (instruction.opcode == Opcode::Require)
        add("requires " + instruction.as<ir::Text>().value);
      else if (instruction.opcode == Opcode::Assume)
        add({instruction.as<ir::Text>().value + " on line ", kernel.positionOf(id)});
      else if (teamOf(instruction) == ir::Team::Grid)
        add("the launch is cooperative");
      else if (instruction.opcode == Opcode::Address)
        used.set(indexOf(instruction.as<ir::ObjectId>()));
      else if (instruction.opcode == Opcode::Extent)
        sized.set(indexOf(instruction.as<ir::ExtentOf>().object));
    }

  if (!hostFacts.empty())
    sentences.insert(sentences.begin(), "as in the host code: " + llvm::join(hostFacts, "; "));

  std::vector<ir::ObjectId> arguments;
  std::vector<ir::ObjectId> withExtent;
  std::vector<ir::ObjectId> unbounded;
  bool writesArgument = false;
  for (unsigned index : used.set_bits()) {
    ir::ObjectId id{index};
    const ir::Object &object = kernel.objects[id];
    if (object.isArgument && object.space != ir::Space::Shared) {
      arguments.push_back(id);
      writesArgument |= pointsTo.written().test(index);
    }
    if (!object.bytes && object.space != ir::Space::Image)
      (sized.test(index) ? withExtent : unbounded).push_back(id);
    if (object.distinct)
      add("the elements of '" + object.name + "' all differ");
    if (object.sorted)
      add("the elements of '" + object.name + "' never decrease");
    if (object.noWrap)
      add("the arithmetic of branches and of indices into '" + object.name + "' does not wrap");
  }
  if (arguments.size() > 1 && writesArgument)
    add(listNames(kernel, arguments) + " do not overlap" +
        (kernel.aliases.empty() ? "" : ", unless `alias` lets two be the same"));
  if (!llvm::is_contained(options.checks, ir::Check::Bounds)) {
    add("every access stays within its object, which was not checked");
  } else {
    if (!withExtent.empty())
      add(listNames(kernel, withExtent) + (withExtent.size() == 1 ? " has its" : " have their") +
          " stated extent");
    if (!unbounded.empty())
      add(listNames(kernel, unbounded) + (unbounded.size() == 1 ? " is" : " are") +
          " large enough: no `extent` is given");
  }

  bool hasGrid = options.grid || options.globalSize || kernel.grid;
  if (!hasGrid || (!options.block && !kernel.block))
    add("launch dimensions that are not given and that the kernel never reads have size 1");
  if (leanings.noWrap.contains(ir::NoWrap::Signed))
    add("loop counters, and signed arithmetic on the way to an address or a branch, do not "
        "overflow");
  if (leanings.noWrap.contains(ir::NoWrap::Counter))
    add("loop counters that count up do not wrap");
  for (ir::ObjectId counter : leanings.atomicCounters)
    add("the atomic additions to '" + kernel.objects[counter].name +
        "' do not take it all the way round");
  if (leanings.termination)
    add("every loop ends");
  if (leanings.phasesEnd)
    add("no wait at a named barrier or mbarrier lasts for ever, which was checked only for two "
        "threads that wait for each other and for a missing arrival");
  if (options.warpSize)
    add(formatv("the {0} threads of a warp run in lock step", *options.warpSize).str());
  if (options.onlyWithinBlocks)
    add("different blocks do not race, which was not checked");
  for (auto [index, allowance] : llvm::enumerate(kernel.allowances))
    if (leanings.allowances.contains(index))
      add({"what line ", allowance.directive, " allows is harmless: " + allowance.reason});
  llvm::for_each(kernel.assumptions, add);
  return sentences;
}

} // namespace gpuproof::verify
