// What is asked: is this kernel free of these faults, at this launch, under these assumptions?
#pragma once

#include "ir/Condition.h"
#include "ir/Kernel.h"
#include "ir/Loss.h"
#include "query/Assumption.h"
#include "query/LaunchCall.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <map>
#include <memory>

namespace gpuproof::query {

/// Each is empty where it is not given.
struct LaunchSizes {
  std::optional<ir::Shape> block = {};
  std::optional<ir::Shape> grid = {};
  /// In blocks.
  std::optional<ir::Shape> cluster = {};
  /// Threads of the whole launch, in place of `grid`.
  std::optional<ir::Shape> globalSize = {};
  std::optional<ir::Shape> globalOffset = {};
  /// How many sizes were listed, which is what `get_work_dim` returns.
  std::optional<unsigned> dimensions = {};
};

/// An input that the host code decides in a way that was not read.
struct LostInput {
  /// An object stands for its contents.
  std::variant<ir::ParameterId, ir::LaunchQuery, ir::ObjectId> input;
  ir::Loss loss;

  bool operator==(const LostInput &) const = default;
};

struct Launch {
  LaunchSizes sizes;
  /// Who gave the block, and the grid or global size. `Default` if nobody did.
  Origin blockOrigin = Origin::Default;
  Origin gridOrigin = Origin::Default;
  /// Whether an axis may have size 1 only because nobody gives it and the kernel never reads it.
  bool hasDefaultAxes = false;
  /// The calls in the host code that launch the kernel in this way. Empty for any launch.
  std::vector<Position> sites = {};
  /// Values of the host code that sizes and arguments are computed from. In expressions they are
  /// the parameters that follow the kernel's own.
  std::vector<ir::Parameter> hostValues = {};
  /// What happens at the `sites`.
  std::vector<LaunchCall> calls = {};
  std::vector<LostInput> lost = {};
  /// The open or lost values of the host that are taken to fit the narrower arguments that they are
  /// passed as.
  std::vector<ir::ParameterId> narrowed = {};
  /// The tensors of the host that are taken to be contiguous.
  std::vector<std::string> contiguous = {};
  /// What a PyTorch extension calls the values that it passes as arguments, such as `x.size(1)`.
  std::map<ir::ParameterId, std::string> namesInHost = {};
  /// The arguments that are a tensor's strides, with their axes. The last axis is the innermost.
  std::map<ir::ParameterId, int> strideAxes = {};
  /// Whether an axis may have 2^31 threads or more. Otherwise such launches are left out.
  bool isHuge = false;
  /// Whether buffers overlap only as the assumptions say, so that a proof need not ask for it.
  bool areOverlapsKnown = false;
};

/// What counts as a fault.
struct Checks {
  std::vector<ir::Check> enabled = ir::defaultChecks();
  bool onlyWithinBlocks = false;
  bool strict = false;
  /// Whether each open size may be as large as 2^30.
  bool largeInputs = false;
  /// Set if warps of so many threads run in lock step.
  std::optional<unsigned> warpSize;

  bool has(ir::Check check) const { return llvm::is_contained(enabled, check); }
};

struct Query {
  /// As the front end made it. The directives in it are assumptions whose origin is the user.
  std::shared_ptr<const ir::Kernel> kernel;
  Launch launch;
  /// The prover reads each in the light of those before it.
  std::vector<Assumption> assumptions;
  Checks checks;
  /// The instructions that no assumption against overflow covers, because they overflow even in the
  /// smallest launch, as a hash does. These are values of `specialize(*this)`, so they hold only
  /// while the assumptions stay as they are.
  std::vector<ir::ValueId> wrapping = {};
  /// Whether `specialize` makes the checks of overflow and alignment explicit.
  bool isInstrumented = false;
  /// Those that have proved other instances of the template, which are tried before any search.
  std::vector<ir::Conditions> likelyConditions = {};
};

/// What the user states: the sizes that options give, and otherwise those of the kernel's source.
LaunchSizes statedSizes(const ir::Kernel &kernel, LaunchSizes given);

/// For any launch with the stated sizes.
Query makeQuery(ir::Kernel kernel, const LaunchSizes &given = {}, Checks checks = {});

/// Whether the host or a recorded run lists the values of the input. Each of those is really
/// passed, so no condition may rule one out.
bool isEnumerated(const Query &query, const Input &input);

/// The arguments for which the host or a recorded run passes a constant, with its bits.
std::vector<std::pair<ir::ParameterId, uint64_t>> constantArguments(const Query &query);

/// The arguments that the user's preconditions mention. Those are code, with branches and loads, so
/// they are part of the kernel and not among a query's assumptions.
llvm::DenseSet<ir::ParameterId> argumentsConstrainedByUser(const ir::Kernel &kernel);

} // namespace gpuproof::query
