#include "frontend/module/Read.h"

#include "frontend/module/Listing.h"
#include "frontend/module/Recovery.h"
#include "frontend/module/Spirv.h"
#include "frontend/module/Translator.h"

#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/SourceMgr.h"

namespace gpuproof::frontend {
namespace {

enum class ModuleFormat : uint8_t { Spirv, Bitcode, Text };

ModuleFormat formatOf(llvm::StringRef path, llvm::StringRef bytes) {
  if (llvm::identify_magic(bytes) == llvm::file_magic::bitcode)
    return ModuleFormat::Bitcode;
  if (isSpirv(bytes) || path.ends_with_insensitive(".spv"))
    return ModuleFormat::Spirv;
  return path.ends_with_insensitive(".bc") ? ModuleFormat::Bitcode : ModuleFormat::Text;
}

/// LLVM's verifier leaves alone what only OpenCL gives a meaning.
bool holdsSizes(const llvm::MDNode *node) {
  return node == nullptr || (node->getNumOperands() > 0 &&
                             llvm::all_of(node->operands(), [](const llvm::MDOperand &operand) {
                               const auto *size =
                                   llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand);
                               return size != nullptr && size->getValue().isStrictlyPositive();
                             }));
}

class ModuleReader {
public:
  ModuleReader(const std::string &path, llvm::StringRef bytes, const Options &options,
               Compilation &compilation, Caveats &caveats)
      : path(path), bytes(bytes), format(formatOf(path, bytes)), options(options),
        compilation(compilation), caveats(caveats), errorPosition{path} {}

