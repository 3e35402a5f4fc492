#include "frontend/SourceScan.h"

#include "frontend/RawTokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;

/// Follows a declaration from a kernel keyword to its body.
class KernelHead {
public:
  bool isOpen() const { return state != State::Outside; }
  /// In CUDA `kernel` is an ordinary name, so only a `void` after it makes it a keyword.
  void open(llvm::StringRef keyword) {
    *this = {};
    state = keyword == "kernel" ? State::AwaitsVoid : State::InHead;
  }

  /// The kernel's name, if `token` opens its body.
  std::optional<SourceScan::Name> advance(const clang::Token &token, SourceScan::Name word) {
    if (!isOpen())
      return std::nullopt;
    if (token.is(tok::l_paren) && parentheses++ == 0 && angles == 0 && !last.text.starts_with("__"))
      name = last;
    else if (token.is(tok::r_paren))
      --parentheses;
    if (parentheses > 0)
      return std::nullopt;
    if (word.text == "void")
      state = State::InHead;
    else if (!word.text.empty() && angles == 0)
      last = std::move(word);
    else if (token.isOneOf(tok::less, tok::greater, tok::greatergreater))
      angles += token.is(tok::less) ? 1 : -static_cast<int>(token.getLength());
    if (parentheses == 0 && !token.isOneOf(tok::l_brace, tok::r_brace, tok::semi, tok::equal))
      return std::nullopt;
    const bool isBody = std::exchange(state, State::Outside) == State::InHead &&
                        token.is(tok::l_brace) && !name.text.empty();
    return isBody ? std::optional(name) : std::nullopt;
  }

private:
  enum class State : uint8_t { Outside, AwaitsVoid, InHead };

  State state = State::Outside;
  int parentheses = 0;
  int angles = 0;
  SourceScan::Name last = {};
  SourceScan::Name name = {};
};

} // namespace

bool isKernelKeyword(llvm::StringRef word) {
  return llvm::is_contained({"__global__", "__kernel", "kernel"}, word);
}

SourceScan scanSource(const std::string &text,
                      llvm::function_ref<bool(llvm::StringRef)> isKernelMacro) {
  clang::Lexer lexer = rawLexerOf(text);
  SourceScan scan;
  // A directive may interrupt a declaration, and a macro may hold one.
  KernelHead inCode;
  KernelHead inDirective;
  llvm::SmallVector<llvm::StringRef> directive;
  llvm::StringSet<> kernelMacros;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (token.isAtStartOfLine() && !directive.empty()) {
      if (inDirective.isOpen() && directive.size() > 2 && directive[1] == "define")
        kernelMacros.insert(directive[2]);
      inDirective = {};
      directive.clear();
    }
    const int end = static_cast<int>(lexer.getBufferLocation() - text.data());
    const llvm::StringRef word = token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
    if (!directive.empty() || (token.is(tok::hash) && token.isAtStartOfLine()))
      directive.push_back(word);
    if (directive.size() == 3 && directive[1] == "include") {
      const int start = end - static_cast<int>(token.getLength());
      const llvm::StringRef rest = llvm::StringRef(text).substr(start + 1);
      if (token.isOneOf(tok::string_literal, tok::less))
        scan.includes.push_back({rest.take_front(rest.find_first_of("\">\r\n")).str(), start});
    }

    if (token.is(tok::lesslessless))
      scan.launches.push_back(end - static_cast<int>(token.getLength()));

    KernelHead &head = directive.empty() ? inCode : inDirective;
    const bool isKeyword = isKernelKeyword(word) || kernelMacros.contains(word) ||
                           (isKernelMacro && !word.empty() && isKernelMacro(word));
    scan.mentionsKernel |=
        isKeyword || token.is(tok::lesslessless) || word.starts_with("cudaLaunch");
    if (isKeyword && !head.isOpen())
      head.open(word);
    else if (head.isOpen())
      if (auto kernel = head.advance(token, {word.str(), end - static_cast<int>(word.size())}))
        scan.kernels.push_back(std::move(*kernel));
  }
  return scan;
}

} // namespace gpuproof::frontend
