// What is lowered: a module of LLVM IR, and as plain data what the IR does not tell.
#pragma once

#include "frontend/Frontend.h"

#include "llvm/ADT/StringRef.h"

#include <map>
#include <memory>
#include <set>

namespace llvm {
class DIType;
class Function;
class LLVMContext;
class Module;
class Type;
} // namespace llvm

namespace gpuproof::frontend {

/// In the LLVM IR, a directive is a call `__gpuproof_directive(index, x, y, z)`, whose further
/// arguments are the values of its expressions.
struct Directive {
  enum class Kind : uint8_t {
    Block,
    Grid,
    Requires,
    Extent,
    Halo,
    Covers,
    Alias,
    Distinct,
    Sorted,
    Values,
    Pure,
    NoWrap,
    Instantiate,
    Assert,
    Assume,
    Allow,
  };
  struct Buffer {
    std::string name;
    Position position;
  };

  Kind kind;
  Position position;
  /// The condition as it was written, or the reason of an `allow`.
  std::string text;
  /// Of `pure`, the functions.
  std::vector<Buffer> buffers;
  /// The sizes of a `block` or `grid` that are `any`, and the bound that `values` leaves out.
  std::array<bool, 3> isAny = {};
  /// What an `allow` accepts.
  ir::Check check = {};
  /// For one that was given outside the source, the kernels that it is about.
  std::optional<std::string> kernel = {};
  /// Of a `distinct` that exempts padding, whose value is the first expression.
  std::optional<ir::Padding::Kind> padding = {};
};

/// An `allow`, with the lines of the function body that holds it.
struct BodySuppression {
  ir::Suppression suppression;
  unsigned firstLine;
  unsigned lastLine;
};

/// A parameter of a kernel, where no variable in the LLVM IR need stand for it.
struct ParameterSource {
  std::string name;
  /// If it is null, the rest stands in for it.
  const llvm::DIType *debugType = nullptr;
  /// Of its integers, and of those that it points to.
  bool isUnsigned = false;
  /// What its pointers point to, by their offsets in it. Any other points to bytes.
  std::map<uint64_t, llvm::Type *> pointees = {};
};

struct DeviceCode;

struct KernelSource {
  /// With namespaces and template arguments.
  std::string name;
  Position position;
  /// Null if there is an obstacle, and for a template that is never instantiated.
  llvm::Function *function;
  /// What keeps the kernel from being translated, as a noun phrase.
  std::string obstacle = {};
  /// For `ir::Kernel::assumptions`.
  std::vector<std::string> assumptions = {};
  /// From `__cluster_dims__`, of which Clang leaves no trace in the LLVM IR.
  std::optional<ir::Shape> cluster = {};
  std::string signature = {};
  ir::Definition definition = ir::Definition::Body;
  std::string symbol = {};
  /// Empty for `Origin::Source`.
  std::vector<ParameterSource> parameters = {};
  /// If the directives are not in its body: code whose one kernel holds them and nothing else. That
  /// takes the same arguments, but each one that is no scalar by its address.
  std::shared_ptr<const DeviceCode> directiveStub = {};
};

struct DeviceCode {
  enum class Origin : uint8_t {
    /// Our own run of Clang, whose unoptimised output still shows how the source was written.
    Source,
    /// Any compiler, with any optimisation.
    Module,
  };

  ir::Language language;
  std::shared_ptr<llvm::LLVMContext> context;
  /// It is destroyed before its context.
  std::shared_ptr<llvm::Module> module;
  Origin origin = Origin::Source;
  /// In source order.
  std::vector<KernelSource> kernels;
  /// The functions that the user declared and did not define.
  std::set<const llvm::Function *> missingDefinitions;
  /// Functions with no body that have a mangled name of C's library, such as `float fabs(float)`.
  std::set<const llvm::Function *> libraryOverloads;
  /// Where the user's variables are declared, by name. Debug information has no column for those
  /// that are not private.
  std::multimap<std::string, Position> variables;
  std::vector<Directive> directives;
  std::vector<BodySuppression> suppressions;
};

} // namespace gpuproof::frontend
