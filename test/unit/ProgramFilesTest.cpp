// Tests how the files of a program are found from their text.
#include "project/Project.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuproof::test {
namespace {

using Names = std::vector<std::string>;
using Files = std::map<std::string, std::string>;

const std::string launcher = "__global__ void k(int *p) {}\n"
                             "void launch(int *p, int n) { k<<<1, n>>>(p); }\n";
const std::string prototype = "void launch(int *, int count = 32);\n";

class Tree {
public:
  explicit Tree(const Files &files) {
    for (const auto &[name, text] : files)
      folder.write(name, text);
  }

  std::string pathOf(const std::string &name) const {
    return canonicalPath(folder.path() + "/" + name);
  }

  Names linkedWith(const std::string &name) {
    return namesOf(
        project.sourcesLinkedWith({.launchers = {pathOf(name)}, .compiled = {pathOf(name)}}));
  }
  Names definersOf(const std::string &callee, const std::string &caller) {
    return namesOf(project.sourcesLinkedWith(
        {.filesAndCallees = {{pathOf(caller), callee}}, .compiled = {pathOf(caller)}}));
  }
  Names affectedBy(const std::string &name) {
    return namesOf(project.launchersAffectedBy({pathOf(name)}));
  }
  /// Of each job of the one source that is linked with it.
  Names argumentsOfCallerOf(const std::string &name) {
    const auto sources =
        project.sourcesLinkedWith({.launchers = {pathOf(name)}, .compiled = {pathOf(name)}});
    REQUIRE(sources.size() == 1);
    Names all;
    for (const engine::Job &job : sources.front().jobs()) {
      CHECK(job.role == engine::Job::Role::Host);
      all.push_back(llvm::join(job.settings.frontend.compilerArguments, " "));
    }
    return all;
  }

