// Says how the kernel's pointers lie in the host's allocations, and what those hold.
#include "host/specify/Binding.h"

#include "llvm/ADT/MapVector.h"

namespace gpuproof::host {
namespace {

using ir::LaunchValue;

ir::Shape shapeOf(const Terms &terms, const Sizes &sizes) {
  return {terms.constantOf(sizes[0]), terms.constantOf(sizes[1]), terms.constantOf(sizes[2])};
}

class Planner {
public:
  Planner(World &world, const Case &launch, const KernelLaunches &found, bool ignoresOverlaps)
      : terms(world.terms), regions(world.regions), launch(launch), kernel(*found.kernel),
        use(*found.use), ignoresOverlaps(ignoresOverlaps),
        placed{{shapeOf(terms, launch.shape.block), shapeOf(terms, launch.shape.grid)}},
        plan(placed.plan), binding(terms, launch, found, placed) {}

  PlacedPlan run() {
    if (terms.constantOf(launch.shape.cluster[0]))
      plan.cluster = shapeOf(terms, launch.shape.cluster);
    describeBuffers();
    describeSharedMemory();
    describeContents();
    applyDefaultSizes();
    return std::move(placed);
  }

private:
  struct Buffer {
    ir::ObjectId object;
    const Case::Buffer *passed;
    Term base;
    Term offset;
  };

  /// Sums and products as whole numbers: a size or an offset that wraps is no one's intention.
  /// If `limits` is given, so are those that were narrowed, and it gets what that takes for
  /// granted.
  Term widened(Term term, bool isSigned, std::vector<Term> *limits = nullptr) {
    const Node &node = terms[term];
    if (node.opcode == Opcode::ZExt || node.opcode == Opcode::SExt)
      return widened(node.operands[0], node.opcode == Opcode::SExt, limits);
    // As in `int bytes = n * sizeof(float)`.
    if (limits != nullptr && node.opcode == Opcode::Extract && node.width == 32 &&
        llvm::is_contained({Opcode::Add, Opcode::Mul}, terms[node.operands[0]].opcode)) {
      const Term whole = widened(node.operands[0], isSigned, limits);
      const Term limit =
          terms.atMost(whole, terms.constant(64, isSigned ? INT32_MAX : UINT32_MAX), true);
      if (!llvm::is_contained(*limits, limit))
        limits->push_back(limit);
      return whole;
    }
    if (node.opcode != Opcode::Add && node.opcode != Opcode::Mul)
      return terms.resize(term, 64, isSigned);
    // An unsigned sum wraps by design if it adds what was negative before its conversion.
    const std::optional<int64_t> constant = terms.signedOf(node.operands[1]);
    const bool maySubtract =
        constant ? *constant < 0 : node.opcode == Opcode::Add && node.width < 64 && !isSigned;
    if (maySubtract || (node.width < 64 && isSigned != (node.payload == NoSignedWrap)))
      return terms.resize(term, 64, isSigned);
    const Term left = widened(node.operands[0], isSigned, limits);
    return terms.exact(node.opcode, left, widened(node.operands[1], isSigned, limits));
  }

  std::optional<Term> stateSize(Term bytes) {
    const std::optional<Term> own = binding.state(bytes);
    return own ? std::optional(widened(*own, false, &plan.facts)) : std::nullopt;
  }

  std::optional<Term> stateOffset(Term bytes) {
    const std::optional<Term> own = binding.state(bytes);
    return own ? std::optional(widened(*own, true)) : std::nullopt;
  }

  std::vector<Buffer> findBuffers() {
    std::vector<Buffer> buffers;
    for (const Case::Buffer &passed : launch.buffers) {
      const ir::ObjectId id = passed.object;
      const auto [base, offset] = terms.splitPointer(passed.pointer);
      if (const bool isNull = terms.constantOf(passed.pointer) == 0U;
          use.comparedWithNull.contains(id) ? isNull || terms.is(base, Opcode::Address)
                                            : isNull && use.accessed.contains(id))
        if (!isNull || !launch.lostChoice)
          plan.nulls.emplace_back(id, isNull);
      if (use.accessed.contains(id) && !terms.constantOf(base) &&
          kernel.objects[id].space != ir::Space::Image) {
        buffers.push_back({id, &passed, base, offset});
        noteContiguity(base);
      }
    }
    return buffers;
  }

  void noteContiguity(Term pointer) {
    for (const Term address : terms.find(pointer, Opcode::Address))
      if (const llvm::StringRef tensor =
              regions[static_cast<RegionId>(terms[address].payload)].takenAsContiguous;
          !tensor.empty() && !llvm::is_contained(placed.contiguous, tensor))
        placed.contiguous.push_back(tensor.str());
  }

