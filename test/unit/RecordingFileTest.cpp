// The file of a recording: what is written is read again, and what is damaged is refused.
#include "recording/RecordingFile.h"
#include "recording/Quantities.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

namespace gpuproof::recording {
namespace {

using namespace std::string_literals;
using Kind = Quantity::Kind;

constexpr const char *StoredFile = "test/unit/data/version-1.launches";

Launch everyArgument() {
  return {{64, 2},
          {0, 1},
          {16, 1},
          {Unset(), Value{{0xfe, 0xff, 0xff, 0xff}}, Value{{1, 2, 3, 4, 5, 6}}, Local{256}, Null(),
           Sampler{true, Sampler::Addressing::Repeat, true},
           Buffer{{0, 128, 512}, Access::ReadOnly}, Pointer{{1, 4, 60}}, SystemPointer(),
           Image{Image::Type::Image2DArray,
                 {2, 0, 384},
                 Access::WriteOnly,
                 4,
                 3,
                 1,
                 2,
                 16,
                 64,
                 0x10B5,
                 0x10DE},
           Pipe{3, 4, 100}, Queue(), Value{Bytes(16), {{8, {{4, 0, 40}}}}}},
          -54};
}

Launch stepLaunch(uint8_t size) { return {{size}, {0}, {}, {Value{{size}}}}; }

/// Uses each field.
Recording everything() {
  const Quantity size{Kind::GlobalSize, 0};
  const Quantity step{Kind::Value, 0};
  const Source source{"#include \"a.h\"\r\n// caf\xE9\n// \0 é\n"s,
                      {{"include/a.h", "#define A 1"}},
                      {{"__OPENCL_C_VERSION__", "120"}},
                      {"__AMD__"}};
  const Kernel kernel{"k",
                      256,
                      {{everyArgument(), 3}, {{{UINT64_MAX}, {0}}, 1}},
                      {{{stepLaunch(2), stepLaunch(100)},
                        {{size, 2, 100, 2}, {step, 2, 100, 2}},
                        {{size, 1, step, 0, 0}},
                        1000}}};
  return {{{"A GPU",
            "A vendor",
            "OpenCL 3.0",
            64,
            1024,
            {1024, 1024, 64},
            49152,
            65536,
            128,
            {16, 32},
            {{"cl_khr_fp64", "1"}}}},
          {{0,
            {{source, {"-DN=a b", "-Iinclude"}},
             {Spirv{Bytes(100, 0x83), {{7, {1, 0, 0, 0}}}}},
             {NoSource{NoSource::Cause::BuiltIn}}},
            {"-cl-fast-relaxed-math"},
            {kernel}}},
          {{Gap::Cause::Function, "clEnqueueSomethingEXT"}}};
}

std::string errorOf(llvm::StringRef text) {
  llvm::Expected<Recording> recording = parseRecording(text);
  return recording ? "" : llvm::toString(recording.takeError());
}

TEST_CASE("a recording is read as it was written") {
  const Recording recording = GENERATE(Recording(), everything());
  CHECK(llvm::cantFail(parseRecording(printRecording(recording))) == recording);
}

TEST_CASE("a stored recording of version 1 keeps its meaning and its text") {
  CHECK(llvm::cantFail(readRecording(StoredFile)) == everything());
  CHECK(printRecording(everything()) == test::readFile(StoredFile));
}

TEST_CASE("a recording that is cut short anywhere says so") {
  const std::string text = printRecording(everything());
  for (size_t size = 1; size + 1 < text.size(); ++size) {
    const llvm::StringRef start(text.data(), size);
    CAPTURE(start.take_back(40).str());
    REQUIRE(errorOf(start) == "this is no recording, or a damaged one: it is cut short");
  }
}

TEST_CASE("the error of a damaged recording names the cause") {
  const auto [from, to, expected] = GENERATE(table<std::string, std::string, std::string>({
      {R"("version": 1)", R"("version": 2)", "has version 2, and this gpuproof reads up to"},
      {R"("version": 1)", R"("version": "1")", "no 'version'"},
      {"gpuproof launches", "other", "its 'format' is not"},
      {R"("devices")", "<<<<<<< HEAD", "it is not JSON"},
      {R"("device": 0)", R"("device": 1)", "no such device at recording.programs[0].device"},
      {R"("addressBits": 64)", R"("addressBits": 4294967360)", "an integer within range"},
      {R"("addressBits": 64)", R"("addressBits": 48)", "expected 32 or 64"},
      {R"("count": 3)", R"("count": -3)", "an integer within range"},
      {R"("name": "k")", R"("nome": "k")",
       "missing value at recording.programs[0].kernels[0].name"},
      {"[64,2]", "[]", "1 to 3 sizes"},
      {"[0,1]", "[0]", "an offset for each dimension"},
      {"[16,1]", "[16]", "a size for each dimension"},
      {R"("queue")", R"("event")", "unknown name"},
      {R"("integer":-2)", R"("integer":4294967296)", "a signed integer of"},
      {"010203040506", "0102030405x6", "hexadecimal digits"},
      {R"("byte":8)", R"("byte":9)", "pointers within the value"},
      {"g4OD", "g4O?", "expected Base64"},
      {R"({"of":"value","index":0,"min")", R"({"of":"value","index":1,"min")", "expected ranges"},
      {R"("right":{"of":"value")", R"("right":{"of":"size")", "numbers that have ranges"},
      {R"("samples": [)", R"("samples": [], "other": [)", "expected a sample"},
      {R"("units": [)", R"("units": [], "other": [)", "expected a unit"},
  }));
  std::string text = printRecording(everything());
  text.replace(text.find(from), from.size(), to);
  const std::string error = errorOf(text);
  CAPTURE(error, expected);
  CHECK(llvm::StringRef(error).contains(expected));
}

TEST_CASE("what is no recording is refused") {
  CHECK(llvm::StringRef(errorOf("\n")).ends_with("it is empty"));
  CHECK(llvm::StringRef(errorOf("[]")).contains("'format'"));
  CHECK(llvm::toString(readRecording("absent.launches").takeError()) ==
        "cannot read the recording: No such file or directory");
}

TEST_CASE("each quantity of a launch is a number of its own") {
  Launch launch = everyArgument();
  CHECK(get(launch, {Kind::Value, 1}) == -2);
  CHECK(get(launch, {Kind::Value, 2, 4}) == 0x0605);
  CHECK(get(launch, {Kind::Offset, 6}) == 128);
  const std::vector<Quantity> quantities = quantitiesOf(launch);
  CHECK(quantities.size() == 25);
  int64_t number = -5;
  for (const Quantity &quantity : quantities)
    set(launch, quantity, number++);
  number = -5;
  for (const Quantity &quantity : quantities)
    CHECK(get(launch, quantity) == number++);
}

} // namespace
} // namespace gpuproof::recording