  ScratchFolder folder;
  project::Project project{engine::Configurations(), {.roots = {folder.path()}}};

private:
  Names namesOf(const std::vector<project::Source> &sources) const {
    Names names;
    for (const project::Source &source : sources)
      names.push_back(std::filesystem::path(source.path).lexically_relative(folder.path()));
    return names;
  }
};

TEST_CASE("the callers of a launcher are found up to each main") {
  Tree tree({{"lib/k.cu", launcher},
             {"lib/k.h", prototype},
             {"lib/step.cc", "#include \"k.h\"\nvoid step() { launch(0); }"},
             {"lib/idle.cpp", "#include \"k.h\"\nvoid idle() {}"},
             {"app/main.cpp", "void step(), idle();\nint main() { step(); idle(); }"},
             {"test/main.c", "int main() { launch(0, 1); }"},
             {"tool/main.cpp", "void idle();\nint main() { int launch = 0; idle(); }"}});
  CHECK(tree.linkedWith("lib/k.cu") == Names{"app/main.cpp", "lib/step.cc", "test/main.c"});
}

TEST_CASE("a use is seen through each kind of definition") {
  const auto [header, use] = GENERATE(table<std::string, std::string>({
      {"inline void wrap() { launch(0); }", "int main() { wrap(); }"},
      {"#define WRAP(p) \\\n launch(p)", "int main() { WRAP(0); }"},
      {"template <class T, int N = (1 > 0)> void wrap(T t) { launch(t); }",
       "void f() { wrap(0); }"},
      {"struct A { A() : x{1}, y(2) { launch(0); } int x, y; };", "A global;"},
      {"struct A { ~A() { launch(0); } }; class B final : public A {};", "void f() { B b; }"},
      {"struct A { A(int) { launch(0); } }; struct B { A a{1}; };", "B b;"},
      {"struct A { A(int) { launch(0); } }; typedef A C; using D = C;", "static D d(size);"},
      {"struct A { void operator()() { launch(0); } };", "void f(A a) { a(); }"},
      {"struct A {}; inline A operator+(A a, const A &) { launch(0); }", "void f(A a) { a + a; }"},
      {"namespace a::b { struct A { public: void run() const { launch(0); } }; }",
       "void f() { get().run(); }"},
      {"", "void (*table[])(int *, int) = {nullptr, &launch};"},
      {"", "int first = 0, second = (launch(0), 1);"},
      {"", "namespace { auto f = [] { launch(0); }; }"},
      {"", "extern \"C\" {\nint FFT(void) noexcept(true) { launch(0); }\n}"},
      {"", "TEST(Suite, name) { launch(0); }"},
      {"", "EXPORT(int) __attribute__((cold)) f() try { launch(0); } catch (...) {}"},
      {"", "void launch(float *p, int n) { launch((int *)p, n); }"},
      {"", "#ifdef CPU\nvoid launch(int *p, int n) {}\n#endif\nint main() { launch(0); }"},
      {"", "#if A\nvoid f() { if (a) {\n#else\nvoid f() { if (b) {\n#endif\n} }\nint main() { "
           "launch(0); }"},
  }));
  CAPTURE(header, use);
  Files files{{"k.cu", launcher},
              {"k.h", prototype + header},
              {"idle.cpp", "#include \"k.h\"\nint idle() {}"}};
  files["use.cpp"] = "#include \"k.h\"\n" + use;
  CHECK(Tree(files).linkedWith("k.cu") == Names{"use.cpp"});
}

TEST_CASE("what only looks like a use costs no parse") {
  const std::string text =
      GENERATE("// launch(0)\nconst char *name = \"launch\";", "#define UNUSED launch(0)",
               "#if 0\nvoid f() { launch(0); }\n#endif",
               "void launch(int *const data, int size) {}\nvoid f() { launch(0); }");
  CAPTURE(text);
  CHECK(Tree({{"k.cu", launcher}, {"use.cpp", prototype + text}}).linkedWith("k.cu").empty());
}

TEST_CASE("a launcher is found however it is declared") {
  const auto [header, definition, use] = GENERATE(table<std::string, std::string, std::string>({
      {"struct A { A(int n); };", "A::A(int n) : size(n) { k<<<1, n>>>(); }", "A a(3);"},
      {"struct A { ~A(); };", "A::~A() { k << <1, 1>> >(); }", "A a;"},
      {"template <class T> struct A { void run(T); };",
       "template <class T> void A<T>::run(T) { k<<<1, 1>>>(); }\ntemplate struct A<int>;",
       "a.run(1);"},
      {"template <int> void run();", "template <> void run<1>() { k<<<1, 1>>>(); }", "run<1>();"},
      {"namespace n { void run(unsigned); }", "void n::run(uint) { k<<<1, 1>>>(); }", "n::run(1);"},
      {"DECLARE(run);", "DEFINE(run) { k<<<1, 1>>>(); }", "run();"},
      {"", "void run() { k<<<1, 1>>>(); }", "extern void run(); run();"},

      {"void k();", "", "cudaLaunchKernel((void *)k, 1, 1, 0, 0, 0);"},
      {"extern void (*run)();", "static void f() { k<<<1, 1>>>(); }\nvoid (*run)() = f;", "run();"},
  }));
  CAPTURE(definition);
  CHECK(Tree({{"a.h", header},
              {"k.cu", "#include \"a.h\"\n__global__ void k() {}\n" + definition},
              {"main.cpp", "#include \"a.h\"\nint main() { " + use + " }"}})
            .linkedWith("k.cu") == Names{"main.cpp"});
}

TEST_CASE("a virtual call reaches the overriders in any folder") {
  Tree tree({{"core/base.h", "struct Base { virtual void run(); };"},
             {"core/base.cpp", "#include \"base.h\"\nvoid Base::run() {}"},
             {"core/other.cpp",
              "#include \"base.h\"\nvoid launch(); struct Other { void run() { launch(); } };"},
             {"core/other.cu", "__global__ void o() {}\nvoid launch() { o<<<1, 1>>>(); }"},
             {"core/loop.cpp", "#include \"base.h\"\nvoid loop(Base &b) { b.run(); }"},
             {"gpu/k.cu", "#include <core/base.h>\n__global__ void k() {}\n"
                          "struct Gpu : Base { void run() override { k<<<1, 1>>>(); } };"}});
  CHECK(tree.linkedWith("gpu/k.cu") == Names{"core/loop.cpp"});
}

TEST_CASE("samples that share their names stay apart") {
  Files files;
  for (const std::string sample : {"a", "b", "c"}) {
    files[sample + "/gpu/k.cu"] = launcher;
    files[sample + "/main.cpp"] = prototype + "void runTest();\nint main() { runTest(); }\n"
                                              "void runTest() { launch(0); }";
  }
  files["single/all.cu"] = prototype + launcher + "int main() { launch(0); }";
  Tree tree(files);
  CHECK(tree.linkedWith("b/gpu/k.cu") == Names{"b/main.cpp"});
  CHECK(tree.linkedWith("single/all.cu").empty());
  CHECK(tree.affectedBy("c/main.cpp") == Names{"c/gpu/k.cu"});
}

TEST_CASE("a tie links to all, and a static function to none") {
  Tree tree(
      {{"x/k.cu", launcher},
       {"y/k.cu", launcher},
       {"z/k.cu", "__global__ void k() {}\nstatic void launch(int *, int) { k<<<1, 1>>>(); }"},
       {"main.cpp", prototype + "int main() { launch(0); }"}});
  CHECK(tree.linkedWith("x/k.cu") == Names{"main.cpp", "y/k.cu"});
  CHECK(tree.linkedWith("z/k.cu").empty());
}

TEST_CASE("a file with main is reached only from its own program") {
  Tree tree({{"main.cu", launcher + "void loop();\nint main() { loop(); }"},
             {"loop.cpp", prototype + "void loop() { launch(0); }"},
             {"other.cpp", prototype + "void other() { launch(0); }"}});
  CHECK(tree.linkedWith("main.cu") == Names{"loop.cpp"});
}

const Files program{
    {"main.cpp", prototype + "void fill(), log(); int size();\n"
                             "int main() { fill(); log(); launch(0, size()); }"},
    {"k.cu", launcher},
    {"fill.cpp", "void fillOnDevice();\nvoid fill() { fillOnDevice(); }"},
    {"fill.cu", "__global__ void f() {}\nvoid fillOnDevice() { f<<<1, 1>>>(); }"},
    {"log.cpp", "void log() {}"},
    {"size.h", "struct Config { Config(); }; extern int limit;"},
    {"size.cpp", "#include \"size.h\"\nint size() { Config c; int n = limit; return n; }"},
    {"config.cpp", "#include \"size.h\"\nConfig::Config() {}"},
    {"limit.c", "int limit = 3;"},
    {"n.cpp", "int n;"}};

TEST_CASE("the other launching files of a program come along, and callees only if asked for") {
  Tree tree(program);
  CHECK(tree.linkedWith("k.cu") == Names{"fill.cpp", "fill.cu", "main.cpp"});
  CHECK(tree.definersOf("size", "main.cpp") == Names{"config.cpp", "limit.c", "size.cpp"});
  CHECK(tree.definersOf("absent", "main.cpp").empty());
}

TEST_CASE("a change affects the launches that it calls or is called for") {
  Tree tree(program);
  for (const char *name : {"main.cpp", "limit.c", "size.h"})
    CHECK(tree.affectedBy(name) == Names{"fill.cu", "k.cu"});
  CHECK(tree.affectedBy("k.cu") == Names{"k.cu"});
  CHECK(tree.affectedBy("n.cpp").empty());
}

TEST_CASE("an update takes the place of the text that was read") {
  Tree tree({{"k.cu", launcher}, {"k.h", prototype}, {"main.cpp", "int main() {}"}});
  const std::string main = tree.pathOf("main.cpp");
  CHECK(tree.linkedWith("k.cu").empty());
  CHECK(tree.project.update(main, "#include \"k.h\"\nint main() { launch(0); }"));
  CHECK_FALSE(tree.project.update(main, "#include \"k.h\"\nint main() { launch(0, 64); }"));
  CHECK(tree.linkedWith("k.cu") == Names{"main.cpp"});
  CHECK(tree.project.update(main, std::nullopt));
  CHECK(tree.linkedWith("k.cu").empty());
}

TEST_CASE("host code has its own command, or else the settings of a CUDA file in its place") {
  const auto [name, command, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"main.cpp", "g++ -DOWN -std=c++20 -fPIC -Wall -MD -o main.o -c", "-DOWN -std=c++20"},
      {"main.c", "gcc -DOWN -std=c99", "-DOWN"},
      {"main.cpp", "cd x && g++ -DOWN", "-U__CUDACC_EXTENDED_LAMBDA__ -DCUDA -std=c++20 -DKEY"},
      {"main.c", "", "-U__CUDACC_EXTENDED_LAMBDA__ -DCUDA -DKEY"},
  }));
  nlohmann::json commands{
      {{"directory", "."},
       {"file", "k.cu"},
       {"command",
        "nvcc -x cu -DCUDA -std=c++20 -gencode arch=compute_75,code=sm_75 -arch=sm_80"}}};
  if (!command.empty())
    commands.push_back({{"directory", "."}, {"file", name}, {"command", command}});
  Tree tree(
      {{"k.cu", launcher},
       {name, prototype + "int main() { launch(0, 1); }"},
       {"compile_commands.json", commands.dump()},
       {"gpuproof.toml", "compile-commands = '.'\n[[files]]\npaths = ['*.cu']\ndefine = ['KEY']"}});
  CHECK(tree.argumentsOfCallerOf("k.cu") == Names{expected});
}

TEST_CASE("any text has an outline") {
  const std::string whole =
      "namespace n { template <class T> struct A : B<T> { A() : x{1} {} "
      "operator int() const; } a, *b = f(1);\n#if X\nvoid A<int>::f(int = 1) {"
      "\n#else\n) ] }\n#endif\nextern int y; } M(x) { } }";
  for (size_t first = 0; first < whole.size(); ++first)
    for (size_t length = 1; first + length <= whole.size(); ++length)
      REQUIRE(frontend::outlineOf(whole.substr(first, length), false).entities.size() <= length);
  CHECK(frontend::outlineOf(std::string(1'000'000, '{'), false).entities.size() == 1);
}

} // namespace
} // namespace gpuproof::test
