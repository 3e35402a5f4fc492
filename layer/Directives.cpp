#include "layer/Directives.h"

#include <algorithm>
#include <array>

namespace gpuproof::layer {
namespace {

constexpr unsigned MaxExpansionDepth = 4;
constexpr size_t MaxExpansions = 64;
constexpr std::string_view Blanks = " \t\r\v\f";

// Not those of <cctype>, which depend on the program's locale.
bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLower(char c) { return c >= 'a' && c <= 'z'; }
bool isWordPart(char c) { return isDigit(c) || isLower(c) || (c >= 'A' && c <= 'Z') || c == '_'; }

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(Blanks), text.size()));
  return text.substr(0, text.find_last_not_of(Blanks) + 1);
}

std::string_view take(std::string_view &text, size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

/// Empty unless the text starts with a name or a number.
std::string_view takeWord(std::string_view &text) {
  return take(text, std::ranges::find_if_not(text, isWordPart) - text.begin());
}

std::vector<std::string> namesIn(std::string_view text) {
  std::vector<std::string> names;
  while (!text.empty()) {
    const std::string_view word = takeWord(text);
    if (word.empty())
      text.remove_prefix(1);
    else if (!isDigit(word.front()))
      names.emplace_back(word);
  }
  return names;
}

std::string joinContinuedLines(std::string_view text) {
  std::string joined;
  while (!text.empty()) {
    if (text.starts_with("\\\n") || text.starts_with("\\\r\n"))
      take(text, text.find('\n') + 1);
    else
      joined += take(text, 1);
  }
  return joined;
}

/// Of the literal at the start of the text. One that is not closed ends with its line.
size_t sizeOfLiteral(std::string_view text) {
  size_t size = 1;
  while (size < text.size() && text[size] != text.front() && text[size] != '\n')
    size += text[size] == '\\' ? 2 : 1;
  return size + (size < text.size() && text[size] == text.front());
}

std::string removeComments(std::string_view text) {
  std::string code;
  while (!text.empty()) {
    if (text.starts_with("//")) {
      take(text, text.find('\n'));
    } else if (text.starts_with("/*")) {
      take(text, text.find("*/", 2));
      take(text, 2);
      code += ' ';
    } else {
      code += take(text, text.front() == '"' || text.front() == '\'' ? sizeOfLiteral(text) : 1);
    }
  }
  return code;
}

/// Operators of the preprocessor, and macros whose values depend on the place or the time.
bool isBuiltIn(std::string_view name) {
  constexpr auto Names = std::to_array<std::string_view>(
      {"defined", "_Pragma", "__VA_ARGS__", "__VA_OPT__", "__LINE__", "__FILE__", "__COUNTER__",
       "__DATE__", "__TIME__", "__INCLUDE_LEVEL__", "__FUNCTION__", "__PRETTY_FUNCTION__",
       "__building_module"});
  return name.starts_with("__has_") || name.starts_with("__is_") || std::ranges::count(Names, name);
}

} // namespace

std::vector<Inclusion> Directives::scan(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF"))
    text.remove_prefix(3);
  const std::string code = removeComments(joinContinuedLines(text));
  for (std::string &name : namesIn(code))
    if (name.starts_with("__") && std::ranges::none_of(name, isLower))
      mentioned.insert(std::move(name));

  std::vector<Inclusion> inclusions;
  for (std::string_view rest = code; !rest.empty(); take(rest, 1)) {
    std::string_view line = trim(take(rest, rest.find('\n')));
    if (take(line, 1) != "#")
      continue;
    line = trim(line);
    const std::string_view directive = takeWord(line);
    line = trim(line);
    if (directive.starts_with("include") || directive == "import") {
      inclusions.push_back({std::string(line), directive == "include_next"});
    } else if (directive == "define") {
      const std::string name(takeWord(line));
      definitions[name].emplace(trim(line));
    } else if (directive.starts_with("if") || directive.starts_with("elif")) {
      std::ranges::move(namesIn(line), std::inserter(tested, tested.end()));
      while (take(line, line.find("__has_include")), !line.empty()) {
        take(line, line.find('('));
        take(line, 1);
        inclusions.push_back({std::string(trim(take(line, line.find(')'))))});
      }
    }
  }
  return inclusions;
}

void Directives::defineByOption(std::string_view definition) {
  const std::string name(takeWord(definition));
  take(definition, 1);
  definitions[name].emplace(definition);
  definedByOptions.insert(name);
}

std::set<std::string> Directives::expand(std::string_view operand) const {
  return expand(operand, 0);
}

std::set<std::string> Directives::expand(std::string_view text, unsigned depth) const {
  if (text.starts_with('"') || text.starts_with('<'))
    return {std::string(text.substr(1, text.find_first_of("\">", 1) - 1))};
  std::set<std::string> names = {""};
  while (!(text = trim(text)).empty()) {
    std::string_view token = takeWord(text);
    if (token.empty())
      token = take(text, 1);
    if (token == "(" || token == ")" || trim(text).starts_with('('))
      continue;
    std::set<std::string> parts = {std::string(token)};
    if (const auto macro = definitions.find(token);
        macro != definitions.end() && depth < MaxExpansionDepth)
      for (const std::string &body : macro->second)
        parts.merge(expand(body, depth + 1));
    std::set<std::string> longer;
    for (const std::string &name : names)
      for (const std::string &part : parts)
        if (longer.size() < MaxExpansions)
          longer.insert(name + part);
    names = std::move(longer);
  }
  return names;
}

std::set<std::string> Directives::testedNames() const {
  std::set<std::string> names = tested;
  for (std::vector<std::string> pending(names.begin(), names.end()); !pending.empty();) {
    const auto macro = definitions.find(pending.back());
    pending.pop_back();
    if (macro != definitions.end())
      for (const std::string &body : macro->second)
        for (const std::string &name : namesIn(body))
          if (names.insert(name).second)
            pending.push_back(name);
  }
  std::ranges::copy_if(mentioned, std::inserter(names, names.end()),
                       [&](const std::string &name) { return !definitions.contains(name); });
  std::erase_if(names,
                [&](auto &name) { return isBuiltIn(name) || definedByOptions.contains(name); });
  return names;
}

} // namespace gpuproof::layer
