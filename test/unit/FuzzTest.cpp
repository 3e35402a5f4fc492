// Feeds mutated text to the parsers of directives, launch shapes and inline PTX.
//
// `UnitTests [long]` runs many more rounds.
#include "engine/Shape.h"
#include "frontend/Frontend.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <random>

namespace gpuproof {
namespace {

using Texts = std::vector<std::string>;

class Mutator {
public:
  Mutator(Texts samples, Texts words) : samples(std::move(samples)), words(std::move(words)) {}

  std::string next() {
    std::string text = pick(samples);
    for (size_t left = 1 + below(3); left > 0; --left) {
      const size_t at = below(text.size() + 1);
      const size_t length = below(5);
      const std::string &other = pick(samples);
      const Texts insertions{"", pick(words), pick(words), other.substr(below(other.size())),
                             std::string(1, static_cast<char>(1 + below(255)))};
      text.replace(at, length, pick(insertions));
    }
    return text;
  }

private:
  size_t below(size_t bound) { return random() % bound; }
  const std::string &pick(const Texts &texts) { return texts[below(texts.size())]; }

  Texts samples;
  Texts words;
  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed): every run is to be the same.
};

std::vector<std::string> unsupportedIn(const ir::Kernel &kernel) {
  std::vector<std::string> constructs;
  for (const ir::Instruction &instruction : kernel.values)
    if (instruction.opcode == ir::Opcode::Unsupported)
      constructs.push_back(constructOf(instruction));
  return constructs;
}

/// The answer is never silence. Kernels are well formed, and errors say something.
frontend::Translation translateSoundly(const std::string &path, const std::string &text,
                                       frontend::Options options = {}) {
  options.unsavedFiles[path] = text;
  frontend::Translation translation = frontend::translate(path, options);
  REQUIRE(!(translation.errors.empty() && translation.kernels.empty()));
  for (const Diagnostic &error : translation.errors) {
    CHECK(!error.message.empty());
    CHECK(!error.position.file.empty());
  }
  for (const ir::Kernel &kernel : translation.kernels)
    for (const llvm::StringRef construct : unsupportedIn(kernel))
      CHECK(!construct.contains("translated wrongly"));
  return translation;
}

void fuzzDirectives(unsigned rounds) {
  Mutator mutator({"block=16,N grid=any,2", "requires n % 32 == 0 && p[0] < n", "extent p[n * 2]",
                   "extent v.rows[1][n]", "alias p, q", "distinct p", "sorted q", "covers p",
                   "nowrap p q", "instantiate k<4>", "assert n > (1 ? 2 : 3)", "assume q[n] != 'a'",
                   "allow race -- why"},
                  {"(",      ")",       "[",    "]",        "{",
                   "}",      "<",       ">",    ",",        "=",
                   ".",      "::",      "\"",   "'",        "\\",
                   "#",      "/*",      "//",   "--",       " ",
                   "any",    "0",       "-1",   "1e9",      "18446744073709551616",
                   "sizeof", "_Pragma", "R\"(", "__LINE__", "F(",
                   "é"});
  unsigned accepted = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    const std::string directive = mutator.next();
    const std::string comment = "// gpuproof: " + directive + " \n";
    enum Place : uint8_t { Above, Inside, Outside };
    const unsigned place = round % 3;
    const bool isCuda = round % 2 == 0;
    const std::string source =
        std::string("#define N 4\n#define F(x) x\nstruct V { GLOBAL int *rows[2]; };\n") +
        (place == Above ? comment : "") + (isCuda ? "template <int M> __global__" : "kernel") +
        " void k(GLOBAL int *p, GLOBAL int *q, struct V v, int n) {\n" +
        (place == Inside ? comment : "") + "p[0] = n;\n}\n" + (isCuda ? "auto use = k<1>;" : "");
    frontend::Options options{.compilerArguments = {isCuda ? "-DGLOBAL=" : "-DGLOBAL=global"}};
    if (place == Outside)
      options.directives.push_back({"k", directive, {"gpuproof.toml", 1, 1}});
    INFO(directive << "\n" << source);
    accepted += translateSoundly(isCuda ? "k.cu" : "k.cl", source, options).errors.empty() ? 1 : 0;
  }
  CHECK(accepted > 0);
}

void fuzzAssembly(unsigned rounds) {
  Mutator mutator(
      {"add.u32 %0, %1, 1;", "mov.u32 %0, %%tid.x;", "mov.u32 %0, %%laneid;", "trap;",
       "{ mov.b32 {%0, %1}, 0x1; shl.b32 %0, %1, -2; }", "bar.sync 0;",
       "{ .reg .pred p; L: setp.lt.s32 p, %1, 4; @p bra M; @!p bra L; M: selp.b32 %0, 1, 0, p; }",
       "{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%1], 0; @!p bra L; }",
       "cp.async.ca.shared.global [%1 + 4], [%1], 4, %1; cp.async.wait_group 0;",
       "atom.cas.b32 %0, [%1], %1, 2; ld.v2.u16 {%0, _}, [%1];",
       "shfl.sync.up.b32 %0|_, %1, 1, 0, -1; vote.sync.ballot.b32 %0, !%1, -1;"},
      {";",  ",", "{", "}",  ".",  "%", "%%", "%0",  "%9", "$",
       "$0", "-", " ", "\n", "@p", "[", "//", ".cc", ".w", "%%ctaid"});
  unsigned accepted = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    const bool exits = round % 2 == 0;
    std::string literal;
    llvm::raw_string_ostream(literal).write_escaped(mutator.next() + (exits ? "\n; exit;" : ""));
    INFO(literal);
    const frontend::Translation translation =
        translateSoundly("k.cu", "__global__ void k(int *p, int n) { asm volatile(\"" + literal +
                                     R"(" : "=r"(n) : "r"(n)); *p = n; })");
    for (const ir::Kernel &kernel : translation.kernels) {
      CHECK((!exits || !unsupportedIn(kernel).empty()));
      accepted += unsupportedIn(kernel).empty() ? 1 : 0;
    }
  }
  CHECK(accepted > 0);
}

void fuzzShapes(unsigned rounds) {
  Mutator mutator({"16", "16,any", "[16,*]", "1, 2, 3"},
                  {",", "[", "]", "*", "any", "0", "-", " ", "18446744073709551616"});
  unsigned accepted = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    const std::string text = mutator.next();
    const auto parsed = engine::parseShape(text, 1);
    if (!parsed)
      continue;
    ++accepted;
    INFO(text);
    const auto entries = llvm::to_vector(llvm::split(llvm::StringRef(text).trim("[]"), ','));
    REQUIRE(parsed->dimensions == entries.size());
    for (const auto [entry, size] : llvm::zip(entries, parsed->shape))
      CHECK((size ? *size > 0 && entry.trim().ltrim('0') == std::to_string(*size)
                  : entry.trim() == "any" || entry.trim() == "*"));
  }
  CHECK(accepted > 0);
}

TEST_CASE("a mutated directive is read or refused") { fuzzDirectives(150); }
TEST_CASE("mutated assembly never hides a store") { fuzzAssembly(80); }
TEST_CASE("a mutated shape is read as it is written, or refused") { fuzzShapes(5000); }

TEST_CASE("the parsers survive a long run", "[.long]") {
  fuzzShapes(1'000'000);
  fuzzAssembly(2000);
  fuzzDirectives(8000);
}

} // namespace
} // namespace gpuproof
