#include "report/messages/Losses.h"

#include "report/messages/Phrases.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::report {
namespace {

/// {0} is the place, and {1} the subject.
const char *patternOf(ir::Loss::Cause cause) {
  using enum ir::Loss::Cause;
  switch (cause) {
  case UndefinedFunction:
    return "'{1}', called at {0}, is defined in no file that was read";
  case LibraryCall:
    return "the call of '{1}' at {0} is not followed";
  case IndirectCall:
    return "the target of the call at {0} is not known";
  case LongCall:
    return "the call of '{1}' at {0} is recursive, or too long to follow";
  case UnknownCaller:
    return "'{1}' at {0} is called from code that was not read";
  case Device:
    return "'{1}' at {0} asks the device";
  case Kernel:
    return "the launch of '{1}' at {0} may write it";
  case Loop:
    return "it changes in the loop at {0}";
  case UnreadCode:
    return "the statement at {0} could not be read";
  case FloatingPoint:
    return "it comes from floating-point arithmetic at {0}";
  case Uninitialised:
    return "nothing that was read sets the memory made at {0}";
  case Access:
    return "the access at {0} is not followed";
  case Complexity:
    return "its expression at {0} is too involved to follow";
  case Dimensions:
    return "nothing before {0} checks how many dimensions the tensor has";
  case Folded:
    return "{0} keeps only the ranges of these launches, which were many";
  }
  llvm_unreachable("invalid cause");
}

} // namespace

std::string describe(const ir::Loss &loss) {
  const std::string place = toString(Position{loss.position.file, loss.position.line});
  return llvm::formatv(/*Validate=*/false, patternOf(loss.cause), place, loss.subject);
}

} // namespace gpuproof::report