  void describeBuffers() {
    llvm::MapVector<Term, llvm::SmallVector<Buffer, 2>> byBase;
    for (const Buffer &buffer : findBuffers()) {
      const bool isApart = buffer.passed->mayBeKeptApart &&
                           llvm::any_of(byBase.lookup(buffer.base), [](const Buffer &other) {
                             return other.passed->mayBeKeptApart;
                           });
      byBase[isApart ? terms.unknown(64, Unknown::Origin::Open) : buffer.base].push_back(buffer);
    }
    for (const auto &[base, sharers] : byBase) {
      // It is of no account how buffers lie to each other that nothing writes.
      const bool isAnyWritten = llvm::any_of(
          sharers, [&](const Buffer &buffer) { return use.written.contains(buffer.object); });
      if (describeVariable(base, sharers))
        continue;
      if (isAnyWritten && !ignoresOverlaps && sharers.size() > 1)
        describeSharers(sharers, /*isShared=*/false);
      else
        describeEach(sharers, /*isShared=*/false);
    }
  }

  /// Returns whether the arguments point into a variable that the kernel also uses by its name.
  bool describeVariable(Term base, llvm::ArrayRef<Buffer> sharers) {
    const auto variable = std::ranges::find(launch.variables, base, &Launch::Buffer::pointer);
    if (variable == launch.variables.end() || ignoresOverlaps)
      return false;
    for (const Buffer &buffer : sharers)
      if (const std::optional<Term> offset = stateOffset(buffer.offset))
        plan.overlaps.push_back({buffer.object, variable->object, *offset});
      else
        describeEach(buffer, /*isShared=*/true);
    return true;
  }

  void describeEach(llvm::ArrayRef<Buffer> buffers, bool isShared) {
    for (const Buffer &buffer : buffers)
      if (!use.sized.contains(buffer.object))
        describeAllocation(buffer, isShared);
  }

  /// Pointers whose distance is not known together with what steers the kernel are taken not to
  /// overlap, which the verdict lists as a need beside the extent of each.
  void describeSharers(llvm::ArrayRef<Buffer> sharers, bool isShared) {
    const Buffer &first = sharers.front();
    const auto isRelated = [&](const Buffer &buffer) {
      const Term distance = terms.binary(Opcode::Sub, buffer.offset, first.offset);
      return isNear(distance, buffer) || (!use.indexedByData.contains(buffer.object) &&
                                          !use.indexedByData.contains(first.object) &&
                                          stateOffset(distance) && binding.isTied(distance));
    };
    llvm::SmallVector<Buffer, 2> related;
    llvm::SmallVector<Buffer, 2> rest;
    for (const Buffer &buffer : sharers)
      (isRelated(buffer) ? related : rest).push_back(buffer);
    isShared |= !rest.empty();
    const bool areAliases = llvm::all_of(related, [&](const Buffer &buffer) {
      return buffer.offset == first.offset && use.aliased.contains(buffer.object);
    });
    if (related.size() > 1 && !areAliases)
      describeAllocation(related, isShared);
    else
      describeEach(related, isShared);
    if (!rest.empty())
      describeSharers(rest, isShared);
  }

  /// No caller keeps its sizes below the distance of a shift by a few elements.
  bool isNear(Term distance, const Buffer &buffer) const {
    constexpr int64_t FewElements = 4;
    const auto bytes = terms.signedOf(distance);
    const ir::SourceType &type = kernel.types[kernel.objects[buffer.object].type];
    return bytes && std::cmp_less_equal(
                        std::abs(*bytes),
                        FewElements * std::max<uint64_t>(kernel.types[type.element].bytes, 4));
  }

  /// Their distances from each other can be stated.
  void describeAllocation(llvm::ArrayRef<Buffer> sharers, bool isShared) {
    const auto distance = [&](const Buffer &from, const Buffer &to) {
      return terms.binary(Opcode::Sub, to.offset, from.offset);
    };
    const Buffer &first = *llvm::min_element(sharers, [&](const Buffer &a, const Buffer &b) {
      const auto apart = terms.signedOf(distance(a, b));
      return apart ? *apart > 0 : terms.constantOf(a.offset) == 0U;
    });
    const std::optional<Term> &allocated = first.passed->allocated;
    const std::optional<Term> bytes = allocated ? stateSize(*allocated) : std::nullopt;
    const std::optional<Term> start = stateOffset(first.offset);
    const bool isOfRuntime = isAllOfRuntime(first.base);
    const bool isBinding =
        allocated && bytes && start && isOfRuntime && !isShared && !launch.lostChoice &&
        binding.isTied(terms.binary(Opcode::Sub, *allocated, first.offset)) &&
        llvm::none_of(sharers,
                      [&](const Buffer &each) { return use.indexedByData.contains(each.object); });
    for (const Buffer &buffer : sharers) {
      const std::optional<Term> whole = isBinding ? stateOffset(buffer.offset) : std::nullopt;
      Term offset = stateOffset(distance(first, buffer)).value_or(terms.constant(64, 0));
      if (isBinding)
        offset = whole ? *whole : terms.exact(Opcode::Add, *start, offset);
      if (&buffer != &first || terms.constantOf(offset) != 0U)
        plan.overlaps.push_back({buffer.object, first.object, offset});
    }
    if (isBinding)
      return plan.extents.push_back({first.object, bytes, true});

    Plan::Extent extent{.object = first.object,
                        .isBinding = false,
                        .isShared = isShared,
                        .isInDoubt = launch.lostChoice.has_value()};
    if (bytes && start)
      extent.bytes = terms.exact(Opcode::Sub, *bytes, *start);
    if (const auto before = terms.signedOf(first.offset); before >= 0 && isOfRuntime)
      extent.bytesBefore = before;
    std::optional<LossSite> loss =
        terms[first.base].holdsAddress ? std::nullopt : binding.lossOf(first.base);
    for (const std::optional<Term> &part : {allocated, std::optional(first.offset)})
      if (!loss && part)
        loss = binding.lossOf(*part);
    if (!loss && extent.bytes)
      loss = launch.lostChoice;
    noteLoss(first.object, loss ? loss : extent.bytes ? binding.steeringLoss() : std::nullopt);
    if (extent.bytes || extent.bytesBefore || loss || isShared)
      plan.extents.push_back(extent);
  }

