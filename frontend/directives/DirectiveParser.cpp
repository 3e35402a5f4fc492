#include "frontend/directives/DirectiveParser.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;

struct Keyword {
  llvm::StringLiteral name;
  Directive::Kind meaning;
};

constexpr auto DirectiveNames = std::to_array<Keyword>({
    {"block", Directive::Kind::Block},
    {"grid", Directive::Kind::Grid},
    {"requires", Directive::Kind::Requires},
    {"extent", Directive::Kind::Extent},
    {"halo", Directive::Kind::Halo},
    {"covers", Directive::Kind::Covers},
    {"alias", Directive::Kind::Alias},
    {"distinct", Directive::Kind::Distinct},
    {"sorted", Directive::Kind::Sorted},
    {"values", Directive::Kind::Values},
    {"pure", Directive::Kind::Pure},
    {"nowrap", Directive::Kind::NoWrap},
    {"instantiate", Directive::Kind::Instantiate},
    {"assert", Directive::Kind::Assert},
    {"assume", Directive::Kind::Assume},
    {"allow", Directive::Kind::Allow},
});

std::optional<Directive::Kind> directiveNamed(llvm::StringRef word) {
  for (const auto &[name, meaning] : DirectiveNames)
    if (name == word)
      return meaning;
  return std::nullopt;
}

/// Advice for one who wrote `word` instead of a keyword.
std::string suggest(const auto &keywords, auto nameOf, llvm::StringRef word) {
  constexpr unsigned MaxEdits = 2;
  const auto names = llvm::to_vector(llvm::map_range(keywords, std::mem_fn(nameOf)));
  const auto distance = [&](llvm::StringRef name) { return name.edit_distance_insensitive(word); };
  const llvm::StringRef closest = std::ranges::min(names, {}, distance);
  if (distance(closest) <= MaxEdits)
    return ("did you mean '" + closest + "'?").str();
  return "expected one of " + llvm::join(names, ", ");
}

llvm::StringRef firstWord(llvm::StringRef text) {
  return text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// Tells "covers out" and "requires n > 0" from a sentence about what gpuproof covers or requires.
bool resemblesDirective(llvm::StringRef text) {
  return directiveNamed(firstWord(text)) && (text.find_first_of("=<>[") != llvm::StringRef::npos ||
                                             text.contains(" -- ") || text.count(' ') == 1);
}

int nestingChange(const clang::Token &token) {
  if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
    return 1;
  return token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? -1 : 0;
}

bool assigns(const clang::Token &token) {
  return token.isOneOf(tok::equal, tok::plusplus, tok::minusminus, tok::plusequal, tok::minusequal,
                       tok::starequal, tok::slashequal, tok::percentequal, tok::ampequal,
                       tok::pipeequal, tok::caretequal, tok::lesslessequal,
                       tok::greatergreaterequal);
}

} // namespace

Position positionOf(const clang::SourceManager &sources, clang::SourceLocation location) {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(sources.getFileLoc(location));
  if (presumed.isInvalid())
    return {};
  return {presumed.getFilename(), presumed.getLine(), presumed.getColumn()};
}

std::vector<ParsedDirective> DirectiveParser::parseComment(clang::SourceRange comment) {
  const char *const first = sources.getCharacterData(comment.getBegin());
  const llvm::StringRef written(first, sources.getCharacterData(comment.getEnd()) - first);
  if (!written.contains_insensitive("gpuproof"))
    return {};
  // Text from a web page has no-break spaces. Two spaces for each keep the columns.
  const std::string text = llvm::join(llvm::split(written, "\u00a0"), "  ");
  llvm::StringRef rest = text;
  const bool isBlock = rest.starts_with("/*");
  if (isBlock)
    rest.consume_back("*/");
  rest = rest.drop_front(2).ltrim("/!*<");

  std::vector<ParsedDirective> found;
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(rest, lines, "\r\n");
  for (llvm::StringRef line : lines) {
    line = line.ltrim(" \t*").rtrim(isBlock ? " \t*" : "");
    if (!line.consume_front_insensitive("gpuproof"))
      continue;
    line = line.split("//").first.trim();
    const auto here = [&] {
      return comment.getBegin().getLocWithOffset(static_cast<int>(line.data() - text.data()));
    };
    if (line.consume_front(":")) {
      line = line.ltrim();
      parseLine(line, here(), found);
    } else if (resemblesDirective(line)) {
      fail(here(), "expected ':' after 'gpuproof'");
    }
  }
  return found;
}

