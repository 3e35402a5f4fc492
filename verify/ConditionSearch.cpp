#include "verify/ConditionSearch.h"

#include "verify/ArgumentConditions.h"
#include "verify/Inputs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace gpuproof::verify {
namespace {

using Relation = Condition::Relation;
using Effort = smt::Solver::Effort;
using BlockShape = std::array<int64_t, 3>;

constexpr int64_t LeastThreads = 4;
constexpr int64_t WarpSize = 32;
constexpr size_t MaxShapesTried = 20;
/// Of the settings that fail at first sight, so many get the more precise attempts too.
constexpr size_t MaxRefinedSettings = 5;
constexpr size_t MaxEasyBounds = 2;
constexpr int64_t LeastEasyBound = 1 << 15;
// In the units of `Statistics::work`.
constexpr size_t WorkOnWeakening = 2000;
constexpr size_t WorkOnSweep = 2500;
constexpr size_t WorkOnDoubts = 1500;
constexpr size_t WorkOnFault = 8000;

Condition onBlock(size_t axis, Relation relation, std::optional<int64_t> bound = std::nullopt) {
  Condition condition{ir::LaunchQuery{ir::LaunchValue::BlockSize, static_cast<uint8_t>(axis)},
                      relation};
  if (bound)
    condition.bound = {{*bound}};
  return condition;
}

/// The lengths of the kernel's shared arrays and its small constants, which blocks tend to match.
std::vector<int64_t> likelySizes(const ir::Kernel &kernel) {
  std::vector<int64_t> sizes;
  for (const ir::Object &object : kernel.objects)
    for (const ir::SourceType *type = &kernel.types[object.type];
         object.space == ir::Space::Shared && type->kind == ir::SourceType::Kind::Array;
         type = &kernel.types[type->element])
      if (uint64_t element = kernel.types[type->element].bytes)
        sizes.push_back(static_cast<int64_t>(type->bytes / element));
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions)
      if (llvm::is_contained({ir::Opcode::Equal, ir::Opcode::Add, ir::Opcode::Mul},
                             kernel[id].opcode))
        for (ir::ValueId operand : kernel[id].operands)
          if (const auto *bits = std::get_if<ir::Bits>(&kernel[operand].detail);
              bits != nullptr && kernel[operand].opcode == ir::Opcode::Constant &&
              bits->value >= 16 && bits->value <= 1024)
            sizes.push_back(static_cast<int64_t>(bits->value));
  llvm::erase_if(sizes, [](int64_t size) { return size < LeastThreads; });
  return sizes;
}

/// An axis along which a kernel reads only the global id is seldom one of the block's.
bool readsPlaceInBlock(const ir::Kernel &kernel, size_t axis) {
  return llvm::any_of(kernel.values, [&](const ir::Instruction &each) {
    return each.detail ==
           ir::Detail(ir::LaunchQuery{ir::LaunchValue::ThreadId, static_cast<uint8_t>(axis)});
  });
}

/// The length of the shortest array that is subscripted by the thread's place along `axis` alone.
int64_t shortestArrayAlong(const ir::Kernel &kernel, size_t axis) {
  const ir::Detail place = ir::LaunchQuery{ir::LaunchValue::ThreadId, static_cast<uint8_t>(axis)};
  int64_t shortest = INT64_MAX;
  for (const ir::Instruction &check : kernel.values) {
    if (check.opcode != ir::Opcode::CheckIndex ||
        kernel[check.operands[1]].opcode != ir::Opcode::Constant)
      continue;
    const ir::Instruction *index = &kernel[check.operands[0]];
    while (llvm::is_contained({ir::Opcode::ZExt, ir::Opcode::SExt, ir::Opcode::Extract},
                              index->opcode))
      index = &kernel[index->operands[0]];
    if (index->detail == place)
      shortest =
          std::min(shortest, static_cast<int64_t>(kernel[check.operands[1]].as<ir::Bits>().value));
  }
  return shortest;
}

/// Few bounds, which leave room for every ordinary size.
bool areEasyToMeet(const Conditions &bounds) {
  return !bounds.empty() && bounds.size() <= MaxEasyBounds &&
         llvm::none_of(bounds, [](const Condition &condition) {
           return condition.relation == Relation::AtMost &&
                  condition.bound.front().coefficient < LeastEasyBound;
         });
}

