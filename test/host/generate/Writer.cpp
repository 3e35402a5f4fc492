#include "test/host/generate/Writer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::host_campaign {
namespace {

using llvm::StringRef;

/// How often one line may run.
constexpr int MostRepeats = 160;

void appendLines(Lines &lines, StringRef text) {
  for (const StringRef line : llvm::split(text, '\n'))
    if (!line.trim().empty())
      lines.push_back(line.trim().str());
}

} // namespace

std::string Writer::format(StringRef pattern, Pieces pieces) const {
  std::string text;
  for (size_t index = 0; index < pattern.size(); ++index)
    if (pattern[index] == '@')
      text += std::to_string(number);
    else if (pattern[index] == '$')
      text += llvm::ArrayRef(pieces)[pattern[++index] - '0'].text;
    else
      text += pattern[index];
  return text;
}

void Writer::write(StringRef pattern, Pieces pieces) {
  appendLines(lines, format(pattern, pieces));
}

void Writer::define(StringRef pattern, Pieces pieces) { defineIn(scope.file, pattern, pieces); }

void Writer::defineIn(File file, StringRef pattern, Pieces pieces) {
  appendLines(program.files[file], format(pattern, pieces));
}

void Writer::include(StringRef header) { includes[scope.file].insert(header.str()); }

void Writer::withNewNames(Fill fill) {
  const llvm::SaveAndRestore saved(number, ++numbersUsed);
  fill();
}

void Writer::nest(Fill fill) {
  const llvm::SaveAndRestore saved(scope);
  fill();
}

void Writer::isolate(int repeats, Fill fill) {
  const llvm::SaveAndRestore saved(scope, Scope{.file = scope.file,
                                                .globals = scope.globals,
                                                .cells = scope.cells,
                                                .repeats = scope.repeats * repeats});
  for (const Scope::Global &global : scope.globals)
    if (const auto *value = std::get_if<Scope::Value>(&global.value))
      scope.values.push_back(*value);
    else
      scope.buffers.push_back(std::get<Buffer>(global.value));
  fill();
}

void Writer::outline(File file, int repeats, Fill fill) {
  const llvm::SaveAndRestore saved(lines, Lines());
  isolate(repeats, [&] {
    if (std::exchange(scope.file, file) != file) {
      scope.cells.clear();
      for (const Scope::Global &global : scope.globals)
        define(global.declaration);
    }
    fill();
  });
  llvm::append_range(program.files[file], lines);
}

int Writer::trips(int wanted) const { return std::clamp(MostRepeats / scope.repeats, 1, wanted); }

Integer Writer::addValue(StringRef pattern, Range range, Type type) {
  return scope.values.emplace_back(Integer{format(pattern), range, type}).integer;
}

Integer Writer::addVariable(StringRef pattern, Range range, Type type) {
  return scope.values.emplace_back(Integer{format(pattern), range, type}, true).integer;
}

void Writer::addBuffer(StringRef pattern, Buffer::Kind kind, std::optional<Integer> count) {
  scope.buffers.push_back({format(pattern), kind, std::move(count)});
}

template <typename T> const T &Writer::recent(const std::vector<T> &items) {
  size_t index = items.size() - 1;
  while (index > 0 && random.chance(50))
    --index;
  return items[index];
}

int Writer::constant(Range range) {
  const int round = 1 << random.between(0, 10);
  if (range.contains({round, round}))
    return round;
  return random.between(static_cast<int>(range.low), static_cast<int>(range.high));
}

Integer Writer::anyInteger(int depth) {
  if (scope.values.empty() || random.chance(12))
    return literal(random.between(-3, 300));
  if (depth == 0 || random.chance(40))
    return recent(scope.values).integer;
  const Integer a = anyInteger(depth - 1);
  if (random.chance(15))
    return cast(a, Types[random.below(Types.size())]);
  if (random.chance(10)) {
    const std::string test = condition();
    return select(test, a, anyInteger(depth - 1));
  }
  const auto operation = static_cast<Operator>(random.between(0, random.pick({4, 9})));
  const Range right = rightOperandOf(operation);
  return apply(operation, a, right.low < 0 ? anyInteger(depth - 1) : within(right, 0));
}

Integer Writer::within(Range range, int depth) {
  // Real programs seldom have to confine a value, so look for one that fits.
  Integer value = anyInteger(depth);
  if (!range.contains(value.range) && random.chance(50))
    value = anyInteger(0);
  if (!range.contains(value.range) && (value.range.low == value.range.high || random.chance(25)))
    return literal(constant(range));
  return confine(value, range);
}

std::string Writer::condition() {
  const Integer value = scope.values.empty() ? literal(1) : recent(scope.values).integer;
  const auto middle = static_cast<int>(std::clamp<__int128>(
      value.range.low + (value.range.high - value.range.low) * random.between(1, 3) / 4, -99, 999));
  const std::string test = format("$0 $1", {value, random.pick({"<", "<=", ">", ">=", "!="})});
  switch (random.below(8)) {
  case 0:
    return format("$0 % $1 == 0", {value, random.between(2, 4)});
  case 1:
    return format("($0 & $1)", {value, random.between(1, 6)});
  case 2:
    return format("$0 $1", {test, anyInteger(0)});
  case 3:
    return format("($0 $1 $2 $3)", {test, middle, random.pick({"&&", "||"}), condition()});
  default:
    return format("$0 $1", {test, middle});
  }
}

bool Writer::hasBuffer(Buffer::Kind least) const {
  return llvm::any_of(scope.buffers, [&](const Buffer &each) { return each.kind >= least; });
}

Buffer Writer::buffer(Buffer::Kind least) {
  std::vector<Buffer> fitting = scope.buffers;
  llvm::erase_if(fitting, [&](const Buffer &each) { return each.kind < least; });
  assert(!fitting.empty() && "the caller provides one");
  return recent(fitting);
}

std::optional<Integer> Writer::variable() {
  std::vector<Scope::Value> fitting = scope.values;
  llvm::erase_if(fitting, [](const Scope::Value &each) { return !each.isAssignable; });
  return fitting.empty() ? std::optional<Integer>() : recent(fitting).integer;
}

Program Writer::finish() && {
  for (auto &[file, text] : program.files) {
    if (!isCuda(file) && file != File::Header)
      includes[file].insert("<cuda_runtime.h>");
    for (const std::string &header : includes[file])
      text.insert(text.begin(), "#include " + header);
  }
  return std::move(program);
}

} // namespace gpuproof::host_campaign