std::vector<ParsedDirective> DirectiveParser::parseExternal(const KernelDirective &external) {
  const llvm::StringRef whole = llvm::StringRef(external.text).split("//").first.rtrim();
  const llvm::StringRef text = whole.ltrim();
  const auto indent = static_cast<int>(whole.size() - text.size());
  std::vector<ParsedDirective> found;
  parseLine(text, place(whole, external.origin).getLocWithOffset(indent), found);
  for (ParsedDirective &parsed : found)
    parsed.directive.kernel = external.kernel;
  return found;
}

std::optional<ParsedDirective> DirectiveParser::parsePrecondition(llvm::StringRef text) {
  ParsedDirective parsed = begin(Directive::Kind::Requires, place(text, {"<command line>"}));
  parsed.directive.text = text.trim();
  if (!parseExpression(lex(text, parsed.location), parsed))
    return std::nullopt;
  return parsed;
}

Tokens DirectiveParser::lex(llvm::StringRef text, clang::SourceLocation start) {
  // The lexer needs a null character at the end.
  const llvm::StringRef copy = llvm::StringSaver(texts).save(text);
  clang::Lexer lexer(start, language, copy.begin(), copy.begin(), copy.end());
  Tokens tokens;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    token.clearFlag(clang::Token::StartOfLine);
    tokens.push_back(token);
  }
  return tokens;
}

llvm::StringRef DirectiveParser::spellingOf(const clang::Token &token) const {
  if (token.is(tok::raw_identifier))
    return token.getRawIdentifier();
  if (token.isLiteral())
    return {token.getLiteralData(), token.getLength()};
  if (const char *punctuator = tok::getPunctuatorSpelling(token.getKind()))
    return punctuator;
  return {sources.getCharacterData(token.getLocation()), token.getLength()};
}

bool DirectiveParser::parseLine(llvm::StringRef text, clang::SourceLocation start,
                                std::vector<ParsedDirective> &found) {
  const llvm::StringRef word = firstWord(text);
  const auto kind = directiveNamed(word);
  if (!kind)
    return fail(start, "unknown directive '" + word + "'; " +
                           suggest(DirectiveNames, &Keyword::name, word));
  const Tokens tokens = lex(text, start);
  const TokenRange operands = TokenRange(tokens).drop_front();
  ParsedDirective parsed = begin(*kind, start);
  parsed.directive.text = text.drop_front(word.size()).trim();

  bool isValid = false;
  switch (*kind) {
  case Directive::Kind::Block:
  case Directive::Kind::Grid:
    return parseShapes(tokens, found);
  case Directive::Kind::Requires:
  case Directive::Kind::Instantiate:
  case Directive::Kind::Assert:
  case Directive::Kind::Assume:
    isValid = parseExpression(operands, parsed);
    break;
  case Directive::Kind::Extent:
  case Directive::Kind::Halo:
    isValid = parseExtent(operands, parsed);
    break;
  case Directive::Kind::Distinct:
    isValid = parseDistinct(operands, parsed);
    break;
  case Directive::Kind::Values:
    isValid = parseValues(operands, parsed);
    break;
  case Directive::Kind::Covers:
  case Directive::Kind::Alias:
  case Directive::Kind::Pure:
  case Directive::Kind::Sorted:
  case Directive::Kind::NoWrap:
    isValid = parseBuffers(operands, parsed);
    break;
  case Directive::Kind::Allow:
    isValid = parseAllow(text.drop_front(word.size()).trim(), parsed);
    break;
  }
  if (isValid)
    found.push_back(std::move(parsed));
  return isValid;
}

std::optional<Directive::Kind> DirectiveParser::shapeKindAt(TokenRange tokens) const {
  if (tokens.size() < 2 || tokens[1].isNot(tok::equal))
    return std::nullopt;
  const auto kind = directiveNamed(spellingOf(tokens[0]));
  return kind == Directive::Kind::Block || kind == Directive::Kind::Grid ? kind : std::nullopt;
}