/// A block to try.
struct Setting {
  /// Empty for any.
  std::optional<BlockShape> shape = {};
  /// Each row of the block is one sub-group, whatever size the device gives those.
  bool hasSubGroupRows = false;
};

class Search {
public:
  Search(const Task &task, const std::optional<replay::Scenario> &witness)
      : task(task), witness(witness), solver(task.environment),
        proposed(proposeArgumentConditions(task.kernel, task.domain, solver)) {
    // A size that the host code leaves open was not given.
    const bool given = task.options.block || (task.kernel.block && task.kernel.launches.empty());
    const std::vector<Quantity> listed = listedByHost(task.kernel);
    for (size_t axis = 0; axis < 3 && !given; ++axis)
      if (!task.domain.blockSize[axis].isPoint() &&
          !llvm::is_contained(listed, onBlock(axis, Relation::Equal).subject))
        openAxes.push_back(axis);
  }

  /// Tries each setting for a quick proof, the most general first.
  std::optional<Explanation> sweep() {
    const std::vector<Setting> settings = settingsToTry();
    effortNeeded = Effort::Cursory;
    for (auto [attempts, count] :
         {std::pair(1U, settings.size()), {UINT_MAX, MaxRefinedSettings}}) {
      const size_t end = work() + WorkOnSweep;
      attemptsNeeded = attempts;
      for (const Setting &setting : llvm::ArrayRef(settings).take_front(count)) {
        if (work() > end)
          break;
        if (isFaultIn(setting))
          continue;
        const auto [conclusion, arguments] = tryOut(setting, Goal::Proof);
        if (conclusion.verdict == Verdict::Proved && !conclusion.isContradictory)
          if (std::optional<Explanation> weakest = weaken(setting.shape, arguments, conclusion))
            return weakest;
      }
    }
    return std::nullopt;
  }

  Explanation run(Verdict verdict) {
    Explanation best{verdict};
    const size_t start = work();
    bool hasShape = false;
    for (const Setting &setting : settingsToTry()) {
      // A fault that a condition might have explained must not pass for a bug.
      if (work() - start > (best.verdict == Verdict::Bug ? WorkOnFault : WorkOnDoubts)) {
        best.verdict = Verdict::Unknown;
        break;
      }
      const std::optional<Explanation> explanation = explain(setting);
      if (!explanation)
        continue;
      if (explanation->verdict == Verdict::Conditional)
        return *explanation;
      // A fault at the likeliest shape is the one to show, unless some shape leaves it in doubt.
      if ((!setting.shape && !setting.hasSubGroupRows) ||
          (best.verdict == Verdict::Bug && (explanation->verdict == Verdict::Unknown || !hasShape)))
        best = *explanation;
      hasShape |= setting.shape.has_value();
    }
    return best;
  }

private:
  size_t work() const { return task.environment.statistics.work(); }

  Conclusion attempt(const Conditions &conditions, Goal goal, bool ignoresWrapping) const {
    solver.checkDeadline();
    ir::Kernel kernel = withConditions(task.kernel, conditions);
    return decide({kernel, task.domain, task.options, task.environment, goal, ignoresWrapping,
                   attemptsNeeded, effortNeeded});
  }
  /// The proof that is kept is the last, which is that of the conditions as they are reported.
  bool proves(const Conditions &conditions) {
    if (work() > lastWork)
      return false;
    Conclusion conclusion = attempt(conditions, Goal::Proof, /*ignoresWrapping=*/false);
    const bool isProved = conclusion.verdict == Verdict::Proved;
    if (isProved)
      lastProof = std::move(conclusion);
    return isProved;
  }

  Conditions blockOf(const Setting &setting) const {
    return setting.shape ? exactly(*setting.shape) : Conditions();
  }
  Conditions argumentsOf(const Setting &setting) const {
    Condition row = onBlock(0, Relation::Equal);
    row.bound = {{1, {ir::LaunchQuery{ir::LaunchValue::SubGroupSize, 0}}}};
    return setting.hasSubGroupRows ? Conditions{row} + proposed.shapes : proposed.shapes;
  }

