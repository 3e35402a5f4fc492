// Objects, constants and locations, which all the functions inlined into one kernel share.
#include "frontend/lower/Context.h"

#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/lower/Operations.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

#include <filesystem>

namespace gpuproof::frontend {
namespace {

using llvm::dyn_cast;
using DemangledText = std::unique_ptr<char, decltype(&std::free)>;

constexpr uint64_t MaxConstantMebibytes = 16;

// The first and third are the same in SPIR and NVPTX.
enum AddressSpace : uint8_t { Global = 1, SpirConstant = 2, Shared = 3, NvptxConstant = 4 };

const llvm::DIGlobalVariable *debugInfoOf(const llvm::GlobalVariable &global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression *, 1> found;
  global.getDebugInfo(found);
  return found.empty() ? nullptr : found.front()->getVariable();
}

Position positionOf(const llvm::DIGlobalVariable &variable, const DeviceCode &code) {
  Position position{variable.getFile() != nullptr ? pathOf(*variable.getFile()) : "",
                    variable.getLine(), 1};
  for (const auto &[name, declared] :
       llvm::make_range(code.variables.equal_range(variable.getName().str())))
    if (declared.line == position.line && declared.file == position.file)
      return declared;
  return position;
}

bool isDynamicShared(const llvm::GlobalVariable &global) {
  return global.getAddressSpace() == Shared && global.isDeclaration();
}

/// Clang calls CUDA's `__constant__` variables constant, but the host can write those that are not
/// also `const`.
bool keepsInitializer(const llvm::GlobalVariable &global) {
  if (!global.isConstant() || !global.hasInitializer() || global.isExternallyInitialized() ||
      global.getAddressSpace() == Shared)
    return false;
  const llvm::DIGlobalVariable *debug = debugInfoOf(global);
  return global.getAddressSpace() != NvptxConstant || global.hasGlobalUnnamedAddr() ||
         debug == nullptr || isConstQualified(debug->getType());
}

std::optional<llvm::APInt> bitsOf(const llvm::Constant &constant) {
  if (constant.getType()->isVectorTy())
    return std::nullopt;
  if (const auto *integer = dyn_cast<llvm::ConstantInt>(&constant))
    return integer->getValue();
  if (const auto *real = dyn_cast<llvm::ConstantFP>(&constant))
    return real->getValue().bitcastToAPInt();
  return std::nullopt;
}

} // namespace

Variable variableAt(const llvm::Value &address) {
  // The look-up changes nothing, but takes no pointer to const.
  const auto declarations = llvm::findDVRDeclares(const_cast<llvm::Value *>(&address));
  if (declarations.empty())
    return {};
  const llvm::DbgVariableRecord &first = *declarations.front();
  const llvm::DILocalVariable &variable = *first.getVariable();
  // Each name of a structured binding is declared at the address of the whole.
  return {variable.getName().str(), declarations.size() == 1 ? variable.getType() : nullptr,
          first.getDebugLoc().get()};
}

std::string pathOf(const llvm::DIScope &scope) {
  const std::filesystem::path file = scope.getFilename().str();
  const std::filesystem::path folder = scope.getDirectory().str();
  std::error_code error;
  if (folder == "." || folder == std::filesystem::current_path(error))
    return file;
  return folder / file;
}

std::string sourceNameOf(llvm::StringRef symbol) {
  std::string mangled = symbol.str();
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(mangled.c_str()))
    return mangled;
  const DemangledText text(demangler.isFunction() ? demangler.getFunctionBaseName(nullptr, nullptr)
                                                  : demangler.finishDemangle(nullptr, nullptr),
                           &std::free);
  const llvm::StringRef name = text.get();
  return name.substr(name.rfind(':') + 1).str();
}

std::string scopedNameOf(llvm::StringRef function) {
  std::string mangled = function.str();
  llvm::ItaniumPartialDemangler demangler;
  if (!function.starts_with("_Z") || demangler.partialDemangle(mangled.c_str()) ||
      !demangler.isFunction())
    return mangled;
  const DemangledText scope(demangler.getFunctionDeclContextName(nullptr, nullptr), &std::free);
  const std::string prefix = scope.get();
  return prefix + (prefix.empty() ? "" : "::") + sourceNameOf(function);
}

ir::Space spaceOf(unsigned addressSpace) {
  if (addressSpace == Shared)
    return ir::Space::Shared;
  return addressSpace == SpirConstant ? ir::Space::Constant : ir::Space::Global;
}

