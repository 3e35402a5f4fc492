// Splits code into declarations by the shape of their tokens, with no knowledge of types.
#include "frontend/Outline.h"

#include "frontend/outline/Lexemes.h"
#include "host/Libraries.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;
using llvm::StringRef;
using Signature = Outline::Signature;

bool holdsLaunch(Lexemes code) {
  for (const auto [at, lexeme] : llvm::enumerate(code))
    if (lexeme.kind == tok::lesslessless || lexeme.word == "__global__" ||
        (lexeme.kind == tok::less && at > 0 && code[at - 1].kind == tok::lessless) ||
        ((lexeme.word.starts_with("cudaLaunch") || lexeme.word.starts_with("cuLaunch")) &&
         lexeme.word.contains("Kernel")) ||
        lexeme.word == "cudaKernelNodeParams" || host::findsKernels(lexeme.word))
      return true;
  return false;
}

bool looksLikeMacro(StringRef word) { return word.upper() == word; }

bool isSpecifier(const Lexeme &lexeme) {
  return llvm::is_contained({tok::kw_const, tok::kw_volatile, tok::kw_struct, tok::kw_class,
                             tok::kw_union, tok::kw_enum, tok::kw_typename, tok::kw_register},
                            lexeme.kind) ||
         lexeme.word.starts_with("__restrict");
}

class OutlineReader {
public:
  OutlineReader(const std::string &text, bool isHeader)
      : lexed(lexText(text)), isHeader(isHeader),
        findsKernelsByName(StringRef(text).contains(host::KernelLookupName)) {}

  Outline read() {
    for (const Lexemes macro : lexed.macros) {
      Outline::Entity &entity = entityOf(macro.front().word);
      entity.isDefined = true;
      addMentions(macro.drop_front(), entity);
    }
    // A list of scopes in place of recursion, which no nesting can overflow.
    for (scopes.push_back({0, lexed.code.size()}); !scopes.empty();) {
      const Scope scope = scopes.pop_back_val();
      for (size_t at = scope.first; at < scope.end;)
        at = readDeclaration(at, scope);
    }
    return std::move(outline);
  }

private:
  void addMentions(Lexemes code, Outline::Entity &entity) {
    for (const Lexeme &lexeme : code)
      if (lexeme.kind == tok::identifier) {
        entity.mentions.emplace(lexeme.word);
      } else if (findsKernelsByName && clang::isValidAsciiIdentifier(lexeme.text)) {
        entity.mentions.emplace(lexeme.text);
        entityOf(lexeme.text).declared.emplace();
      }
    entity.launches |= holdsLaunch(code);
  }

  /// A namespace or a class.
  struct Scope {
    size_t first;
    size_t end;
    StringRef name = {};
    bool isClass = false;
    bool isInternal = false;
  };

  struct Function {
    /// The places of its name and of the parenthesis before its parameters.
    size_t name;
    size_t parameters;
  };

  /// What has been read of a declaration.
  struct Head {
    size_t first;
    /// Its place, if `struct` or the like stands in it.
    std::optional<size_t> classKey = {};
    std::optional<Function> function = {};
    /// Whether the bases of a class or the initialisers of a constructor have begun.
    bool isPastColon = false;
    bool hasInitializer = false;
    /// The last identifier before those.
    StringRef lastName = {};
    llvm::SmallVector<StringRef, 1> variables = {};
    llvm::SmallVector<tok::TokenKind> keywords = {};

    bool has(tok::TokenKind keyword) const { return llvm::is_contained(keywords, keyword); }
  };

  const Lexeme &lexeme(size_t at) const {
    static constexpr Lexeme None{tok::eof};
    return at < lexed.code.size() ? lexed.code[at] : None;
  }
  bool is(size_t at, std::initializer_list<tok::TokenKind> kinds) const {
    return llvm::is_contained(kinds, lexeme(at).kind);
  }
  Lexemes between(size_t first, size_t end) const {
    return Lexemes(lexed.code).take_front(end).drop_front(std::min(first, end));
  }
  size_t after(size_t at) const { return std::max(at, lexeme(at).last) + 1; }
  Outline::Entity &entityOf(StringRef name) { return outline.entities[name.str()]; }

