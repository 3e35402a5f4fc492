// What identifies a finding from one run to the next: the text of its source, not its place.
#pragma once

#include "report/Excerpt.h"
#include "report/Report.h"
#include "support/Parsing.h"

namespace gpuproof::report {

/// Lines of source, as valid UTF-8, with no comments beside code and with single spaces.
using Code = std::vector<std::string>;

/// That of each fault that the finding stands for, its own first.
std::vector<Code> codeOf(const result::Finding &finding, SourceFiles &sources);

/// That of one line. Empty if it cannot be read.
std::string codeOfLine(const Position &position, SourceFiles &sources);

/// Equal for findings that differ at most in spacing and in the order of their lines.
std::string identityOf(llvm::StringRef kernel, llvm::StringRef kind, const Code &code);

/// Indices of the kernel's findings. Unlike the order in which they were found, this one repeats.
std::vector<size_t> inSourceOrder(const KernelReport &kernel);

} // namespace gpuproof::report
