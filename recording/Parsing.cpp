// Reads a recording from JSON, and checks what its users rely on.
#include "support/Parsing.h"
#include "recording/Quantities.h"
#include "recording/RecordingFile.h"
#include "recording/Schema.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>

namespace gpuproof::recording {
namespace {

namespace json = llvm::json;

bool reject(json::Path path, llvm::StringLiteral message) {
  path.report(message);
  return false;
}

bool isConsistent(const auto & /*value*/, json::Path /*path*/) { return true; }

bool isConsistent(const Argument &argument, json::Path path) {
  const auto *value = std::get_if<Value>(&argument);
  if (value && !value->pointers.empty() &&
      value->pointers.rbegin()->first + sizeof(uint64_t) > value->bytes.size())
    return reject(path.field("pointers"), "expected pointers within the value");
  return true;
}

bool isConsistent(const Launch &launch, json::Path path) {
  const size_t dimensions = launch.globalSize.size();
  if (dimensions < 1 || dimensions > 3)
    return reject(path.field("globalSize"), "expected 1 to 3 sizes");
  if (launch.globalOffset.size() != dimensions)
    return reject(path.field("globalOffset"), "expected an offset for each dimension");
  if (!launch.localSize.empty() && launch.localSize.size() != dimensions)
    return reject(path.field("localSize"), "expected a size for each dimension");
  return true;
}

bool isConsistent(const ExactLaunch &exact, json::Path path) {
  return isConsistent(exact.launch, path);
}

bool isConsistent(const FoldedLaunches &folded, json::Path path) {
  if (folded.samples.empty())
    return reject(path.field("samples"), "expected a sample");
  const std::vector<Quantity> quantities = quantitiesOf(folded.samples.front());
  if (llvm::any_of(folded.samples, [&](auto &each) { return quantitiesOf(each) != quantities; }))
    return reject(path.field("samples"), "expected arguments of the same kinds");
  for (const Range &range : folded.ranges)
    if (!llvm::is_contained(quantities, range.quantity) || range.min > range.max || !range.stride)
      return reject(path.field("ranges"), "expected ranges of numbers that the samples have");
  for (const Relation &relation : folded.relations)
    for (const Quantity &side : {relation.left, relation.right})
      if (!std::ranges::count(folded.ranges, side, &Range::quantity) || relation.min > relation.max)
        return reject(path.field("relations"), "expected bounds on numbers that have ranges");
  return true;
}

bool isConsistent(const Program &program, json::Path path) {
  return !program.units.empty() || reject(path.field("units"), "expected a unit");
}

bool isConsistent(const Device &device, json::Path path) {
  return device.addressBits == 32 || device.addressBits == 64 ||
         reject(path.field("addressBits"), "expected 32 or 64");
}

bool isConsistent(const Recording &recording, json::Path path) {
  for (auto [index, program] : llvm::enumerate(recording.programs))
    if (program.device >= recording.devices.size())
      return reject(path.field("programs").index(index).field("device"), "no such device");
  return true;
}

/// Reads the fields of one object, up to the first that is wrong. It ignores keys that it does not
/// know, so that a later release can add some within a version.
class ObjectParser {
public:
  template <typename T> static bool parse(const json::Value &value, T &result, json::Path path) {
    if constexpr (std::is_same_v<T, bool>)
      return json::fromJSON(value, result, path);
    else if constexpr (std::is_integral_v<T>)
      return parseInteger(value, result, path);
    else if constexpr (std::is_enum_v<T>)
      return parseName(value, schema::namesOf(result), result, path);
    else
      return parseObject(value, path, [&](ObjectParser &io) { schema::fields(io, result); }) &&
             isConsistent(result, path);
  }

  template <typename T> void required(llvm::StringRef key, T &&field) {
    const json::Value *value = object.get(key);
    isValid = isValid && (value ? parse(*value, field, path.field(key))
                                : reject(path.field(key), "missing value"));
  }

  void optional(llvm::StringRef key, auto &&field) {
    if (object.get(key))
      required(key, field);
  }

  template <typename... Held> void alternative(std::variant<Held...> &variant) {
    const json::Value *kind = object.get("kind");
    size_t index = 0;
    isValid = isValid && parseName(kind ? *kind : nullptr, schema::namesOf(variant), index,
                                   path.field("kind"));
    variant = std::array{std::variant<Held...>(Held())...}[index];
    std::visit([&](auto &held) { schema::fields(*this, held); }, variant);
  }

  void integerOrBytes(Bytes &bytes) {
    if (object.get("bytes"))
      return required("bytes", bytes);
    uint32_t size = 0;
    int64_t integer = 0;
    required("size", size);
    required("integer", integer);
    if (isValid && !(std::has_single_bit(size) && size <= 8 && llvm::isIntN(8 * size, integer)))
      isValid = reject(path, "expected a signed integer of 1, 2, 4 or 8 bytes");
    for (; isValid && bytes.size() < size; integer >>= 8)
      bytes.push_back(static_cast<uint8_t>(integer));
  }

private:
  ObjectParser(const json::Object &object, json::Path path) : object(object), path(path) {}

  static bool parseObject(const json::Value &value, json::Path path, const auto &readFields) {
    if (!value.getAsObject())
      return reject(path, "expected object");
    ObjectParser parser(*value.getAsObject(), path);
    readFields(parser);
    return parser.isValid;
  }

