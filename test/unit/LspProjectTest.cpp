// Tests the language server on a project: its settings, its files on disk, and unruly clients.
#include "test/unit/LspClient.h"

namespace gpuproof::test {
namespace {

using Titles = std::vector<std::string>;

/// Races unless `STEP` is 1.
const std::string stepper = "// gpuproof: block=32 grid=1\n"
                            "__global__ void k(int *p) { p[threadIdx.x * STEP] = threadIdx.x; }\n";
const std::string racy = "#define STEP 0\n" + stepper;

/// Has a race on line 6 if `HALF` is 0. Otherwise a barrier there would diverge.
const std::string mirror = R"(// gpuproof: block=64 grid=1
__global__ void k(int *out) {
  __shared__ int s[64];
  int t = threadIdx.x;
  if (!HALF || t < 32) {
    s[t] = t;
    out[t] = s[HALF ? t : 63 - t];
  }
}
)";

void writeCommands(const LspClient &client,
                   const std::vector<std::pair<std::string, std::string>> &commands) {
  Json entries = Json::array();
  for (const auto &[file, flags] : commands)
    entries.push_back({{"directory", ".."}, {"file", file}, {"command", "nvcc " + flags}});
  client.folder.write("build/compile_commands.json", entries.dump());
}

/// Waits until the diagnostics have this code, or with no code until there are none.
void awaitFinding(LspClient &client, const std::string &name, const Json &code) {
  for (Json shown; (shown = client.diagnostics(name)).empty()
                       ? !code.is_null()
                       : code.is_null() || shown[0]["code"] != code;)
    ;
}

bool offersFix(LspClient &client, const std::string &name, int line) {
  return llvm::StringRef(client.actions(name, line).dump()).contains("__syncthreads");
}

TEST_CASE("every compile command and target is verified") {
  LspClient client;
  std::string text = stepper;
  SECTION("commands") { writeCommands(client, {{"a.cu", "-DSTEP=1"}, {"a.cu", "-DSTEP=0"}}); }
  SECTION("targets") {
    client.folder.write("gpuproof.toml", "arch = ['sm_75', 'sm_90']");
    text.insert(0, "#define STEP (__CUDA_ARCH__ < 900)\n");
  }
  client.open("a.cu", text);
  CHECK(client.diagnostics("a.cu").size() <= 1);
  CHECK(llvm::StringRef(Json(client.lenses("a.cu")).dump()).contains("bug"));
}

TEST_CASE("the settings may give a file of any name a language") {
  LspClient client;
  SECTION("gpuproof.toml") {
    client.folder.write("gpuproof.toml", "[[files]]\npaths = ['*.cpp']\nlanguage = 'cuda'");
  }
  SECTION("a compile command") { writeCommands(client, {{"a.cpp", "-x cu"}}); }
  client.open("a.cpp", racy);
  CHECK(client.diagnostics("a.cpp").at(0)["code"] == "race");
}

TEST_CASE("what the baseline lists is a hint, wherever the buffer has moved it") {
  LspClient client;
  const std::string file = client.folder.write("a.cu", racy);
  runText({file, "--write-baseline", client.folder.path() + "/known.json"});
  client.folder.write("gpuproof.toml", "baseline = 'known.json'");
  client.open("a.cu", "\n\n" + racy);
  CHECK(client.diagnostics("a.cu").at(0)["severity"] == 4);
  client.retype("a.cu",
                "// gpuproof: block=32 grid=1\n__global__ void k(int *p) { *p = threadIdx.x; }");
  CHECK(client.diagnostics("a.cu").at(0)["severity"] == 1);
}

TEST_CASE("with fail-on = 'bug' a doubt is no warning") {
  const auto [failOn, severity] = GENERATE(table<std::string, int>({{"bug", 3}, {"unproved", 2}}));
  LspClient client;
  client.folder.write("gpuproof.toml", "fail-on = '" + failOn + "'");
  client.open("a.cu", "__device__ void f(int *);\n__global__ void k(int *p) { f(p); }");
  CHECK(client.diagnostics("a.cu").at(0)["severity"] == severity);
}

TEST_CASE("the resources are those of gpuproof.toml") {
  LspClient client;
  client.folder.write("gpuproof.toml", "cache-dir = 'own'\njobs = 1");
  client.open("a.cu", racy);
  client.open("b.cu", racy);
  CHECK(client.diagnostics("a.cu").size() == 1);
  CHECK(client.diagnostics("b.cu").size() == 1);
  CHECK_FALSE(std::filesystem::is_empty(client.folder.path() + "/own"));
  CHECK_FALSE(std::filesystem::exists(client.folder.path() + "/cache"));
}

TEST_CASE("a file of any name is followed in the editor, however it is included") {
  LspClient client;
  client.folder.write("gpuproof.toml", "compiler-arguments = ['-include', 'outer.h']");
  client.folder.write("outer.h", "#include \"step.tbl\"\n");
  client.folder.write("step.tbl", "#define STEP 1\n");
  client.open("a.cu", stepper);
  CHECK(client.diagnostics("a.cu").empty());
  client.open("step.tbl", "#define STEP 1\n");
  client.retype("step.tbl", "#define STEP 0\n");
  CHECK(client.diagnostics("a.cu").size() == 1);
}

TEST_CASE("changes on disk are followed with no word from the client") {
  LspClient client(Json::object());
  client.folder.write("step", "#define STEP 1\n");
  client.folder.write("flags.rsp", "");
  writeCommands(client, {{"a.cu", "@flags.rsp"}});
  client.open("a.cu", "#if __has_include(\"new/one\") || defined BAD\n#define STEP 0\n#else\n"
                      "#include \"step\"\n#endif\n" +
                          stepper);
  CHECK(client.diagnostics("a.cu").empty());
  SECTION("a header") { client.folder.write("step", "#define STEP (0)\n"); }
  SECTION("a header that was missing") { client.folder.write("new/one", ""); }
  SECTION("a new gpuproof.toml") { client.folder.write("gpuproof.toml", "define = ['BAD']"); }
  SECTION("the compile commands") { writeCommands(client, {{"a.cu", "-DBAD"}}); }
  SECTION("a file of options") { client.folder.write("flags.rsp", "-DBAD"); }
  awaitFinding(client, "a.cu", "race");
}

TEST_CASE("a fix is offered only if it holds for the whole build") {
  const auto [other, holds] =
      GENERATE(table<std::string, bool>({{"-DHALF=1", false}, {"-DHALF=0 -DOTHER", true}}));
  LspClient client;
  SECTION("under another command") {
    writeCommands(client, {{"a.cu", "-DHALF=0"}, {"a.cu", other}});
    client.open("a.cu", mirror);
    CHECK(offersFix(client, "a.cu", 6) == holds);
  }
  SECTION("in a file that is not open") {
    writeCommands(client, {{"a.cu", "-DHALF=0"}, {"b.cu", other}});
    client.folder.write("k.inc", mirror);
    client.folder.write("b.cu", "#include \"k.inc\"\n");
    client.open("a.cu", "#include \"k.inc\"\n");
    CHECK(offersFix(client, "a.cu", 0) == holds);
  }
}

TEST_CASE("no action edits an excluded file") {
  LspClient client;
  client.folder.write("gpuproof.toml", "exclude = ['vendor']\ndefine = ['HALF=0']");
  client.folder.write("vendor/k.cuh", mirror);
  client.open("a.cu", "#include \"vendor/k.cuh\"\n");
  CHECK(client.diagnostics("a.cu").size() == 1);
  CHECK(client.actions("a.cu", 0).empty());
}

TEST_CASE("actions come in a form that the client takes") {
  SECTION("none") {
    LspClient client(Json::object());
    CHECK_FALSE(client.offer.contains("codeActionProvider"));
    client.open("a.cu", racy);
    CHECK(client.actions("a.cu", 2).empty());
  }
  SECTION("commands, with the version that they edit") {
    LspClient client(
        {{"workspace", {{"applyEdit", true}, {"workspaceEdit", {{"documentChanges", true}}}}}});
    CHECK(client.offer["codeActionProvider"] == true);
    client.open("a.cu", racy);
    const Json command = client.actions("a.cu", 2).at(0);
    CHECK(client.request("workspace/executeCommand", command).at("result").is_null());
    CHECK(client.awaitCall("workspace/applyEdit")["edit"]["documentChanges"][0]["textDocument"] ==
          Json{{"uri", client.uri("a.cu")}, {"version", 1}});
  }
}

TEST_CASE("a request to refresh has no parameters") {
  LspClient client;
  client.open("a.cu", racy);
  CHECK_FALSE(
      client.await([](Json &each) { return each["method"] == "workspace/codeLens/refresh"; })
          .contains("params"));
}

TEST_CASE("a broken message does not cost the next one") {
  const std::string body = R"({"jsonrpc": "2.0", "method": "no/such"})";
  const std::string deep(200'000, '[');
  const std::string bytes = GENERATE_COPY(
      "Content-Length: 5\r\n\r\n" + body, "Content-Length: 45\r\n\r\n" + body,
      "Content-Length: 100000\r\n\r\n" + body, "Content-Length: 99999999999999\r\n\r\n" + body,
      "Content-Length: 99999999999999999999999\r\n\r\n" + body, "Content-Length: -1\r\n\r\n" + body,
      std::string("Content-Length: 0\r\n\r\n"), "\r\n\r\n" + body, std::string(100'000, '\0'),
      "Content-Length: 200000\r\n\r\n" + deep);
  LspClient client;
  client.sendBytes(bytes);
  CHECK(client.request("shutdown", nullptr).at("result").is_null());
}

TEST_CASE("headers are read as HTTP reads them, and only outside a body") {
  const std::string body = "{\"jsonrpc\": \"2.0\", \"x\": \"Content-Length: 1\",\r\n\r\n\"id\": 9, "
                           "\"method\": \"shutdown\"}";
  LspClient client;
  client.sendBytes("content-length:" + std::to_string(body.size()) + "\r\nContent-Type: a\r\n\r\n" +
                   body);
  CHECK(client.awaitReply(9).at("result").is_null());
}

TEST_CASE("a document that can be no file does not disturb the others") {
  const std::string uri = GENERATE("file:///", "file:///a%00b.cu", "file:///%FF%.cu",
                                   "file:", "file://x", "file:///dev/zero", "file:///a:/b.cu", "%");
  LspClient client;
  client.notify(
      "textDocument/didOpen",
      {{"textDocument", {{"uri", uri}, {"languageId", "c"}, {"version", 1}, {"text", racy}}}});
  client.open("a.cu", racy);
  CHECK(client.diagnostics("a.cu").at(0)["code"] == "race");
}

const std::string filler = "__global__ void k(int *p) { p[threadIdx.x] = 1; }\n"
                           "void fill(int *p, int threads) { k<<<1, threads>>>(p); }\n";

/// Overruns its buffer with more than 64 threads.
std::string mainThatFills(const std::string &threads) {
  return "#include <cuda_runtime.h>\nvoid fill(int *, int); int size();\n"
         "int main() { int *p; cudaMalloc(&p, 64 * sizeof(int)); fill(p, " +
         threads + "); }\n";
}

TEST_CASE("a kernel follows the host code of its program") {
  LspClient client;
  client.folder.write("gpuproof.toml", "");
  client.folder.write("k.cu", filler);
  client.folder.write("main.cpp", mainThatFills("size()"));
  client.folder.write("size.cpp", "int size() { return 65; }");
  client.open("k.cu", filler);
  awaitFinding(client, "k.cu", "bounds");
  SECTION("an unsaved caller") {
    client.open("main.cpp", mainThatFills("64"));
    awaitFinding(client, "k.cu", nullptr);
    client.notify("textDocument/didClose", client.about("main.cpp"));
  }
  SECTION("an unsaved callee") {
    client.open("size.cpp", "int size() { return 64; }");
    awaitFinding(client, "k.cu", nullptr);
    client.retype("size.cpp", "int size() { return 66; }");
  }
  SECTION("a callee on disk") {
    client.folder.write("size.cpp", "int size() { return 64; }");
    awaitFinding(client, "k.cu", nullptr);
    client.folder.write("size.cpp", "int size() { return 128; }");
  }
  awaitFinding(client, "k.cu", "bounds");
}

TEST_CASE("a file that comes to call a launcher is noticed") {
  LspClient client;
  client.folder.write("gpuproof.toml", "");
  client.folder.write("k.cu", filler);
  client.folder.write("idle.cpp", "int main() {}");
  client.open("k.cu", filler);
  awaitFinding(client, "k.cu", nullptr);
  SECTION("as it is edited") {
    client.open("idle.cpp", "int main() {}");
    client.retype("idle.cpp", mainThatFills("65"));
  }
  SECTION("as it changes on disk") { client.folder.write("idle.cpp", mainThatFills("65")); }
  SECTION("as it appears on disk") { client.folder.write("app/main.cpp", mainThatFills("65")); }
  SECTION("as a buffer with no file") { client.open("new.cpp", mainThatFills("65")); }
  awaitFinding(client, "k.cu", "bounds");
}

} // namespace
} // namespace gpuproof::test