  /// The place after the template arguments or parameters that start at `at`.
  size_t afterAngles(size_t at, size_t end) const {
    for (int depth = 0; at < end && !is(at, {tok::semi, tok::l_brace}); at = after(at)) {
      depth += is(at, {tok::less})                    ? 1
               : is(at, {tok::greater})               ? -1
               : is(at, {tok::greatergreater})        ? -2
               : is(at, {tok::greatergreatergreater}) ? -3
                                                      : 0;
      if (depth <= 0)
        return at + 1;
    }
    return at;
  }

  /// Returns the place after it.
  size_t readDeclaration(size_t at, const Scope &scope) {
    Head head{at};
    while (at < scope.end && !is(at, {tok::semi, tok::r_brace})) {
      if (is(at, {tok::kw_public, tok::kw_protected, tok::kw_private}) && is(at + 1, {tok::colon}))
        return at + 2;
      if (is(at, {tok::l_brace}) && !head.hasInitializer)
        if (const std::optional<size_t> end = readBraces(head, at, scope))
          return *end;
      if (is(at, {tok::comma}) && head.function && !head.isPastColon) {
        finish(head, at, scope);
        head = {.first = at, .keywords = std::move(head.keywords)};
      }
      at = advance(head, at, scope);
    }
    finish(head, std::min(at, scope.end), scope);
    return at + 1;
  }

  size_t advance(Head &head, size_t at, const Scope &scope) {
    const Lexeme &here = lexeme(at);
    if (head.hasInitializer) {
      if (is(at - 1, {tok::comma}) || (is(at - 1, {tok::star}) && is(at - 2, {tok::comma})))
        noteVariable(head, at);
      return after(at);
    }
    if (here.kind == tok::less && at > head.first && !lexeme(at - 1).word.empty())
      return afterAngles(at, scope.end);
    if (here.kind == tok::kw_operator && !head.function) {
      size_t parameters = at + 2;
      while (parameters < scope.end && !is(parameters, {tok::l_paren, tok::semi}))
        ++parameters;
      head.function = {at, parameters};
      return is(parameters, {tok::l_paren}) ? after(parameters) : parameters;
    }
    head.hasInitializer = here.kind == tok::equal;
    head.isPastColon |= here.kind == tok::colon;
    if (head.isPastColon)
      return after(at);
    if (here.kind == tok::identifier)
      return readIdentifier(head, at, scope);
    if (!here.word.empty())
      head.keywords.push_back(here.kind);
    if (!head.classKey && !head.function &&
        is(at, {tok::kw_struct, tok::kw_class, tok::kw_union, tok::kw_enum}))
      head.classKey = at;
    // A pointer to a function.
    if (here.kind == tok::l_paren && is(at + 1, {tok::star}) && is(at + 2, {tok::identifier}))
      head.variables.push_back(lexeme(at + 2).word);
    return after(at);
  }

  void noteVariable(Head &head, size_t at) const {
    if (is(at, {tok::identifier}) &&
        is(at + 1, {tok::equal, tok::comma, tok::semi, tok::l_square, tok::l_brace}))
      head.variables.push_back(lexeme(at).word);
  }

