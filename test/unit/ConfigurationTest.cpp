// What gpuproof.toml does to a run, and how a faulty one is refused.
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuproof::test {
namespace {

using report::ExitStatus;

/// Right only for blocks of up to SIZE threads.
constexpr const char *Tiled = R"(kernel void tiled(global int *out) {
  local int tile[SIZE];
  tile[get_local_id(0)] = 1;
}
)";

class Project : public ScratchFolder {
public:
  JsonRun run(const std::string &configuration, Arguments options = {}) const {
    write("gpuproof.toml", configuration);
    options.push_back(path());
    return runJson(options);
  }

  /// The files that a run would take, from the project's folder.
  Arguments files(Arguments arguments) const {
    arguments.emplace_back("--show-config");
    const TextRun shown = runText(arguments);
    CHECK(shown.errors.empty());
    Arguments names;
    for (llvm::StringRef line : llvm::split(shown.out, '\n'))
      if (line.consume_front(path() + "/"))
        names.push_back(line.str());
    return names;
  }
};

TEST_CASE_METHOD(Project, "options apply, and the command line overrides them") {
  write("src/a.cl", Tiled);
  const std::string configuration = "define = ['SIZE=8']\nblock = [16]\nchecks = ['bounds']\n";
  CHECK(run(configuration).status == ExitStatus::Bug);
  CHECK(run(configuration, {"--block=8"}).status == ExitStatus::Success);
  CHECK(run(configuration, {"-DSIZE=16"}).status == ExitStatus::Success);
  CHECK(run(configuration, {"--checks=race"}).status == ExitStatus::Success);
  CHECK(run(configuration, {"--no-config"}).status == ExitStatus::Error);
  CHECK(run("define = 'SIZE=8'").status == ExitStatus::Unproved);
  CHECK(run("define = 'SIZE=8'\nfail-on = 'bug'").status == ExitStatus::Success);
}

TEST_CASE_METHOD(Project, "paths start from the configuration's folder") {
  write("src/a.cl", std::string("#include <size.h>\n") + Tiled);
  write("my headers/size.h", "#define SIZE 1024\n");
  CHECK(run(GENERATE("include = ['my headers']", "compiler-arguments = ['-Imy headers']",
                     "compiler-arguments = ['-isystem', 'my headers']"))
            .status == ExitStatus::Success);
}

TEST_CASE_METHOD(Project, "the nearest file counts, alone") {
  write("src/a.cl", Tiled);
  write("src/gpuproof.toml", "define = 'SIZE=1024'");
  CHECK(run("define = 'SIZE=4'\nchecks = 'race'").report["kernels"][0]["checks"].size() > 1);
  const std::string named = write("other.toml", "define = 'SIZE=4'\nblock = 8");
  CHECK(run("", {"--config", named}).status == ExitStatus::Bug);
}

TEST_CASE_METHOD(Project, "sections apply to their files and kernels") {
  write("large/a.cl", Tiled);
  write("small/a.cl", Tiled);
  const JsonRun result = run(R"(
define = "SIZE=8"
[kernels]
tiled = ["block=16"]
absent = "requires n > 0"
[[files]]
paths = ["large/*.cl"]
define = "SIZE=16"
)");
  CHECK(result.report["kernels"][0]["verdict"] == "proved");
  CHECK(result.report["kernels"][1]["verdict"] == "bug");
}

