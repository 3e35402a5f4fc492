// What the functions of the C library and of the CUDA runtime do to the host's values.
#include "frontend/host/Evaluator.h"

#include "ir/Evaluate.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

namespace gpuproof::frontend::host {
namespace {

using namespace clang;
using Math = ir::MathFunction;

bool isAmong(StringRef name, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, name);
}

StringRef nameOf(const NamedDecl &decl) {
  StringRef name = decl.getIdentifier() != nullptr ? decl.getName() : "";
  name.consume_front("__builtin_");
  return name;
}

std::optional<Math> mathFunctionNamed(StringRef name) {
  name.consume_back("f");
  return llvm::StringSwitch<std::optional<Math>>(name)
      .Case("ceil", Math::Ceil)
      .Case("floor", Math::Floor)
      .Case("round", Math::Round)
      .Case("sqrt", Math::Sqrt)
      .Case("log2", Math::Log2)
      .Case("pow", Math::Pow)
      .Default(std::nullopt);
}

/// Whether writing to such an object cannot change a size or a pointer of the user's.
bool holdsNoSizes(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  return type->isRealFloatingType() ||
         (record != nullptr && (type->isIncompleteType() || nameOf(*record) == "_IO_FILE"));
}

/// Whether it only computes a number from numbers, as the overloads of `cos` do. Functions of other
/// libraries may call the program back.
bool isArithmetic(const FunctionDecl &function) {
  const auto isNumber = [](const ParmVarDecl *each) { return each->getType()->isArithmeticType(); };
  return (function.hasAttr<CUDADeviceAttr>() || function.isInStdNamespace()) &&
         !isa<CXXMethodDecl>(function) && function.getReturnType()->isArithmeticType() &&
         !function.param_empty() && llvm::all_of(function.parameters(), isNumber);
}

/// Whether a method of a container may change the elements.
bool changesElements(const CXXMethodDecl &method) {
  return !method.isConst() && !isa<CXXConstructorDecl>(method) &&
         nameOf(*method.getParent()) != "basic_ostream" &&
         method.getOverloadedOperator() != OO_Subscript &&
         !isAmong(nameOf(method), {"at", "data", "begin", "end", "front", "back"});
}

} // namespace

bool Evaluator::isPlainContainer(QualType type) {
  const auto *record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsRecordDecl());
  if (record == nullptr || !isOfLibrary(*record) ||
      !isAmong(nameOf(*record), {"basic_string", "basic_ostream", "vector", "allocator",
                                 "device_vector", "host_vector"}))
    return false;
  const TemplateArgument &element = record->getTemplateArgs()[0];
  return element.getKind() == TemplateArgument::Type && element.getAsType()->isArithmeticType();
}

/// The scalar that is passed, even to a template that takes it by reference.
Term Evaluator::valueOf(const Operand &operand) {
  return operand.isIndirect && widthOf(operand.type) ? load(operand.term, operand.type)
                                                     : operand.term;
}

Term Evaluator::sizeOf(const Operand &operand) {
  return convert(valueOf(operand), operand.type, ast.UnsignedLongLongTy);
}

std::optional<Term> Evaluator::callLibrary(Function function, const Call &made) {
  if (made.self)
    return std::nullopt;
  const StringRef name = nameOf(*function);
  if (llvm::is_contained({Builtin::BImove, Builtin::BIforward, Builtin::BIaddressof,
                          Builtin::BI__addressof, Builtin::BIas_const,
                          Builtin::BI__builtin_addressof, Builtin::BI__builtin_expect},
                         function->getBuiltinID()))
    return made.operands[0].term;
  if (name == "swap" && made.operands.size() == 2 && widthOf(made.operands[0].type)) {
    const Term first = valueOf(made.operands[0]);
    store(made.operands[0].term, valueOf(made.operands[1]));
    store(made.operands[1].term, first);
    return terms.unknown(64);
  }
  if (name == "is_constant_evaluated")
    return terms.truth(false);
  if (isAmong(name, {"setjmp", "_setjmp", "__sigsetjmp"}))
    throw GiveUp();
  editsLaunches |= name.contains("NodeGetParams");
  if (launchWithFunction(name, made))
    return unknownOf(function->getReturnType());
  if (name == "cudaFuncSetAttribute" && made.operands.size() == 3)
    setAttribute(made);
  if (isAmong(name, {"printf", "fprintf", "puts", "fflush", "free"}) ||
      name.starts_with("cudaFree") || name == "cudaFuncSetAttribute" ||
      name == "cudaFuncSetCacheConfig")
    return unknownOf(function->getReturnType());
  if (const auto number = callArithmetic(name, made))
    return number;
  return callMemory(name, made);
}