  /// Whether the fault that is to be explained shows in such a block, with sensible arguments.
  bool isFaultIn(const Setting &setting) const {
    return witness &&
           areMet(task.kernel,
                  blockOf(setting) + argumentsOf(setting) + proposed.bounds + proposed.noWrap,
                  *witness);
  }

  /// The conclusion in this setting with sensible arguments, and the conditions on those. Bounds on
  /// sizes would also hide a fault that merely needs a large size, so they come in only once the
  /// kernel is proved as if nothing wrapped.
  std::pair<Conclusion, Conditions> tryOut(const Setting &setting, Goal goal) const {
    auto under = [&](const Conditions &againstWrapping, bool ignoresWrapping) {
      const Conditions arguments = argumentsOf(setting) + againstWrapping;
      return std::pair(attempt(blockOf(setting) + arguments, goal, ignoresWrapping), arguments);
    };
    auto isProof = [](const Conclusion &conclusion) {
      return conclusion.verdict == Verdict::Proved && !conclusion.isContradictory;
    };
    const bool mayWrap = !proposed.bounds.empty() || !proposed.noWrap.empty();
    // The interpreter cannot ignore wrapping, but `nowrap` makes it reject a run that overflows.
    auto outcome = under(goal == Goal::Proof ? Conditions() : proposed.noWrap, mayWrap);
    if (!mayWrap || !isProof(outcome.first))
      return outcome;
    const bool boundsComeFirst = proposed.noWrap.empty() || areEasyToMeet(proposed.bounds);
    if (boundsComeFirst)
      if (outcome = under(proposed.bounds, false);
          isProof(outcome.first) || proposed.noWrap.empty())
        return outcome;
    // `nowrap` also covers hashes and arithmetic on data, which overflow at any size.
    const Conditions modest = argumentsOf(setting) + proposed.modest;
    if (Conclusion fault = attempt(blockOf(setting) + modest, Goal::Verdict, false);
        fault.verdict == Verdict::Bug)
      return {std::move(fault), modest};
    outcome = under(proposed.noWrap, false);
    if (!isProof(outcome.first) && !boundsComeFirst && !proposed.bounds.empty())
      if (auto bounded = under(proposed.bounds, false); isProof(bounded.first))
        return bounded;
    return outcome;
  }

  /// Empty if the conditions do not count.
  std::optional<Explanation> explain(const Setting &setting) {
    const Conditions block = blockOf(setting);
    if (isFaultIn(setting))
      return Explanation{Verdict::Bug, {}, block + argumentsOf(setting) + proposed.noWrap};
    attemptsNeeded = UINT_MAX;
    const auto [conclusion, arguments] = tryOut(setting, Goal::Verdict);
    if (conclusion.isContradictory)
      return std::nullopt;
    if (conclusion.verdict == Verdict::Proved)
      return weaken(setting.shape, arguments, conclusion);
    bool counts = conclusion.verdict == Verdict::Bug || keepsEveryAccess(block + arguments);
    return counts ? std::optional(Explanation{conclusion.verdict, {}, block + arguments})
                  : std::nullopt;
  }

  /// Makes a proof as general as it can be with no more precision than it needed.
  std::optional<Explanation> weaken(std::optional<BlockShape> shape, Conditions arguments,
                                    const Conclusion &proof) {
    attemptsNeeded = proof.attempts;
    lastProof = proof;
    lastWork = work() + WorkOnWeakening;
    const Conditions block = shape ? exactly(*shape) : Conditions();
    Conditions widened = block;
    bool isKept = keepsEveryAccess(block + arguments);
    // What is proved stands even if there is no time to weaken it.
    try {
      dropNeedless(block, arguments);
      if (shape)
        widened = generalise(*shape, arguments);
      isKept = isKept || keepsEveryAccess(widened + arguments);
    } catch (const smt::LimitReached &) { // NOLINT(bugprone-empty-catch)
    }
    Conditions conditions = widened + arguments;
    if (conditions.empty() || !isKept)
      return std::nullopt;
    // `block=` would also set the axes that the host code fixes.
    const bool fixesBlock =
        widened == block && llvm::all_of(llvm::seq<size_t>(3), [&](size_t axis) {
          return llvm::is_contained(openAxes, axis) || task.domain.blockSize[axis].high == 1;
        });
    return Explanation{Verdict::Conditional, toDirectives(task.kernel, conditions, fixesBlock),
                       conditions, lastProof.leanings, lastProof.findings};
  }

