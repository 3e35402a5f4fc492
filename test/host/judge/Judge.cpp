#include "test/host/judge/Judge.h"

#include "query/Print.h"
#include "test/host/judge/Snapshot.h"

#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::host_campaign {
namespace {

using ir::ObjectId;
using ir::Opcode;
using query::binary;
using query::Expression;

Expression truth(bool value) { return query::constant(1, value ? 1 : 0); }
Expression wide(uint64_t value) { return query::constant(64, value); }
Expression equal(Expression a, Expression b) {
  return binary(Opcode::Equal, std::move(a), std::move(b));
}
Expression atMost(Expression a, Expression b) {
  return query::negation(binary(Opcode::ULess, std::move(b), std::move(a)));
}
Expression both(Expression a, Expression b) {
  return binary(Opcode::And, std::move(a), std::move(b));
}

bool admits(const std::optional<ir::Shape> &shape, const LoggedLaunch::Sizes &sizes) {
  return !shape || llvm::all_of(llvm::zip(*shape, sizes), [](const auto &pair) {
    return !std::get<0>(pair) || std::get<0>(pair) == std::get<1>(pair);
  });
}

bool admits(const query::LaunchSizes &sizes, const LoggedLaunch &launch) {
  return admits(sizes.block, launch.block) && admits(sizes.grid, launch.grid) &&
         admits(sizes.cluster, launch.cluster);
}

bool isConstant(const std::optional<ir::Shape> &shape) {
  return shape && !llvm::is_contained(*shape, std::nullopt);
}

/// Whether the region holds these bytes from the offset on. A single byte stands for all.
bool holds(const Region &region, uint64_t offset, llvm::ArrayRef<uint8_t> bytes) {
  if (bytes.size() == 1)
    return region.byteAt(offset) == bytes[0] && region.changes.rbegin()->first <= offset;
  return offset + bytes.size() <= region.bytes &&
         llvm::all_of(llvm::enumerate(bytes), [&](const auto &each) {
           return region.byteAt(offset + each.index()) == each.value();
         });
}

/// What the values of the host must be for a spec to be true of a launch.
class Comparison {
public:
  Comparison(const Subject &subject, const Snapshot &snapshot, const query::LaunchSpec &spec)
      : subject(subject), snapshot(snapshot), kernel(snapshot.kernel), spec(spec) {}

  /// One for each assumption. That of a `OneOf` is true, since its cases are tried in turn.
  std::vector<Expression> conditions() const {
    std::vector<Expression> all;
    all.reserve(spec.assumptions.size());
    for (const query::Assumption &assumption : spec.assumptions)
      all.push_back(
          std::visit([&](const auto &claim) { return conditionOf(claim); }, assumption.claim));
    return all;
  }

  /// The objects that share an allocation, while the spec takes them to be apart. That is of no
  /// account for two which the kernel only reads.
  std::vector<std::pair<ObjectId, ObjectId>> hiddenOverlaps() const {
    std::vector<std::pair<ObjectId, ObjectId>> pairs;
    for (const auto &[a, first] : snapshot.pointers)
      for (const auto &[b, second] : snapshot.pointers)
        if (a < b && first.address != 0 && first.region.address == second.region.address &&
            rootOf(a) != rootOf(b) && (isWritten(a) || isWritten(b)))
          pairs.emplace_back(a, b);
    return pairs;
  }

  /// The front end may give a variable its contents, for all launches.
  bool hasTrueInitializers() const {
    return llvm::all_of(snapshot.pointers, [&](const auto &entry) {
      const std::vector<uint8_t> &bytes = kernel.objects[entry.first].initializer;
      return bytes.empty() || claimOn<query::InitialContents>(entry.first) != nullptr ||
             holds(entry.second.region, 0, bytes);
    });
  }

  bool isLost(ObjectId object) const {
    if (const auto *allocation = claimOn<query::Allocation>(rootOf(object));
        allocation != nullptr && (allocation->isShared || (allocation->loss && !allocation->after)))
      return true;
    return llvm::any_of(spec.launch.lost, [&](const query::LostInput &lost) {
      return lost.input == decltype(lost.input)(object);
    });
  }

