#include "test/host/generate/Program.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::host_campaign {
namespace {

using llvm::formatv;
using llvm::StringRef;

/// The kernel of a launch is the word before its chevrons.
std::string withoutChevrons(StringRef line) {
  if (!line.contains("<<<"))
    return line.str();
  const auto [before, after] = line.split("<<<");
  const auto [sizes, arguments] = after.rsplit(">>>");
  const size_t kernel = before.rfind(' ') + 1;
  return formatv("{0}logging::chevrons({1}, {2}){3}", before.take_front(kernel),
                 before.drop_front(kernel), sizes, arguments);
}

/// It leaves no macro behind, and no name outside the program's namespace.
std::string nativeFile(const Program &program, File file) {
  std::string text;
  std::vector<std::string> macros = program.reusedNames;
  for (const std::string &name : program.reusedNames)
    text += formatv("#define {0} {0}InFile{1}\n", name, static_cast<int>(file));
  for (StringRef line : program.files.at(file)) {
    if (line.starts_with("#include"))
      continue;
    if (StringRef rest = line; rest.consume_front("#define "))
      macros.push_back(rest.substr(0, rest.find_first_of(" (")).str());
    line.consume_front("extern \"C\" ");
    if (line.consume_front("extern __shared__ "))
      text += formatv("static {0}[4];\n", line.split('[').first);
    else
      text += withoutChevrons(line) + "\n";
  }
  for (const std::string &macro : macros)
    text += "#undef " + macro + "\n";
  return text;
}

std::string nativeProgram(const Program &program) {
  std::string text;
  for (const File file : llvm::make_first_range(program.files))
    text += nativeFile(program, file);
  // Shrinking may have removed some.
  const auto isLeft = [&](const std::string &name) { return StringRef(text).contains(name); };
  std::string start = "int start(int argc, char **argv) {\n";
  for (const std::string &kernel : llvm::make_filter_range(program.kernels, isLeft))
    start += formatv("logging::addKernel(\"{0}\", {0});\n", kernel);
  for (const std::string &variable : llvm::make_filter_range(program.variables, isLeft))
    start += formatv("logging::addVariable(\"{0}\", &{0}, sizeof {0});\n", variable);
  return text + start + "return main(argc, argv);\n}\n";
}

} // namespace

const char *nameOf(File file) {
  switch (file) {
  case File::Header:
    return "common.h";
  case File::C:
    return "sizes.c";
  case File::Kernels:
    return "kernels.cu";
  case File::MainCuda:
    return "main.cu";
  case File::MainCpp:
    return "main.cpp";
  }
  llvm_unreachable("every file has a name");
}

int nestingOf(StringRef line) { return int{line.ends_with("{")} - int{line.starts_with("}")}; }

std::string print(const Lines &lines) {
  std::string text;
  int depth = 0;
  for (const std::string &line : lines) {
    text += std::string(static_cast<size_t>(2 * (depth - int{line.starts_with('}')})), ' ');
    text += line + "\n";
    depth += nestingOf(line);
  }
  return text;
}

std::string print(const Program &program) {
  std::string text;
  for (const auto &[file, lines] : program.files)
    text += formatv("// {0}\n{1}", nameOf(file), print(lines));
  return text;
}

std::string printNative(llvm::ArrayRef<Program> programs) {
  std::string text;
  std::string table = "int (*const logging::Programs[])(int, char **) = {\n";
  for (const auto [index, program] : llvm::enumerate(programs)) {
    const std::string name = "program" + std::to_string(index);
    text += "namespace " + name + " {\n" + nativeProgram(program) + "}\n";
    table += name + "::start,\n";
  }
  return text + table + "};\n";
}

} // namespace gpuproof::host_campaign
