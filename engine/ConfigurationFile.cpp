#include "engine/ConfigurationFile.h"

#include "support/Parsing.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <toml++/toml.h>

namespace gpuproof::engine {
namespace {

namespace fs = std::filesystem;
using llvm::formatv;
using llvm::StringRef;
using Section = ConfigurationFile::Section;

constexpr uintmax_t MaxFileBytes = 1U << 20;
/// toml++ recurses once for each part of a dotted key.
constexpr size_t MaxDotsInLine = 1000;

/// The compiler's flags that a file or folder follows.
constexpr std::array<StringRef, 6> PathFlags = {"-I",         "-isystem", "-iquote",
                                                "-idirafter", "-include", "-imacros"};

/// Throws a `Diagnostic` at the first fault.
class Reader {
public:
  explicit Reader(const std::string &path) : path(path), folder(fs::path(path).parent_path()) {}

  ConfigurationFile read(const toml::table &document) {
    ConfigurationFile file{fs::absolute(path).lexically_normal().parent_path(), {}, {{}}};
    for (const auto &[key, node] : document) {
      if (key == "exclude")
        file.exclusions = patternsOf(key, node);
      else if (key == "files")
        readFiles(node, file.sections);
      else
        readEntry(key, node, file.sections.front(), {"exclude", "files"});
    }
    return file;
  }

  Position positionOf(const toml::source_region &region) const {
    return {path, region.begin.line, region.begin.column};
  }

private:
  struct Text {
    std::string value;
    Position position;
  };

  template <typename Place> [[noreturn]] void fail(const Place &place, std::string message) const {
    throw Diagnostic{positionOf(place.source()), std::move(message)};
  }

  void readFiles(const toml::node &node, std::vector<Section> &sections) const {
    if (!node.is_array_of_tables())
      fail(node, "'files' must be written as [[files]]");
    for (const toml::node &table : *node.as_array()) {
      Section &section = sections.emplace_back();
      for (const auto &[key, value] : *table.as_table()) {
        if (const Option *option = findOption(key.str());
            option && option->group == Option::Group::Run)
          fail(key, formatv("'{0}' is about the whole run, and belongs at the top", key.str()));
        if (key == "paths")
          section.paths = patternsOf(key, value);
        else
          readEntry(key, value, section, {"paths"});
      }
      if (section.paths.empty())
        fail(table, "[[files]] needs 'paths'");
    }
  }

  void readEntry(const toml::key &key, const toml::node &node, Section &section,
                 std::vector<StringRef> otherKeys) const {
    if (key == "kernels")
      return readKernels(node, section);
    const Option *option = findOption(key.str());
    if (option == nullptr) {
      otherKeys.emplace_back("kernels");
      fail(key, describeUnknown(key.str(), std::move(otherKeys)));
    }
    for (std::string &value : valuesOf(*option, key, node)) {
      auto choice = choose(*option, std::move(value));
      if (const auto *error = std::get_if<std::string>(&choice))
        fail(node, formatv("{0}: {1}", key.str(), *error));
      section.choices.push_back(std::get<Choice>(std::move(choice)));
    }
    if (llvm::count_if(section.choices, [](const Choice &choice) {
          return choice.option->key == "grid" || choice.option->key == "global-size";
        }) > 1)
      fail(key, "'grid' and 'global-size' exclude each other");
  }

  static std::string describeUnknown(StringRef key, std::vector<StringRef> known) {
    llvm::append_range(known, llvm::map_range(allOptions(), std::mem_fn(&Option::key)));
    auto distance = [&](StringRef each) { return each.edit_distance_insensitive(key); };
    const StringRef nearest = std::ranges::min(known, {}, distance);
    return formatv("unknown key '{0}'", key).str() +
           (distance(nearest) <= 2 ? formatv("; did you mean '{0}'?", nearest).str() : "");
  }

  void readKernels(const toml::node &node, Section &section) const {
    if (!node.is_table())
      fail(node, "'kernels' must be a table from names of kernels to their directives");
    for (const auto &[kernel, directives] : *node.as_table())
      for (Text &text : textsOf(kernel, directives))
        section.directives.push_back(
            {std::string(kernel.str()), std::move(text.value), std::move(text.position)});
  }