Context::Context(const DeviceCode &code, ir::Kernel &kernel)
    : code(code), layout(code.module->getDataLayout()), kernel(kernel), builder(kernel),
      types(kernel, layout) {}

void Context::addArgumentBuffer(ObjectId object) {
  const ir::Object &buffer = kernel.objects[object];
  arguments[buffer.name] = {object, kernel.types[kernel.types[buffer.type].element].bytes};
}

std::optional<Context::Buffer> Context::findBuffer(llvm::StringRef name) {
  if (const auto found = arguments.find(name); found != arguments.end())
    return found->second;
  for (const llvm::GlobalVariable &global : code.module->globals())
    if (isDynamicShared(global) && global.getValueType()->isArrayTy() &&
        sourceNameOf(global.getName()) == name)
      return Buffer{objectOf(global),
                    layout.getTypeAllocSize(global.getValueType()->getArrayElementType())};
  return std::nullopt;
}

ir::LocationId Context::locate(const Position &position, llvm::StringRef function,
                               std::optional<ir::LocationId> caller, unsigned rank) {
  const auto [entry, isNew] = locations.try_emplace({position, function.str(), caller, rank});
  if (isNew)
    entry->second = kernel.locations.add({position, function.str(), caller});
  if (rank != 0)
    builder.ranks[entry->second] = rank;
  return entry->second;
}

ObjectId Context::addPrivate(const Variable &variable, llvm::Type *type, ir::LocationId location) {
  const uint64_t bytes = layout.getTypeAllocSize(type);
  ir::TypeId described = types.describe(variable.type, type, variable.isUnsigned);
  if (kernel.types[described].bytes != bytes)
    described = types.describe(nullptr, type, variable.isUnsigned);
  const ObjectId object = kernel.objects.add({variable.name.empty() ? "temporary" : variable.name,
                                              ir::Space::Private, described, location, bytes});
  builder.declare(object);
  return object;
}

void Context::inPrologue(llvm::function_ref<void()> prologue) {
  const BlockId interrupted = builder.block();
  const ir::LocationId location = builder.location;
  builder.enter(Builder::Entry);
  prologue();
  builder.enter(interrupted);
  builder.location = location;
}

ValueId Context::addressOf(const llvm::Function &function) {
  // Multiples of 16, since a pointer to a member function keeps a flag in its lowest bit.
  const uint64_t number =
      functionNumbers.try_emplace(&function, functionNumbers.size() + 1).first->second;
  return builder.constant(ir::PointerWidth, number * 16);
}

uint64_t Context::inlinedSizeOf(const llvm::Function &function) {
  if (const auto [entry, isNew] = inlinedSizes.try_emplace(&function); !isNew)
    return entry->second;
  uint64_t size = function.getInstructionCount();
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (const auto *call = dyn_cast<llvm::CallInst>(&instruction);
        call != nullptr && call->getCalledFunction() != nullptr)
      size = llvm::SaturatingAdd(size, inlinedSizeOf(*call->getCalledFunction()));
  return inlinedSizes[&function] = size;
}

ObjectId Context::objectOf(const llvm::GlobalVariable &global) {
  if (const auto found = globals.find(&global); found != globals.end())
    return found->second;
  if (isDynamicShared(global) && dynamicShared)
    return *dynamicShared;

  const llvm::DIGlobalVariable *debug = debugInfoOf(global);
  llvm::Type *type = global.getValueType();
  ir::Object object{sourceNameOf(global.getName()), spaceOf(global.getAddressSpace()),
                    debug != nullptr || !global.isDeclaration()
                        ? types.describe(debug != nullptr ? debug->getType() : nullptr, type)
                        : types.describeDeclared(type, *code.module),
                    builder.location};
  if (debug != nullptr && !debug->getName().empty())
    object.name = debug->getName();
  if (debug != nullptr && debug->getLine() != 0 && !isBuiltinFile(debug->getFilename()))
    object.location = locate(positionOf(*debug, code), kernel.name);
  if (global.isConstant() || global.getAddressSpace() == NvptxConstant)
    object.space = object.space == ir::Space::Shared ? object.space : ir::Space::Constant;
  if (type->isSized() && !isDynamicShared(global) && layout.getTypeAllocSize(type) != 0)
    object.bytes = layout.getTypeAllocSize(type);

  const ObjectId id = globals[&global] = kernel.objects.add(std::move(object));
  kernel.objects[id].alignment = global.getAlign().valueOrOne().value();
  if (kernel.target.language == ir::Language::Cuda && kernel.objects[id].space != ir::Space::Shared)
    kernel.objects[id].symbol = global.getName();
  if (isDynamicShared(global))
    dynamicShared = id;
  if (keepsInitializer(global))
    initialize(id, global);
  return id;
}