std::optional<Term> Evaluator::callArithmetic(StringRef name, const Call &made) {
  const QualType type = made.expression->getType();
  const auto width = widthOf(type);
  if (!width || made.expression->isGLValue())
    return std::nullopt;
  if (isAmong(name, {"atoi", "atol", "atoll"}))
    return terms.unknown(*width, Unknown::Origin::Input);
  if (!llvm::all_of(made.operands, [&](const Operand &operand) {
        return operand.type->isArithmeticType() && widthOf(operand.type);
      }))
    return std::nullopt;
  SmallVector<Term> values;
  for (const Operand &operand : made.operands)
    values.push_back(convert(valueOf(operand), operand.type, type));
  if (isAmong(name, {"min", "max"}) && values.size() == 2 && type->isIntegerType()) {
    const Term isLess = terms.less(values[0], values[1], type->isSignedIntegerType());
    return name == "min" ? terms.select(isLess, values[0], values[1])
                         : terms.select(isLess, values[1], values[0]);
  }
  const auto function = mathFunctionNamed(name);
  if (!function || !type->isRealFloatingType() || values.size() != (function == Math::Pow ? 2 : 1))
    return std::nullopt;
  const Term result = terms.math(*function, *width, values);
  if (function != Math::Log2 && function != Math::Pow)
    return result;
  // Libraries round these differently, but agree where the result is a whole number.
  const auto bits = terms.constantOf(result);
  const double value = bits ? ir::decodeFloat({*bits, *width}) : 0.5;
  return value == std::floor(value) ? result : terms.unknown(*width);
}

std::optional<Term> Evaluator::callMemory(StringRef name, const Call &made) {
  const auto &operands = made.operands;
  if (isAmong(name, {"malloc", "calloc"}))
    return memory.add({Region::Kind::Allocation});
  if (operands.size() < 2)
    return std::nullopt;
  const Term status = unknownOf(made.expression->getType());
  const Term target = valueOf(operands[0]);
  if (isAmong(name, {"cudaMalloc", "cudaMallocManaged", "cudaMallocHost", "cudaMallocAsync",
                     "cudaHostAlloc"})) {
    store(target, memory.add({.kind = Region::Kind::Allocation, .bytes = sizeOf(operands[1])}));
    return status;
  }
  if (name == "cudaMallocPitch" && operands.size() == 4) {
    const Term pitch = terms.unknown(64);
    terms.about(pitch).invariant = terms.atMost(sizeOf(operands[2]), pitch, false);
    terms.about(pitch).premises = memory.state.guard;
    store(target, memory.add({Region::Kind::Allocation}));
    store(valueOf(operands[1]), pitch);
    return status;
  }
  if (name == "cudaHostGetDevicePointer") {
    store(target, valueOf(operands[1]));
    return status;
  }
  if (name == "cudaGetDeviceProperties") {
    memory.forget(target, bytesOf(operands[0].type->getPointeeType()));
    // These are the same on every device.
    for (const auto &[field, value] : {std::pair("warpSize", 32), {"maxThreadsPerBlock", 1024}})
      if (const auto member = memberOf(operands[0], field))
        store(member->term, terms.constant(32, value));
    return status;
  }

  const bool isOfRuntime = name.consume_front("cuda");
  const bool isAsynchronous = name.consume_back("Async");
  const bool copies = name.equals_insensitive("memcpy") || name == "memmove";
  if ((!copies && !name.equals_insensitive("memset")) || operands.size() < 3)
    return std::nullopt;
  const Term source = valueOf(operands[1]);
  const auto bytes = terms.constantOf(sizeOf(operands[2]));
  const auto region = memory.regionOf(target);
  constexpr uint64_t HostToDevice = 1;
  const bool writesDevice =
      isOfRuntime &&
      (!copies || (operands.size() > 3 && terms.constantOf(valueOf(operands[3])) == HostToDevice));
  if (copies && (!bytes || !region))
    memory.escapeContents(source);
  // What is captured happens not now, but whenever the graph is launched.
  const bool mayBeCaptured = isAsynchronous && hasGraphs;
  if (mayBeCaptured)
    memory.escape(target);
  if (writesDevice && !terms[target].holdsAddress)
    memory.clobberHeap();
  else if (bytes && copies && !isAsynchronous)
    memory.copy(target, source, *bytes);
  else if (bytes && !copies && !mayBeCaptured && terms.constantOf(source) == 0U)
    memory.zero(target, *bytes);
  else
    memory.forget(target, bytes);
  if (copies && isAsynchronous) {
    memory.escapeContents(source);
    if (region && !writesDevice)
      regions[*region].isVolatile = true;
  }
  return isOfRuntime ? status : target;
}

