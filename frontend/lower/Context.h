// What all the functions that are inlined into one kernel share.
#pragma once

#include "frontend/builtins/Call.h"
#include "frontend/lower/DeviceCode.h"
#include "frontend/lower/Types.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace llvm {
class Argument;
class Constant;
class DILocalVariable;
class DILocation;
class DIScope;
class GlobalVariable;
class Value;
} // namespace llvm

namespace gpuproof::frontend {

/// The source's declaration of a local variable or parameter.
struct Variable {
  std::string name;
  const llvm::DIType *type = nullptr;
  const llvm::DILocation *location = nullptr;
  /// For want of a type.
  bool isUnsigned = false;
};

/// The variable that lives at this address. It has no name if it is a temporary.
Variable variableAt(const llvm::Value &address);

/// The path of the file that holds the scope.
std::string pathOf(const llvm::DIScope &scope);

/// The unqualified name of a function or variable, without template arguments.
std::string sourceNameOf(llvm::StringRef symbol);

/// Likewise, but with the namespaces and classes around the function.
std::string scopedNameOf(llvm::StringRef function);

class Context {
public:
  Context(const DeviceCode &code, ir::Kernel &kernel);

  const DeviceCode &code;
  const llvm::DataLayout &layout;
  ir::Kernel &kernel;
  Builder builder;
  SourceTypes types;
  std::vector<Diagnostic> errors;

  /// What a directive may name: a pointer argument or an `extern __shared__` array.
  struct Buffer {
    ObjectId object;
    uint64_t elementBytes;
  };
  std::optional<Buffer> findBuffer(llvm::StringRef name);
  void addArgumentBuffer(ObjectId object);

  ir::LocationId locate(const Position &position, llvm::StringRef function,
                        std::optional<ir::LocationId> caller = std::nullopt, unsigned rank = 0);

  /// A new private object that is declared here.
  ObjectId addPrivate(const Variable &variable, llvm::Type *type, ir::LocationId location);

  Scalars lowerConstant(const llvm::Constant &constant);
  /// A function's address is a small number, unlike that of any object.
  ValueId addressOf(const llvm::Function &function);

  /// How many instructions the function has with its direct calls inlined, recursive ones aside.
  uint64_t inlinedSizeOf(const llvm::Function &function);

  /// The block that runs once before the kernel's body, to which `prologue` appends.
  void inPrologue(llvm::function_ref<void()> prologue);

private:
  ObjectId objectOf(const llvm::GlobalVariable &global);
  void initialize(ObjectId object, const llvm::GlobalVariable &global);
  bool writeBytes(const llvm::Constant &constant, uint64_t offset, std::vector<uint8_t> &bytes);

  llvm::StringMap<Buffer> arguments;
  llvm::DenseMap<const llvm::GlobalVariable *, ObjectId> globals;
  llvm::DenseMap<const llvm::Function *, uint64_t> functionNumbers;
  llvm::DenseMap<const llvm::Function *, uint64_t> inlinedSizes;
  std::optional<ObjectId> dynamicShared;
  std::map<std::tuple<Position, std::string, std::optional<ir::LocationId>, unsigned>,
           ir::LocationId>
      locations;
};

/// The space that an address space of the target stands for, in a pointer or variable of the
/// host's.
ir::Space spaceOf(unsigned addressSpace);

/// What the host passes for a parameter.
struct LoweredArgument {
  /// The value of the parameter in the LLVM IR, which for a `byval` one is an address.
  Scalars value;
  /// Empty for a large structure.
  Scalars leaves;
  /// Holds all of it at the start.
  ObjectId copy;
};

std::vector<LoweredArgument> lowerArguments(Context &context, const llvm::Function &kernel,
                                            llvm::ArrayRef<ParameterSource> sources);

/// Gives effect to a directive whose expressions have these values.
void applyDirective(Context &context, const Directive &directive, llvm::ArrayRef<ValueId> values);

} // namespace gpuproof::frontend
