#include "host/RecordedLaunches.h"

#include "host/recorded/Buffers.h"
#include "host/recorded/Specs.h"

#include <set>

namespace gpuproof::host {
namespace {

/// The commas of a signature that lie within brackets are those of a template or a function's type.
size_t countParameters(llvm::StringRef signature) {
  size_t count = signature.empty() ? 0 : 1;
  int depth = 0;
  for (const char each : signature) {
    depth +=
        static_cast<int>(each == '<' || each == '(') - static_cast<int>(each == '>' || each == ')');
    count += depth == 0 && each == ',' ? 1 : 0;
  }
  return count;
}

bool suitsParameter(const recording::Argument &argument, const ir::Parameter &parameter,
                    uint64_t offset) {
  if (const auto *value = std::get_if<recording::Value>(&argument))
    return offset + llvm::divideCeil(parameter.width, 8) <= value->bytes.size();
  return !std::holds_alternative<recording::Buffer>(argument) &&
         !std::holds_alternative<recording::Local>(argument) &&
         !std::holds_alternative<recording::Image>(argument);
}

bool fitsParameters(const recording::Launch &launch, const ir::Kernel &kernel) {
  const auto &arguments = launch.arguments;
  if (!kernel.signature.empty() && countParameters(kernel.signature) != arguments.size())
    return false;
  const auto isPassed = [&](const ir::Parameter &each) {
    return !each.place || (each.place->index < arguments.size() &&
                           suitsParameter(arguments[each.place->index], each, each.place->offset));
  };
  const auto isGiven = [&](const ir::Object &each) {
    return !each.place || (each.place->index < arguments.size() &&
                           suitsObject(arguments[each.place->index], each));
  };
  return llvm::all_of(kernel.parameters, isPassed) && llvm::all_of(kernel.objects, isGiven);
}

/// `get_global_size` is a product of the two sizes, which does not tell them apart.
bool seesWorkGroups(const ir::Kernel &kernel) {
  const auto isSize = [&](ir::ValueId id, ir::LaunchValue value) {
    return kernel[id].has<ir::LaunchQuery>() && kernel[id].as<ir::LaunchQuery>().value == value;
  };
  using enum ir::LaunchValue;
  return llvm::any_of(kernel.values, [&](const ir::Instruction &each) {
    const auto has = [&](ir::LaunchValue value) {
      return llvm::any_of(each.operands, [&](ir::ValueId id) { return isSize(id, value); });
    };
    if (each.opcode == ir::Opcode::Mul && has(BlockSize) && has(GridSize))
      return false;
    return has(ThreadId) || has(BlockId) || has(BlockSize) || has(GridSize) ||
           llvm::is_contained(
               {ir::Opcode::Barrier, ir::Opcode::Collective, ir::Opcode::WorkGroupCopy},
               each.opcode);
  });
}

class RecordedReader {
public:
  RecordedReader(const ir::Kernel &kernel, const std::string &file, const query::LaunchSizes &given)
      : recorded{kernel, KernelUse(kernel), {file}, given} {}

