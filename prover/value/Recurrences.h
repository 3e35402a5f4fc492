// Closed forms for loop variables.
#pragma once

#include "prover/value/Operations.h"

namespace gpuproof::prover {

/// One number that a loop carries from each iteration to the next.
struct LoopVariable {
  /// Stands for the value at the start of an iteration.
  Term placeholder;
  Term initial;
  /// In terms of the placeholders and the iteration number.
  Term next = {};
  Interval nextRange = {};
  unsigned width;
  /// Whether it steers an address or a branch.
  bool relevant;
  bool isEvent;

  /// At the start of any iteration that is reached, a number with the variable's bits.
  Value solution = {};
  enum class Form : uint8_t {
    Closed,
    /// Uninterpreted, but it follows from itself alone, as a stride that doubles does.
    SelfContained,
    Opaque,
  };
  Form form = Form::Opaque;
  /// Its closed form is a table that arithmetic handles poorly.
  bool prefersUnrolling = false;
};

/// Sets the solution and the form of each variable.
void solveRecurrences(llvm::MutableArrayRef<LoopVariable> variables, Term iteration);

/// `term` with the solutions of the relevant variables in place of their placeholders.
Term withSolutions(Term term, llvm::ArrayRef<LoopVariable> variables);

/// The number of an iteration that the loop cannot get past, if its test plainly gives one.
std::optional<Integer> lastPossibleIteration(llvm::ArrayRef<LoopVariable> variables, Term iteration,
                                             Term continues, Term known);

/// The number of the iteration in which the loop is left, if that is the same whatever the thread
/// and the inputs.
std::optional<Integer> constantLastIteration(Term iteration, Term continues);

/// How often the loop's body starts at most, if running it on terms shows that to be within
/// `limit`.
std::optional<unsigned> boundIterations(llvm::ArrayRef<LoopVariable> variables, Term iteration,
                                        Term continues, KnownBounds &context, unsigned limit);

} // namespace gpuproof::prover
