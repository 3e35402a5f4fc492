#include "test/unit/HostCode.h"

#include "engine/HostPrograms.h"
#include "query/Specialize.h"
#include "test/unit/Catch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::test {
namespace {

std::string describe(const std::optional<ir::Shape> &shape) {
  std::vector<std::string> sizes;
  for (const std::optional<uint64_t> size : shape.value_or(ir::Shape()))
    sizes.push_back(size ? std::to_string(*size) : "any");
  while (sizes.size() > 1 && sizes.back() == "1")
    sizes.pop_back();
  return shape ? llvm::join(sizes, "x") : "-";
}

std::string describe(const query::Query &query) {
  if (query.launch.sites.empty())
    return "unread";
  std::string line = describe(query.launch.sizes.grid) + ", " + describe(query.launch.sizes.block);
  for (const ir::Instruction &instruction : specialize(query).values)
    if (const auto *fact = std::get_if<ir::Precondition>(&instruction.detail);
        fact != nullptr && fact->origin == ir::Origin::Host && fact->text != "'out' is null")
      line += "; " + fact->text;
  return line;
}

} // namespace

std::vector<frontend::Translation> translateTexts(const Sources &sources,
                                                  frontend::Options options) {
  for (const auto &[name, text] : sources)
    options.unsavedFiles[canonicalPath(name)] = text;
  std::vector<frontend::Translation> translations(sources.size());
  std::vector<engine::CompiledFile> files;
  for (const auto [source, translation] : llvm::zip_equal(sources, translations)) {
    const std::string path = canonicalPath(source.first);
    translation = path.ends_with(".cu") ? frontend::translate(path, options)
                                        : frontend::translateHostFile(path, options);
    INFO((translation.errors.empty() ? "" : translation.errors[0].message));
    REQUIRE(translation.errors.empty());
    files.push_back({path, &options, &translation});
  }
  engine::readLaunches(files);
  return translations;
}

Launches launchesIn(const Sources &sources, const frontend::Options &options) {
  Launches launches;
  for (const frontend::Translation &translation : translateTexts(sources, options))
    for (const auto &[kernel, known] : llvm::zip_equal(translation.kernels, translation.launches))
      if (kernel.definition != ir::Definition::Declaration)
        for (const query::Query &query : query::QuerySet(query::makeQuery(kernel), known).queries())
          launches.push_back(describe(query));
  llvm::sort(launches);
  return launches;
}

Launches launchesIn(const std::string &text, const frontend::Options &options) {
  return launchesIn(Sources{{"launch.cu", text}}, options);
}

std::string read(const std::string &host, const frontend::Options &options) {
  return llvm::join(launchesIn(Declarations + host, options), " | ");
}

std::string readBody(const std::string &body, const frontend::Options &options) {
  return read("void run(int *p, int n) {\n" + body + "\n}", options);
}

std::string blockAfter(const std::string &code, const std::string &before) {
  return read(before + "\nvoid run(int *p, int n) {\nint b = 64;\n" + code +
              "\nk<<<1, b>>>(p, n);\n}");
}

} // namespace gpuproof::test
