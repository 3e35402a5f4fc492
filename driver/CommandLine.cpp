#include "driver/CommandLine.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::driver {
namespace {

using Form = engine::Option::Form;
using Group = engine::Option::Group;

constexpr const char *Summary =
    "Proves OpenCL C and CUDA kernels free of races, barrier divergence and index faults.";

constexpr const char *Epilogue = R"(Arguments after -- go to the compiler.

Other commands:
  gpuproof explain [KIND]   Describe a kind of finding or a verdict
  gpuproof record -o FILE -- PROGRAM...
                            Run an OpenCL program, and write down its launches
  gpuproof lsp              Serve an editor on standard input and output

Examples:
  gpuproof scan.cl
  gpuproof -p build
  gpuproof --block 16,16 --grid any,any --kernel transpose matrix.cu
  gpuproof --requires 'n % 256 == 0' -DTILE=32 -Iinclude kernels/
  gpuproof --fix blur.cl -- -cl-std=CL2.0
  gpuproof --shard 1/4 --baseline known.json --format sarif src/ > gpuproof.sarif

Exit status:
  0  every kernel is proved
  1  a kernel has a bug
  2  bad usage or input
  3  a kernel is conditional or unknown)";

constexpr auto Formats = std::to_array<std::pair<llvm::StringRef, Format>>({
    {"text", Format::Text},
    {"json", Format::Json},
    {"sarif", Format::Sarif},
    {"html", Format::Html},
});

std::optional<Format> formatNamed(llvm::StringRef name) {
  for (const auto &[each, format] : Formats)
    if (each == name)
      return format;
  return std::nullopt;
}

/// Declares the options to CLI11, which fills them in as it parses.
class Parser {
public:
  Parser() {
    app.get_formatter()->column_width(32);
    app.set_version_flag("--version", "gpuproof " GPUPROOF_VERSION, "Print the version and exit");
    app.add_option("inputs", options.inputs,
                   "Source files, folders to search, or - for standard input")
        ->type_name("FILE|DIR");
    // An option that takes one value may be repeated, and the last one counts.
    app.option_defaults()->take_last();
    addInputOptions();
    addGroup(Group::Launch, "Launch (overrides directives)");
    app.get_option("--global_size")->excludes("--grid");
    addGroup(Group::Checks, "Checks");
    addRunOptions();
    addInspectionOptions();
    // CLI11 leaves a group with no title out of the help.
    addGroup(Group::Hidden, "");
  }

  /// Throws what CLI11 throws.
  Options parse(llvm::ArrayRef<std::string> own, llvm::ArrayRef<std::string> forCompiler) {
    app.parse(std::vector(own.rbegin(), own.rend()));
    if (options.inputs.empty() && app.count("-p") == 0)
      throw CLI::ValidationError("no input files");
    if (options.fix && llvm::is_contained(options.inputs, StandardInput))
      throw CLI::ValidationError("--fix cannot change standard input: use --show-fixes");
    if ((options.dumpIr || options.showConfig) && options.format != Format::Text)
      throw CLI::ValidationError("--dump-ir and --show-config print only text");
    for (const std::string &argument : forCompiler)
      options.choices.push_back({engine::findOption("compiler-arguments"), argument});
    return options;
  }

  /// As CLI11's footer, the epilogue would lose its indentation.
  std::string help() const { return app.help() + "\n" + Epilogue + "\n"; }

private:
  void addInputOptions() {
    addGroup(Group::Input, "Input");
    app.add_option("--kernel", options.kernelNames, "Verify only this kernel; may be repeated")
        ->type_name("NAME")
        ->check([](const std::string &name) { return name.empty() ? "the value is empty" : ""; })
        ->allow_extra_args(false)
        ->take_all();
    addValue("--shard", "K/N", "Verify only the Kth of N parts of the files",
             [this](const std::string &text) {
               auto [number, count] = llvm::StringRef(text).split('/');
               Shard &shard = options.shard;
               if (number.getAsInteger(10, shard.number) || count.getAsInteger(10, shard.count) ||
                   shard.number < 1 || shard.number > shard.count)
                 throw CLI::ValidationError("--shard",
                                            "'" + text + "' is not K/N with 1 <= K <= N");
             });
    addValue("--config", "FILE", "Read this in place of the nearest gpuproof.toml",
             [this](const std::string &file) { options.configuration = file; });
    app.add_flag_callback(
           "--no-config", [this] { options.configuration = engine::NoConfiguration(); },
           "Read no gpuproof.toml")
        ->excludes("--config");
    app.add_flag("--force-exclude", options.forceExclude, "Apply exclusions to named files too");
    app.add_flag(
        "--allow-empty", options.allowEmpty,
        "As a hook needs: no kernel is no error, and what includes a file is verified too");
  }

  void addRunOptions() {
    addGroup(Group::Run, "Running and reporting");
    app.add_flag("--no-cache", options.noCache, "Neither read nor write stored verdicts");
    addValue("--write-baseline", "FILE", "Record the present findings as known",
             [this](const std::string &file) { options.baselineToWrite = file; });
    app.add_flag("--fix", options.fix, "Apply the fixes that are proved to cure a fault");
    app.add_flag_function(
        "--show-fixes,!--no-fixes", [this](int64_t votes) { options.showFixes = votes > 0; },
        "Whether to look for fixes (default: briefly, but not for JSON)");
    addValue("--format", llvm::join(llvm::make_first_range(Formats), "|"),
             "The form of the report (default: text)", [this](const std::string &text) {
               std::optional<Format> format = formatNamed(text);
               if (!format)
                 throw CLI::ValidationError("--format",
                                            "'" + text + "' is not one of " +
                                                llvm::join(llvm::make_first_range(Formats), ", "));
               options.format = *format;
             });
  }