  bool hasLosses() const {
    return !spec.launch.lost.empty() || llvm::any_of(snapshot.pointers, [&](const auto &entry) {
      const auto *allocation = claimOn<query::Allocation>(entry.first);
      return allocation != nullptr && allocation->loss;
    });
  }

  bool hasExtents() const {
    return llvm::all_of(snapshot.pointers, [&](const auto &entry) {
      const ObjectId root = rootOf(entry.first);
      const auto *allocation = claimOn<query::Allocation>(root);
      return entry.second.address == 0 || kernel.objects[root].bytes ||
             claimOn<query::BufferExtent>(root) != nullptr ||
             (allocation != nullptr && allocation->after);
    });
  }

private:
  template <typename Claim> const Claim *claimOn(ObjectId object) const {
    for (const query::Assumption &assumption : spec.assumptions)
      if (const auto *claim = std::get_if<Claim>(&assumption.claim);
          claim != nullptr && claim->object == object)
        return claim;
    return nullptr;
  }

  /// The object that accesses through this one go to.
  ObjectId rootOf(ObjectId object) const {
    const auto *claim = claimOn<query::PointsInto>(object);
    return claim != nullptr ? claim->within : object;
  }

  /// How far into its real allocation the spec takes the object to start. An argument that points
  /// into its own object is further in than that.
  Expression startOf(ObjectId object) const {
    const Snapshot::Pointer &pointer = snapshot.pointers.at(object);
    const Expression passed = wide(pointer.address - pointer.region.address);
    const auto *claim = claimOn<query::PointsInto>(object);
    return claim != nullptr && claim->within == object ? binary(Opcode::Sub, passed, claim->offset)
                                                       : passed;
  }

  bool isWritten(ObjectId object) const { return subject.written[static_cast<unsigned>(object)]; }

  const Region &regionOf(ObjectId object) const { return snapshot.pointers.at(object).region; }

  /// A spec that stands for several launches may give the room that they all have. Where they
  /// differ in constant sizes alone, it lists one call for them all. A lost value may make several
  /// calls of a single launch.
  Expression isRoom(Expression claimed, Expression real) const {
    const bool mayBeMerged =
        spec.launch.calls.size() > 1 || (!subject.hasOneLaunch && claimed.asConstant());
    return mayBeMerged ? atMost(std::move(claimed), std::move(real))
                       : equal(std::move(claimed), std::move(real));
  }

  Expression roomAfter(ObjectId object) const {
    return binary(Opcode::Sub, wide(regionOf(object).bytes), startOf(object));
  }

  /// Whether the object starts at one of the places that it can, and `holdsAt` that place.
  Expression atStart(ObjectId object, llvm::function_ref<Expression(uint64_t)> holdsAt) const {
    const Snapshot::Pointer &pointer = snapshot.pointers.at(object);
    const auto startsAt = [&](uint64_t start) {
      return both(equal(startOf(object), wide(start)), holdsAt(start));
    };
    return binary(Opcode::Or, startsAt(0), startsAt(pointer.address - pointer.region.address));
  }

  static Expression conditionOf(const query::Holds &claim) { return claim.condition; }

  static Expression conditionOf(const query::OneOf &) { return truth(true); }

  static Expression conditionOf(const query::ArgumentValue &claim) {
    return equal({Opcode::Parameter, claim.value.width, {}, claim.parameter}, claim.value);
  }

  Expression conditionOf(const query::PointsInto &claim) const {
    const Region &region = regionOf(claim.within);
    const Expression start = startOf(claim.within);
    const uint64_t passed = snapshot.pointers.at(claim.object).address - region.address;
    return both(both(truth(regionOf(claim.object).address == region.address),
                     atMost(start, wide(region.bytes))),
                equal(binary(Opcode::Add, start, claim.offset), wide(passed)));
  }