  bool run() {
    std::optional<std::string> problem;
    const std::optional<std::string> crash = recoverFromCrash([&] {
      if (llvm::Error error = read())
        problem = llvm::toString(std::move(error));
    });
    if (crash) {
      llvm::BuryPointer(std::move(module));
      llvm::BuryPointer(std::move(context));
      problem = llvm::toString(broken(crash->empty() ? "it cannot be decoded" : *crash));
    }
    if (problem) {
      compilation.errors.push_back({errorPosition, *problem});
      return false;
    }
    compilation.context = std::move(context);
    compilation.module = std::move(module);
    return true;
  }

private:
  llvm::Error read() {
    // LLVM would print its warnings, such as that debug information is too old to keep.
    context->setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo *, void *) {});
    if (llvm::Error error = decode())
      return error;
    if (llvm::Error error = checkTarget())
      return error;
    if (llvm::Error error = verify())
      return error;
    if (needsListing(*module)) {
      std::string listing;
      placeInListing(*module, format == ModuleFormat::Text ? path : path + ".ll",
                     format == ModuleFormat::Text ? linesOfParsed(*module, parsed)
                                                  : printListing(*module, listing));
    }
    if (format == ModuleFormat::Spirv ||
        llvm::none_of(module->global_values(), [](const llvm::GlobalValue &each) {
          return each.isDeclaration() && each.getName().contains("__spirv_");
        }))
      return llvm::Error::success();
    if (llvm::Error error = translateSpirvBuiltins(*module))
      return error;
    // Its calls may lack lines, which does no harm.
    if (bool ignored = false; llvm::verifyModule(*module, nullptr, &ignored))
      return broken("a built-in of SPIR-V is called with the wrong types");
    return llvm::Error::success();
  }

  llvm::Error decode() {
    switch (format) {
    case ModuleFormat::Spirv:
      return decodeSpirv();
    case ModuleFormat::Bitcode:
      if (llvm::Error error = llvm::parseBitcodeFile({bytes, path}, *context).moveInto(module))
        return broken(llvm::toString(std::move(error)));
      return llvm::Error::success();
    case ModuleFormat::Text:
      return parse();
    }
    llvm_unreachable("every format is handled");
  }

  llvm::Error decodeSpirv() {
    llvm::Expected<SpirvBinary> binary = checkSpirv(bytes);
    if (!binary)
      return binary.takeError();
    if (llvm::any_of(binary->specIds,
                     [&](uint32_t id) { return !options.specializationConstants.contains(id); }))
      caveats.assume(nullptr, "specialisation constants have their default values");
    return translateSpirv(binary->bytes, options.specializationConstants, *context)
        .moveInto(module);
  }

  llvm::Error parse() {
    llvm::SourceMgr sources;
    const unsigned buffer =
        sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(bytes, path), {});
    module = std::make_unique<llvm::Module>(path, *context);
    llvm::SMDiagnostic error;
    // To upgrade debug information is also to abort if the module is not valid.
    if (!llvm::LLParser(sources.getMemoryBuffer(buffer)->getBuffer(), sources, error, module.get(),
                        nullptr, *context, nullptr, &parsed)
             .Run(/*UpgradeDebugInfo=*/false))
      return llvm::Error::success();
    errorPosition.line = std::max(error.getLineNo(), 0);
    errorPosition.column = error.getColumnNo() + 1;
    return llvm::createStringError(error.getMessage());
  }

  llvm::Error checkTarget() {
    const llvm::Triple &triple = module->getTargetTriple();
    if (triple.empty())
      return llvm::createStringError("the module names no target: it must be for SPIR or NVPTX");
    if ((!triple.isSPIROrSPIRV() && !triple.isNVPTX()) || triple.isSPIRVLogical() ||
        triple.getOS() == llvm::Triple::Vulkan)
      return llvm::createStringError("the module is for '" + triple.str() +
                                     "': only kernels for SPIR and NVPTX can be verified");
    compilation.language = triple.isNVPTX() && triple.getOS() != llvm::Triple::NVCL
                               ? ir::Language::Cuda
                               : ir::Language::OpenCL;
    // LLVM knows the layout of SPIR only as that of SPIR-V.
    if (module->getDataLayoutStr().empty())
      module->setDataLayout(
          (triple.isSPIR() ? llvm::Triple(triple.isArch64Bit() ? "spirv64" : "spirv32") : triple)
              .computeDataLayout());
    return llvm::Error::success();
  }

  llvm::Error verify() {
    std::string complaints;
    llvm::raw_string_ostream out(complaints);
    bool hasBrokenDebugInfo = false;
    if (llvm::verifyModule(*module, &out, &hasBrokenDebugInfo))
      return broken(llvm::StringRef(complaints).split('\n').first);
    if (hasBrokenDebugInfo && llvm::StripDebugInfo(*module))
      compilation.warnings.push_back({{path},
                                      "the debug information is broken, and is not used: " +
                                          llvm::StringRef(complaints).split('\n').first.str()});
    for (const llvm::Function &function : *module)
      for (const char *attribute : {"reqd_work_group_size", "intel_reqd_sub_group_size"})
        if (!holdsSizes(function.getMetadata(attribute)))
          return broken(llvm::Twine("'") + attribute + "' must hold positive numbers");
    return llvm::Error::success();
  }

  llvm::Error broken(const llvm::Twine &why) const {
    return llvm::createStringError(llvm::Twine("the ") +
                                   (format == ModuleFormat::Spirv ? "SPIR-V" : "LLVM") +
                                   " module is broken: " + why);
  }

  const std::string &path;
  llvm::StringRef bytes;
  ModuleFormat format;
  const Options &options;
  Compilation &compilation;
  Caveats &caveats;
  Position errorPosition;
  std::unique_ptr<llvm::LLVMContext> context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module;
  llvm::AsmParserContext parsed;
};

} // namespace

bool readModule(const std::string &path, llvm::StringRef bytes, const Options &options,
                Compilation &compilation, Caveats &caveats) {
  return ModuleReader(path, bytes, options, compilation, caveats).run();
}

bool isKernel(const llvm::Function &function) {
  return function.hasKernelCallingConv() && !function.isDeclaration();
}

} // namespace gpuproof::frontend
