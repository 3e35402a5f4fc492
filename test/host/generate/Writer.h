// Writes a program, and knows which values are in scope at each line.
#pragma once

#include "test/differential/Random.h"
#include "test/host/generate/Integer.h"
#include "test/host/generate/Program.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <set>
#include <variant>

namespace gpuproof::host_campaign {

/// An expression of the type `int *`. Wherever it is in scope, it points to at least
/// `LeastElements` that are allocated.
struct Buffer {
  enum class Kind : uint8_t {
    /// It may be freed when its scope ends.
    Borrowed,
    Lasting,
    /// It may be given the value of any buffer that is not borrowed.
    Assignable,
  };

  std::string text;
  Kind kind = Kind::Borrowed;
  /// How many elements it had when it was allocated.
  std::optional<Integer> count = {};
};

inline constexpr int LeastElements = 8;
/// The ranges of a number of elements, and of threads in a block.
inline constexpr Range Count{LeastElements, 3000};
inline constexpr Range Threads{1, 512};

/// What takes the place of a `$` and a digit. Unlike the arguments of a call, those in braces are
/// evaluated in order, so they may all be drawn at random.
struct Piece {
  Piece(std::string text) : text(std::move(text)) {}
  Piece(const char *text) : text(text) {}
  Piece(int number) : text(std::to_string(number)) {}
  Piece(Integer integer) : text(std::move(integer.text)) {}
  Piece(Buffer buffer) : text(std::move(buffer.text)) {}

  std::string text;
};
using Pieces = std::initializer_list<Piece>;

struct Kernel {
  struct Parameter {
    enum class Kind : uint8_t { Output, Input, Nullable, Bytes, Count, Scalar, Structure };
    Kind kind;
    std::string type;
  };

  std::string name;
  std::vector<Parameter> parameters;
  bool hasSharedMemory;
  /// Where it may be launched.
  File file;
};

/// What can be used at a line.
struct Scope {
  struct Value {
    /// Its range holds at all times.
    Integer integer;
    bool isAssignable = false;
  };
  struct Global {
    std::string declaration;
    std::variant<Value, Buffer> value;
  };
  /// An `int` in a variable of the device.
  struct Cell {
    std::string text;
    bool isWritable;
  };

  File file;
  std::vector<Value> values = {};
  std::vector<Buffer> buffers = {};
  /// They are among the values and buffers too.
  std::vector<Global> globals = {};
  std::vector<Cell> cells = {};
  /// The statement that leaves the function.
  std::string leave = "return;";
  /// How often the line may run.
  int repeats = 1;
};

class Writer {
public:
  using Fill = llvm::function_ref<void()>;

  explicit Writer(uint64_t seed) : random(seed) {}

  /// Puts in the pieces, and for each `@` a number that makes a name unique.
  std::string format(llvm::StringRef pattern, Pieces pieces = {}) const;
  void write(llvm::StringRef pattern, Pieces pieces = {});
  /// Writes ahead of the present function.
  void define(llvm::StringRef pattern, Pieces pieces = {});
  void defineIn(File file, llvm::StringRef pattern, Pieces pieces = {});
  void include(llvm::StringRef header);

  /// While `fill` runs, `@` has a new number.
  void withNewNames(Fill fill);
  /// What `fill` adds to the scope is gone afterwards.
  void nest(Fill fill);
  /// The same, for code that runs so many times and sees only the globals.
  void isolate(int repeats, Fill fill);
  /// The same, and what `fill` writes goes ahead of the present function, or into another file.
  void outline(File file, int repeats, Fill fill);
  /// As many trips as a loop can have here, without the program making too many launches.
  int trips(int wanted) const;

  // These add to the scope, and take patterns.
  Integer addValue(llvm::StringRef pattern, Range range, Type type = Int);
  Integer addVariable(llvm::StringRef pattern, Range range, Type type = Int);
  void addBuffer(llvm::StringRef pattern, Buffer::Kind kind, std::optional<Integer> count = {});

  // These draw expressions, and prefer what came into scope last.
  Integer anyInteger(int depth = 2);
  Integer within(Range range, int depth = 1);
  /// Of the type `int`.
  Integer integer(Range range) { return cast(within(range), Int); }
  int constant(Range range);
  std::string condition();
  Buffer buffer(Buffer::Kind least = Buffer::Kind::Borrowed);
  bool hasBuffer(Buffer::Kind least) const;
  std::optional<Integer> variable();

  /// Puts the includes in.
  Program finish() &&;

  differential::Random random;
  Program program;
  Scope scope{File::MainCuda};
  std::vector<Kernel> kernels;

private:
  template <typename T> const T &recent(const std::vector<T> &items);

  /// Of the present function.
  Lines lines;
  std::map<File, std::set<std::string>> includes;
  int number = 0;
  int numbersUsed = 0;
};

} // namespace gpuproof::host_campaign