  /// An extent also says that nothing lies before the object.
  Expression conditionOf(const query::BufferExtent &claim) const {
    const ir::TypeId element = kernel.types[kernel.objects[claim.object].type].element;
    const uint64_t size = claim.countsBytes ? 1 : kernel.types[element].bytes;
    const std::optional<uint64_t> count = claim.count.asConstant();
    const Expression bytes =
        count ? wide(*count * size) : binary(Opcode::Mul, claim.count, wide(size));
    return both(both(atMost(claim.count, wide(regionOf(claim.object).bytes)),
                     equal(wide(0), startOf(claim.object))),
                isRoom(bytes, roomAfter(claim.object)));
  }

  Expression conditionOf(const query::Allocation &claim) const {
    return both(claim.before ? isRoom(wide(*claim.before), startOf(claim.object)) : truth(true),
                claim.after ? isRoom(*claim.after, roomAfter(claim.object)) : truth(true));
  }

  Expression conditionOf(const query::InitialValue &claim) const {
    const Region &region = regionOf(claim.object);
    const unsigned size = claim.value.width / 8;
    return atStart(claim.object, [&](uint64_t start) {
      if (start + claim.offset + size > region.bytes)
        return truth(false);
      uint64_t bits = 0;
      for (unsigned byte = 0; byte < size; ++byte)
        bits |= uint64_t{region.byteAt(start + claim.offset + byte)} << byte * 8;
      return equal(claim.value, query::constant(claim.value.width, bits));
    });
  }

  Expression conditionOf(const query::InitialContents &claim) const {
    const Region &region = regionOf(claim.object);
    return atStart(claim.object, [&](uint64_t start) {
      return truth(region.bytes == 0 || holds(region, start, claim.bytes));
    });
  }

  Expression conditionOf(const query::Nullness &claim) const {
    return truth(claim.isNull == (snapshot.pointers.at(claim.object).address == 0));
  }

  /// The other claims are for users and the verifier to make.
  static Expression conditionOf(const auto &) { return truth(false); }

  const Subject &subject;
  const Snapshot &snapshot;
  const ir::Kernel &kernel;
  const query::LaunchSpec &spec;
};

/// Whether the conditions can hold together with a case of each `OneOf` among the assumptions.
Satisfiable check(ConditionSolver &solver, const Snapshot &snapshot,
                  std::vector<Expression> &conditions,
                  llvm::ArrayRef<query::Assumption> assumptions, Effort effort) {
  assumptions = assumptions.drop_until([](const query::Assumption &each) {
    return std::holds_alternative<query::OneOf>(each.claim);
  });
  if (assumptions.empty())
    return solver.check(
        conditions, [&](const query::Input &input) { return snapshot.valueOf(input); }, effort);
  Satisfiable best = Satisfiable::No;
  for (const Expression &each : std::get<query::OneOf>(assumptions.front().claim).conditions) {
    conditions.push_back(each);
    const Satisfiable answer =
        check(solver, snapshot, conditions, assumptions.drop_front(), effort);
    conditions.pop_back();
    if (answer == Satisfiable::Yes)
      return answer;
    if (answer == Satisfiable::Undecided)
      best = answer;
  }
  return best;
}

Coverage coverageBy(ConditionSolver &solver, const Subject &subject, const Snapshot &snapshot,
                    const query::LaunchSpec &spec, Effort effort) {
  const Comparison comparison(subject, snapshot, spec);
  if (!admits(spec.launch.sizes, snapshot.launch) || !comparison.hasTrueInitializers())
    return Coverage::Missed;
  const auto overlaps = comparison.hiddenOverlaps();
  for (const auto &[a, b] : overlaps)
    if (!comparison.isLost(a) && !comparison.isLost(b))
      return Coverage::Missed;

  Coverage coverage = overlaps.empty() ? Coverage::Read : Coverage::Excused;
  std::vector<Expression> conditions = comparison.conditions();
  Satisfiable answer = check(solver, snapshot, conditions, spec.assumptions, effort);
  if (answer == Satisfiable::No && !spec.launch.narrowed.empty()) {
    for (const ir::ParameterId narrowed : spec.launch.narrowed)
      llvm::erase_if(conditions, [&](const Expression &each) { return mentions(each, narrowed); });
    answer = check(solver, snapshot, conditions, spec.assumptions, effort);
    coverage = Coverage::Excused;
  }
  return answer == Satisfiable::Yes  ? coverage
         : answer == Satisfiable::No ? Coverage::Missed
                                     : Coverage::Undecided;
}

std::string describe(const std::optional<ir::Shape> &shape) {
  std::string text;
  for (const std::optional<uint64_t> size : shape.value_or(ir::Shape()))
    text += (text.empty() ? "" : "x") + (size ? std::to_string(*size) : "any");
  return text;
}

} // namespace