  RecordedLaunches run(llvm::ArrayRef<KernelOnDevice> records) {
    std::vector<const recording::Launch *> exact;
    std::vector<const recording::FoldedLaunches *> groups;
    noteDevices(records);
    for (const KernelOnDevice &record : records) {
      for (const recording::ExactLaunch &each : record.kernel.launches)
        if (admits(each.launch))
          exact.push_back(&each.launch);
      for (const recording::FoldedLaunches &group : record.kernel.folded)
        if (admits(group.samples.front()) && admitsSizes(group))
          groups.push_back(&group);
    }
    findUnstated(exact);

    std::set<recording::Launch> seen;
    for (const recording::Launch *launch : exact)
      if (seen.insert(withoutUnstated(*launch)).second)
        llvm::append_range(result.specs, specsOf(recorded, *launch, nullptr));
    for (const recording::FoldedLaunches *group : groups) {
      std::vector<query::LaunchSpec> specs = specsOf(recorded, group->samples.front(), group);
      for (const recording::Launch &sample : group->samples)
        if (fitsParameters(sample, recorded.kernel))
          for (const auto [spec, own] : llvm::zip(specs, specsOf(recorded, sample, nullptr)))
            spec.samples.push_back(own);
      llvm::append_range(result.specs, specs);
    }
    return std::move(result);
  }

private:
  /// What one device does not say is known of none.
  void noteDevices(llvm::ArrayRef<KernelOnDevice> records) {
    if (llvm::none_of(records, [](const auto &each) { return each.kernel.maxWorkGroupSize == 0; }))
      for (const KernelOnDevice &record : records)
        recorded.largestGroup = std::max(recorded.largestGroup, record.kernel.maxWorkGroupSize);
    if (llvm::none_of(records, [](const auto &each) { return each.device.subGroupSizes.empty(); }))
      for (const KernelOnDevice &record : records)
        recorded.subGroupSizes.insert(record.device.subGroupSizes.begin(),
                                      record.device.subGroupSizes.end());
  }

  bool admits(const recording::Launch &launch) {
    if (launch.error != 0 && llvm::is_contained(launch.arguments, recording::Argument())) {
      // The device has refused it for an argument that was never set.
      result.specs.push_back(refusalOf(launch));
      return false;
    }
    if (!fitsParameters(launch, recorded.kernel)) {
      result.hasMisfit = true;
      return false;
    }
    const bool isPartial =
        launch.error == 0 && !hasUniformGroups(launch) && seesWorkGroups(recorded.kernel);
    result.hasPartialGroup |= isPartial;
    return !isPartial;
  }

  /// Whether all launches of the group have work-groups of one size, if its first sample has.
  bool admitsSizes(const recording::FoldedLaunches &group) {
    const recording::Launch &first = group.samples.front();
    const bool isPartial = llvm::any_of(group.ranges, [&](const recording::Range &range) {
      return range.quantity.kind == recording::Quantity::Kind::GlobalSize && first.error == 0 &&
             !first.localSize.empty() && hasUniformGroups(first) &&
             range.stride % first.localSize[range.quantity.index] != 0;
    });
    result.hasPartialGroup |= isPartial;
    return !isPartial;
  }

  query::LaunchSpec refusalOf(const recording::Launch &launch) const {
    const ir::Kernel bare{};
    return specsOf({bare, KernelUse(bare), recorded.site, {}}, launch, nullptr).front();
  }

  void findUnstated(llvm::ArrayRef<const recording::Launch *> launches) {
    const ir::Kernel &kernel = recorded.kernel;
    for (const ir::ParameterId id : kernel.parameters.ids())
      if (!recorded.use.steeringParameters.contains(id) &&
          !llvm::all_equal(llvm::map_range(launches, [&](const recording::Launch *launch) {
            return bitsOf(kernel.parameters[id], *launch);
          })))
        recorded.unstated.insert(id);
  }

  recording::Launch withoutUnstated(recording::Launch launch) const {
    for (const ir::ParameterId id : recorded.unstated)
      if (const ir::Parameter &parameter = recorded.kernel.parameters[id];
          parameter.place && bitsOf(parameter, launch))
        std::fill_n(&std::get<recording::Value>(launch.arguments[parameter.place->index])
                         .bytes[parameter.place->offset],
                    llvm::divideCeil(parameter.width, 8), 0);
    return launch;
  }

  RecordedKernel recorded;
  RecordedLaunches result;
};

} // namespace

RecordedLaunches specifyRecorded(const ir::Kernel &kernel, llvm::ArrayRef<KernelOnDevice> records,
                                 const std::string &file, const query::LaunchSizes &given) {
  return RecordedReader(kernel, file, given).run(records);
}

} // namespace gpuproof::host
