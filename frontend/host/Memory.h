// What is known of the host's variables and allocations at one point of its code.
//
// A region *escapes* when its address goes where it is not followed. From then on, unknown code and
// stores through unknown pointers may change it. Whatever forgets a pointer lets its target escape.
#pragma once

#include "frontend/host/HostCode.h"

#include "llvm/ADT/MapVector.h"

#include <map>
#include <memory>

namespace gpuproof::frontend::host {

/// One scalar, or a run of bytes that are all zero or are taken from an unknown.
struct Cell {
  int64_t end;
  Term value;
  /// Of a run: the offset at which its unknown starts.
  std::optional<int64_t> origin = {};
  bool operator==(const Cell &) const = default;
};

struct Contents {
  /// By their offsets, with no gap.
  std::map<int64_t, Cell> cells;
  bool hasEscaped = false;
};

struct State {
  bool isReachable = false;
  /// The conditions of the paths that lead here. Those of two states exclude each other.
  std::vector<Term> guard = {};
  llvm::DenseMap<RegionId, std::shared_ptr<Contents>> regions{};
  /// The unknowns that fill the global and the foreign regions which are not listed.
  Term globals = {};
  Term foreign = {};
};

/// The unknowns that stand for what changes in a loop, with the values that they have on entry.
using LoopUnknowns = llvm::MapVector<Term, Term>;

class Memory {
public:
  Memory(Terms &terms, Regions &regions) : terms(terms), regions(regions) {}

  State state;
  /// Those whose addresses have escaped in any state.
  llvm::SetVector<RegionId> escapedFunctions;

  /// Starts where nothing is known.
  void reset();
  void assume(Term condition);

  /// The address of a new region with unknown contents.
  Term add(Region region, Unknown::Origin origin = Unknown::Origin::Unread);
  void release(Term address);
  /// The region that `pointer` surely points into, unless that is foreign.
  std::optional<RegionId> regionOf(Term pointer);

  Term load(Term pointer, unsigned width);
  void store(Term pointer, Term value);
  void copy(Term destination, Term source, uint64_t bytes);
  void zero(Term pointer, uint64_t bytes);
  /// Makes so many bytes unknown, or all the region.
  void forget(Term pointer, std::optional<uint64_t> bytes = std::nullopt);

  void escape(Term pointer);
  /// Lets the pointers escape that are stored where `pointer` points.
  void escapeContents(Term pointer);
  /// Forgets all that unknown code can reach.
  void clobber();
  /// Forgets all that a kernel can reach.
  void clobberHeap();
  /// Forgets what unknown pointers point to.
  void clobberForeign();
  /// Lets kernels change what `pointer` points to, even if that is a variable.
  void shareWithDevice(Term pointer);

  /// Makes the state stand for the paths of `other` too.
  void join(State other);
  /// Makes `head` cover the present state, in which a loop comes round. Returns whether it did not.
  bool widen(State &head, LoopUnknowns &unknowns);

private:
  struct Place {
    RegionId region;
    std::optional<int64_t> offset;
  };

  std::optional<Place> placeOf(Term pointer);
  std::shared_ptr<Contents> contentsIn(const State &owner, RegionId region);
  Contents &edit(RegionId region);
  Contents &prepareStore(RegionId region);
  Term read(const Contents &contents, int64_t offset, unsigned width);
  Term readTable(const Contents &contents, Term offset, unsigned width);
  void put(Contents &contents, int64_t offset, const Cell &cell);
  void fill(Term pointer, std::optional<uint64_t> bytes, Term value);
  void dropEscaped(llvm::function_ref<bool(const Region &)> isReached);
  void lose(Term value);
  void loseContents(const Contents &contents);
  void escapeLost();
  Contents merge(const Contents &first, const Contents &second,
                 llvm::function_ref<std::optional<Term>(Term)> mergeRuns,
                 llvm::function_ref<std::optional<Term>(Term, Term, const Cell &)> mergeScalars);
  Term joinGuards(const std::vector<Term> &other);
  std::optional<Term> invariantOf(Term value, Term first, Term next);

  Terms &terms;
  Regions &regions;
  llvm::DenseMap<Term, RegionId> foreignRegions;
  /// Pointers that are to escape as soon as the state is whole again.
  std::vector<Term> lost;
};

} // namespace gpuproof::frontend::host
