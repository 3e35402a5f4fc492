#include "frontend/lower/Lower.h"

#include "frontend/lower/Function.h"
#include "ir/Verifier.h"
#include "ir/transforms/Passes.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace gpuproof::frontend {
namespace {

ir::Target targetOf(ir::Language language, const llvm::Function *kernel) {
  if (language == ir::Language::OpenCL)
    return ir::openClTarget();
  llvm::StringRef name =
      kernel != nullptr ? kernel->getFnAttribute("target-cpu").getValueAsString() : "";
  unsigned capability = 0;
  // A kernel with no body has no use for the number.
  return name.consume_front("sm_") && !name.consumeInteger(10, capability)
             ? ir::cudaTarget(capability)
             : ir::cudaTarget();
}

ir::Kernel emptyKernel(ir::Language language, const KernelSource &source) {
  ir::Kernel kernel{source.name, targetOf(language, source.function)};
  kernel.location = kernel.locations.add({source.position, source.name});
  kernel.signature = source.signature;
  kernel.definition = source.definition;
  // What keeps a kernel from being translated is the same at each launch.
  if (source.obstacle.empty() || source.definition == ir::Definition::Declaration)
    kernel.symbol = source.symbol;
  return kernel;
}

ir::Kernel unsupportedKernel(ir::Language language, const KernelSource &source,
                             std::string construct) {
  ir::Kernel kernel = emptyKernel(language, source);
  Builder(kernel).unsupported(std::move(construct));
  return kernel;
}

/// An OpenCL kernel is a stub that calls a second function, which other kernels may call too.
const llvm::Function &bodyOf(const KernelSource &source) {
  const llvm::Function &kernel = *source.function;
  const llvm::Function *body =
      kernel.getParent()->getFunction(("__clang_ocl_kern_imp_" + kernel.getName()).str());
  return body != nullptr ? *body : kernel;
}

std::optional<ir::Shape> requiredBlockOf(const llvm::Function &kernel) {
  const llvm::MDNode *sizes = kernel.getMetadata("reqd_work_group_size");
  if (sizes == nullptr)
    return std::nullopt;
  ir::Shape shape;
  for (const auto [size, operand] : llvm::zip(shape, sizes->operands()))
    size = llvm::mdconst::extract<llvm::ConstantInt>(operand)->getZExtValue();
  return shape;
}

void readAttributes(const KernelSource &source, ir::Kernel &kernel) {
  const llvm::Function &function = *source.function;
  kernel.cluster = source.cluster;
  kernel.requiredBlock = requiredBlockOf(function);
  if (unsigned bound = 0;
      !function.getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, bound))
    kernel.maxBlockThreads = bound;
  if (const llvm::MDNode *size = function.getMetadata("intel_reqd_sub_group_size"))
    kernel.subGroupSize =
        llvm::mdconst::extract<llvm::ConstantInt>(size->getOperand(0))->getZExtValue();
}

bool hasAxiom(const llvm::Module &module) {
  return llvm::any_of(module, [](const llvm::Function &function) {
    return function.getName().starts_with("__gpuproof_axiom");
  });
}

void collectSuppressions(const Compilation &compilation, ir::Kernel &kernel) {
  for (const BodySuppression &entry : compilation.suppressions) {
    const auto isInBody = [&](const ir::Location &location) {
      const Position &at = location.position;
      return at.line >= entry.firstLine && at.line <= entry.lastLine &&
             at.file == entry.suppression.directive.file;
    };
    if (llvm::any_of(kernel.locations, isInBody))
      kernel.suppressions.push_back(entry.suppression);
  }
}

void checkExtents(const ir::Kernel &kernel, std::vector<Diagnostic> &errors) {
  ir::Table<ObjectId, bool> hasExtent(kernel.objects.size());
  for (const ir::Instruction &instruction : kernel.values)
    if (instruction.opcode == Opcode::Extent)
      hasExtent[instruction.as<ir::ExtentOf>().object] = true;
  for (const ObjectId id : kernel.objects.ids())
    if (const ir::Object &object = kernel.objects[id]; object.covers && !hasExtent[id])
      errors.push_back({kernel.locations[*object.covers].position,
                        "'covers' needs the directive 'extent " + object.name + "[count]' too"});
}

} // namespace

ir::Kernel lowerKernel(const Compilation &compilation, const KernelSource &source,
                       std::vector<Diagnostic> &errors) {
  if (!source.obstacle.empty())
    return unsupportedKernel(compilation.language, source, source.obstacle);
  if (source.function == nullptr)
    return unsupportedKernel(
        compilation.language, source,
        "a template that is never instantiated (put '// gpuproof: instantiate " + source.name +
            "<...>' above it)");

  ir::Kernel kernel = emptyKernel(compilation.language, source);
  readAttributes(source, kernel);
  kernel.assumptions = source.assumptions;
  Context context(compilation, kernel);
  Builder &builder = context.builder;
  if (hasAxiom(*compilation.module))
    builder.unsupported("the annotation '__axiom'");
  const llvm::Function &body = bodyOf(source);
  const std::vector<Scalars> arguments = lowerArguments(context, body);

  // The entry block stays apart from the body, so that the prologue can still grow.
  const BlockId start = builder.addBlock();
  builder.location = kernel.location;
  builder.jump(start);
  builder.enter(start);
  lowerBody(context, body, arguments);
  kernel.blocks[builder.block()].location = builder.location;

  if (!kernel.block)
    kernel.block = kernel.requiredBlock;
  collectSuppressions(compilation, kernel);
  checkExtents(kernel, errors);
  llvm::append_range(errors, context.errors);
  finish(builder);
  if (const auto defect = ir::verify(kernel))
    return unsupportedKernel(compilation.language, source,
                             "code that gpuproof translated wrongly (" + *defect + ")");
  return kernel;
}

} // namespace gpuproof::frontend