TEST_CASE_METHOD(Project, "exclusions match as in .gitignore") {
  for (const char *name : {"a.cl", "gen/b.cl", "gen/deep/c.cu", "src/gen/d.cl", "src/e_test.cu",
                           "src/general.cl", ".hidden/f.cl"})
    write(name, "");
  auto without = [&](const std::string &pattern) {
    write("gpuproof.toml", "exclude = ['" + pattern + "']");
    return files({path()});
  };
  CHECK(without("gen/") == Arguments{"a.cl", "src/e_test.cu", "src/general.cl"});
  CHECK(without("/gen") == Arguments{"a.cl", "src/e_test.cu", "src/gen/d.cl", "src/general.cl"});
  CHECK(without("*.cl") == Arguments{"gen/deep/c.cu", "src/e_test.cu"});
  CHECK(without("src/**/*.cl") == Arguments{"a.cl", "gen/b.cl", "gen/deep/c.cu", "src/e_test.cu"});

  without("gen");
  CHECK(files({path() + "/gen"}) == Arguments{"gen/b.cl", "gen/deep/c.cu"});
  CHECK(files({path() + "/gen/b.cl"}) == Arguments{"gen/b.cl"});
  CHECK(files({path() + "/gen/b.cl", "--force-exclude"}).empty());
}

TEST_CASE_METHOD(Project, "shards share out the files, whatever their order") {
  const std::string a = write("a.cl", "");
  const std::string b = write("b.cl", "");
  const std::string c = write("c.cl", "kernel void k() {}");
  CHECK(files({"--shard=1/2", c, b, a}) == Arguments{"c.cl", "a.cl"});
  CHECK(files({"--shard=2/2", path()}) == Arguments{"b.cl"});
  CHECK(runJson({"--shard=4/4", path()}).status == ExitStatus::Success);
}

TEST_CASE_METHOD(Project, "a file as people save it reads as a clean one") {
  write("a.cl", Tiled);
  CHECK(run(GENERATE("\xEF\xBB\xBF"
                     "define = 'SIZE=8'\r\nblock = 16\r\n",
                     "# gr\xF6\xDF"
                     "e\ndefine='SIZE=8'\n\tblock = \"16\"  # \xE9"))
            .status == ExitStatus::Bug);
}

TEST_CASE_METHOD(Project, "a faulty file is one error that names the cause") {
  write("a.cl", Tiled);
  write("b.cl", Tiled);
  auto [configuration, message] = GENERATE(table<std::string, std::string>({
      {"\ntimout = 3", "unknown key 'timout'; did you mean 'timeout'?"},
      {"\ncolour = 3", "unknown key 'colour'"},
      {"[[files]]\nfrobnicate = 1", "unknown key 'frobnicate'"},
      {"\nstrict = 'yes'", "'strict' must be true or false"},
      {"\nblock = [0]", "block: '0' is not a list"},
      {"\ntimeout = [1, 2]", "'timeout' takes one value"},
      {"\nchecks = ['races']", "'races' is not one of"},
      {"global-size = 1\ngrid = 1", "exclude each other"},
      {"\nexclude = ['[a']", "'[a': "},
      {"\nkernels = 1", "'kernels' must be a table"},
      {"[kernels]\ntiled = [true]", "'tiled' takes strings"},
      {"\n[[files]]\nstrict = true", "needs 'paths'"},
      {"[[files]]\njobs = 2", "belongs at the top"},
      {"\nblock = ", "Error while parsing"},
  }));
  const JsonRun result = run(configuration);
  CAPTURE(result.report.dump());
  CHECK(result.status == ExitStatus::Error);
  REQUIRE(result.report["errors"].size() == 1);
  CHECK(
      llvm::StringRef(result.report["errors"][0]["message"].get<std::string>()).contains(message));
  CHECK(result.report["errors"][0]["line"] == 2);
}

TEST_CASE_METHOD(Project, "a file that is no configuration at all is refused") {
  write("a.cl", Tiled);
  std::string dotted;
  while (dotted.size() < 500'000)
    dotted += "a.";
  for (const std::string &text : {std::string("\xFF\xFEx\0=\0", 6), std::string(2 << 20, '#'),
                                  "x = " + std::string(100'000, '['), dotted + "a = 1"}) {
    const JsonRun result = run(text);
    CHECK(result.status == ExitStatus::Error);
    CHECK(result.report["errors"][0]["file"] == path() + "/gpuproof.toml");
  }
}

} // namespace
} // namespace gpuproof::test