void Context::initialize(ObjectId object, const llvm::GlobalVariable &global) {
  if (kernel.objects[object].bytes > MaxConstantMebibytes << 20)
    return inPrologue([&] {
      builder.unsupported("a constant of more than " + std::to_string(MaxConstantMebibytes) +
                          " MiB");
    });
  std::vector<uint8_t> bytes(kernel.objects[object].bytes.value_or(0));
  if (writeBytes(*global.getInitializer(), 0, bytes)) {
    kernel.objects[object].initializer = std::move(bytes);
    return;
  }
  // The address of an object has no bytes. Since nothing writes the constant, each thread can as
  // well have a copy of its own.
  kernel.objects[object].space = ir::Space::Private;
  inPrologue([&] {
    builder.declare(object);
    const Scalars values = lowerConstant(*global.getInitializer());
    for (const auto [leaf, value] : llvm::zip(leavesOf(global.getValueType(), layout), values))
      builder.store(builder.offset(builder.address(object), static_cast<int64_t>(leaf.offset)),
                    value);
  });
}

/// Returns false if the constant holds the address of an object.
bool Context::writeBytes(const llvm::Constant &constant, uint64_t offset,
                         std::vector<uint8_t> &bytes) {
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
    return true;
  std::optional<llvm::APInt> bits = bitsOf(constant);
  if (const auto *function = dyn_cast<llvm::Function>(constant.stripPointerCasts()))
    bits = llvm::APInt(ir::PointerWidth, builder.constantOf(addressOf(*function)).value_or(0));
  if (bits) {
    const llvm::APInt whole = bits->zext(llvm::alignTo(bits->getBitWidth(), 8));
    for (unsigned byte = 0; byte < whole.getBitWidth() / 8; ++byte)
      bytes[offset + byte] = whole.extractBitsAsZExtValue(8, byte * 8);
    return true;
  }
  if (llvm::isa<llvm::ConstantExpr, llvm::GlobalValue>(constant))
    return false;
  auto *record = dyn_cast<llvm::StructType>(constant.getType());
  for (unsigned index = 0; const llvm::Constant *part = constant.getAggregateElement(index);
       ++index) {
    const uint64_t inside = record != nullptr
                                ? layout.getStructLayout(record)->getElementOffset(index)
                                : index * layout.getTypeAllocSize(part->getType());
    if (!writeBytes(*part, offset + inside, bytes))
      return false;
  }
  return true;
}

Scalars Context::lowerConstant(const llvm::Constant &constant) {
  llvm::Type *type = constant.getType();
  if (llvm::isa<llvm::UndefValue>(constant))
    return arbitraryValue(builder, layout, type);
  if (const auto *global = dyn_cast<llvm::GlobalVariable>(&constant))
    return {builder.address(objectOf(*global))};
  if (const auto *function = dyn_cast<llvm::Function>(&constant))
    return {addressOf(*function)};

  Scalars result;
  if (const auto bits = bitsOf(constant); bits || constant.isNullValue()) {
    for (const Leaf &leaf : leavesOf(type, layout))
      result.push_back(builder.constant(
          leaf.width, bits ? bits->extractBitsAsZExtValue(leaf.width, leaf.offset * 8) : 0));
    return result;
  }
  if (llvm::isa<llvm::ConstantExpr>(constant)) {
    llvm::SmallVector<Scalars> operands;
    for (const llvm::Value *operand : constant.operand_values())
      operands.push_back(lowerConstant(*llvm::cast<llvm::Constant>(operand)));
    if (auto value =
            lowerOperation(builder, layout, llvm::cast<llvm::Operator>(constant), operands))
      return *value;
  } else if (type->isAggregateType() || type->isVectorTy()) {
    for (unsigned index = 0; const llvm::Constant *part = constant.getAggregateElement(index);
         ++index)
      llvm::append_range(result, lowerConstant(*part));
    return result;
  }
  builder.unsupported("the address of a label or an alias");
  return arbitraryValue(builder, layout, type);
}

} // namespace gpuproof::frontend
