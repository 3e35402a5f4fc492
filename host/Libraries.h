// What the importer has to know of the models of libraries.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace gpuproof::host {

// The last parts of the names of a class's special members.
constexpr llvm::StringLiteral ConstructorName = "(constructor)";
constexpr llvm::StringLiteral DestructorName = "(destructor)";

/// The function that stands for a statement which was not read.
constexpr llvm::StringLiteral UnreadCodeName = "(unread code)";
/// The function of the driver that finds a kernel by its name.
constexpr llvm::StringLiteral KernelLookupName = "cuModuleGetFunction";

/// Whether the function gives the program handles of kernels that it has loaded.
inline bool findsKernels(llvm::StringRef function) {
  return function == KernelLookupName || function.ends_with("LibraryGetKernel") ||
         function == "cuModuleEnumerateFunctions" || function.ends_with("LibraryEnumerateKernels");
}

/// Whether the function's body, if it has one, is of no use. The members of a class that has a
/// model keep their state in a layout of the model's own. `name` is as `LibraryFunction` has it.
bool isModelled(llvm::StringRef name);

/// Whether the name belongs to a well-known library with an interface in C, which takes its
/// arguments by value.
bool isOfCInterface(llvm::StringRef identifier);

} // namespace gpuproof::host