/// A function that changes only what its arguments point to, and keeps none of them.
std::optional<Term> Evaluator::callSelfContained(Function function, const Call &made) {
  const StringRef name = nameOf(*function);
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  const bool isOfContainer = method != nullptr
                                 ? isPlainContainer(ast.getCanonicalTagType(method->getParent()))
                                 : function->getOverloadedOperator() == OO_LessLess &&
                                       isPlainContainer(made.operands[0].type);
  const bool isOfRuntime = method == nullptr && name.starts_with("cu");
  if ((!isOfContainer && !isOfRuntime && function->getBuiltinID() == 0 &&
       !isArithmetic(*function) &&
       !isAmong(name, {"rand", "srand", "clock", "time", "atof", "getenv"})) ||
      callGraph.mayLaunch(function))
    return std::nullopt;
  const bool onlyInspectsKernel = name.starts_with("cudaFunc") || name.starts_with("cudaOccupancy");
  const auto isFunction = [](const Operand &operand) {
    return operand.type->isFunctionType() || operand.type->isFunctionPointerType();
  };
  if (isOfContainer && llvm::any_of(made.operands, [](const Operand &operand) {
        const RecordDecl *record = operand.type->getAsRecordDecl();
        return record != nullptr && !isOfLibrary(*record);
      }))
    return std::nullopt;
  hasCallbacks |= isOfRuntime && !onlyInspectsKernel && llvm::any_of(made.operands, isFunction);
  hasGraphs |= name.contains("Capture");
  // These copies find their targets in structures, in tables or in integers.
  const bool copiesIndirectly = name.starts_with("cudaMemcpy3D") ||
                                name.starts_with("cudaMemcpyBatch") || name.starts_with("cuMemcpy");
  if (hasCallbacks || copiesIndirectly || name.starts_with("cudaGraph") ||
      name.starts_with("cuLaunch"))
    return std::nullopt;
  if (!isOfRuntime && llvm::any_of(made.operands, [&](const Operand &operand) {
        if (!isFunction(operand))
          return false;
        const auto region = memory.regionOf(valueOf(operand));
        Function callback = region ? functionsByRegion.lookup(*region) : nullptr;
        return callback == nullptr || !isOfLibrary(*callback);
      }))
    return std::nullopt;
  // The driver and the libraries keep pointers to the device's memory in handles and integers.
  const bool keepsDevicePointers =
      isOfRuntime && (!name.starts_with("cuda") || name.contains("Memset3D"));

  const QualType resultType = function->getReturnType();
  for (const auto [index, operand] : llvm::enumerate(made.operands)) {
    const Term value = valueOf(operand);
    const auto region = memory.regionOf(value);
    if (region && regions[*region].kind == Region::Kind::Function && onlyInspectsKernel)
      continue;
    if (isFunction(operand) || (region && regions[*region].kind == Region::Kind::Function) ||
        (!region && !onlyInspectsKernel) || resultType->isPointerType() ||
        (keepsDevicePointers && region && regions[*region].bytes))
      memory.escape(value);
    if (name.contains("Register"))
      memory.shareWithDevice(value);
    memory.escapeContents(value);
    // A template of the runtime takes its pointers by reference, and may write through them.
    const bool isReference = index < function->getNumParams() && operand.isIndirect &&
                             function->getParamDecl(index)->getType()->isReferenceType();
    if (isReference && !operand.type.isConstQualified() && !isPlainContainer(operand.type) &&
        !function->getParamDecl(index)->getType().getNonReferenceType().isConstQualified())
      memory.forget(operand.term);
    const QualType target = operand.type->isPointerType() ? operand.type->getPointeeType()
                            : operand.type->isArrayType() ? ast.getBaseElementType(operand.type)
                                                          : QualType();
    if (target.isNull() || target.isConstQualified() || target->isFunctionType())
      continue;
    if (terms[value].holdsAddress || !holdsNoSizes(target))
      memory.forget(value, name.contains("Create") && target->isPointerType()
                               ? std::optional(bytesOf(target))
                               : std::nullopt);
  }
  if (keepsDevicePointers)
    memory.clobberHeap();
  if (isOfContainer && method != nullptr && changesElements(*method))
    memory.clobberForeign();
  if (made.self && terms[*made.self].holdsAddress)
    memory.forget(*made.self, bytesOf(ast.getCanonicalTagType(method->getParent())));
  if (made.result)
    memory.forget(*made.result, bytesOf(resultType));
  if (isOfContainer)
    mayThrow();
  return unknownOf(resultType);
}

} // namespace gpuproof::frontend::host
