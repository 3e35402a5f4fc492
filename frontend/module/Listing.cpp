#include "frontend/module/Listing.h"

#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormattedStream.h"

namespace gpuproof::frontend {
namespace {

/// Instructions are indented by two spaces.
constexpr unsigned InstructionColumn = 3;

class LineRecorder final : public llvm::AssemblyAnnotationWriter {
public:
  void emitBasicBlockStartAnnot(const llvm::BasicBlock *block,
                                llvm::formatted_raw_ostream &out) override {
    if (block->isEntryBlock())
      lines[block->getParent()] = out.getLine() - (block->hasName() ? 1 : 0);
  }
  void emitInstructionAnnot(const llvm::Instruction *instruction,
                            llvm::formatted_raw_ostream &out) override {
    lines[instruction] = out.getLine() + 1;
  }

  ListingLines lines;
};

bool lacksLines(const llvm::Function &function) {
  return !function.isDeclaration() &&
         (function.getSubprogram() == nullptr ||
          llvm::none_of(llvm::instructions(function), [](const llvm::Instruction &instruction) {
            return instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0;
          }));
}

} // namespace

ListingLines linesOfParsed(const llvm::Module &module, const llvm::AsmParserContext &parsed) {
  ListingLines lines;
  for (const llvm::Function &function : module) {
    const std::optional<llvm::FileLocRange> whole = parsed.getFunctionLocation(&function);
    if (!whole)
      continue;
    unsigned line = lines[&function] = whole->Start.Line + 1;
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      // One that stands for an old intrinsic has no line, or that of one which had its address.
      const std::optional<llvm::FileLocRange> own = parsed.getInstructionLocation(&instruction);
      const std::optional<llvm::FileLocRange> block =
          parsed.getBlockLocation(instruction.getParent());
      if (own && block && block->contains(own->Start) && own->Start.Line + 1 >= line)
        line = own->Start.Line + 1;
      else if (block)
        line = std::max(line, block->Start.Line + (instruction.getParent()->hasName() ? 1 : 0)) + 1;
      lines[&instruction] = line;
    }
  }
  return lines;
}

ListingLines printListing(const llvm::Module &module, std::string &text) {
  LineRecorder recorder;
  llvm::raw_string_ostream out(text);
  module.print(out, &recorder);
  return std::move(recorder.lines);
}

bool needsListing(const llvm::Module &module) { return llvm::any_of(module, lacksLines); }

void placeInListing(llvm::Module &module, llvm::StringRef path, const ListingLines &lines) {
  llvm::DIBuilder builder(module);
  llvm::DIFile *file = builder.createFile(path, "");
  builder.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C), file, "", false, "",
                            0);
  for (llvm::Function &function : llvm::make_filter_range(module, lacksLines)) {
    llvm::stripDebugInfo(function);
    const unsigned line = lines.lookup(&function);
    llvm::DISubprogram *scope =
        builder.createFunction(file, function.getName(), function.getName(), file, line,
                               builder.createSubroutineType(nullptr), line, llvm::DINode::FlagZero,
                               llvm::DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (llvm::Instruction &instruction : llvm::instructions(function))
      instruction.setDebugLoc(llvm::DILocation::get(module.getContext(), lines.lookup(&instruction),
                                                    InstructionColumn, scope));
  }
  builder.finalize();
}

} // namespace gpuproof::frontend
