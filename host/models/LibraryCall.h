// One call of a library's function, as its model sees it.
#pragma once

#include "host/Libraries.h"
#include "host/models/Machine.h"

namespace gpuproof::host {

/// An object of one of the runtime's structures.
struct Structure {
  Term address;
  const Record *record;
};

class LibraryCall {
public:
  LibraryCall(Machine &machine, Entity callee, const Invocation &invocation)
      : machine(machine), terms(machine.terms), memory(machine.memory), callee(callee),
        function(*callee->library()), invocation(invocation) {}

  size_t count() const { return invocation.arguments.size(); }
  const Argument &operator[](size_t index) const { return invocation.arguments[index]; }
  /// The address of what is passed, unless that is a scalar which is passed by value.
  Term raw(size_t index) const { return invocation.values[index]; }
  /// A scalar, even if it is passed by reference. The address of an object.
  Term value(size_t index);
  /// An integer, converted to the width.
  Term integer(size_t index, unsigned width = 64);
  bool isInteger(size_t index) const;
  /// Whether the argument is, or points to, an object of the library's class of this name.
  bool isOfClass(size_t index, llvm::StringRef name) const;

  std::optional<Structure> structure(size_t index);
  /// Of a member that is a structure or points to one.
  std::optional<Structure> structure(const std::optional<Structure> &outer, llvm::StringRef name);
  std::optional<Term> addressOf(const std::optional<Structure> &outer, llvm::StringRef name);
  /// A scalar member, which is lost if there is none.
  Term member(const std::optional<Structure> &outer, llvm::StringRef name, unsigned width);

  LossSite site(ir::Loss::Cause cause = ir::Loss::Cause::LibraryCall) const {
    return {function.name == UnreadCodeName ? ir::Loss::Cause::UnreadCode : cause, terms.here,
            callee->identifier};
  }
  /// What a call returns of which nothing is known, such as an error code.
  Term lostResult();
  /// Returns the pointer, or an object that holds just that.
  Term returnPointer(Term pointer);
  /// Calls one of the functions of the element type.
  void run(SymbolId function, llvm::ArrayRef<Term> arguments);
  /// Lets the library call the program's functions that it was instantiated with.
  void runCallbacks();

  Machine &machine;
  Terms &terms;
  Memory &memory;
  const Entity callee;
  const LibraryFunction &function;
  const Invocation &invocation;

private:
  const Record *recordOf(std::optional<RecordId> id) const;
};

/// Gives the call's result. One that gives nothing has changed nothing, and the call is then
/// treated by the rules for its library.
using Model = std::optional<Term> (*)(LibraryCall &);

struct ModelEntry {
  llvm::StringLiteral name;
  Model model;
  /// With fewer arguments, it is not the function that the model means.
  unsigned leastArguments = 0;
};

llvm::ArrayRef<ModelEntry> allocatorModels();
llvm::ArrayRef<ModelEntry> transferModels();
llvm::ArrayRef<ModelEntry> deviceModels();
llvm::ArrayRef<ModelEntry> launchModels();
llvm::ArrayRef<ModelEntry> numberModels();
llvm::ArrayRef<ModelEntry> vectorModels();
llvm::ArrayRef<ModelEntry> utilityModels();
llvm::ArrayRef<ModelEntry> tensorModels();

/// The model of a function that changes nothing.
std::optional<Term> doNothing(LibraryCall &call);

} // namespace gpuproof::host
