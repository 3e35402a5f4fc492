// Puts the initial value of a variable into bytes.
#include "frontend/host/ModuleBuilder.h"

#include "clang/AST/APValue.h"
#include "clang/AST/RecordLayout.h"

namespace gpuproof::frontend {
namespace {

constexpr uint64_t MaxImageBytes = 1 << 20;

class ImageWriter {
public:
  explicit ImageWriter(ModuleBuilder &builder) : builder(builder), ast(builder.ast) {}

  bool write(const clang::APValue &value, clang::QualType type, uint64_t at) {
    if (value.isInt())
      return writeBits(value.getInt().extOrTrunc(8 * sizeOf(ast, type)), at);
    if (value.isFloat())
      return writeBits(value.getFloat().bitcastToAPInt(), at);
    if (value.isLValue())
      return writePointer(value, at);
    if (value.isArray())
      return writeArray(value, ast.getAsArrayType(type)->getElementType(), at);
    if (value.isUnion())
      return value.getUnionField() == nullptr ||
             (!value.getUnionField()->isBitField() &&
              write(value.getUnionValue(), value.getUnionField()->getType(), at));
    return value.isStruct() ? writeRecord(value, *type->getAsRecordDecl(), at) : !value.hasValue();
  }

  host::Image image;

private:
  bool writeBits(const llvm::APInt &bits, uint64_t at) {
    const uint64_t bytes = bits.getBitWidth() / 8;
    if (bits.isZero() || at + bytes > MaxImageBytes)
      return bits.isZero();
    image.bytes.resize(std::max(image.bytes.size(), at + bytes));
    for (unsigned index = 0; index < bytes; ++index)
      image.bytes[at + index] = bits.extractBitsAsZExtValue(8, 8 * index);
    return true;
  }

  bool writePointer(const clang::APValue &value, uint64_t at) {
    const int64_t addend = value.getLValueOffset().getQuantity();
    if (!value.getLValueBase())
      return writeBits(llvm::APInt(64, addend, true), at);
    const auto *target = value.getLValueBase().dyn_cast<const clang::ValueDecl *>();
    if (const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(target))
      image.pointers.push_back({at, builder.symbolOf(function), addend});
    else if (const auto *variable = llvm::dyn_cast_or_null<clang::VarDecl>(target))
      image.pointers.push_back({at, builder.symbolOf(*variable), addend});
    else if (const auto *literal = llvm::dyn_cast_or_null<clang::StringLiteral>(
                 value.getLValueBase().dyn_cast<const clang::Expr *>()))
      image.pointers.push_back(pointerInto(*literal, at, addend));
    else
      return false;
    return true;
  }

  host::Image::Pointer pointerInto(const clang::StringLiteral &literal, uint64_t at,
                                   int64_t addend) {
    const std::optional<host::SymbolId> word = builder.wordOf(literal);
    return {at, word ? *word : builder.unknownText(), word ? addend : 0};
  }

  bool writeArray(const clang::APValue &value, clang::QualType element, uint64_t at) {
    const uint64_t stride = sizeOf(ast, element);
    for (unsigned index = 0; index < value.getArraySize(); ++index) {
      const bool isFiller = index >= value.getArrayInitializedElts();
      const auto before = std::pair(image.bytes.size(), image.pointers.size());
      if (!write(isFiller ? value.getArrayFiller() : value.getArrayInitializedElt(index), element,
                 at + (index * stride)))
        return false;
      if (isFiller && before == std::pair(image.bytes.size(), image.pointers.size()))
        break;
    }
    return true;
  }

  bool writeRecord(const clang::APValue &value, const clang::RecordDecl &record, uint64_t at) {
    if (const auto *derived = llvm::dyn_cast<clang::CXXRecordDecl>(&record)) {
      if (derived->isDynamicClass())
        return false;
      for (const auto [index, base] : llvm::enumerate(derived->bases()))
        if (!write(value.getStructBase(index), base.getType(),
                   at + offsetOfBase(*derived, *classOf(base.getType())).value_or(0)))
          return false;
    }
    return llvm::all_of(record.fields(), [&](const clang::FieldDecl *field) {
      return !field->isBitField() && write(value.getStructField(field->getFieldIndex()),
                                           field->getType(), at + (ast.getFieldOffset(field) / 8));
    });
  }

  ModuleBuilder &builder;
  const clang::ASTContext &ast;
};

} // namespace

std::optional<host::Image> imageOf(ModuleBuilder &builder, const clang::VarDecl &definition) {
  const clang::Expr *value = definition.getInit();
  if (value == nullptr)
    return builder.unparsed.spoil(definition) ? std::nullopt : std::optional(host::Image());
  if (value->containsErrors() || value->isValueDependent() ||
      sizeOf(builder.ast, definition.getType()) == 0)
    return std::nullopt;
  if (const auto *construction = llvm::dyn_cast<clang::CXXConstructExpr>(value);
      construction != nullptr && construction->getNumArgs() == 0 &&
      construction->getConstructor()->isTrivial())
    return host::Image();
  // A class that has a model is laid out as that says, and only its empty state is all zeros.
  const clang::APValue *result = definition.evaluateValue();
  ImageWriter writer(builder);
  if (result == nullptr || !writer.write(*result, definition.getType(), 0))
    return std::nullopt;
  return std::move(writer.image);
}

} // namespace gpuproof::frontend
