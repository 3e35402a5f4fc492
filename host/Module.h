// The host code of one translation unit, as plain data.
#pragma once

#include "host/Code.h"
#include "ir/Kernel.h"

namespace gpuproof::host {

/// What a template of a library does with the type that it is given. Each function that is there
/// takes the address of an element first.
struct ElementType {
  uint64_t bytes = 0;
  /// Whether it is copied by its bytes, and needs no destructor.
  bool isTrivial = false;
  /// Whether a value-initialised one is all zeros.
  bool startsAsZeros = false;
  /// Whether the program's own code copies or moves it, and may launch or change a global thereby.
  bool hasOwnCopies = false;
  /// The size of the elements of another type that the callee converts, or 0.
  uint64_t sourceBytes = 0;
  std::optional<SymbolId> construct = {};
  std::optional<SymbolId> copy = {};
  std::optional<SymbolId> destroy = {};
  /// Constructs it from the callee's own arguments, or from what an iterator among them points to.
  std::optional<SymbolId> forward = {};
  /// The call operator of the object that a `std::function` is given. There `isTrivial` says that
  /// what is given has the function's own signature, and no state that a call changes.
  std::optional<SymbolId> invoke = {};
};

/// A function of the compiler, the system's headers or the built-in ones.
struct LibraryFunction {
  /// With no template arguments or inline namespaces, as in `std::vector::size`.
  std::string name;
  bool isMethod = false;
  bool mayThrow = false;
  ElementType element = {};
  /// The program's constructors, destructors and operators that it may call.
  std::vector<SymbolId> callbacks = {};
};

struct Function {
  enum class Kind : uint8_t {
    Plain,
    Main,
    Virtual,
    Kernel,
    /// Its declaration does not compile, so it is not known who calls it, nor what it is linked to.
    Invalid,
  };
  Kind kind = Kind::Plain;
  /// A kernel has none.
  std::optional<Code> code = {};
  std::optional<LibraryFunction> library = {};
};

/// What the compiler works out of a variable's initial value. Bytes beyond these are 0.
struct Image {
  struct Pointer {
    uint64_t offset;
    SymbolId target;
    int64_t addend;
  };
  std::vector<uint8_t> bytes;
  std::vector<Pointer> pointers;
};

struct Variable {
  uint64_t bytes = 0;
  bool isConstant = false;
  bool isOnDevice = false;
  bool isManaged = false;
  /// Neither is there for a variable whose initial value is not known.
  std::optional<Image> image = {};
  std::optional<SymbolId> initializer = {};
  /// The kernel that `cuModuleGetFunction` finds by this string.
  std::optional<SymbolId> namedKernel = {};
};

struct Symbol {
  enum class Linkage : uint8_t {
    Internal,
    /// Each module that uses it has a definition.
    Inline,
    External,
    /// A string may name it. It is linked only to a kernel, and need not be there.
    ByName,
  };

  /// As a call spells it. That of a constructor or an operator is its class's.
  std::string identifier;
  /// Empty if nothing can refer to it from outside the module.
  std::string linkName = {};
  PositionId position = {};
  Linkage linkage = Linkage::Internal;
  bool isDefined = false;
  bool isDeclaredInHeader = false;
  /// Whether device code may write the variable, or takes the address of the function.
  bool isExposedToDevice = false;
  std::variant<Function, Variable> what = {};

  const Function *function() const { return std::get_if<Function>(&what); }
  const Variable *variable() const { return std::get_if<Variable>(&what); }
  const Code *code() const { return function() && function()->code ? &*function()->code : nullptr; }
  const LibraryFunction *library() const {
    return function() && function()->library ? &*function()->library : nullptr;
  }
  bool is(Function::Kind kind) const { return function() != nullptr && function()->kind == kind; }
};

/// A class of a library. Only the structures of the CUDA runtime list their fields.
struct Record {
  struct Field {
    std::string name;
    uint64_t offset;
    ScalarType type;
    /// Of the field, or of what it points to.
    std::optional<RecordId> record;
  };
  std::string name;
  uint64_t bytes = 0;
  std::vector<Field> fields = {};
};

struct Module {
  ir::Table<SymbolId, Symbol> symbols;
  ir::Table<RecordId, Record> records;
  ir::Table<PositionId, Position> positions;
  /// The functions that run before `main`, in order.
  std::vector<SymbolId> initializers;
  /// The `allow launch` directives.
  std::vector<ir::Suppression> allowedLaunches;
  /// Whether a statement that does not compile may call parts of the program that are not known.
  bool hasUnknownCalls = false;
};

} // namespace gpuproof::host