bool DirectiveParser::parseShapes(TokenRange tokens, std::vector<ParsedDirective> &found) {
  while (!tokens.empty()) {
    const auto kind = shapeKindAt(tokens);
    if (!kind)
      return fail(tokens[0].getLocation(), "expected 'block=' or 'grid=' and up to three sizes");
    // The sizes end before the next `name=`.
    size_t end = 2;
    while (end < tokens.size() && (end + 1 == tokens.size() || tokens[end + 1].isNot(tok::equal)))
      ++end;
    ParsedDirective parsed = begin(*kind, tokens[0].getLocation());
    TokenRange sizes = tokens.slice(2, end - 2);
    if (end < tokens.size() && !sizes.empty() && sizes.back().is(tok::comma))
      sizes = sizes.drop_back();
    if (!parseSizes(sizes, parsed))
      return false;
    found.push_back(std::move(parsed));
    tokens = tokens.drop_front(end);
  }
  return true;
}

bool DirectiveParser::parseSizes(TokenRange tokens, ParsedDirective &parsed) {
  for (bool &isAny : parsed.directive.isAny) {
    int depth = 0;
    const TokenRange size = tokens.take_until([&](const clang::Token &token) {
      depth += nestingChange(token);
      return depth == 0 && token.is(tok::comma);
    });
    isAny = size.size() == 1 && spellingOf(size[0]) == "any";
    if (size.empty())
      return fail(parsed.location, "expected a size or 'any'");
    if (isAny)
      parsed.expressions.emplace_back();
    else if (!parseExpression(size, parsed))
      return false;
    if (size.size() == tokens.size())
      return true;
    tokens = tokens.drop_front(size.size() + 1);
  }
  return fail(parsed.location, "a launch has at most three dimensions");
}

bool DirectiveParser::parseExpression(TokenRange tokens, ParsedDirective &parsed) {
  if (tokens.empty())
    return fail(parsed.location, "expected an expression in this directive");
  const bool mayHaveTemplateArguments =
      parsed.directive.kind == Directive::Kind::Instantiate ||
      llvm::any_of(tokens, [](const clang::Token &token) { return token.is(tok::coloncolon); });
  int depth = 0;
  for (const clang::Token &token : tokens) {
    depth += nestingChange(token);
    if (assigns(token))
      return fail(token.getLocation(),
                  "a directive cannot change a variable, as '" + spellingOf(token) + "' would");
    // A comma would silently discard what stands before it.
    const bool isStrayComma = depth == 0 && token.is(tok::comma) && !mayHaveTemplateArguments;
    if (depth < 0 || isStrayComma || token.isOneOf(tok::semi, tok::hash, tok::unknown))
      return fail(token.getLocation(), "unexpected '" + spellingOf(token) + "' in this directive");
  }
  if (depth > 0)
    return fail(tokens.back().getEndLoc(), "expected a closing bracket in this directive");
  parsed.expressions.push_back(tokens.vec());
  return true;
}

bool DirectiveParser::parseExtent(TokenRange tokens, ParsedDirective &parsed) {
  // The count is in the last pair of brackets, as in `extent views.rows[1][n]`.
  size_t open = tokens.size();
  for (int depth = 0; open > 0;) {
    depth += nestingChange(tokens[--open]);
    if (depth == 0)
      break;
  }
  const std::string keyword = parsed.directive.kind == Directive::Kind::Halo ? "halo" : "extent";
  if (open == 0 || tokens[open].isNot(tok::l_square) || tokens.back().isNot(tok::r_square))
    return fail(parsed.location, "expected '" + keyword + " buffer[count]'");
  if (!parseBuffers(tokens.take_front(open), parsed))
    return false;
  if (parsed.directive.buffers.size() > 1)
    return fail(parsed.location, "'" + keyword + "' describes one buffer");
  return parseExpression(tokens.drop_front(open + 1).drop_back(), parsed);
}

bool DirectiveParser::parseDistinct(TokenRange tokens, ParsedDirective &parsed) {
  const TokenRange buffers = tokens.take_until([](const clang::Token &token) {
    return token.isOneOf(tok::greaterequal, tok::exclaimequal);
  });
  if (!parseBuffers(buffers, parsed))
    return false;
  if (buffers.size() == tokens.size())
    return true;
  parsed.directive.padding = tokens[buffers.size()].is(tok::greaterequal)
                                 ? ir::Padding::Kind::Below
                                 : ir::Padding::Kind::Equal;
  return parseExpression(tokens.drop_front(buffers.size() + 1), parsed);
}

