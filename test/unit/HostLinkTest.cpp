// Tests how the files of host code are joined into programs.
#include "test/unit/Catch.h"
#include "test/unit/HostCode.h"

namespace gpuproof::test {
namespace {

const std::string &library() {
  static const std::string text =
      Declarations + std::string("void go(int b) { k<<<1, b>>>(0, other()); }");
  return text;
}

std::string program(const std::string &body) { return "void go(int); int main() {" + body + "}"; }

TEST_CASE("a launcher gets the arguments of a caller in another file") {
  CHECK(launchesIn({{"k.cu", library()}, {"main.cpp", program("go(8);")}}) == Launches{"1, 8"});
  CHECK(launchesIn(Sources{{"k.cu", library()}}) == Launches{Open});
}

TEST_CASE("a caller may be written in C") {
  CHECK(launchesIn({{"k.cu", "extern \"C\" void go(int);" + library()},
                    {"main.c", program("go(8);")}}) == Launches{"1, 8"});
}

TEST_CASE("each main is a program of its own") {
  const std::string shared =
      Declarations + std::string("extern int size; void go() { k<<<1, size>>>(0, 1); }");
  CHECK(launchesIn({{"k.cu", shared},
                    {"a.cpp", "int size = 8; void go(); int main() { go(); }"},
                    {"b.cpp", "int size = 9; void go(); int main() { go(); }"}}) ==
        Launches{"1, 8; n == 1", "1, 9; n == 1"});
}

TEST_CASE("a call goes to the nearest definitions") {
  const Sources program{{"k.cu", library()},
                        {"a/main.cpp", "int size(); void go(int); int main() { go(size()); }"},
                        {"b/size.cpp", "int size() { return 9; }"}};
  const auto with = [&](const std::string &name) {
    Sources all = program;
    all.emplace_back(name, "int size() { return 8; }");
    return launchesIn(all);
  };
  CHECK(with("a/size.cpp") == Launches{"1, 8"});
  CHECK(with("c/size.cpp") == Launches{"1, 8", "1, 9"});
}

TEST_CASE("a function of the program may be named as a library's") {
  CHECK(launchesIn({{"k.cu", library() + "extern \"C\" void cudaGo(int b) { go(b); }"},
                    {"main.cpp", "extern \"C\" void cudaGo(int); int main() { cudaGo(8); }"}}) ==
        Launches{"1, 8"});
}

TEST_CASE("a declaration that does not compile may lead to any launcher that it names") {
  const std::string warm = library() + "void warm() { go(8); }";
  const std::string caller = GENERATE("void go(int); TEST(A, B) { go(9); } int main() { warm(); }",
                                      "void go(missing); int main() { warm(); go(9); }");
  CHECK(llvm::is_contained(launchesIn({{"k.cu", warm}, {"main.cpp", "void warm();" + caller}}),
                           Open));
}

TEST_CASE("a kernel of another file may write a variable of the device") {
  const std::string reader =
      Declarations + std::string("__device__ int size = 3; void grow(); int main() { int b; grow();"
                                 "cudaMemcpyFromSymbol(&b, size, 4); k<<<1, b>>>(0, 1); }");
  const std::string writer =
      GENERATE("size = 9;", "struct T { int id; __device__ T() : id(size++) {} } t;");
  CHECK(launchesIn({{"main.cu", reader},
                    {"grow.cu", "extern __device__ int size; __global__ void g() {" + writer +
                                    "} void grow() { g<<<2, 2>>>(); }"}}) ==
        Launches{"1, any; n == 1", "2, 2"});
}

TEST_CASE("a static function is not another file's") {
  CHECK(
      launchesIn({{"k.cu", library()},
                  {"main.cpp", "int size(); void go(int); int main() { go(size()); }"},
                  {"size.cpp", "static int size() { return 8; } int use() { return size(); }"}}) ==
      Launches{Open});
}

TEST_CASE("a launcher that a header declares is also open") {
  frontend::Options options;
  options.unsavedFiles[canonicalPath("api.h")] = "void go(int);";
  CHECK(launchesIn({{"k.cu", "#include \"api.h\"" + library()}, {"main.cpp", program("go(8);")}},
                   options) == Launches{"1, 8", Open});
}

TEST_CASE("a kernel may be launched from another file") {
  CHECK(launchesIn(
            {{"k.cu", Declarations},
             {"main.cu", "__global__ void k(int *, int); int main() { k<<<2, 8>>>(0, 3); }"}}) ==
        Launches{"2, 8; n == 3"});
}

} // namespace
} // namespace gpuproof::test
