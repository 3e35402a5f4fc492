// Who has written a byte of shared or private memory by the time that it is read (Lemma 17).
#pragma once

#include "prover/checks/Checks.h"
#include "smt/term/KnownBounds.h"

#include <map>

namespace gpuproof::prover {

/// The ways of finding a writer, from the cheapest on.
enum class WriterSearch : uint8_t {
  /// Inverts the index of each store, in the reader's iteration of the loops around both.
  SameIteration,
  /// The same in the iterations that may have filled a buffer for this one.
  EarlierIterations,
  /// Lists all executions of each store, in a block whose size is fixed.
  Enumeration,
  /// Sees that a stack or a list is filled up to its counter.
  Counters,
};

/// The writers of one object.
class Writers {
public:
  Writers(CheckContext &context, ir::ObjectId object);

  /// All accesses start and end at multiples of it.
  Integer unit() const { return unitBytes; }
  /// That the byte lies in the object and is no padding.
  Term holdsValue(Term byte) const;
  /// A formula that implies that `byte`, which `holdsValue` and starts a unit, has been written
  /// when the first thread comes to `read`. Its fresh variables stand for all their values.
  Term wrote(Term byte, const Event &read, flow::Lifetime lifetime, WriterSearch search);

private:
  /// One store, or several that act as one.
  struct Store {
    const Event *event;
    Term guard;
    Term offset;
    Integer bytes;
  };
  /// Some of the writer's variables, with their values. The others are sought.
  using Given = llvm::SmallVector<std::pair<Term, Term>, 4>;
  /// The cells of a stack: so many bytes at each multiple of the stride from the base.
  struct Cells {
    Term base;
    Integer stride;
    Integer bytes;
    bool operator==(const Cells &) const = default;
  };

  // Writers.cpp
  bool needsOwnOrder(const Event &read) const;
  std::vector<Store> storesFor(const Event &read, flow::Lifetime lifetime) const;
  std::vector<Given> iterationsFor(const Store &store, const Event &read, flow::Lifetime lifetime,
                                   WriterSearch search) const;
  std::vector<Given> inBlocks(const Store &store, const Event &read, const Given &given) const;
  Terms variablesOfWriter(const Store &store, const Given &given) const;
  Substitution seeking(const Store &store, const Given &given);
  Term executes(const Store &store, Substitution &writer, const Event &read);
  Term comesFirst(Instance store, const Event &read);
  Term invert(const Store &store, const Given &given, const Event &read);
  Term findWriters(llvm::ArrayRef<Store> stores, const Event &read, flow::Lifetime lifetime,
                   WriterSearch search);

  // ListedWriters.cpp
  Term enumerate(llvm::ArrayRef<Store> stores, const Event &read, flow::Lifetime lifetime);

  // CountedWriters.cpp
  Term belowStackTops(const Event &read, flow::Lifetime lifetime);
  std::vector<Cells> guessCells() const;
  Term liesBetween(const Cells &cells, Term low, Term high) const;
  bool fillsWhatItAdds(const RolledLoop &loop, const Recurrence &counter, const Cells &cells);
  Term belowTicketCounts(const Event &read);
  Term isStoredFor(const Event &add, Term count, const Event &read) const;

  CheckContext &context;
  const Trace &trace;
  TermPool &pool;
  ir::ObjectId object;
  bool isPrivate;
  /// The accesses that leave their bytes written, whatever those held.
  std::vector<const Event *> writes;
  Integer unitBytes = 0;
  /// The byte that is asked about, until it is known: a variable times the unit.
  Term cell;
  Term cellByte;
  llvm::DenseMap<Term, Term> soughtVariables;
  struct Answers {
    std::vector<Store> stores;
    std::map<WriterSearch, Term> bySearch;
  };
  /// By the number of earlier writes, the loop, the lifetime, and the read if it `needsOwnOrder`.
  std::map<std::tuple<size_t, const RolledLoop *, size_t, const RolledLoop *, const Event *>,
           Answers>
      answers;
  std::map<std::tuple<const Recurrence *, Term, Integer, Integer>, bool> filledStacks;
};

} // namespace gpuproof::prover