bool DirectiveParser::parseValues(TokenRange tokens, ParsedDirective &parsed) {
  const auto before = [&](tok::TokenKind separator) {
    int depth = 0;
    return tokens.take_until([&](const clang::Token &token) {
      depth += nestingChange(token);
      return depth == 0 && token.is(separator);
    });
  };
  if (before(tok::less).size() == tokens.size())
    return fail(parsed.location, "expected 'values low <= buffer < high'");
  const TokenRange low = before(tok::lessequal);
  parsed.directive.isAny[0] = low.size() > before(tok::less).size();
  if (parsed.directive.isAny[0])
    parsed.expressions.emplace_back();
  else if (parseExpression(low, parsed))
    tokens = tokens.drop_front(low.size() + 1);
  else
    return false;
  const TokenRange buffers = before(tok::less);
  return parseBuffers(buffers, parsed) &&
         parseExpression(tokens.drop_front(buffers.size() + 1), parsed);
}

bool DirectiveParser::parseBuffers(TokenRange tokens, ParsedDirective &parsed) {
  const auto startsWith = [&](std::initializer_list<tok::TokenKind> kinds) {
    return tokens.size() >= kinds.size() &&
           std::ranges::equal(tokens.take_front(kinds.size()), kinds, {}, &clang::Token::getKind);
  };
  const char *const expectedName = parsed.directive.kind == Directive::Kind::Pure
                                       ? "expected the name of a function"
                                       : "expected the name of a buffer";
  auto &buffers = parsed.directive.buffers;
  while (!tokens.empty()) {
    size_t length = 1;
    if (startsWith({tok::raw_identifier})) {
      buffers.push_back({"", positionOf(sources, tokens[0].getLocation())});
    } else if (!buffers.empty() && startsWith({tok::comma, tok::raw_identifier})) {
      tokens = tokens.drop_front();
      continue;
    } else if (!buffers.empty() && startsWith({tok::period, tok::raw_identifier})) {
      length = 2;
    } else if (!buffers.empty() &&
               startsWith({tok::l_square, tok::numeric_constant, tok::r_square})) {
      length = 3;
    } else {
      return fail(tokens[0].getLocation(), expectedName);
    }
    for (const clang::Token &token : tokens.take_front(length))
      buffers.back().name += spellingOf(token);
    tokens = tokens.drop_front(length);
  }
  if (parsed.directive.kind == Directive::Kind::Alias && buffers.size() < 2)
    return fail(parsed.location, "expected the names of two or more buffers");
  return !buffers.empty() || fail(parsed.location, expectedName);
}

bool DirectiveParser::parseAllow(llvm::StringRef text, ParsedDirective &parsed) {
  const llvm::StringRef word = firstWord(text);
  const ir::CheckInfo *info = ir::findCheck(word);
  if (info == nullptr)
    return fail(parsed.location, "unknown kind of finding '" + word + "'; " +
                                     suggest(ir::allChecks(), &ir::CheckInfo::id, word));
  llvm::StringRef reason = text.drop_front(word.size()).ltrim();
  if (!reason.consume_front("--") || reason.trim().empty())
    return fail(parsed.location, "expected a reason, as in 'allow " + word + " -- why it is safe'");
  parsed.directive.check = info->check;
  parsed.directive.text = reason.trim();
  return true;
}

bool DirectiveParser::fail(clang::SourceLocation location, const llvm::Twine &message) {
  errors.push_back({positionOf(sources, location), message.str()});
  return false;
}

clang::SourceLocation DirectiveParser::place(llvm::StringRef text, const Position &origin) {
  const std::string margin = std::string(std::max(origin.line, 1U) - 1, '\n') +
                             std::string(std::max(origin.column, 1U) - 1, ' ');
  const clang::FileID file = sources.createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(margin + text.str(), origin.file), clang::SrcMgr::C_User,
      0, 0, sources.getLocForStartOfFile(sources.getMainFileID()));
  return sources.getComposedLoc(file, margin.size());
}

ParsedDirective DirectiveParser::begin(Directive::Kind kind, clang::SourceLocation location) const {
  return {{kind, positionOf(sources, location)}, location};
}

} // namespace gpuproof::frontend
