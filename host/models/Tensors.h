// What is known of PyTorch's tensors, which the built-in headers name by handles.
#pragma once

#include "host/term/Terms.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::host {

/// A handle is an unknown that stands for a tensor, or for a list such as its sizes. What it stands
/// for never changes, so none of this is part of a state, and no code that is not followed can
/// disturb it.
struct Tensors {
  /// By the handle and a key, which for an element of a list is its index.
  llvm::DenseMap<std::pair<Term, Term>, Term> properties;
  /// Of a tensor, such as `x`, or of a list, such as `x.size`.
  llvm::DenseMap<Term, std::string> names;
  /// The lists of which the program has asked for an element with their length unknown, and for the
  /// product.
  llvm::DenseSet<Term> indexed;
  llvm::DenseSet<Term> multiplied;
  /// The lists that are a tensor's strides.
  llvm::DenseSet<Term> strides;
  /// The tensors that were changed in place, so that other copies of their handles are outdated.
  llvm::DenseSet<Term> resized;

  struct Storage {
    Term owner;
    Term sizes;
    Term elementBytes;
    /// What its size rests on: the number of dimensions, if a check on some paths gives that.
    Term premise;
    Term address;
    bool isCounted = false;
  };
  std::vector<Storage> storages;
  /// The owners of the storages whose strides the program has asked for.
  llvm::DenseSet<Term> strided;
};

} // namespace gpuproof::host
