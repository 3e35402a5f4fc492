// What Clang makes of a source file: unoptimised LLVM IR, and the directives in its comments.
#pragma once

#include "frontend/Frontend.h"

#include "llvm/ADT/StringRef.h"

#include <map>
#include <memory>
#include <set>

namespace llvm {
class Function;
class LLVMContext;
class Module;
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
};

struct Compilation {
  ir::Language language;
  std::shared_ptr<llvm::LLVMContext> context;
  /// Null if Clang did not get that far. It is destroyed before its context.
  std::shared_ptr<llvm::Module> module;
  /// Those that were chosen and that no error bears on, in source order.
  std::vector<KernelSource> kernels;
  /// Null if it was not read.
  std::shared_ptr<host::Module> hostCode;
  /// The functions that the user declared and did not define.
  std::set<const llvm::Function *> missingDefinitions;
  /// Where the user's variables are declared, by name. Debug information has no column for those
  /// that are not private.
  std::multimap<std::string, Position> variables;
  std::vector<Directive> directives;
  std::vector<BodySuppression> suppressions;
  std::vector<FunctionStructure> functions;
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  /// All that was included, however indirectly.
  std::vector<std::string> includedFiles;
  /// The paths that were tried in vain.
  std::vector<std::string> absentFiles;
  /// For `Translation::skippedKernels`.
  std::vector<Diagnostic> skippedKernels;
  /// Whether a kernel was met, or errors may hide one.
  bool hasSeenKernel = false;
};

} // namespace gpuproof::frontend
