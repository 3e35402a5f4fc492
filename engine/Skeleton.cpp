#include "engine/Skeleton.h"

#include "analysis/BackwardSlice.h"
#include "engine/Fields.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <set>

namespace gpuproof::engine {
namespace {

using ir::Opcode;
using ir::ValueId;
using ValueSet = llvm::DenseSet<ValueId>;

bool computesNumber(Opcode opcode) {
  using enum ir::OpcodeKind;
  return opcode == Opcode::Select ||
         hasKind(opcode, Ring, Division, Shift, Bitwise, Comparison, Cast);
}

ValueSet findData(const ir::Kernel &kernel) {
  const analysis::BackwardSlice steers(kernel, analysis::PointsTo(kernel));
  ValueSet data;
  for (const ir::Block &block : kernel.blocks)
    for (const ValueId id : block.instructions)
      if (const ir::Instruction &value = kernel[id];
          !steers(id) &&
          (value.opcode == Opcode::Math || value.opcode == Opcode::Opaque ||
           (computesNumber(value.opcode) &&
            llvm::any_of(value.operands, [&](ValueId operand) { return data.contains(operand); }))))
        data.insert(id);
  return data;
}

/// Returns the values that are left without a use.
ValueSet collapseData(ir::Kernel &kernel) {
  ValueSet inner = findData(kernel);
  ValueSet dropped = inner;
  for (const ValueId id : kernel.values.ids())
    if (kernel[id].opcode == Opcode::Constant)
      dropped.insert(id);
  std::set<ValueId> roots;
  for (const ir::Block &block : kernel.blocks) {
    if (block.condition)
      dropped.erase(*block.condition);
    for (const ValueId id : block.instructions)
      for (const ValueId operand : kernel[id].operands)
        if (!inner.contains(id) && dropped.erase(operand) && inner.contains(operand))
          roots.insert(operand);
  }
  for (const auto [number, root] : llvm::enumerate(roots)) {
    llvm::SetVector<ValueId> tree(llvm::from_range, kernel[root].operands);
    std::set<ValueId> leaves;
    for (size_t next = 0; next < tree.size(); ++next)
      if (const ValueId part = tree[next]; dropped.contains(part))
        tree.insert_range(kernel[part].operands);
      else if (kernel[part].opcode != Opcode::Constant)
        leaves.insert(part);
    // No function of the source has a blank in its name.
    kernel.values[root] = {.opcode = Opcode::Opaque,
                           .width = kernel[root].width,
                           .operands = {leaves.begin(), leaves.end()},
                           .detail = ir::Text{"data " + std::to_string(number)},
                           .location = kernel.location};
  }
  return dropped;
}

/// Keeps the rows that `query` refers to from outside the table, and then those that these do.
template <typename Id, typename Row>
void renumber(query::Query &query, ir::Kernel &kernel, ir::Table<Id, Row> &table) {
  ir::Table<Id, Row> rows = std::exchange(table, {});
  llvm::MapVector<Id, Id> renamed;
  const auto rename = [&](Id &id) {
    id = renamed.try_emplace(id, static_cast<Id>(renamed.size())).first->second;
  };
  forEachPart(kernel, rename);
  forEachPart(query.assumptions, rename);
  ir::Table<Id, Row> kept;
  while (kept.size() < renamed.size()) {
    Row row = std::move(rows[renamed.begin()[kept.size()].first]);
    forEachPart(row, rename);
    kept.add(std::move(row));
  }
  table = std::move(kept);
}

} // namespace

query::Query skeletonOf(query::Query query) {
  assert(query.wrapping.empty() && query.likelyConditions.empty() && "these refer to values");
  ir::Kernel kernel = *query.kernel;
  const ValueSet dropped = collapseData(kernel);
  for (ir::Block &block : kernel.blocks)
    std::erase_if(block.instructions, [&](ValueId id) { return dropped.contains(id); });
  renumber(query, kernel, kernel.values);
  renumber(query, kernel, kernel.locations);
  kernel.name = kernel.signature = kernel.symbol = "";
  for (ir::Object &object : kernel.objects)
    object.symbol.clear();
  for (ir::Location &location : kernel.locations)
    location.function.clear();
  query.kernel = std::make_shared<const ir::Kernel>(std::move(kernel));
  return query;
}

} // namespace gpuproof::engine
