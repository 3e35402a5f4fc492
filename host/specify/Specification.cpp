#include "host/specify/Specification.h"

#include <set>

namespace gpuproof::host {
namespace {

/// The quotient, if the form of `product` shows that it is exact.
std::optional<Term> divideExactly(Terms &terms, Term product, uint64_t divisor) {
  const Node &node = terms[product];
  if (const auto value = terms.signedOf(product); value && *value >= 0 && *value % divisor == 0)
    return terms.constant(64, *value / divisor);
  if (node.opcode != Opcode::Mul || node.payload != NoSignedWrap)
    return std::nullopt;
  for (const size_t side : {1, 0})
    if (const auto part = divideExactly(terms, node.operands[side], divisor))
      return terms.make(Opcode::Mul, 64, {node.operands[1 - side], *part}, NoSignedWrap);
  return std::nullopt;
}

query::Launch launchOf(const PlacedPlan &placed) {
  const Plan &plan = placed.plan;
  query::Launch launch{.sizes = {.block = plan.block, .grid = plan.grid, .cluster = plan.cluster},
                       .blockOrigin = plan.block ? ir::Origin::Host : ir::Origin::Default,
                       .gridOrigin = plan.grid ? ir::Origin::Host : ir::Origin::Default,
                       .hasDefaultAxes = plan.leansOnDefault,
                       .calls = placed.calls,
                       .lost = placed.lost,
                       .narrowed = placed.narrowed,
                       .contiguous = placed.contiguous,
                       .namesInHost = placed.namesInHost,
                       .strideAxes = placed.strideAxes};
  std::set<Position> sites;
  for (const query::LaunchCall &call : placed.calls)
    sites.insert(call.position);
  launch.sites.assign(sites.begin(), sites.end());
  using enum ir::SourceType::Kind;
  for (const auto [name, width] : llvm::zip_equal(placed.hostValueNames, plan.hostValues))
    launch.hostValues.push_back(
        {.name = name, .width = width, .kind = width == 1 ? Bool : Signed, .isOfHost = true});
  return launch;
}

} // namespace

query::Expression expressionOf(const Terms &terms, Term term) {
  const Node &node = terms[term];
  if (node.opcode == Opcode::Constant)
    return query::constant(node.width, node.payload);
  if (node.opcode == Opcode::Parameter)
    return {node.opcode, node.width, {}, static_cast<ir::ParameterId>(node.payload)};
  if (node.opcode == Opcode::Launch)
    return {node.opcode, node.width, {}, queryOf(node)};
  assert(!node.operands.empty() && "unknowns have been replaced");
  query::Expression expression{node.opcode, node.width, {}, instructionFor(node).detail};
  for (const Term operand : node.operands)
    expression.operands.push_back(expressionOf(terms, operand));
  return expression;
}

query::LaunchSpec specOf(const PlacedPlan &placed, const ir::Kernel &kernel, Terms &terms) {
  const Plan &plan = placed.plan;
  query::LaunchSpec spec{launchOf(placed)};
  const auto assume = [&](query::Claim claim) {
    spec.assumptions.push_back({ir::Origin::Host, std::move(claim)});
  };
  const auto convert = [&](Term term) { return expressionOf(terms, term); };

  for (const auto &[parameter, value] : plan.definitions)
    assume(query::ArgumentValue{static_cast<ir::ParameterId>(terms[parameter].payload),
                                convert(value)});
  for (const Term fact : plan.facts)
    assume(query::Holds{convert(fact)});
  if (const auto cases = llvm::map_range(plan.alternatives, convert); !cases.empty())
    assume(query::OneOf{{cases.begin(), cases.end()}});
  for (const auto &[object, within, offset] : plan.overlaps)
    assume(query::PointsInto{object, within, convert(offset)});
  for (const auto &[object, bytes, isBinding, before, isShared, isInDoubt] : plan.extents) {
    if (!isBinding || !bytes) {
      const auto loss = placed.lostExtents.find(object);
      assume(query::Allocation{
          object, before, bytes ? std::optional(convert(*bytes)) : std::nullopt,
          loss != placed.lostExtents.end() ? std::optional(loss->second) : std::nullopt, isShared,
          isInDoubt});
      continue;
    }
    const uint64_t size = kernel.types[kernel.types[kernel.objects[object].type].element].bytes;
    const std::optional<Term> count = size > 1 ? divideExactly(terms, *bytes, size) : std::nullopt;
    assume(query::BufferExtent{
        .object = object, .count = convert(count.value_or(*bytes)), .countsBytes = !count});
  }
  for (const auto &[object, bytes] : plan.contents)
    assume(query::InitialContents{object, bytes});
  for (const auto &[object, offset, value] : plan.scalars)
    assume(query::InitialValue{object, offset, convert(value)});
  for (const auto &[object, isNull] : plan.nulls)
    assume(query::Nullness{object, isNull});
  return spec;
}

} // namespace gpuproof::host