  void addInspectionOptions() {
    app.option_defaults()->group("Looking inside");
    app.add_flag("--show-config", options.showConfig,
                 "Print each file's settings and verify nothing");
    app.add_flag("--stats", options.statistics, "Print where the time went, on standard error");
    app.add_flag("--dump-ir", options.dumpIr, "Print the kernels' IR and verify nothing");
    app.add_flag("--dump-trace", options.dumpTrace, "Print the prover's traces, on standard error");
    app.add_flag("--dump-smt", options.dumpSmt,
                 "Print the queries to Z3 on standard error, in SMT-LIB");
    app.add_flag("--log", options.log, "Print each stage and attempt on standard error")->group("");
  }

  /// Starts a group with those of its options that gpuproof.toml has too.
  void addGroup(Group group, const std::string &title) {
    app.option_defaults()->group(title);
    for (const engine::Option &option : engine::allOptions())
      if (option.group == group && !option.flags.empty())
        addShared(option);
  }

  void addShared(const engine::Option &option) {
    auto take = [this, &option](const CLI::results_t &values) {
      for (const std::string &value : values) {
        auto choice = engine::choose(option, value);
        if (const auto *error = std::get_if<std::string>(&choice))
          throw CLI::ValidationError(option.flags.split(',').first.str(), *error);
        options.choices.push_back(std::get<engine::Choice>(std::move(choice)));
      }
      return true;
    };
    if (option.form == Form::Switch) {
      app.add_flag_function(
          option.flags.str(), [take](int64_t votes) { take({votes > 0 ? "true" : "false"}); },
          option.help.str());
      return;
    }
    CLI::Option *added =
        app.add_option(option.flags.str(), CLI::callback_t(take), option.help.str())
            ->type_name(option.valueName.str());
    if (option.form == Form::Repeated)
      added->take_all();
    else if (option.form == Form::Set)
      added->join(',');
  }

  void addValue(const std::string &name, const std::string &valueName, const std::string &help,
                const std::function<void(const std::string &)> &take) {
    app.add_option_function<std::string>(name, take, help)->type_name(valueName);
  }

  Options options;
  CLI::App app{Summary, "gpuproof"};
};

/// CLI11 gives up at the first error, which may be before it has seen `--format`.
Format findFormat(llvm::ArrayRef<std::string> arguments) {
  Format format = Format::Text;
  llvm::StringRef previous;
  for (llvm::StringRef argument : arguments) {
    llvm::StringRef value = argument;
    if (value.consume_front("--format=") || previous == "--format")
      format = formatNamed(value).value_or(Format::Text);
    previous = argument;
  }
  return format;
}

Request parseRecord(llvm::ArrayRef<std::string> arguments) {
  Record request;
  CLI::App app("Runs PROGRAM, and writes the OpenCL programs and launches that it made.",
               "gpuproof record -o FILE -- PROGRAM...");
  app.option_defaults()->take_last();
  app.add_option("-o,--output", request.output, "Write the recording here, as in run.launches")
      ->type_name("FILE");
  app.add_flag("--refuse-binaries", request.refusesBinaries,
               "Reject cached binaries, so that the program builds its sources");
  app.allow_extras();
  auto own = arguments.take_until([](const std::string &argument) { return argument == "--"; });
  try {
    app.parse(std::vector(own.rbegin(), own.rend()));
  } catch (const CLI::CallForHelp &) {
    return Information{app.help()};
  } catch (const CLI::ParseError &error) {
    return UsageError{error.what(), Format::Text};
  }
  request.command = arguments.drop_front(std::min(own.size() + 1, arguments.size()));
  if (request.output.empty() || request.command.empty() || app.remaining_size() > 0)
    return UsageError{"expected 'gpuproof record [--refuse-binaries] -o FILE -- PROGRAM...'",
                      Format::Text};
  return request;
}

/// Empty unless the first argument names a command.
std::optional<Request> parseCommand(llvm::ArrayRef<std::string> arguments) {
  if (!arguments.empty() && arguments.front() == "record")
    return parseRecord(arguments.drop_front());
  if (arguments.empty() || llvm::is_contained(arguments, "--help") ||
      llvm::is_contained(arguments, "-h"))
    return std::nullopt;
  const std::string &command = arguments.consume_front();
  if (command == "explain" && arguments.size() > 1)
    return UsageError{"explain takes one kind of finding or one verdict", Format::Text};
  if (command == "explain")
    return Explain{arguments.empty() ? std::nullopt : std::optional(arguments.front())};
  // Some clients name the transport, and there is only this one.
  if (command == "lsp" && !arguments.empty() && !arguments.equals({"--stdio"}))
    return UsageError{"lsp takes no options: put them in gpuproof.toml", Format::Text};
  if (command == "lsp")
    return Serve();
  return std::nullopt;
}

} // namespace

Request parseCommandLine(llvm::ArrayRef<std::string> arguments) {
  if (std::optional<Request> command = parseCommand(arguments))
    return *command;
  auto own = arguments.take_until([](const std::string &argument) { return argument == "--"; });
  Parser parser;
  try {
    return parser.parse(own, arguments.drop_front(std::min(own.size() + 1, arguments.size())));
  } catch (const CLI::CallForHelp &) {
    return Information{parser.help()};
  } catch (const CLI::CallForVersion &version) {
    return Information{std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError &error) {
    llvm::StringRef message = error.what();
    message.consume_front("gpuproof: ");
    return UsageError{message.str(), findFormat(own)};
  }
}

} // namespace gpuproof::driver
