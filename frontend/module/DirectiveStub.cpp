#include "frontend/module/DirectiveStub.h"

#include "frontend/clang/Compile.h"
#include "frontend/lower/Lower.h"
#include "frontend/lower/Prepare.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

namespace gpuproof::frontend {
namespace {

constexpr const char *StubName = "__gpuproof_stub";
constexpr const char *StubPath = "<directives>";

/// Writes a kernel with the parameters of a signature, in what C and C++ have in common.
class StubWriter {
public:
  StubWriter(const ir::Kernel &signature, const llvm::Function &function)
      : signature(signature), function(function),
        isOpenCl(signature.target.language == ir::Language::OpenCL) {}

  std::string run() {
    std::vector<std::string> parameters;
    for (const ir::Object &object : signature.objects)
      if (!object.isArgument) {
        argument = parameters.size();
        parameters.push_back(parameterType(object.type) + " " + object.name);
      }
    return definitions + (isOpenCl ? "__kernel void " : "__global__ void ") + StubName + "(" +
           llvm::join(parameters, ", ") + ") {}\n";
  }

private:
  using Kind = ir::SourceType::Kind;

  std::string parameterType(ir::TypeId id) {
    const ir::SourceType &type = signature.types[id];
    if (const auto *opaque =
            llvm::dyn_cast<llvm::TargetExtType>(function.getArg(argument)->getType());
        opaque != nullptr && opaque->getName() == "spirv.Image")
      return imageType(*opaque);
    return type.kind == Kind::Array ? pointerTo(nameOf(type.element, 0)) : nameOf(id, 0);
  }

  /// The parameters of the type are the operands of `OpTypeImage`.
  static std::string imageType(const llvm::TargetExtType &image) {
    constexpr unsigned Dimension = 0;
    constexpr unsigned IsArrayed = 2;
    if (image.getNumIntParameters() <= IsArrayed || image.getIntParameter(Dimension) > 2)
      return "image1d_t";
    return "image" + std::to_string(image.getIntParameter(Dimension) + 1) +
           (image.getIntParameter(IsArrayed) != 0 ? "d_array_t" : "d_t");
  }

  std::string pointerTo(const std::string &element) const {
    return (isOpenCl ? "__global " : "") + element + " *";
  }

  /// `offset` is that of the value in the argument, if it lies there.
  std::string nameOf(ir::TypeId id, std::optional<uint64_t> offset) {
    const ir::SourceType &type = signature.types[id];
    switch (type.kind) {
    case Kind::Signed:
    case Kind::Unsigned:
    case Kind::Bool:
      return integerOf(type.bytes, type.kind == Kind::Signed);
    case Kind::Float:
      if (type.bytes == sizeof(float) || type.bytes == sizeof(double))
        return type.bytes == sizeof(float) ? "float" : "double";
      return integerOf(type.bytes, /*isSigned=*/false);
    case Kind::Pointer:
      if (const ir::Object *buffer = bufferAt(offset))
        return pointerTo(nameOf(signature.types[buffer->type].element, std::nullopt));
      return integerOf(type.bytes, /*isSigned=*/false);
    case Kind::Array:
      return define(nameOf(type.element, offset),
                    "[" +
                        std::to_string(type.bytes /
                                       std::max<uint64_t>(signature.types[type.element].bytes, 1)) +
                        "]");
    case Kind::Record:
      return define(recordOf(type, offset));
    }
    llvm_unreachable("every kind is handled");
  }

  static std::string integerOf(uint64_t bytes, bool isSigned) {
    const char *size = bytes == 1 ? "char" : bytes == 2 ? "short" : bytes == 4 ? "int" : "long";
    return std::string(isSigned ? "signed " : "unsigned ") + size;
  }

