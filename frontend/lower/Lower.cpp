#include "frontend/lower/Lower.h"

#include "frontend/lower/Function.h"
#include "frontend/lower/Markers.h"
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
const llvm::Function &bodyOf(const DeviceCode &code, const KernelSource &source) {
  const llvm::Function &kernel = *source.function;
  const llvm::Function *body =
      code.module->getFunction((KernelBodyPrefix + kernel.getName()).str());
  return body != nullptr && code.origin == DeviceCode::Origin::Source ? *body : kernel;
}

/// Sizes as in `"nvvm.maxntid"="16,16"`.
std::optional<ir::Shape> shapeOfAttribute(const llvm::Function &kernel, llvm::StringRef name) {
  if (!kernel.hasFnAttribute(name))
    return std::nullopt;
  ir::Shape shape{1, 1, 1};
  llvm::SmallVector<llvm::StringRef, 3> sizes;
  kernel.getFnAttribute(name).getValueAsString().split(sizes, ',');
  for (const auto [size, text] : llvm::zip(shape, sizes))
    if (text.getAsInteger(10, *size))
      return std::nullopt;
  return shape;
}

std::optional<ir::Shape> requiredBlockOf(const llvm::Function &kernel) {
  const llvm::MDNode *sizes = kernel.getMetadata("reqd_work_group_size");
  if (sizes == nullptr)
    return shapeOfAttribute(kernel, "nvvm.reqntid");
  ir::Shape shape{1, 1, 1};
  for (const auto [size, operand] : llvm::zip(shape, sizes->operands()))
    size = llvm::mdconst::extract<llvm::ConstantInt>(operand)->getZExtValue();
  return shape;
}

void readAttributes(const KernelSource &source, ir::Kernel &kernel) {
  const llvm::Function &function = *source.function;
  kernel.cluster = source.cluster ? source.cluster : shapeOfAttribute(function, "nvvm.cluster_dim");
  kernel.requiredBlock = requiredBlockOf(function);
  if (const std::optional<ir::Shape> bound = shapeOfAttribute(function, "nvvm.maxntid")) {
    kernel.maxBlockThreads = 1;
    for (const std::optional<uint64_t> size : *bound)
      *kernel.maxBlockThreads *= size.value_or(1);
  }
  if (const llvm::MDNode *size = function.getMetadata("intel_reqd_sub_group_size"))
    kernel.subGroupSize =
        llvm::mdconst::extract<llvm::ConstantInt>(size->getOperand(0))->getZExtValue();
}

bool hasAxiom(const llvm::Module &module) {
  return llvm::any_of(module, [](const llvm::Function &function) {
    return function.getName().starts_with("__gpuproof_axiom");
  });
}

void collectSuppressions(const DeviceCode &code, ir::Kernel &kernel) {
  for (const BodySuppression &entry : code.suppressions) {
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

void lowerDirectiveStub(Context &context, const DeviceCode &stub,
                        llvm::ArrayRef<LoweredArgument> arguments) {
  const llvm::Function &body = bodyOf(stub, stub.kernels.front());
  Builder &b = context.builder;
  std::vector<Scalars> values;
  for (const auto [parameter, argument] : llvm::zip_equal(body.args(), arguments)) {
    const ir::SourceType::Kind kind =
        context.kernel.types[context.kernel.objects[argument.copy].type].kind;
    if (kind == ir::SourceType::Kind::Array || kind == ir::SourceType::Kind::Record)
      values.push_back({b.address(argument.copy)});
    else
      values.push_back({b.resize(argument.leaves.front(),
                                 leavesOf(parameter.getType(), context.layout).front().width)});
  }
  lowerBody(context, body, stub.directives, values);
}

} // namespace

ir::Kernel lowerSignature(const DeviceCode &code, const KernelSource &source) {
  ir::Kernel kernel = emptyKernel(code.language, source);
  Context context(code, kernel);
  lowerArguments(context, bodyOf(code, source), source.parameters);
  return kernel;
}

ir::Kernel lowerKernel(const DeviceCode &code, const KernelSource &source,
                       std::vector<Diagnostic> &errors) {
  if (!source.obstacle.empty())
    return unsupportedKernel(code.language, source, source.obstacle);
  if (source.function == nullptr)
    return unsupportedKernel(
        code.language, source,
        "a template that is never instantiated (put '// gpuproof: instantiate " + source.name +
            "<...>' above it)");

  ir::Kernel kernel = emptyKernel(code.language, source);
  readAttributes(source, kernel);
  kernel.assumptions = source.assumptions;
  Context context(code, kernel);
  Builder &builder = context.builder;
  if (hasAxiom(*code.module))
    builder.unsupported("the annotation '__axiom'");
  const llvm::Function &body = bodyOf(code, source);
  const std::vector<LoweredArgument> arguments = lowerArguments(context, body, source.parameters);

  // The entry block stays apart from the body, so that the prologue can still grow.
  const BlockId start = builder.addBlock();
  builder.location = kernel.location;
  builder.jump(start);
  builder.enter(start);
  if (source.directiveStub)
    lowerDirectiveStub(context, *source.directiveStub, arguments);
  lowerBody(context, body, code.directives,
            llvm::to_vector(llvm::map_range(arguments, std::mem_fn(&LoweredArgument::value))));
  kernel.blocks[builder.block()].location = builder.location;

  // A module may read the vector of all three axes to get at one.
  if (code.origin == DeviceCode::Origin::Module)
    for (ir::Block &block : kernel.blocks)
      std::erase_if(block.instructions,
                    [&](ValueId id) { return kernel[id].opcode == Opcode::KeepAlive; });
  if (!kernel.block)
    kernel.block = kernel.requiredBlock;
  collectSuppressions(code, kernel);
  checkExtents(kernel, errors);
  llvm::append_range(errors, context.errors);
  finish(builder);
  if (const auto defect = ir::verify(kernel))
    return unsupportedKernel(code.language, source,
                             "code that gpuproof translated wrongly (" + *defect + ")");
  return kernel;
}

} // namespace gpuproof::frontend
