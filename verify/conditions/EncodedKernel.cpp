#include "verify/conditions/EncodedKernel.h"

#include "query/Specialize.h"
#include "smt/term/Polynomial.h"

namespace gpuproof::verify {

using smt::Polynomial;
using smt::Term;

EncodedKernel::EncodedKernel(const Task &task, Arithmetic arithmetic)
    : kernel(specialize(task.query)), facts(kernel) {
  const smt::Solver solver(task.environment);
  trace = encode(
      pool, facts, narrowDomain(facts, task.domain, solver),
      {.racy = facts.pointsTo.written(), .ignoresWrapping = arithmetic == Arithmetic::Unbounded},
      solver);
  const prover::Launch &launch = trace->launch;
  for (ir::ParameterId id : kernel.parameters.ids())
    if (kernel.parameters[id].kind <= ir::SourceType::Kind::Unsigned &&
        !kernel.parameters[id].isOfHost)
      quantities.insert({launch.arguments[id], id});
  for (uint8_t axis = 0; axis < 3; ++axis) {
    quantities.insert({launch.blockSize[axis], ir::LaunchQuery{ir::LaunchValue::BlockSize, axis}});
    quantities.insert({launch.gridSize[axis], ir::LaunchQuery{ir::LaunchValue::GridSize, axis}});
  }
  quantities.remove_if([](const auto &entry) { return !entry.first.isVariable(); });
}

bool EncodedKernel::isChecked(const prover::Access &access) const {
  return facts.pointsTo.written().test(indexOf(access.object)) || trace->sizes[access.object] ||
         kernel.objects[access.object].space == ir::Space::Shared;
}

void EncodedKernel::visit(llvm::function_ref<void(Term)> visitor) const {
  smt::Subterms subterms;
  for (const prover::Event &event : trace->events) {
    const auto *access = event.as<prover::Access>();
    if (access != nullptr && !isChecked(*access))
      continue;
    subterms.visit(event.guard, visitor);
    if (access != nullptr)
      subterms.visit(access->offset, visitor);
  }
  for (Term size : trace->sizes)
    if (size)
      subterms.visit(size, visitor);
}

std::optional<ir::ParameterId> EncodedKernel::argumentOf(Term term) const {
  const auto *found = quantities.find(term);
  if (found == quantities.end() || !std::holds_alternative<ir::ParameterId>(found->second))
    return std::nullopt;
  return std::get<ir::ParameterId>(found->second);
}

std::optional<std::vector<Addend>> EncodedKernel::toSum(Term term) const {
  Polynomial form(term);
  std::vector<Addend> sum;
  for (auto [monomial, coefficient] : form.monomials) {
    sum.push_back({static_cast<int64_t>(coefficient)});
    for (Term factor : factorsOf(monomial)) {
      if (!quantities.contains(factor))
        return std::nullopt;
      sum.back().factors.push_back(quantities.lookup(factor));
    }
  }
  if (form.constant != 0 || sum.empty())
    sum.push_back({static_cast<int64_t>(form.constant)});
  return form.coefficientBits() < 32 ? std::optional(sum) : std::nullopt;
}

} // namespace gpuproof::verify
