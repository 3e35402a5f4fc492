// The part of the observer that knows what each program was built from.
#include "layer/MacroProbe.h"
#include "layer/Observer.h"

namespace gpuproof::layer {
namespace {

using recording::NoSource;

std::shared_ptr<BuildState> share(journal::Build build) {
  return std::make_shared<BuildState>(BuildState{std::move(build)});
}

bool isReserved(std::string_view name) { return name.starts_with("__") || name.starts_with("cl_"); }

} // namespace

void Observer::addProgram(cl_program program, Code code) {
  auto shared = std::make_shared<const Code>(std::move(code));
  const std::scoped_lock lock(mutex);
  programs[program] = {std::move(shared)};
}

void Observer::setConstant(cl_program program, uint32_t id, recording::Bytes value) {
  Code code = *stateOf(program).code;
  if (auto *spirv = std::get_if<recording::Spirv>(&code))
    spirv->constants[id] = std::move(value);
  const std::scoped_lock lock(mutex);
  programs[program].code = std::make_shared<const Code>(std::move(code));
}

Builds Observer::build(cl_program program, std::span<const cl_device_id> devices,
                       const char *options, const EmbeddedHeaders &headers) {
  const auto [code, old] = stateOf(program);
  // Options do not change a binary.
  if (std::holds_alternative<NoSource>(*code))
    return old;
  const auto all = queryList<cl_device_id>(next().clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  const std::vector<std::string> words = splitOptions(options ? options : "");
  Builds builds = old;
  for (cl_device_id device : devices.empty() ? std::span(all) : devices) {
    // With no text there is nothing to include, and the folders are dropped.
    const auto *source = std::get_if<recording::Source>(code.get());
    SourceUnit unit = gatherUnit(source ? source->text : "", words, headers);
    if (source)
      addMacros(program, device, unit);
    cl_device_id root = rootOf(next(), device);
    builds[root] =
        share({describeDevice(next(), root),
               {{source ? Code(std::move(unit.source)) : *code, std::move(unit.options)}}});
  }
  setBuilds(program, std::move(builds));
  return old;
}

Builds Observer::link(cl_context context, std::span<const cl_device_id> devices,
                      const char *options, std::span<const cl_program> inputs) {
  const auto all = queryList<cl_device_id>(next().clGetContextInfo, context, CL_CONTEXT_DEVICES);
  Builds builds;
  for (cl_device_id device : devices.empty() ? std::span(all) : devices) {
    cl_device_id root = rootOf(next(), device);
    journal::Build linked{describeDevice(next(), root), {}, splitOptions(options ? options : "")};
    for (cl_program input : inputs) {
      const std::shared_ptr<BuildState> part = buildOf(stateOf(input), root);
      std::ranges::copy(part->build.units, std::back_inserter(linked.units));
    }
    builds[root] = share(std::move(linked));
  }
  return builds;
}

void Observer::setBuilds(cl_program program, Builds builds) {
  const std::scoped_lock lock(mutex);
  programs[program].builds = std::move(builds);
}

std::string Observer::sourceOf(cl_program program) {
  const std::shared_ptr<const Code> code = stateOf(program).code;
  const auto *source = std::get_if<recording::Source>(code.get());
  return source ? source->text : "";
}

void Observer::addBinaries(cl_program program, std::span<const unsigned char *const> binaries) {
  const auto get = next().clGetProgramInfo;
  const auto devices = queryList<cl_device_id>(get, program, CL_PROGRAM_DEVICES);
  const auto sizes = queryList<size_t>(get, program, CL_PROGRAM_BINARY_SIZES);
  const Builds builds = stateOf(program).builds;
  for (size_t index = 0; index < std::min({binaries.size(), devices.size(), sizes.size()});
       ++index) {
    const auto build = builds.find(rootOf(next(), devices[index]));
    if (build != builds.end() && binaries[index] && sizes[index] > 0)
      writer.store(
          JournalWriter::keyOf({reinterpret_cast<const char *>(binaries[index]), sizes[index]}),
          journal::BinaryItem{build->second->build});
  }
}

std::shared_ptr<BuildState> Observer::findBinary(std::string_view binary) const {
  auto item = writer.load<journal::BinaryItem>(JournalWriter::keyOf(binary));
  return item ? share(std::move(item->build)) : nullptr;
}

Observer::ProgramState Observer::stateOf(cl_program program) {
  const std::scoped_lock lock(mutex);
  ProgramState &state = programs[program];
  if (!state.code)
    state.code = std::make_shared<const Code>(NoSource{NoSource::Cause::Unseen});
  return state;
}

std::shared_ptr<BuildState> Observer::buildOf(const ProgramState &program,
                                              cl_device_id root) const {
  if (const auto build = program.builds.find(root); build != program.builds.end())
    return build->second;
  const auto *absent = std::get_if<NoSource>(program.code.get());
  return share(
      {describeDevice(next(), root), {{absent ? *absent : NoSource{NoSource::Cause::Unseen}}}});
}

void Observer::addMacros(cl_program program, cl_device_id device, SourceUnit &unit) {
  std::string options;
  for (const std::string &option : unit.options)
    if (option.starts_with("-cl-"))
      options.append(option).append(" ");
  unit.testedNames.insert("__OPENCL_C_VERSION__");

  std::unique_lock lock(mutex);
  CompilerMacros &compiler = compilers[{device, options}];
  std::set<std::string> fresh;
  std::ranges::set_difference(unit.testedNames, compiler.asked, std::inserter(fresh, fresh.end()));
  if (!fresh.empty() && !compiler.hasFailed && !isForked) {
    lock.unlock();
    auto *context = query<cl_context>(next().clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    std::optional<recording::Macros> defined = probeMacros(next(), context, device, options, fresh);
    lock.lock();
    compiler.hasFailed = !defined;
    if (defined) {
      compiler.defined.merge(*defined);
      compiler.asked.merge(fresh);
    }
  }
  for (const std::string &name : unit.testedNames) {
    const auto macro = compiler.defined.find(name);
    if (macro != compiler.defined.end() && isPortable(macro->second))
      unit.source.predefined.insert(*macro);
    else if (macro == compiler.defined.end() && compiler.asked.contains(name) && isReserved(name))
      unit.source.undefined.push_back(name);
  }
}

} // namespace gpuproof::layer
