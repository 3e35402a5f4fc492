#include "verify/conditions/OpenInputs.h"

#include "prover/encode/Encode.h"
#include "query/Specialize.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

/// A limit from here on only says that the host's arithmetic does not overflow.
constexpr smt::Integer LeastVacuousLimit = smt::twoTo(30);
/// A narrower buffer holds data, such as pixels, whose values repeat.
constexpr uint64_t LeastIndexBytes = 4;

/// The range to which the precondition holds the variable in so many words.
smt::Interval checkedRange(smt::Term precondition, smt::Term variable) {
  smt::Interval range = variable->range;
  for (const smt::Term test : conjunctsOf(precondition))
    if (test.isLiteral() && !test.is(smt::Kind::NotEqual) && test[0] == variable)
      range = intersect(range, admitted(test));
  return range;
}

bool holdsIndices(const ir::Kernel &kernel, const ir::Object &object) {
  if (!object.isArgument || object.space == ir::Space::Shared || object.space == ir::Space::Image)
    return false;
  const ir::SourceType &element = kernel.types[kernel.types[object.type].element];
  return element.kind <= ir::SourceType::Kind::Unsigned && element.bytes >= LeastIndexBytes;
}

} // namespace

OpenInputs::OpenInputs(const Task &task) {
  const query::Query &query = task.query;
  const ir::Kernel kernel = specialize(query);
  const analysis::Facts facts(kernel);
  smt::TermPool pool;
  const std::unique_ptr<prover::Trace> trace =
      encodePreconditions(pool, facts, task.domain, smt::Solver(task.environment));
  const prover::Launch &launch = trace->launch;

  llvm::DenseSet<ir::ParameterId> stated = query::argumentsConstrainedByUser(kernel);
  for (const query::LaunchCall &call : query.launch.calls)
    stated.insert_range(call.statedArguments);
  for (const ir::ParameterId id : query.kernel->parameters.ids()) {
    const smt::Interval range = checkedRange(trace->precondition, launch.arguments[id]);
    if (range.high < std::min(LeastVacuousLimit, task.domain.arguments[id].high))
      limited.insert(id);
    const bool isCheckedAtBothEnds = limited.contains(id) && range.low > -LeastVacuousLimit;
    if (!stated.contains(id) && !isEnumerated(query, id) && !isCheckedAtBothEnds)
      arguments.insert(id);
  }

  const auto addIfOpen = [&](ir::LaunchQuery size, smt::Term variable, ir::Origin origin) {
    if (origin != ir::Origin::User && variable.isVariable() &&
        !contains(trace->precondition, variable))
      sizes.push_back(size);
  };
  for (uint8_t axis = 0; axis < 3; ++axis) {
    addIfOpen({ir::LaunchValue::BlockSize, axis}, launch.blockSize[axis], query.launch.blockOrigin);
    addIfOpen({ir::LaunchValue::GridSize, axis}, launch.gridSize[axis], query.launch.gridOrigin);
  }

  for (const ir::ObjectId id : kernel.objects.ids())
    if (holdsIndices(kernel, kernel.objects[id]) && !facts.pointsTo.written().test(indexOf(id)))
      indexBuffers.insert(id);
  smt::Subterms(prover::tag::Data).visit(trace->precondition, [&](smt::Term term) {
    if (const auto found = trace->contents.find(term->symbol); found != trace->contents.end())
      indexBuffers.erase(found->second.object);
  });
}

} // namespace gpuproof::verify