  void dropNeedless(const Conditions &block, Conditions &arguments) {
    auto drop = [&](auto &&isDropped) {
      Conditions fewer = arguments;
      llvm::erase_if(fewer, isDropped);
      if (fewer.size() < arguments.size() && proves(block + fewer))
        arguments = fewer;
    };
    // Guards and the other conditions mostly imply that sizes are positive.
    drop([](const Condition &condition) { return condition.bound == std::vector<Addend>{{1}}; });
    for (const Condition &condition : llvm::to_vector(llvm::reverse(arguments)))
      drop([&](const Condition &other) { return other == condition; });
  }

  bool keepsEveryAccess(const Conditions &conditions) {
    if (!reachable)
      reachable = reachableAccesses(task.kernel);
    return std::ranges::includes(reachableAccesses(withConditions(task.kernel, conditions)),
                                 *reachable);
  }

  std::set<ir::LocationId> reachableAccesses(const ir::Kernel &kernel) const {
    analysis::Facts facts(kernel);
    smt::TermPool pool;
    smt::Solver own(task.environment);
    std::unique_ptr<smt::Trace> trace = encode(pool, facts, narrowDomain(facts, task.domain, own),
                                               {.racy = facts.pointsTo.written()}, own);
    own.effort = Effort::Cursory;
    smt::Inquiry inquiry(*trace, own);
    std::set<ir::LocationId> locations;
    for (const smt::Event &event : trace->events)
      if (ir::LocationId location = kernel[event.instruction].location;
          event.as<smt::Access>() != nullptr && !locations.contains(location) &&
          !inquiry.refutes(event.guard, std::nullopt, smt::Inquiry::at(event)))
        locations.insert(location);
    return locations;
  }

  Conditions exactly(const BlockShape &shape) const {
    Conditions conditions;
    for (size_t axis : openAxes)
      conditions.push_back(onBlock(axis, Relation::Equal, shape[axis]));
    return conditions;
  }

  std::vector<Setting> settingsToTry() const {
    std::vector<Setting> settings;
    if (!proposed.shapes.empty() || !proposed.bounds.empty() || !proposed.noWrap.empty())
      settings.emplace_back();
    if (!task.domain.subGroupBits.isPoint() && llvm::is_contained(openAxes, 0)) {
      settings.push_back({.hasSubGroupRows = true});
      for (const int64_t rows : {1, 4, 2})
        for (const int64_t size : {2 * WarpSize, WarpSize})
          if (rows == 1 || llvm::is_contained(openAxes, 1))
            settings.push_back({BlockShape{size, rows, 1}, true});
    }
    for (const BlockShape &shape : shapesToTry())
      settings.push_back({shape});
    return settings;
  }

  /// Sizes that the kernel suggests, then the usual ones.
  std::vector<BlockShape> shapesToTry() const {
    std::vector<BlockShape> shapes;
    auto offer = [&](const BlockShape &shape) {
      const int64_t threads = shape[0] * shape[1] * shape[2];
      if (threads >= LeastThreads && threads <= task.domain.maxBlockThreads &&
          !llvm::is_contained(shapes, shape))
        shapes.push_back(shape);
    };
    auto add = [&](int64_t first, int64_t others) {
      BlockShape shape{1, 1, 1};
      for (size_t axis : openAxes)
        shape[axis] = axis == openAxes.front() ? first
                      : readsPlaceInBlock(task.kernel, axis)
                          ? std::min(others, shortestArrayAlong(task.kernel, axis))
                          : 1;
      offer(shape);
    };
    std::vector<int64_t> likely = likelySizes(task.kernel);
    if (task.kernel.subGroupSize)
      for (const int64_t count : {1, 2, 4}) {
        // The ids of a sub-group read all three axes, which says nothing of the block's shape.
        if (openAxes.size() == 3)
          offer({*task.kernel.subGroupSize, count, 1});
        else if (openAxes.size() == 2)
          add(*task.kernel.subGroupSize, count);
        else
          add(*task.kernel.subGroupSize * count, 1);
      }
    for (int64_t size : llvm::ArrayRef(likely).take_front(2))
      add(size, size);
    // A block of less than a warp excuses many a real race, so only the kernel may suggest one.
    for (int64_t size : {256, 16, 1024, 512, 128, 64, 32, 8}) {
      if (size >= WarpSize || openAxes.size() > 1)
        add(size, size);
      if (size == WarpSize)
        add(size, 8);
    }
    for (int64_t size : {64, 32})
      add(size, 4);
    for (int64_t size : likely)
      add(size, size);
    shapes.resize(std::min(shapes.size(), MaxShapesTried));
    return shapes;
  }