  bool isAllOfRuntime(Term pointer) const {
    const Node &node = terms[terms.splitPointer(pointer).first];
    if (node.opcode == Opcode::Select)
      return isAllOfRuntime(node.operands[1]) && isAllOfRuntime(node.operands[2]) &&
             terms.find(pointer, Opcode::Offset).empty();
    return node.opcode == Opcode::Address &&
           regions[static_cast<RegionId>(node.payload)].isOfRuntime;
  }

  void noteLoss(ir::ObjectId object, const std::optional<LossSite> &site) {
    if (site)
      placed.lostExtents.emplace(object, site->loss());
  }

  /// Unlike a buffer, it is made for this very launch, so its size binds whatever steers the
  /// kernel.
  void describeSharedMemory() {
    if (!use.dynamicShared || use.sized.contains(*use.dynamicShared))
      return;
    const ir::ObjectId object = *use.dynamicShared;
    const std::optional<Term> bytes = stateSize(launch.shape.sharedBytes);
    const bool isBinding =
        bytes && (!use.indexedByData.contains(object) || terms.constantOf(*bytes) == 0U);
    if (!isBinding)
      noteLoss(object, binding.lossOf(launch.shape.sharedBytes));
    if (bytes || placed.lostExtents.contains(object))
      plan.extents.push_back({object, bytes, isBinding});
  }

  void describeContents() {
    for (const Case::Held &held : launch.contents) {
      std::optional<LossSite> loss = held.loss;
      if (!held.bytes.empty())
        plan.contents.emplace_back(held.object, held.bytes);
      for (const auto &[offset, value] : held.scalars)
        if (const std::optional<Term> own = binding.state(value))
          plan.scalars.push_back({held.object, offset, *own});
        else if (!loss)
          loss = binding.lossOf(value);
      if (loss)
        placed.lost.push_back({held.object, loss->loss()});
    }
  }

  /// A `dim3` of which the host code shows nothing is as if it were not given.
  void applyDefaultSizes() {
    const auto isBare = [&](Term value) { return terms.is(value, Opcode::Havoc); };
    const auto apply = [&](LaunchValue size, LaunchValue id, const Sizes &sizes, ir::Shape &shape) {
      for (unsigned axis = 0; axis < 3 && llvm::all_of(sizes, isBare); ++axis) {
        const Term leaf = sizeLeaf(terms, size, axis);
        const auto mentionsIt = [&](Term term) {
          return terms.find(term, Opcode::Launch).contains(leaf);
        };
        if (use.reads(size, axis) || use.reads(id, axis) ||
            use.reads(LaunchValue::GlobalId, axis) || llvm::any_of(plan.facts, mentionsIt) ||
            llvm::any_of(plan.definitions, [&](auto &each) { return mentionsIt(each.value); }) ||
            llvm::any_of(plan.extents,
                         [&](auto &each) { return each.bytes && mentionsIt(*each.bytes); }))
          continue;
        shape[axis] = 1;
        plan.leansOnDefault = true;
      }
    };
    apply(LaunchValue::BlockSize, LaunchValue::ThreadId, launch.shape.block, *plan.block);
    apply(LaunchValue::GridSize, LaunchValue::BlockId, launch.shape.grid, *plan.grid);
  }

  Terms &terms;
  const Regions &regions;
  const Case &launch;
  const ir::Kernel &kernel;
  const KernelUse &use;
  bool ignoresOverlaps;
  PlacedPlan placed;
  Plan &plan;
  Binding binding;
};

} // namespace

Term sizeLeaf(Terms &terms, LaunchValue value, unsigned axis) {
  return terms.make(Opcode::Launch, 32, {}, (static_cast<uint64_t>(value) * 3) + axis);
}

ir::LaunchQuery queryOf(const Node &leaf) {
  return {static_cast<LaunchValue>(leaf.payload / 3), static_cast<uint8_t>(leaf.payload % 3)};
}

PlacedPlan planOf(World &world, const Case &launch, const KernelLaunches &found,
                  bool ignoresOverlaps) {
  return Planner(world, launch, found, ignoresOverlaps).run();
}

} // namespace gpuproof::host