  size_t readIdentifier(Head &head, size_t at, const Scope &scope) {
    const StringRef word = lexeme(at).word;
    const size_t next = is(at + 1, {tok::less}) ? afterAngles(at + 1, scope.end) : at + 1;
    if (!is(next, {tok::l_paren}) || is(next + 1, {tok::star})) {
      if (word != "final")
        head.lastName = word;
      noteVariable(head, at);
      return next;
    }
    const size_t end = after(next);
    const bool isAttribute = word.starts_with("__") && word.ends_with("__");
    if (isAttribute || head.classKey == at - 1 ||
        (head.function && (looksLikeMacro(word) || is(head.function->name, {tok::kw_operator}))))
      return end;
    // `TEST(Suite, name)` has no type before it, and `void FFT(float *)` has.
    const bool isFunction =
        (at > head.first && !looksLikeMacro(word)) || (scope.isClass && word == scope.name) ||
        (at > head.first && is(end, {tok::l_brace, tok::semi, tok::kw_const, tok::kw_noexcept,
                                     tok::colon, tok::arrow})) ||
        (!looksLikeMacro(word) && is(end, {tok::l_brace}));
    if (isFunction) {
      head.function = {at, next};
      return end;
    }
    const size_t last = is(end, {tok::l_brace}) ? after(end) : end;
    addMacroUse(between(at, last), between(next, end));
    if (at == head.first || last != end)
      head = {last};
    return last;
  }

  /// Returns the end of the declaration, if it ends with the braces.
  std::optional<size_t> readBraces(Head &head, size_t at, const Scope &scope) {
    const size_t end = lexeme(at).last;
    if (head.has(tok::kw_namespace)) {
      scopes.push_back({at + 1, end, head.lastName, /*isClass=*/false,
                        scope.isInternal || is(at - 1, {tok::kw_namespace})});
      return end + 1;
    }
    if (is(at - 1, {tok::string_literal})) {
      scopes.push_back({at + 1, end, scope.name, scope.isClass, scope.isInternal});
      return end + 1;
    }
    if (head.function) {
      if (head.isPastColon && is(at - 1, {tok::identifier, tok::greater}))
        return std::nullopt;
      defineFunction(head, between(at, end + 1), scope);
      return end + 1;
    }
    if (head.classKey) {
      readClass(head, at, scope);
    } else if (head.variables.empty()) {
      define("", between(head.first, end + 1));
      return end + 1;
    }
    return std::nullopt;
  }

  /// What follows the body is read as a declaration of variables of the class.
  void readClass(Head &head, size_t at, const Scope &scope) {
    const size_t end = lexeme(at).last;
    const bool isNamed = head.classKey != at - 1;
    const StringRef name = isNamed ? head.lastName : lexeme(end + 1).word;
    if (!is(*head.classKey, {tok::kw_enum})) {
      Outline::Entity &entity = define(name, between(*head.classKey, at));
      for (const Lexeme &base : between(*head.classKey, at))
        if (base.kind == tok::identifier && base.word != name)
          entity.bases.emplace(base.word);
      scopes.push_back({at + 1, end, name, /*isClass=*/true, scope.isInternal});
    }
    head = {.first = end + 1, .keywords = std::move(head.keywords)};
    if (is(end + 1, {tok::identifier}) && lexeme(end + 1).word != name)
      entityOf(lexeme(end + 1).word).mentions.emplace(name);
  }

  /// For a declaration that has no body.
  void finish(const Head &head, size_t end, const Scope &scope) {
    const Lexemes code = between(head.first, end);
    if (head.function && !head.has(tok::kw_typedef) && !head.has(tok::kw_using))
      return declareFunction(head, end, scope);
    const bool isOnlyType = head.classKey && *head.classKey + 2 == end;
    const bool isAlias =
        head.has(tok::kw_typedef) || (head.has(tok::kw_using) && head.hasInitializer);
    if (head.variables.empty() || isOnlyType || (head.has(tok::kw_using) && !isAlias))
      return;
    if (!head.hasInitializer && head.has(scope.isClass ? tok::kw_static : tok::kw_extern)) {
      for (const StringRef name : head.variables)
        entityOf(name).declared.insert({Signature::Kind::Variable});
      return;
    }
    // A member is made with its class.
    const StringRef owner = scope.isClass && !isAlias ? scope.name : head.variables.front();
    define(owner, code);
    for (const StringRef name : head.variables)
      if (!scope.isClass || isAlias) {
        Outline::Entity &entity = defineAsPartOf(name, owner);
        if (!isAlias)
          addSignature(entity, {Signature::Kind::Variable}, head, scope);
      }
  }

