// Loads, stores and escapes in a state.
//
// Unknown code and stores through unknown pointers may change each region that has escaped.
// Whatever forgets a pointer lets its target escape.
#pragma once

#include "host/state/State.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::host {

/// How far a write that is not followed may reach. Each includes those before it.
enum class Reach : uint8_t {
  /// What unknown pointers point to that may have been made in this run.
  Younger,
  /// What any unknown pointer points to.
  Foreign,
  /// All that a kernel can come to.
  Heap,
  /// All that a library can come to.
  Escaped,
  /// All that another part of the program can come to.
  Named,
};

/// The unknowns that stand for what changes in a loop.
struct Widening {
  struct Variable {
    Term address;
    /// An unknown, or a pointer with an unknown offset.
    Term value;
  };

  /// Terms and regions from these on arose in the loop.
  Term firstTerm;
  RegionId firstRegion;
  std::vector<Variable> variables = {};
  /// The addresses of the scalars whose values in each round are known by other means.
  llvm::DenseSet<Term> solved{};
};

class Memory {
public:
  Memory(World &world, State state)
      : state(std::move(state)), world(world), terms(world.terms), regions(world.regions) {}

  /// A state in which nothing has happened.
  static State start(Terms &terms);

  State state;
  /// The functions whose addresses were exposed in any state.
  std::vector<std::pair<RegionId, Exposure>> exposedFunctions;
  /// See `PathCondition::add`.
  Term openLoops = Term{UINT32_MAX};

  void assume(Term condition);

  /// The address of a new region, whose bytes are `filler` or else uninitialised.
  Term add(Region region, std::optional<Term> filler = {});
  /// Says what a global held in the state `start`: these pointers, over a run of `filler`.
  void initialize(RegionId global, Term filler, const std::map<int64_t, Term> &pointers,
                  Exposure exposure, bool isFrozen, const State &start);
  /// The region that `pointer` surely points into, unless that is foreign.
  std::optional<RegionId> regionOf(Term pointer) const;
  /// All the regions that it may point into, but for foreign ones.
  llvm::SmallVector<RegionId, 2> targetsOf(Term pointer) const;

  Term offset(Term pointer, Term bytes);
  /// Likewise within an array of `length` bytes.
  Term subscript(Term array, Term bytes, uint64_t length);

  Term load(Term pointer, unsigned width);
  /// Empty unless all are constants.
  std::optional<std::vector<uint8_t>> loadBytes(Term pointer, uint64_t count);
  /// The byte that fills the region from `pointer` on, for `bytes` or else to its end.
  std::optional<uint8_t> loadFill(Term pointer, std::optional<uint64_t> bytes);
  /// Those of all the regions that it may point into.
  llvm::SmallVector<Term> scalarsBehind(Term pointer);
  /// Where some of those bytes were lost, if they were.
  std::optional<LossSite> lossIn(Term pointer, std::optional<uint64_t> bytes);

  // With no size, these go on to the end of the region.
  void store(Term pointer, Term value);
  /// Says in other words what a scalar holds, at an exact place.
  void replace(Term pointer, Term value);
  void copy(Term destination, Term source, std::optional<uint64_t> bytes);
  /// `filler` is a constant byte, or an unknown that stands for all the bytes.
  void fill(Term pointer, std::optional<uint64_t> bytes, Term filler);
  void forget(Term pointer, std::optional<uint64_t> bytes, const LossSite &site) {
    fill(pointer, bytes, terms.lost(64, site));
  }
  /// Also what lies before the pointer.
  void forgetRegion(Term pointer, const LossSite &site);
  void freeze(Term pointer);
  /// Notes that the allocation which starts at `pointer` is freed.
  void release(Term pointer);
  /// Whether it surely is, as far as that is known.
  bool isReleased(RegionId allocation);

  void escape(Term pointer, Exposure exposure = Exposure::Escaped);
  /// Lets the pointers escape that are stored where `pointer` points.
  void escapeContents(Term pointer, std::optional<uint64_t> bytes = {},
                      Exposure exposure = Exposure::Escaped);
  void clobber(Reach reach, const LossSite &site);

  // Joins.cpp
  /// Makes the state stand for the paths of `other` too.
  void join(const State &other);
  /// Makes the state, that of a loop's head, cover `next`. Returns whether it did not.
  bool widen(const State &next, Widening &widening);

private:
  struct Place {
    RegionId region;
    /// The offset if `isExact`, and otherwise the least that it may be.
    int64_t begin;
    bool isExact;
    /// If it is not exact, an offset that it stays below.
    int64_t limit;
  };
  struct Choice {
    Term condition;
    Term ifTrue;
    Term ifFalse;
  };
  using MergeRuns = llvm::function_ref<std::optional<Term>(Term, Term)>;
  using MergeScalars = llvm::function_ref<std::optional<Term>(Term, Term, int64_t offset)>;

  std::optional<Choice> choiceOf(Term pointer);
  Place placeOf(Term pointer);
  std::optional<Term> epochOf(const State &owner, RegionId region, const Contents &contents) const;
  std::shared_ptr<Contents> contentsIn(const State &owner, RegionId region);
  Contents &edit(RegionId region);
  Contents &prepareStore(RegionId region);
  void setContents(RegionId region, Contents contents);

  /// A load that may not take place, and so says nothing of its index.
  Term peek(Term pointer, unsigned width);
  Term read(const Contents &contents, int64_t offset, unsigned width);
  std::optional<uint8_t> readByte(const Contents &contents, int64_t offset);
  Term readTable(const Contents &contents, const Place &place, Term offset, unsigned width);
  /// The scalars of an object by their offsets, if it is small and has the layout of its
  /// neighbours.
  std::optional<std::map<int64_t, Term>> scalarsAt(Term pointer, uint64_t bytes);
  void put(Contents &contents, int64_t offset, const Cell &cell);
  void overwrite(RegionId region, int64_t begin, int64_t end, Term filler, bool isCertain);
  Contents merge(const Contents &first, const Contents &second, MergeRuns mergeRuns,
                 MergeScalars mergeScalars);

  /// Notes pointers that are to be exposed as soon as the state is whole again.
  void lose(Term value, Exposure exposure = Exposure::Escaped);
  void loseCells(const Contents &contents, int64_t begin, int64_t end, Exposure exposure);
  void exposeLost();

  World &world;
  Terms &terms;
  Regions &regions;
  std::vector<std::pair<Term, Exposure>> lost;
  /// Without it, no library could reach what is only named.
  LossSite lastUnknownCode;
};

/// The cells that have a byte from `begin` up to `end`.
inline auto cellsWithin(const Contents &contents, int64_t begin, int64_t end) {
  return llvm::make_range(std::prev(contents.cells.upper_bound(begin)),
                          contents.cells.lower_bound(end));
}

} // namespace gpuproof::host
