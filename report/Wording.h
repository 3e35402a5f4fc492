// Puts the parts of a result into English.
#pragma once

#include "report/Report.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace gpuproof::report {

/// "1 fault", "2 faults".
std::string counted(size_t count, llvm::StringRef noun);

/// "1st", "12th".
std::string ordinal(uint64_t number);

/// Breaks text at spaces into lines of at most `width` bytes, where its words allow.
std::vector<llvm::StringRef> wrap(llvm::StringRef text, size_t width);

std::vector<std::string> textsOf(llvm::ArrayRef<result::Sentence> sentences);

std::string spell(const result::Number &number);
/// "a.cl:3:7", as far as it is known.
std::string spell(const Position &position);

/// "kernel 'shift' has 1 fault".
std::string headlineOf(const result::Result &result);

/// "as launched at a.cu:12", or nothing if the verdict is about any launch.
std::string describeLaunchSites(const result::Result &result);
/// "sm_80 and sm_90", or nothing for OpenCL.
std::string describeTargets(const result::Result &result);
/// The launches that the verdict is about: their sizes and targets, and where the host makes them.
std::string describeLaunches(const result::Result &result);

/// "2 with a bug".
std::string describeCount(size_t count, result::Verdict verdict);

/// "2 known findings" and "1 allowed finding", where there are any.
std::vector<std::string> describeExcused(const Report &report);

/// That the baseline was written, or else which of its entries no longer occur.
std::vector<std::string> describeBaseline(const BaselineUse &baseline);

/// "in 'load', called here".
std::string describeCall(const result::Call &call);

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