  /// Of the members of a union, only the first is kept.
  std::string recordOf(const ir::SourceType &type, std::optional<uint64_t> offset) {
    std::string members;
    uint64_t end = 0;
    const auto padTo = [&](uint64_t place) {
      if (place > end)
        members += "char " + freshName() + "[" + std::to_string(place - end) + "]; ";
    };
    for (const ir::SourceType::Field &field : type.fields) {
      const ir::SourceType &inner = signature.types[field.type];
      const bool isWide = inner.kind < Kind::Array && inner.bytes > sizeof(uint64_t);
      const bool isAnonymous = field.name.empty() && !inner.fields.empty();
      if (field.offset < end || inner.bytes == 0 || isWide || (field.name.empty() && !isAnonymous))
        continue;
      padTo(field.offset);
      const auto at = offset ? std::optional(*offset + field.offset) : std::nullopt;
      members += isAnonymous ? recordOf(inner, at) : nameOf(field.type, at) + " " + field.name;
      members += "; ";
      end = field.offset + inner.bytes;
    }
    padTo(std::max<uint64_t>(type.bytes, 1));
    return "struct __attribute__((packed)) { " + members + "}";
  }

  const ir::Object *bufferAt(std::optional<uint64_t> offset) const {
    for (const ir::Object &object : signature.objects)
      if (object.isArgument && object.place->index == argument && object.place->offset == offset)
        return &object;
    return nullptr;
  }

  std::string define(const std::string &type, const std::string &suffix = "") {
    const std::string name = freshName();
    definitions += "typedef " + type + " " + name + suffix + ";\n";
    return name;
  }

  std::string freshName() { return "__gpuproof_" + std::to_string(names++); }

  const ir::Kernel &signature;
  const llvm::Function &function;
  bool isOpenCl;
  std::string definitions;
  unsigned names = 0;
  /// The place of the parameter that is being written.
  unsigned argument = 0;
};

/// Of the compiler's arguments, only macros can bear on a directive.
std::vector<std::string> macrosAmong(llvm::ArrayRef<std::string> arguments) {
  std::vector<std::string> macros;
  while (!arguments.empty())
    if (const std::string &argument = arguments.consume_front(); argument.starts_with("-D"))
      macros.push_back(argument == "-D" && !arguments.empty() ? "-D" + arguments.consume_front()
                                                              : argument);
  return macros;
}

} // namespace

void addDirectiveStub(const DeviceCode &code, KernelSource &kernel, const Options &options,
                      std::vector<Diagnostic> &errors) {
  Options forStub{.compilerArguments = macrosAmong(options.compilerArguments),
                  .cudaArch = options.cudaArch,
                  .preconditions = options.preconditions,
                  .ignoresHostCode = true};
  for (const KernelDirective &directive : options.directives)
    if (namesKernel(directive.kernel, kernel.name) || directive.kernel == kernel.symbol)
      forStub.directives.push_back({StubName, directive.text, directive.origin});
  if (!kernel.obstacle.empty() || (forStub.directives.empty() && forStub.preconditions.empty()))
    return;
  // From that version on, a structure among the arguments may hold pointers.
  if (code.language == ir::Language::OpenCL)
    forStub.compilerArguments.emplace_back("-cl-std=CL3.0");
  forStub.unsavedFiles[StubPath] = StubWriter(lowerSignature(code, kernel), *kernel.function).run();

  Compilation stub = compile(StubPath, code.language, forStub);
  if (stub.errors.empty() && (stub.kernels.size() != 1 || stub.kernels.front().function == nullptr))
    stub.errors.push_back(
        {kernel.position, "cannot compile the directives of '" + kernel.name + "'"});
  for (Diagnostic &error : stub.errors) {
    if (error.position.file == StubPath)
      error = {kernel.position, "directives cannot be given for the parameters of '" + kernel.name +
                                    "': " + error.message};
    else if (llvm::StringRef(error.message).starts_with("use of undeclared identifier"))
      error.notes.push_back(
          {kernel.position,
           "the parameters of '" + kernel.name + "' are " +
               llvm::join(llvm::map_range(kernel.parameters, std::mem_fn(&ParameterSource::name)),
                          ", ")});
    errors.push_back(std::move(error));
  }
  if (!stub.errors.empty())
    return;
  for (Directive &directive : stub.directives)
    if (directive.kernel)
      directive.kernel = kernel.name;
  prepare(stub);
  kernel.directiveStub = std::make_shared<Compilation>(std::move(stub));
}

} // namespace gpuproof::frontend