  void declareFunction(const Head &head, size_t end, const Scope &scope) {
    const bool isInstantiation =
        is(head.first, {tok::kw_template}) && !is(head.first + 1, {tok::less});
    if (isInstantiation || is(end - 1, {tok::kw_default, tok::kw_delete}))
      return defineFunction(head, {}, scope);
    const Signature signature = signatureOf(*head.function, scope);
    for (const StringRef name : namesOf(*head.function, scope)) {
      Outline::Entity &entity = entityOf(name);
      // A pure virtual function needs no definition.
      if (!head.hasInitializer)
        entity.declared.insert(signature);
      if (head.has(tok::kw_virtual))
        entity.virtualIn.emplace(scope.name);
    }
    // `Timer timer(period)` is a variable, unless `period` is a type.
    if (mayTakeArguments(*head.function) && !scope.isClass && !head.has(tok::kw_void)) {
      Outline::Entity &variable =
          define(lexeme(head.function->name).word, between(head.first, end));
      if (!isHeader && !head.has(tok::kw_static) && !scope.isInternal)
        variable.exported.insert({Signature::Kind::Variable});
    }
  }

  void defineFunction(const Head &head, Lexemes body, const Scope &scope) {
    const Function &function = *head.function;
    const Signature signature = signatureOf(function, scope);
    const auto names = namesOf(function, scope);
    Outline::Entity &first = define(names.front(), body);
    addMentions(between(head.first, is(function.name - 1, {tok::coloncolon})
                                        ? std::max(function.name, size_t{2}) - 2
                                        : function.name),
                first);
    addMentions(between(function.parameters, body.empty() ? after(function.parameters)
                                                          : body.data() - lexed.code.data()),
                first);
    addLocalPrototypes(body);
    for (const StringRef name : names) {
      Outline::Entity &entity = defineAsPartOf(name, names.front());
      entity.owners.insert(signature.scope);
      if (head.has(tok::kw_virtual))
        entity.virtualIn.emplace(scope.name);
      addSignature(entity, signature, head, scope);
    }
  }

  void addLocalPrototypes(Lexemes body) {
    for (const auto [at, each] : llvm::enumerate(body))
      if (each.kind == tok::kw_extern ||
          (each.kind == tok::kw_void && at + 2 < body.size() && body[at + 2].kind == tok::l_paren))
        for (const Lexeme &word : body.drop_front(at).take_until([](const Lexeme &next) {
               return llvm::is_contained({tok::l_paren, tok::semi, tok::l_square}, next.kind);
             }))
          if (word.kind == tok::identifier)
            entityOf(word.word).declared.insert(Signature());
  }

  void addMacroUse(Lexemes code, Lexemes arguments) {
    // In a header it is mostly there to declare, and no includer is to run it.
    if (!isHeader || code.back().kind == tok::r_brace)
      define("", code);
    for (const Lexeme &argument : arguments) {
      if (argument.kind != tok::identifier)
        continue;
      entityOf(argument.word).declared.insert(Signature());
      if (!isHeader)
        defineAsPartOf(argument.word, "").exported.insert(Signature());
    }
  }

  Outline::Entity &define(StringRef name, Lexemes code) {
    Outline::Entity &entity = entityOf(name);
    entity.isDefined = entity.isCode = true;
    addMentions(code, entity);
    return entity;
  }

  Outline::Entity &defineAsPartOf(StringRef name, StringRef whole) {
    Outline::Entity &entity = define(name, {});
    if (name != whole)
      entity.mentions.emplace(whole);
    return entity;
  }

  void addSignature(Outline::Entity &entity, const Signature &signature, const Head &head,
                    const Scope &scope) const {
    const bool isInternal = scope.isInternal || (head.has(tok::kw_static) && !scope.isClass);
    // A template may be instantiated for other files.
    const bool isInline =
        !head.has(tok::kw_template) &&
        (scope.isClass || head.has(tok::kw_inline) || head.has(tok::kw_constexpr));
    if (!isInternal && !(isHeader && isInline))
      entity.exported.insert(signature);
    if (!lexeme(head.first).isConditional)
      entity.certain.insert(signature);
  }