  std::vector<std::string> valuesOf(const Option &option, const toml::key &key,
                                    const toml::node &node) const {
    if (option.form == Option::Form::Switch) {
      if (!node.is_boolean())
        fail(node, formatv("'{0}' must be true or false", key.str()));
      return {node.ref<bool>() ? "true" : "false"};
    }
    if (option.form == Option::Form::Value && node.is_array())
      fail(node, formatv("'{0}' takes one value", key.str()));
    std::vector<std::string> values;
    for (const Text &text : textsOf(key, node))
      values.push_back(option.isPath ? located(text.value) : text.value);
    if (option.key == "compiler-arguments")
      locateArguments(values);
    return option.form == Option::Form::Repeated ? values : std::vector{llvm::join(values, ",")};
  }

  std::string located(StringRef name) const {
    return name.empty() ? "" : (folder / name.str()).lexically_normal().string();
  }

  void locateArguments(std::vector<std::string> &arguments) const {
    bool isPath = false;
    for (std::string &argument : arguments) {
      const auto *flag = llvm::find_if(
          PathFlags, [&](StringRef each) { return StringRef(argument).starts_with(each); });
      if (std::exchange(isPath, llvm::is_contained(PathFlags, argument)))
        argument = located(argument);
      else if (flag != PathFlags.end())
        argument = flag->str() + located(argument.substr(flag->size()));
    }
  }

  /// One string or number, or an array of them.
  std::vector<Text> textsOf(const toml::key &key, const toml::node &node) const {
    auto textOf = [&](const toml::node &each) -> Text {
      if (!each.is_string() && !each.is_number())
        fail(each, formatv("'{0}' takes strings or numbers", key.str()));
      return {each.is_string()    ? each.ref<std::string>()
              : each.is_integer() ? std::to_string(each.ref<int64_t>())
                                  : std::to_string(each.ref<double>()),
              positionOf(each.source())};
    };
    if (!node.is_array())
      return {textOf(node)};
    std::vector<Text> texts;
    std::transform(node.as_array()->begin(), node.as_array()->end(), std::back_inserter(texts),
                   textOf);
    return texts;
  }

  std::vector<PathPattern> patternsOf(const toml::key &key, const toml::node &node) const {
    std::vector<PathPattern> patterns;
    for (const Text &text : textsOf(key, node)) {
      llvm::Expected<PathPattern> pattern = PathPattern::create(text.value);
      if (!pattern)
        fail(node, formatv("'{0}': {1}", text.value, toString(pattern.takeError())));
      patterns.push_back(std::move(*pattern));
    }
    return patterns;
  }

  std::string path;
  fs::path folder;
};

} // namespace

llvm::Expected<PathPattern> PathPattern::create(StringRef text) {
  text = text.rtrim('/');
  const bool isAnchored = text.contains('/');
  text.consume_front("./");
  llvm::SmallVector<StringRef> parts;
  text.ltrim('/').split(parts, "**/");
  PathPattern pattern;
  pattern.text = std::make_shared<std::string>((isAnchored ? "" : "{,*/}") +
                                               llvm::join(parts, "{,*/}") + "{,/*}");
  if (llvm::Error error =
          llvm::GlobPattern::create(*pattern.text, /*MaxSubPatterns=*/1024).moveInto(pattern.glob))
    return error;
  return pattern;
}

bool PathPattern::matches(const fs::path &relativePath) const {
  return glob.match(relativePath.native());
}

std::variant<ConfigurationFile, Diagnostic> readConfiguration(const std::string &path) {
  auto refuse = [&](const std::string &why) { return Diagnostic{{path}, why}; };
  std::error_code error;
  if (fs::file_size(path, error) > MaxFileBytes)
    return refuse(error ? "cannot read the configuration: " + error.message()
                        : "the configuration is larger than 1 MB");
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return refuse("cannot read the configuration: " + buffer.getError().message());
  const StringRef bytes = (*buffer)->getBuffer();
  if (bytes.contains('\0'))
    return refuse("the configuration holds null bytes: save it as UTF-8 text");
  if (llvm::any_of(llvm::split(bytes, '\n'),
                   [](StringRef line) { return line.count('.') > MaxDotsInLine; }))
    return refuse(formatv("a line of the configuration has more than {0} dots", MaxDotsInLine));

  Reader reader(path);
  try {
    // TOML forbids other encodings even in comments, where they do no harm.
    return reader.read(toml::parse(asUtf8(bytes)));
  } catch (const toml::parse_error &fault) {
    return Diagnostic{reader.positionOf(fault.source()), std::string(fault.description())};
  } catch (const Diagnostic &fault) {
    return fault;
  }
}

} // namespace gpuproof::engine
