// Tests what is particular to binary modules: damage, other environments and specialisation.
#include "frontend/Frontend.h"
#include "frontend/module/TranslatorInterface.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <sstream>

namespace gpuproof::test {
namespace {

using report::ExitStatus;

/// The stride is the specialisation constant 7, which is 1 unless it is given.
constexpr llvm::StringLiteral Strided = R"(
target triple = "spir64-unknown-unknown"

define spir_kernel void @strided(ptr addrspace(1) %out) {
  %stride = call spir_func i64 @_Z20__spirv_SpecConstantil(i32 7, i64 1)
  %t = call spir_func i64 @_Z13get_global_idj(i32 0)
  %i = mul i64 %t, %stride
  %element = getelementptr i64, ptr addrspace(1) %out, i64 %i
  store i64 %t, ptr addrspace(1) %element, align 8
  ret void
}

declare spir_func i64 @_Z20__spirv_SpecConstantil(i32, i64)
declare spir_func i64 @_Z13get_global_idj(i32)
)";

std::unique_ptr<llvm::Module> parsed(llvm::StringRef text, llvm::LLVMContext &context) {
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, error, context);
  REQUIRE(module != nullptr);
  return module;
}

std::string spirvOf(llvm::StringRef text) {
  llvm::LLVMContext context;
  std::ostringstream out;
  std::string error;
  REQUIRE(llvm::writeSpirv(parsed(text, context).get(), {}, out, error));
  return out.str();
}

std::string bitcodeOf(llvm::StringRef text) {
  llvm::LLVMContext context;
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  llvm::WriteBitcodeToFile(*parsed(text, context), out);
  return bytes;
}

std::string bytesOf(llvm::ArrayRef<uint32_t> words) {
  return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(uint32_t)};
}

TextRun runOn(const std::string &name, llvm::StringRef bytes) {
  const ScratchFolder folder;
  return runText({folder.write(name, bytes), "--block", "64", "--grid", "2"});
}

bool says(const TextRun &run, llvm::StringRef text) {
  UNSCOPED_INFO(run.out << run.errors);
  return llvm::StringRef(run.out + run.errors).contains(text);
}

TEST_CASE("SPIR-V is known by its magic number, in either byte order") {
  std::string bytes = spirvOf(Strided);
  const TextRun run = runOn("kernel.bin", bytes);
  CHECK(says(run, "proved: kernel 'strided'"));
  CHECK(says(run, "specialisation constants have their default values"));
  for (auto word = bytes.begin(); word != bytes.end(); word += 4)
    std::reverse(word, word + 4);
  CHECK(says(runOn("kernel.spv", bytes), "proved: kernel 'strided'"));
}

TEST_CASE("a specialisation constant takes the value that it is given") {
  constexpr uint64_t Stride = (uint64_t{1} << 32) + 5;
  const frontend::Translation translation =
      frontend::translate("recorded.spv", {.unsavedFiles = {{"recorded.spv", spirvOf(Strided)}},
                                           .specializationConstants = {{7, Stride}}});
  REQUIRE(translation.kernels.size() == 1);
  const ir::Kernel &kernel = translation.kernels.front();
  CHECK(llvm::any_of(kernel.values, [](const ir::Instruction &each) {
    return each.detail == ir::Detail(ir::Bits{Stride});
  }));
  CHECK(llvm::none_of(kernel.assumptions,
                      [](llvm::StringRef each) { return each.contains("specialisation"); }));
}

TEST_CASE("a shader is refused") {
  // OpCapability Shader, and OpMemoryModel Logical GLSL450.
  const TextRun run =
      runOn("shader.spv", bytesOf({0x07230203, 0x10000, 0, 1, 0, 0x20011, 1, 0x3000e, 0, 1}));
  CHECK(run.status == ExitStatus::Error);
  CHECK(says(run, "for Vulkan"));
}

TEST_CASE("a module that is cut off is an error") {
  for (const auto &[name, bytes] :
       {std::pair("cut.spv", spirvOf(Strided)), std::pair("cut.bc", bitcodeOf(Strided))})
    for (size_t length = 0; length < bytes.size(); length += 52) {
      CAPTURE(name, length);
      const TextRun run = runOn(name, bytes.substr(0, length));
      CHECK(run.status == ExitStatus::Error);
      CHECK_FALSE(says(run, "internal error"));
    }
}

TEST_CASE("SPIR-V that uses an undefined id is an error") {
  std::string bytes = spirvOf(Strided);
  // The pointer of the OpStore, which has five words.
  const size_t store = bytes.find(bytesOf({0x5003e}));
  REQUIRE(store != std::string::npos);
  bytes.replace(store + 4, 4, bytesOf({9999}));
  const TextRun run = runOn("damaged.spv", bytes);
  CHECK(run.status == ExitStatus::Error);
  CHECK(says(run, "the SPIR-V module is broken"));
}

TEST_CASE("the search of a folder leaves modules out") {
  const ScratchFolder folder;
  folder.write("source.cl", "__kernel void empty() {}");
  folder.write("built.spv", spirvOf(Strided));
  folder.write("built.ll", Strided);
  const JsonRun run = runJson({folder.path()});
  REQUIRE(run.report.at("kernels").size() == 1);
  CHECK(run.report.at("kernels").front().at("name") == "empty");
}

} // namespace
} // namespace gpuproof::test