  /// The class or namespace that it is written to be in, as in `Grid<T>::size`, or else stands in.
  StringRef ownerOf(const Function &function, const Scope &scope) const {
    size_t at = function.name - (is(function.name - 1, {tok::tilde}) ? 2 : 1);
    if (!is(at, {tok::coloncolon}))
      return scope.name;
    --at;
    for (int depth = 0; !is(at, {tok::eof, tok::semi, tok::r_brace}); --at) {
      depth += is(at, {tok::greater})          ? 1
               : is(at, {tok::greatergreater}) ? 2
               : is(at, {tok::less})           ? -1
                                               : 0;
      if (depth <= 0 && !is(at, {tok::less}))
        break;
    }
    return lexeme(at).word;
  }

  /// There is always one. An operator also goes by the classes of its parameters.
  llvm::SmallVector<StringRef, 1> namesOf(const Function &function, const Scope &scope) const {
    if (!is(function.name, {tok::kw_operator}))
      return {lexeme(function.name).word};
    if (scope.isClass || is(function.name - 1, {tok::coloncolon}))
      return {ownerOf(function, scope)};
    llvm::SmallVector<StringRef, 1> names;
    for (size_t at = function.parameters + 1; at < lexeme(function.parameters).last; ++at)
      if (is(at, {tok::identifier}) &&
          is(at + 1, {tok::identifier, tok::amp, tok::ampamp, tok::less, tok::kw_const}))
        names.push_back(lexeme(at).word);
    return names.empty() ? decltype(names){""} : names;
  }

  Signature signatureOf(const Function &function, const Scope &scope) const {
    Signature signature{is(function.name - 1, {tok::tilde}) ? Signature::Kind::Destructor
                                                            : Signature::Kind::Function,
                        ownerOf(function, scope).str()};
    const size_t end = lexeme(function.parameters).last;
    bool hasType = false;
    bool isInDefault = false;
    for (size_t at = function.parameters + 1; at < end;) {
      const Lexeme &here = lexeme(at);
      const bool isQualifier = here.kind == tok::coloncolon || is(at + 1, {tok::coloncolon});
      const bool isName = here.kind == tok::identifier && hasType;
      isInDefault |= here.kind == tok::equal;
      if (here.kind == tok::comma) {
        hasType = isInDefault = false;
        signature.parameters += ',';
      } else if (!isInDefault && !isName && !isQualifier && !isSpecifier(here)) {
        hasType |= !here.word.empty();
        signature.parameters += here.word.empty() ? tok::getTokenName(here.kind) : here.word;
      }
      at = here.kind == tok::less && !isInDefault ? afterAngles(at, end) : after(at);
    }
    if (signature.parameters == "void")
      signature.parameters.clear();
    return signature;
  }

  /// Whether what looks like its parameters could as well be the arguments of a constructor.
  bool mayTakeArguments(const Function &function) const {
    const size_t end = lexeme(function.parameters).last;
    for (size_t at = function.parameters + 1; at < end; at = after(at)) {
      const bool isValue =
          is(at, {tok::kw_true, tok::kw_false, tok::kw_nullptr, tok::kw_sizeof, tok::kw_new});
      if ((tok::getKeywordSpelling(lexeme(at).kind) != nullptr && !isValue) ||
          (is(at, {tok::identifier}) && is(at + 1, {tok::identifier})) ||
          (is(at, {tok::star, tok::amp}) && is(at + 1, {tok::comma, tok::r_paren})))
        return false;
    }
    return end > function.parameters + 1;
  }

  LexedText lexed;
  bool isHeader;
  /// Then a string may stand for a kernel of another file.
  bool findsKernelsByName;
  /// Those that are yet to be read.
  llvm::SmallVector<Scope> scopes;
  Outline outline;
};

} // namespace

Outline outlineOf(const std::string &text, bool isHeader) {
  return OutlineReader(text, isHeader).read();
}

} // namespace gpuproof::frontend
