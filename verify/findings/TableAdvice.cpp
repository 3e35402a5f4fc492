// Finds the faults that take a malformed table, which no caller passes.
#include "verify/findings/Advice.h"
#include "verify/findings/Tables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace gpuproof::verify {
namespace {

using interpreter::Fill;
using Defect = result::NeedsMalformedTable::Defect;

class TableAdviser {
public:
  using Doubt = std::optional<result::Advice>;

  explicit TableAdviser(const WitnessVariations &witness)
      : witness(witness), facts(witness.facts), kernel(facts.kernel), tables(facts) {}

  Doubt operator()(const interpreter::OutOfBounds &fault) const { return onIndex(fault.access); }
  Doubt operator()(const interpreter::BadIndex &fault) const { return onIndex(fault.check); }

  Doubt operator()(const interpreter::Race &race) const {
    using enum interpreter::Race::Cause;
    if (race.cause == NoProxyFence || race.cause == NoImageFence)
      return std::nullopt;
    std::vector<TableUse> uses = usesAt(race.first);
    llvm::append_range(uses, usesAt(race.second));
    const bool isSameBlock = race.first.thread.block == race.second.thread.block;
    for (const TableUse &use : uses) {
      // A run that is too long for its row meets the next.
      if (use.role == Length && tables.differsWithin(use, isSameBlock) && isTooLong(use, uses))
        return doubt(use, Defect::OutOfRange);
      // What lies before the counters is none of them.
      if (use.role == CounterIndex && witness.holdsNegative(use.table))
        return doubt(use, Defect::OutOfRange);
      const ir::Object &table = kernel.objects[use.table];
      if (table.sorted || !race.first.writes || !race.second.writes)
        continue;
      // A merge whose ties collide does so where all keys are equal, and those are sorted. Of keys
      // that are reached through the table, no such run can be made.
      if (use.role == SearchKey &&
          (tables.isIndirect(use) || witness.isCuredBy(Fill::Ones, tablesOf(uses))))
        return doubt(use, Defect::Unsorted);
      // One adds or reads through a table because its indices repeat.
      if (!isOnlyStoredTo(race.place.object))
        continue;
      // A row before the first lies among those of the plane before.
      if (use.role == Index && !table.padding && !tables.isChecked(use) &&
          witness.holdsNegative(use.table))
        return doubt(use, Defect::OutOfRange);
      if (table.distinct)
        continue;
      // Tickets that are clamped meet once a run is full.
      if (use.role == Cursor && !tables.isChecked(use) && witness.needsContentsOf(use.table))
        return doubt(use, Defect::OverlappingRuns);
      // Among some hundred scattered numbers, two are likely the same.
      if (isWholeIndex(use, uses) && (witness.needsContentsOf(tablesOf(uses)) ||
                                      witness.isCuredBy(Fill::Ascending, tablesOf(uses))))
        return doubt(use, Defect::Repeats);
    }
    return std::nullopt;
  }

  Doubt operator()(const interpreter::UndefinedUse &fault) const {
    if (fault.place) {
      const std::vector<TableUse> uses = usesAt(fault.source);
      for (const TableUse &use : uses)
        if (use.role == Length && isTooLong(use, uses))
          return doubt(use, Defect::OutOfRange);
    }
    // One case is a flag, whose other value is as likely.
    for (const auto &[table, cases] : tables.listedCases())
      if (cases.size() > 1 && cases.contains(1) && witness.isCuredBy(Fill::Ones, table) &&
          (!cases.contains(0) || witness.isCuredBy(Fill::Zeros, table)))
        return result::NeedsMalformedTable{kernel.objects[table].name, Defect::UnlistedCase};
    return std::nullopt;
  }

  Doubt operator()(const auto & /*fault*/) const { return std::nullopt; }

private:
  using enum TableUse::Role;

  result::Advice doubt(const TableUse &use, Defect defect) const {
    const ir::Object &table = kernel.objects[use.table];
    return result::NeedsMalformedTable{table.name, defect,
                                       table.isArgument &&
                                           kernel.types[kernel.types[table.type].element].kind <=
                                               ir::SourceType::Kind::Unsigned};
  }

  /// The first operand is the address or index.
  std::vector<TableUse> usesAt(const interpreter::Step &step) const {
    return tables.usesIn(kernel[step.instruction].operands.front());
  }

  static llvm::SmallVector<ir::ObjectId> tablesOf(llvm::ArrayRef<TableUse> uses) {
    return llvm::map_to_vector(uses, std::mem_fn(&TableUse::table));
  }

  static bool has(llvm::ArrayRef<TableUse> uses, ir::ObjectId table, TableUse::Role role) {
    return llvm::any_of(
        uses, [&](const TableUse &use) { return use.table == table && use.role == role; });
  }

  /// A quotient or a remainder alone is a key, whose values are meant to repeat. Both together are
  /// a row and a column.
  static bool isWholeIndex(const TableUse &use, llvm::ArrayRef<TableUse> uses) {
    return use.role == Index || (use.role == Quotient && has(uses, use.table, Remainder));
  }

  /// Where a table also says where the run starts, equal elements would only leave it empty.
  bool isTooLong(const TableUse &length, llvm::ArrayRef<TableUse> uses) const {
    const auto isStart = [&](const TableUse &use) {
      return use.role == Index && use.access != length.access;
    };
    return llvm::none_of(uses, isStart) && !tables.isChecked(length) &&
           witness.isCuredBy(Fill::Ones, length.table);
  }

  bool isOnlyStoredTo(ir::ObjectId object) const {
    return llvm::none_of(kernel.values, [&](const ir::Instruction &each) {
      return (each.opcode == ir::Opcode::Load || each.opcode == ir::Opcode::Atomic) &&
             llvm::is_contained(facts.pointsTo.targets(each.operands[0]), object);
    });
  }

  /// Some range of the element would keep the index in bounds, unless the kernel tests it itself.
  Doubt onIndex(const interpreter::Step &step) const {
    for (const TableUse &use : usesAt(step)) {
      if (use.role == SearchKey && !kernel.objects[use.table].sorted && tables.isIndirect(use))
        return doubt(use, Defect::Unsorted);
      if (use.role == Sentinel)
        return doubt(use, Defect::NoSentinel);
      if ((use.role == Index || use.role == Quotient || use.role == Length) &&
          !tables.isChecked(use))
        return doubt(use, Defect::OutOfRange);
    }
    return std::nullopt;
  }

  const WitnessVariations &witness;
  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  const Tables tables;
};

} // namespace

std::optional<result::Advice> adviseOnTables(const WitnessVariations &witness) {
  return std::visit(TableAdviser(witness), witness.fault);
}

} // namespace gpuproof::verify
