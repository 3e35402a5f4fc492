// Puts verdicts, launches, witnesses and summaries into words.
#pragma once

#include "report/Report.h"
#include "report/messages/Phrases.h"

namespace gpuproof::report {

std::string describe(const result::InputError &error);

/// "kernel 'shift' has 1 fault".
std::string headlineOf(const KernelReport &result);
/// For so many `alike` among the `instances` of a template.
std::string headlineOf(const KernelReport &result, size_t alike, size_t instances);
/// "<float>, <int> and 3 more".
std::string describeInstances(llvm::ArrayRef<std::string> names);

std::vector<std::string> describeAssumptions(const result::Result &result);
std::vector<std::string> describeNeeds(const result::Result &result);

/// "64" or "any".
std::string describeExtent(std::optional<uint64_t> size);
/// "any number of blocks of 64 threads", or nothing if the verifier did not get that far.
std::string describeSizes(const result::Result &result);
/// "sm_80 and sm_90", or nothing for OpenCL.
std::string describeTargets(const KernelReport &result);
/// The launches that the verdict is about: their sizes and targets, and where the host makes them.
std::string describeLaunches(const KernelReport &result);

/// "kernel 'k<2>', for 1 block of 2 threads", without the name if that is the one of `first`.
std::string describeBeside(const KernelReport &result, const KernelReport &first);

/// "2 with a bug".
std::string describeCount(size_t count, result::Verdict verdict);

/// "2 known findings" and "1 allowed finding", where there are any.
std::vector<std::string> describeExcused(const Report &report);

/// That the baseline was written, or else which of its entries no longer occur.
std::vector<std::string> describeBaseline(const BaselineUse &baseline);

/// "zeros".
std::string describeFill(result::Fill fill);

/// " of block (1,0,0)", or nothing if the launch has only one.
std::string describeBlock(const result::Witness &witness, size_t thread);
/// "thread (1,0,0)", and its block.
std::string describeThread(const result::Witness &witness, size_t thread);

/// The faults that the checks rule out: "data races and failed assertions".
std::string describeFaults(llvm::ArrayRef<ir::Check> checks);

/// One phrase each for the launch, the input and every thread that is inside a loop. Loops in
/// `file` go by their line alone.
std::vector<std::string> describeWitness(const result::Witness &witness, llvm::StringRef file);

} // namespace gpuproof::report