  /// Widens each axis in turn from a shape that is proved.
  Conditions generalise(const BlockShape &shape, const Conditions &arguments) {
    llvm::SmallVector<Conditions, 3> perAxis;
    for (size_t axis : openAxes)
      perAxis.push_back({onBlock(axis, Relation::Equal, shape[axis])});
    auto joined = [&] {
      Conditions all;
      for (const Conditions &own : perAxis)
        llvm::append_range(all, own);
      return all;
    };
    for (auto [axis, own] : llvm::zip(openAxes, perAxis)) {
      auto adopt = [&, &current = own](const Conditions &wider) {
        Conditions before = std::exchange(current, wider);
        if (proves(joined() + arguments))
          return true;
        current = before;
        return false;
      };
      widen(axis, shape[axis], adopt);
    }

    return joined();
  }

  /// Offers `adopt` families of sizes that hold `size`, the widest first, then pushes the bound
  /// out.
  void widen(size_t axis, int64_t size, llvm::function_ref<bool(const Conditions &)> adopt) const {
    std::vector<Conditions> families{{}};
    if (size % WarpSize == 0)
      families.push_back({onBlock(axis, Relation::MultipleOf, WarpSize)});
    if (smt::isPowerOfTwo(size))
      families.push_back({onBlock(axis, Relation::PowerOfTwo)});
    if (llvm::any_of(families, adopt))
      return;
    for (const Conditions &family : families) {
      for (Relation relation : {Relation::AtMost, Relation::AtLeast}) {
        auto boundedBy = [&](int64_t bound) {
          return family + Conditions{onBlock(axis, relation, bound)};
        };
        bool isUpper = relation == Relation::AtMost;
        auto beyond = static_cast<int64_t>(isUpper ? task.domain.blockSize[axis].high : 1);
        // A family that the bound leaves one member of is better said as that value.
        int64_t nearest =
            family.empty() || family[0].relation == Relation::PowerOfTwo ? 1 : WarpSize;
        if (size == beyond || size == (isUpper ? nearest : task.domain.blockSize[axis].high) ||
            !adopt(boundedBy(size)))
          continue;
        std::vector<int64_t> farther;
        for (int64_t each = size; each != beyond;)
          if (each += isUpper ? 1 : -1; family.empty() || isMember(family[0], each))
            farther.push_back(each);
        // The size that was guessed is often the limit, so its neighbour goes first.
        for (size_t good = 0, bad = farther.size(), trial = 0; good < bad; trial = (good + bad) / 2)
          if (adopt(boundedBy(farther[trial])))
            good = trial + 1;
          else
            bad = trial;
        return;
      }
    }
  }

  static bool isMember(const Condition &family, int64_t size) {
    return family.relation == Relation::PowerOfTwo ? smt::isPowerOfTwo(size) : size % WarpSize == 0;
  }

  const Task &task;
  /// Of the fault that is to be explained, if it was replayed.
  const std::optional<replay::Scenario> &witness;
  smt::Solver solver;
  ArgumentConditions proposed;
  std::vector<size_t> openAxes;
  Conclusion lastProof;
  size_t lastWork = 0;
  unsigned attemptsNeeded = UINT_MAX;
  Effort effortNeeded = Effort::Normal;
  std::optional<std::set<ir::LocationId>> reachable;
};

} // namespace

std::optional<Explanation> sweepForConditions(const Task &task, const Conclusion &conclusion) {
  try {
    return Search(task, conclusion.witness).sweep();
  } catch (const smt::LimitReached &) {
    return std::nullopt;
  }
}

Explanation searchForConditions(const Task &task, const Conclusion &conclusion) {
  try {
    return Search(task, conclusion.witness).run(conclusion.verdict);
  } catch (const smt::LimitReached &) {
    return {Verdict::Unknown};
  }
}

} // namespace gpuproof::verify
