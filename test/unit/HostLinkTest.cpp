// Tests how the files of host code are joined into programs.
#include "test/unit/Catch.h"
#include "test/unit/HostCode.h"

namespace gpuproof::test {
namespace {

const std::string &library() {
  static const std::string text = Declarations + std::string("void go(int b) { k<<<1, b>>>(0, other()); }");
  return text;
}

std::string program(const std::string &body) { return "void go(int); int main() {" + body + "}"; }

TEST_CASE("a launcher gets the arguments of a caller in another file") {
  CHECK(launchesIn({{"k.cu", library()}, {"main.cpp", program("go(8);")}}) == Launches{"1, 8"});
  CHECK(launchesIn(Sources{{"k.cu", library()}}) == Launches{Open});
}

TEST_CASE("a caller may be written in C") {
  CHECK(launchesIn({{"k.cu", "extern \"C\" void go(int);" + library()}, {"main.c", program("go(8);")}}) ==
        Launches{"1, 8"});
}

TEST_CASE("each main is a program of its own") {
  const std::string shared = Declarations + std::string("extern int size; void go() { k<<<1, size>>>(0, 1); }");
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

TEST_CASE("a static function is not another file's") {
  CHECK(launchesIn({{"k.cu", library()},
                    {"main.cpp", "int size(); void go(int); int main() { go(size()); }"},
                    {"size.cpp", "static int size() { return 8; } int use() { return size(); }"}}) ==
        Launches{Open});
}

TEST_CASE("a launcher that a header declares is also open") {
  frontend::Options options;
  options.unsavedFiles[canonicalPath("api.h")] = "void go(int);";
  CHECK(launchesIn({{"k.cu", "#include \"api.h\"" + library()}, {"main.cpp", program("go(8);")}}, options) ==
        Launches{"1, 8", Open});
}

TEST_CASE("a kernel may be launched from another file") {
  CHECK(launchesIn({{"k.cu", Declarations},
                    {"main.cu", "__global__ void k(int *, int); int main() { k<<<2, 8>>>(0, 3); }"}}) ==
        Launches{"2, 8; n == 3"});
}

} // namespace
} // namespace gpuproof::test
