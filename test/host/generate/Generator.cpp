#include "test/host/generate/Generator.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::host_campaign {
namespace {

constexpr int RunsOfProgram = 4;

std::vector<Feature> allFeatures() {
  std::vector<Feature> all;
  for (const auto table : {valueFeatures, controlFeatures, callFeatures, objectFeatures,
                           memoryFeatures, libraryFeatures})
    llvm::append_range(all, table());
  return all;
}

bool needsInput(const Feature &feature) {
  return feature.need == Need::Input || feature.need == Need::InputAndCudaFile;
}

bool needsCudaFile(const Feature &feature) {
  return feature.need == Need::CudaFile || feature.need == Need::InputAndCudaFile;
}

} // namespace

std::vector<std::string> featureNames() {
  std::vector<std::string> names;
  for (const Feature &feature : allFeatures())
    names.emplace_back(feature.name);
  return names;
}

Program generate(uint64_t seed, const std::string &feature) {
  return Generator(seed, feature).run();
}

Generator::Generator(uint64_t seed, std::string only) : Writer(seed), only(std::move(only)) {}

Program Generator::run() && {
  program.isConstant = random.chance(30);
  featuresLeft = only.empty() ? random.between(1, 5) : 1;
  File mainFile = File::MainCuda;
  if (only.empty() && random.chance(15)) {
    mainFile = random.pick({File::MainCuda, File::MainCpp, File::MainCpp});
    program.files[File::Kernels];
    program.features.emplace_back("several-files");
  }
  outline(mainFile, 1, [&] {
    include("<stdlib.h>");
    scope.leave = "return 0;";
    block("int main(int argc, char **argv)", [&] {
      readCommandLine();
      for (int left = random.between(1, 2); left > 0; --left)
        declareBuffer(*this);
      while (featuresLeft > 0) {
        feature();
        if (featuresLeft == 0 || random.chance(50))
          launch(*this);
      }
      write("return 0;");
    });
  });

  for (int index = 0; index < (program.isConstant ? 1 : RunsOfProgram); ++index) {
    Run &run = program.runs.emplace_back(random.between(1, 1'000'000));
    for (const Range &range : llvm::ArrayRef(ranges).take_front(index == 0 ? 0 : ranges.size())) {
      const auto low = static_cast<int>(range.low);
      const auto high = static_cast<int>(range.high);
      run.arguments.push_back(
          std::to_string(random.chance(25) ? random.pick({low, high}) : random.between(low, high)));
    }
  }
  return std::move(*this).finish();
}

void Generator::readCommandLine() {
  for (int index = 1, count = random.between(1, 2); index <= count; ++index)
    withNewNames([&] {
      const auto range = random.pick<Range>({Count, Count, Threads, {0, 9}, {-50, 50}});
      if (program.isConstant) {
        write("int given@ = $0;", {constant(range)});
      } else {
        ranges.push_back(range);
        write(random.pick({"int given@ = argc > $0 ? atoi(argv[$0]) : $1;",
                           "int given@ = $1;\nif (argc > $0) given@ = atoi(argv[$0]);"}),
              {index, constant(range)});
        if (random.chance(75))
          write("if (given@ < $0 || given@ > $1) $2",
                {static_cast<int>(range.low), static_cast<int>(range.high),
                 random.pick({"return 1;", "exit(1);"})});
      }
      addValue("given@", range);
    });
}

void Generator::feature() {
  std::vector<Feature> fitting = allFeatures();
  llvm::erase_if(fitting, [&](const Feature &each) {
    return only.empty() ? program.isConstant && needsInput(each) : each.name != only;
  });
  const Feature chosen = random.pickByWeight(fitting);
  --featuresLeft;
  program.isConstant &= !needsInput(chosen);
  if (!llvm::is_contained(program.features, chosen.name))
    program.features.emplace_back(chosen.name);
  const auto writeChosen = [&] {
    needBuffer(*this);
    withNewNames([&] { chosen.write(*this); });
  };
  if (needsCudaFile(chosen) && !isCuda(scope.file))
    callHelper(*this, File::Kernels, 1, [&] {
      writeChosen();
      launch(*this);
    });
  else
    writeChosen();
}

void Generator::body() {
  if (featuresLeft > 0 && random.chance(60))
    feature();
  if (random.chance(30))
    assign();
  launch(*this);
}

void Generator::block(const std::string &head) {
  block(head, [&] { body(); });
}

void Generator::block(const std::string &head, Fill fill) {
  write(head + " {");
  nest(fill);
  write("}");
}

void Generator::loop(const std::string &head, int trips, Fill fill) {
  block(head, [&] {
    scope.repeats *= trips;
    fill();
  });
}

void Generator::assign() {
  if (hasBuffer(Buffer::Kind::Assignable) && random.chance(30))
    write("$0 = $1;", {buffer(Buffer::Kind::Assignable), buffer(Buffer::Kind::Lasting)});
  else if (const std::optional<Integer> target = variable())
    write("$0 = $1;",
          {*target,
           target->range.contains(target->type.range()) ? anyInteger() : within(target->range)});
}

} // namespace gpuproof::host_campaign