  static bool parseArray(const json::Value &value, json::Path path, const auto &parseItem) {
    if (!value.getAsArray())
      return reject(path, "expected array");
    for (auto [index, item] : llvm::enumerate(*value.getAsArray()))
      if (!parseItem(item, path.index(index)))
        return false;
    return true;
  }

  template <typename T>
  static bool parseInteger(const json::Value &value, T &result, json::Path path) {
    const auto take = [&](auto number) {
      result = static_cast<T>(number.value_or(0));
      return number && std::in_range<T>(*number);
    };
    return (std::is_signed_v<T> ? take(value.getAsInteger()) : take(value.getAsUINT64())) ||
           reject(path, "expected an integer within range");
  }

  template <typename T>
  static bool parseName(const json::Value &value, llvm::ArrayRef<const char *> names, T &result,
                        json::Path path) {
    const auto *found = llvm::find(names, value.getAsString().value_or(""));
    if (found == names.end())
      return reject(path, "unknown name");
    result = static_cast<T>(found - names.begin());
    return true;
  }

  template <typename T>
  static bool parse(const json::Value &value, std::vector<T> &result, json::Path path) {
    return parseArray(value, path, [&](const json::Value &item, json::Path at) {
      return parse(item, result.emplace_back(), at);
    });
  }

  template <typename Key, typename Mapped, typename Stored>
  static bool parse(const json::Value &value, schema::Entries<Key, Mapped, Stored> &entries,
                    json::Path path) {
    return parseArray(value, path, [&](const json::Value &item, json::Path at) {
      return parseObject(item, at, [&](ObjectParser &io) {
        Key key = {};
        io.required(entries.key, key);
        Stored stored{entries.map[key] = {}};
        io.required(entries.mapped, stored);
      });
    });
  }

  static bool parse(const json::Value &value, std::string &text, json::Path path) {
    if (!value.getAsObject())
      return json::fromJSON(value, text, path);
    Bytes bytes;
    const bool isText = parseObject(value, path, [&](auto &io) { io.required("bytes", bytes); });
    text = llvm::toStringRef(bytes);
    return isText;
  }

  static bool parse(const json::Value &value, Bytes &bytes, json::Path path) {
    const llvm::StringRef digits = value.getAsString().value_or("?");
    std::string decoded;
    if (digits.size() % 2 != 0 || !llvm::tryGetFromHex(digits, decoded))
      return reject(path, "expected pairs of hexadecimal digits");
    bytes.assign(decoded.begin(), decoded.end());
    return true;
  }

  static bool parse(const json::Value &value, Macros &macros, json::Path path) {
    return parseObject(value, path, [&](ObjectParser &io) {
      for (const auto &macro : io.object)
        io.required(macro.first, macros[macro.first.str()]);
    });
  }

  static bool parse(const json::Value &value, schema::Lines &result, json::Path path) {
    std::vector<std::string> lines;
    const bool areLines = parse(value, lines, path);
    result.text = llvm::join(lines, "\n");
    return areLines;
  }

  static bool parse(const json::Value &value, schema::Base64 &result, json::Path path) {
    std::vector<std::string> lines;
    std::vector<char> decoded;
    if (!parse(value, lines, path))
      return false;
    if (llvm::errorToBool(llvm::decodeBase64(llvm::join(lines, ""), decoded)))
      return reject(path, "expected Base64");
    result.bytes.assign(decoded.begin(), decoded.end());
    return true;
  }

  const json::Object &object;
  json::Path path;
  bool isValid = true;
};

llvm::Error damaged(const llvm::Twine &cause) {
  return llvm::createStringError("this is no recording, or a damaged one: " + cause);
}

} // namespace

llvm::Expected<Recording> parseRecording(llvm::StringRef text) {
  if (text.trim().empty())
    return damaged("it is empty");
  llvm::Expected<json::Value> document = parseJson(text);
  if (!document) {
    const std::string cause = llvm::toString(document.takeError());
    // Only the last line of what we print starts with a brace that closes.
    const bool isCut = text.starts_with("{") && !text.contains("\n}");
    return damaged(isCut ? "it is cut short" : "it is not JSON: " + cause);
  }
  const json::Object *object = document->getAsObject();
  if (!object || object->getString("format") != schema::Format)
    return damaged(llvm::Twine("its 'format' is not '") + schema::Format + "'");
  const int64_t version = object->getInteger("version").value_or(0);
  if (version < 1)
    return damaged("it has no 'version' that is a positive integer");
  if (version > schema::Version)
    return llvm::createStringError("this recording has version " + llvm::Twine(version) +
                                   ", and this gpuproof reads up to version " +
                                   llvm::Twine(schema::Version) + ": use a newer gpuproof");
  Recording recording;
  json::Path::Root root("recording");
  if (!ObjectParser::parse(*document, recording, root))
    return damaged(llvm::toString(root.getError()));
  return recording;
}

llvm::Expected<Recording> readRecording(const std::string &path) {
  llvm::Expected<std::string> text = readText(path);
  if (!text)
    return llvm::createStringError("cannot read the recording: " + toString(text.takeError()));
  return parseRecording(*text);
}

} // namespace gpuproof::recording
