// What we use of libLLVMSPIRVLib 22.1, whose package has no headers.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming, performance-enum-size)
namespace SPIRV {

/// The library reads this, so the members have the types and the order of its own.
struct TranslatorOpts {
  enum class Builtins : uint32_t { OpenCL12, OpenCL20 };
  enum class DebugInfo : uint32_t { Legacy, OpenCL100 };

  void enableAllExtensions();

  uint32_t maxVersion = 0x10600;
  std::map<uint32_t, std::optional<bool>> extensions;
  std::array<bool, 2> readingSwitches = {};
  /// By `SpecId`.
  std::unordered_map<uint32_t, uint64_t> specializations;
  uint32_t instructionSet = 0;
  /// The library's default, 1.2, has no words for the scope of a barrier or the order of an atomic.
  Builtins builtins = Builtins::OpenCL20;
  uint32_t contraction = 0;
  std::optional<llvm::SmallVector<llvm::StringRef, 4>> unknownIntrinsics;
  bool allowsExtraExpressions = false;
  DebugInfo debugInfo = DebugInfo::OpenCL100;
  bool writesMad = true;
  std::array<bool, 3> writingSwitches = {};
  std::array<std::optional<uint32_t>, 4> variantTarget;
  std::array<std::vector<uint32_t>, 2> variantFeatures;
  std::string variantOutput;
  bool choosesVariants = false;
  uint32_t builtinFormat = 0;
  bool usesBackEnd = false;
};

enum class SPIRVDbgErrorHandlingKinds { Abort, Exit };
extern SPIRVDbgErrorHandlingKinds SPIRVDbgError;
extern bool SPIRVDbgErrorMsgIncludesSourceInfo;

} // namespace SPIRV

namespace llvm {

class LLVMContext;
class Module;
class ModulePass;

bool readSpirv(LLVMContext &context, const SPIRV::TranslatorOpts &options, std::istream &in,
               Module *&module, std::string &error);
bool writeSpirv(Module *module, const SPIRV::TranslatorOpts &options, std::ostream &out,
                std::string &error);
ModulePass *createSPIRVToOCL20Legacy();

} // namespace llvm
// NOLINTEND(readability-identifier-naming, performance-enum-size)
