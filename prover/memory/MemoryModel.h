// The memory model: what loads give.
#pragma once

#include "analysis/Facts.h"
#include "prover/value/Operations.h"
#include "smt/solver/Environment.h"

namespace gpuproof::prover {

/// A load of a tracked object is a function of its address and of the object's *version*: the last
/// write to it in program order, whichever threads made that write. This rests on happens-before
/// ordering the conflicting accesses to such an object as the program does (Lemmas 2 and 3 of
/// docs/internals/soundness.md). A load of an object in `Trace::untracked` gives any value.
class MemoryModel {
public:
  MemoryModel(TermPool &pool, const analysis::Facts &facts, Trace &trace, Operations &operations,
              Environment &environment, bool areBlocksOrdered);

  struct Place {
    ir::ObjectId object;
    Term offset;
    unsigned bytes;
  };

  /// `iterations` are the numbers of the loops around the instruction.
  Value load(const Place &place, ir::ValueId load, llvm::ArrayRef<Term> iterations);
  Value loadAtLaunch(const Place &place, ir::ValueId load);
  /// What the place holds at launch. Null unless the object's bytes are given.
  Value initialiser(const Place &place, bool isSigned, bool relevant);
  /// That a load of memory which threads share sees the thread's own latest stores, and the latest
  /// of its block.
  Term forwarding(const Place &place, const Value &loaded);

  /// If `isReachedByAll`, every thread of the block comes to this iteration of the loops around.
  void store(const Place &place, Term guard, const Value &value, llvm::ArrayRef<Term> iterations,
             bool isReachedByAll);
  /// Stands for writes of which nothing is known.
  void clobber(ir::ObjectId object, llvm::ArrayRef<Term> iterations);
  /// Starts an epoch. Each instruction through which one thread may follow another must call this.
  void synchronise() { ++state.epoch; }

  /// A value of this width that may differ in every thread and iteration.
  Value arbitrary(const Approximated &what, unsigned width, bool isSigned,
                  llvm::ArrayRef<Term> iterations);
  /// A value of this width of which it is known only that these arguments decide it.
  Value function(const Approximated &what, unsigned width, bool isSigned, Terms arguments);

  struct Write;
  struct State {
    ir::Table<ir::ObjectId, const Write *> latest;
    /// See `Event::epoch`.
    unsigned epoch = 0;
  };
  /// May be saved and put back.
  State state;

  struct Write {
    const Write *previous;
    Terms iterations;
    unsigned epoch;
    /// Null for a clobber, which has none of the rest either.
    Term guard = {};
    Term offset = {};
    unsigned bytes = 0;
    Value value = {};
    bool isReachedByAll = false;
  };

private:
  Value contentsAfter(const Write *write, const Place &place, ir::ValueId load);
  Term fromOtherThread(const Write &write, const Place &place, const Value &loaded);
  Value loadPrivate(const Place &place, ir::ValueId load, llvm::ArrayRef<Term> iterations);

  TermPool &pool;
  const analysis::Facts &facts;
  Trace &trace;
  Operations &operations;
  Environment &environment;
  /// See `EncodingOptions`.
  bool areBlocksOrdered;
  std::deque<Write> writes;
  llvm::DenseMap<std::tuple<const Write *, ir::ObjectId, unsigned>, const Symbol *> versions;
};

} // namespace gpuproof::prover
