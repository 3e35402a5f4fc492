#include "layer/SourceUnit.h"

#include "layer/Directives.h"
#include "layer/Files.h"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace gpuproof::layer {
namespace {

namespace fs = std::filesystem;

/// With no slash at its end.
fs::path normal(const fs::path &path) {
  const fs::path result = path.lexically_normal();
  return result.has_filename() ? result : result.parent_path();
}

bool isWithin(const fs::path &path, const fs::path &folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

/// Finds the files that a source includes, and gives them the paths that they have in a recording.
class HeaderSearch {
public:
  HeaderSearch(const std::vector<std::string> &options, const EmbeddedHeaders &headers) {
    for (const auto &[name, text] : headers)
      embedded.emplace(normal(EmbeddedFolder / fs::path(name)), text);
    if (!embedded.empty())
      roots.push_back({EmbeddedFolder});
    addRoot(".");
    for (const std::string &option : options)
      if (option.starts_with("-I"))
        addRoot(option.substr(2));
      else if (option.starts_with("-D"))
        directives.defineByOption(option.substr(2));
  }

  void run(const std::string &source) {
    addRequests(source, std::nullopt);
    for (const auto &[path, text] : embedded)
      visit({0, path});
    // A header adds requests, and may define the macro that an earlier one names.
    for (size_t known = SIZE_MAX; std::exchange(known, found.size()) != found.size();)
      for (const Request &request : std::vector(requests))
        resolve(request);
  }

  SourceUnit finish(std::string source, const std::vector<std::string> &options) {
    SourceUnit unit{.source = {std::move(source)}, .testedNames = directives.testedNames()};
    for (auto &[file, text] : found)
      unit.source.headers[rename(file.root, file.path)] = std::move(text);
    for (size_t root = 0; root < roots.size(); ++root) {
      if (roots[root].path.is_absolute() && roots[root].top.empty())
        continue;
      const std::string option = "-I" + rename(root, roots[root].path);
      if ((option != "-I." || !found.empty()) && !std::ranges::count(unit.options, option))
        unit.options.push_back(option);
    }
    std::ranges::copy_if(options, std::back_inserter(unit.options),
                         [](const std::string &option) { return !option.starts_with("-I"); });
    return unit;
  }

private:
  static constexpr const char *EmbeddedFolder = "embedded";
  /// For a file that is included by its absolute path.
  static constexpr size_t NoRoot = SIZE_MAX;

  /// A folder that is searched.
  struct Root {
    /// Absolute only if it was given so, and lies outside the working folder.
    fs::path path;
    /// The innermost folder that holds it and all that was found through it. Empty if nothing was.
    fs::path top;
  };

  struct File {
    size_t root;
    fs::path path;

    auto operator<=>(const File &) const = default;
  };

  struct Request {
    Inclusion inclusion;
    /// Empty for the source itself.
    std::optional<File> includer;
  };

  void addRoot(const fs::path &folder) {
    std::error_code error;
    const fs::path working = fs::current_path(error);
    const fs::path path = normal(folder);
    roots.push_back({!error && isWithin(path, working) ? path.lexically_relative(working) : path});
  }

  void addRequests(const std::string &text, const std::optional<File> &includer) {
    for (Inclusion &inclusion : directives.scan(text))
      requests.push_back({std::move(inclusion), includer});
  }

  void resolve(const Request &request) {
    const auto &[inclusion, includer] = request;
    for (const fs::path name : directives.expand(inclusion.operand)) {
      if (name.is_absolute()) {
        visit({NoRoot, name});
        continue;
      }
      std::vector<File> candidates;
      if (includer && !inclusion.operand.starts_with('<'))
        candidates.push_back({includer->root, includer->path.parent_path() / name});
      for (size_t root = 0; root < roots.size(); ++root)
        candidates.push_back({root, roots[root].path / name});
      for (const File &candidate : candidates)
        if (visit(candidate) && !inclusion.isNext)
          break;
    }
  }

  /// Returns whether the file exists.
  bool visit(const File &spelled) {
    const File file{spelled.root, normal(spelled.path)};
    if (found.contains(file))
      return true;
    std::optional<std::string> text;
    if (file.root != 0 || embedded.empty())
      text = readFile(spelled.path);
    else if (const auto header = embedded.find(file.path); header != embedded.end())
      text = header->second;
    if (!text)
      return false;
    if (file.root != NoRoot && file.path.is_absolute()) {
      fs::path &top = roots[file.root].top;
      if (top.empty())
        top = roots[file.root].path;
      while (!isWithin(file.path, top))
        top = top.parent_path();
    }
    addRequests(*text, file);
    found.emplace(file, std::move(*text));
    return true;
  }

  /// A folder outside the working one gets a number. Those within it share that, so that a file has
  /// one name by whichever way it is found.
  std::string rename(size_t root, const fs::path &path) const {
    if (root == NoRoot || path.is_relative())
      return path;
    const Root *outer = &roots[root];
    for (const Root &other : roots)
      if (!other.top.empty() && isWithin(outer->top, other.top) &&
          (other.top != outer->top || &other < outer))
        outer = &other;
    const fs::path folder = "include-" + std::to_string(outer - roots.data());
    return normal(folder / path.lexically_relative(outer->top));
  }

  Directives directives;
  std::map<fs::path, std::string> embedded;
  /// In the order of the search.
  std::vector<Root> roots;
  std::vector<Request> requests;
  std::map<File, std::string> found;
};

} // namespace

std::vector<std::string> splitOptions(std::string_view options) {
  std::vector<std::string> words;
  std::string word;
  const auto endWord = [&] {
    if (!word.empty() && word != "-I" && word != "-D")
      words.push_back(std::exchange(word, {}));
  };
  bool isQuoted = false;
  for (size_t index = 0; index < options.size(); ++index) {
    const char c = options[index];
    if (options.substr(index).starts_with("\\\""))
      word += options[++index];
    else if (c == '"')
      isQuoted = !isQuoted;
    else if (isQuoted || std::string_view(" \t\r\n").find(c) == std::string_view::npos)
      word += c;
    else
      endWord();
  }
  endWord();
  return words;
}

SourceUnit gatherUnit(std::string text, const std::vector<std::string> &options,
                      const EmbeddedHeaders &embedded) {
  HeaderSearch search(options, embedded);
  search.run(text);
  return search.finish(std::move(text), options);
}

} // namespace gpuproof::layer