Match Judge::match(const Subject &subject, const LoggedLaunch &launch) {
  const ir::Kernel &kernel = subject.kernel;
  const query::KnownLaunches &known = subject.known;
  const Snapshot snapshot(kernel, launch);
  Match best{known.areComplete() ? Coverage::Missed : Coverage::Unread};
  // To find the spec that covers a launch is much cheaper than to refute the others.
  llvm::SmallVector<const query::LaunchSpec *> open(llvm::make_pointer_range(known.specs));
  for (const Effort effort : {Effort::Guess, Effort::Search, Effort::Solve})
    for (const query::LaunchSpec *spec : std::exchange(open, {})) {
      const Coverage coverage = coverageBy(solver, subject, snapshot, *spec, effort);
      if (coverage == Coverage::Undecided && effort != Effort::Solve)
        open.push_back(spec);
      else if (coverage < best.coverage)
        best = {coverage,
                isConstant(spec->launch.sizes.block) && isConstant(spec->launch.sizes.grid),
                Comparison(subject, snapshot, *spec).hasExtents(),
                Comparison(subject, snapshot, *spec).hasLosses()};
      if (coverage == Coverage::Read)
        return best;
    }
  return best;
}

std::string Judge::explain(const Subject &subject, const LoggedLaunch &launch) {
  const ir::Kernel &kernel = subject.kernel;
  const query::KnownLaunches &known = subject.known;
  const Snapshot snapshot(kernel, launch);
  std::string text = "made: " + snapshot.describe() + "\n";
  const auto addLine = [&](const std::string &line, bool isFalse) {
    text += line + (isFalse ? "   <- false\n" : "\n");
  };
  for (const query::LaunchSpec &spec : known.specs) {
    const query::LaunchSizes &sizes = spec.launch.sizes;
    bool isRuledOut = !admits(sizes, launch);
    addLine(llvm::formatv("read: <<<{0}, {1}>>> for {2} calls", describe(sizes.grid),
                          describe(sizes.block), spec.launch.calls.size()),
            isRuledOut);
    if (isRuledOut)
      continue;

    ir::Kernel withHostValues = kernel;
    for (const ir::Parameter &value : spec.launch.hostValues)
      withHostValues.parameters.add(value);
    const Comparison comparison(subject, snapshot, spec);
    const std::vector<Expression> conditions = comparison.conditions();
    std::vector<Expression> earlier;
    for (const auto [index, assumption] : llvm::enumerate(spec.assumptions)) {
      earlier.push_back(conditions[index]);
      const bool isFalse =
          !isRuledOut &&
          check(solver, snapshot, earlier, llvm::ArrayRef(spec.assumptions).take_front(index + 1),
                Effort::Solve) == Satisfiable::No;
      addLine("  " + query::describe(withHostValues, assumption), isFalse);
      isRuledOut |= isFalse;
    }
    for (const auto &[a, b] : comparison.hiddenOverlaps())
      addLine(llvm::formatv("  '{0}' and '{1}' are apart", kernel.objects[a].name,
                            kernel.objects[b].name),
              true);
    if (!comparison.hasTrueInitializers())
      addLine("  variables keep their initial values", true);
    for (const query::LostInput &lost : spec.launch.lost)
      addLine(llvm::formatv("  something is lost at line {0}", lost.loss.position.line), false);
  }
  return known.areComplete() ? text : text + "read: any launch\n";
}

} // namespace gpuproof::host_campaign
