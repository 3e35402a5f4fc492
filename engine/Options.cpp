#include "engine/Options.h"

#include "engine/Shape.h"
#include "frontend/Language.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <charconv>
#include <set>

namespace gpuproof::engine {
namespace {

using llvm::formatv;
using llvm::StringRef;
using ValueError = Option::ValueError;

ValueError append(std::vector<std::string> &list, StringRef value, StringRef prefix = "") {
  list.push_back((prefix + value).str());
  return std::nullopt;
}

template <typename T> ValueError assign(T &target, StringRef value) {
  target = value.str();
  return std::nullopt;
}

ValueError readSwitch(bool &target, StringRef value) {
  target = value == "true";
  return std::nullopt;
}

template <typename T> ValueError readNumber(T &target, StringRef text, unsigned most) {
  auto [end, error] = std::from_chars(text.begin(), text.end(), target);
  if (error == std::errc() && end == text.end() && target > 0 && target <= most)
    return std::nullopt;
  return formatv("'{0}' is not a number above 0 and up to {1}", text, most).str();
}

template <std::optional<ir::Shape> query::LaunchSizes::*Shape, uint64_t Least>
ValueError readShape(ResolvedOptions &resolved, StringRef text) {
  std::optional<ListedShape> listed = parseShape(text, Least);
  if (!listed)
    return formatv("'{0}' is not a list of one to three entries, each 'any' or a number from {1}",
                   text, Least)
        .str();
  query::LaunchSizes &sizes = resolved.settings.frontend.launch;
  // These two say the same thing, so the later one replaces the earlier.
  if (Shape == &query::LaunchSizes::grid || Shape == &query::LaunchSizes::globalSize)
    sizes.grid = sizes.globalSize = std::nullopt;
  sizes.*Shape = listed->shape;
  sizes.dimensions = std::max(sizes.dimensions.value_or(1), listed->dimensions);
  return std::nullopt;
}

ValueError readChecks(ResolvedOptions &resolved, StringRef text) {
  std::set<ir::Check> chosen;
  for (StringRef entry : llvm::split(text, ',')) {
    const ir::CheckInfo *info = ir::findCheck(entry.trim());
    if (info == nullptr) {
      auto ids = llvm::map_range(ir::allChecks(), std::mem_fn(&ir::CheckInfo::id));
      return formatv("'{0}' is not one of {1}", entry, llvm::join(ids, ", ")).str();
    }
    chosen.insert(info->check);
  }
  resolved.settings.checks.enabled.assign(chosen.begin(), chosen.end());
  return std::nullopt;
}

ValueError readTargets(ResolvedOptions &resolved, StringRef text) {
  for (const StringRef name : llvm::split(text, ','))
    if (llvm::Error error = addTargets(resolved.targets, name.trim()))
      return toString(std::move(error));
  resolved.settings.frontend.cudaArch = resolved.targets.front();
  return std::nullopt;
}

ValueError readLanguage(ResolvedOptions &resolved, StringRef text) {
  if (!frontend::languageCalled(text))
    return formatv("'{0}' is not one of cuda, cl", text).str();
  return append(resolved.settings.frontend.compilerArguments, text, "-x");
}

ValueError readTimeout(ResolvedOptions &resolved, StringRef text) {
  double seconds = 0;
  ValueError error = readNumber(seconds, text, 1'000'000);
  resolved.settings.verify.timeout = std::chrono::duration<double>(seconds);
  return error;
}

ValueError readMemory(ResolvedOptions &resolved, StringRef text) {
  uint64_t megabytes = 0;
  ValueError error = readNumber(megabytes, text, 1U << 24);
  resolved.resources.memoryBytes = megabytes << 20;
  return error;
}

ValueError readLimit(ResolvedOptions &resolved, StringRef text) {
  if (llvm::Error error = resolved.settings.verify.limits.set(text))
    return toString(std::move(error));
  return std::nullopt;
}

ValueError readFailOn(ResolvedOptions &resolved, StringRef text) {
  if (text != "bug" && text != "unproved")
    return formatv("'{0}' is not one of bug, unproved", text).str();
  resolved.failOn = text == "bug" ? report::FailOn::Bug : report::FailOn::Unproved;
  return std::nullopt;
}

const std::string checksHelp = [] {
  const auto idOf = [](ir::Check check) { return ir::infoOf(check).id; };
  return "What to report (default: " +
         llvm::join(llvm::map_range(ir::defaultChecks(), idOf), ", ") + ")";
}();

using enum Option::Group;
using enum Option::Form;

const auto optionTable = std::to_array<Option>({
    {Input, "requires", "--requires", Repeated, "EXPR", "Add a precondition; may be repeated",
     [](ResolvedOptions &p, StringRef v) { return append(p.settings.frontend.preconditions, v); }},
    {Input, "define", "-D", Repeated, "NAME[=VALUE]", "Define a macro",
     [](ResolvedOptions &p, StringRef v) {
       return append(p.settings.frontend.compilerArguments, v, "-D");
     }},
    {Input, "include", "-I", Repeated, "DIR", "Search a folder for headers",
     [](ResolvedOptions &p, StringRef v) {
       return append(p.settings.frontend.compilerArguments, v, "-I");
     },
     true},
    {Input, "compiler-arguments", "", Repeated, "", "",
     [](ResolvedOptions &p, StringRef v) {
       return append(p.settings.frontend.compilerArguments, v);
     }},
    {Input, "language", "-x", Value, "cuda|cl", "The language, whatever a file's name",
     readLanguage},
    {Input, "compile-commands", "-p", Value, "BUILD_DIR",
     "Read flags from its compile_commands.json, and with no FILE its CUDA files too",
     [](ResolvedOptions &p, StringRef v) { return assign(p.compileCommands, v); }, true},
    {Input, "arch", "--arch", List, "sm_NN,sm_NN",
     "The CUDA targets (default: the build's, or sm_90)", readTargets},

    {Launch, "block", "--block,--local_size,--blockDim", List, "X,Y,Z",
     "Threads per block, such as 16,16", readShape<&query::LaunchSizes::block, 1>},
    {Launch, "grid", "--grid,--num_groups,--gridDim", List, "X,Y,Z", "Blocks, such as 4,any",
     readShape<&query::LaunchSizes::grid, 1>},
    {Launch, "global-size", "--global_size", List, "X,Y,Z", "Threads of the whole launch",
     readShape<&query::LaunchSizes::globalSize, 1>},
    {Launch, "global-offset", "--global_offset", List, "X,Y,Z", "OpenCL's global offset",
     readShape<&query::LaunchSizes::globalOffset, 0>},
    {Launch, "launches", "--launches", Value, "FILE", "Verify at the launches of a recorded run",
     [](ResolvedOptions &p, StringRef v) { return assign(p.launches, v); }, true},
    {Launch, "any-launch", "--any-launch", Switch, "", "Do not read launches from the host code",
     [](ResolvedOptions &p, StringRef v) {
       return readSwitch(p.settings.frontend.ignoresHostCode, v);
     }},

    {Checks, "checks", "--checks", Set, "KIND,KIND", checksHelp, readChecks},
    {Checks, "strict", "--strict", Switch, "", "Two writes of the same value race too",
     [](ResolvedOptions &p, StringRef v) { return readSwitch(p.settings.checks.strict, v); }},
    {Checks, "large-inputs", "--large-inputs", Switch, "", "Each open size may be up to 2^30",
     [](ResolvedOptions &p, StringRef v) { return readSwitch(p.settings.checks.largeInputs, v); }},
    {Checks, "only-intra-group", "--only-intra-group", Switch, "", "Ignore races between blocks",
     [](ResolvedOptions &p, StringRef v) {
       return readSwitch(p.settings.checks.onlyWithinBlocks, v);
     }},
    {Checks, "warp-sync", "--warp-sync", Value, "N", "Warps of N threads run in lock step",
     [](ResolvedOptions &p, StringRef v) {
       return readNumber(p.settings.checks.warpSize.emplace(), v, 1024);
     }},
    {Checks, "timeout", "--timeout", Value, "SECONDS",
     "Processor time for each kernel (default: 30)", readTimeout},

    {Hidden, "internal", "-X", Repeated, "NAME=VALUE", "Set a row of support/Limits.def",
     readLimit},

    {Run, "fail-on", "--fail-on", Value, "bug|unproved", "What fails the run (default: unproved)",
     readFailOn},
    {Run, "baseline", "--baseline", Value, "FILE", "Fail only on findings that are not in FILE",
     [](ResolvedOptions &p, StringRef v) { return assign(p.baseline, v); }, true},
    {Run, "jobs", "-j", Value, "N", "Workers (default: all cores)",
     [](ResolvedOptions &p, StringRef v) { return readNumber(p.resources.workers, v, 1024); }},
    {Run, "memory", "--memory", Value, "MB", "Memory for each worker (default: 4096)", readMemory},
    {Run, "cache-dir", "--cache-dir", Value, "DIR",
     "Where verdicts are stored (default: ~/.cache/gpuproof/verdicts)",
     [](ResolvedOptions &p, StringRef v) { return assign(p.resources.cacheFolder, v); }, true},
});

} // namespace

llvm::ArrayRef<Option> allOptions() { return optionTable; }

const Option *findOption(StringRef key) {
  const auto *found = std::ranges::find(optionTable, key, &Option::key);
  return found == optionTable.end() ? nullptr : found;
}

std::variant<Choice, std::string> choose(const Option &option, std::string value) {
  if (value.empty())
    return "the value is empty";
  ResolvedOptions scratch{.resources = {}};
  if (ValueError error = option.apply(scratch, value))
    return *error;
  return Choice{&option, std::move(value)};
}

std::vector<Choice> withoutOverridden(llvm::ArrayRef<Choice> choices) {
  std::vector<Choice> kept;
  for (const Choice &choice : choices) {
    if (choice.option->form != Repeated)
      std::erase_if(kept, [&](const Choice &earlier) { return earlier.option == choice.option; });
    kept.push_back(choice);
  }
  return kept;
}

ResolvedOptions resolve(llvm::ArrayRef<Choice> choices) {
  ResolvedOptions resolved;
  for (const Choice &choice : withoutOverridden(choices))
    choice.option->apply(resolved, choice.value);
  return resolved;
}

} // namespace gpuproof::engine
