//===- ts-trace.cpp - Check logs against sequence diagrams ----------------===//

#include "common/Tool.h"
#include "ts/Trace/Commands.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::trace;
namespace cl = llvm::cl;

static cl::SubCommand Draw("draw", "Draw the model as a sequence diagram");
static cl::SubCommand Explore("explore", "Count the model's tree of states");
static cl::SubCommand Analyze("analyze", "Check logs against the model");
static cl::SubCommand Generate("generate", "Write logs that the model accepts");

static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                                   cl::desc("MODEL [LOG...]"), cl::sub(Draw),
                                   cl::sub(Explore), cl::sub(Analyze),
                                   cl::sub(Generate), cl::cat(toolCategory()));
static cl::opt<std::string>
    Output("o", cl::desc("The file to write; - is standard output"),
           cl::value_desc("name"), cl::sub(Draw), cl::sub(Generate),
           cl::cat(toolCategory()));
static cl::opt<double> Timeout("timeout", cl::desc("The time limit (10)"),
                               cl::value_desc("seconds"),
                               cl::init(DefaultSeconds), cl::sub(Explore),
                               cl::sub(Analyze), cl::sub(Generate),
                               cl::cat(toolCategory()));

namespace {
enum class Format { Text, JSON, SVG };
} // namespace

static cl::opt<Format> PictureFormat(
    "format", cl::desc("The kind of diagram"), cl::init(Format::SVG),
    cl::values(clEnumValN(Format::SVG, "svg",
                          "A picture, in STEM.svg (the default)"),
               clEnumValN(Format::Text, "text", "Text, on standard output")),
    cl::sub(Draw), cl::cat(toolCategory()));
static cl::opt<Format> ResultFormat(
    "format", cl::desc("The form of the result"), cl::init(Format::Text),
    cl::values(clEnumValN(Format::Text, "text", "For people (the default)"),
               clEnumValN(Format::JSON, "json",
                          "One line; the model's loggers do not run")),
    cl::sub(Explore), cl::sub(Analyze), cl::cat(toolCategory()));
static cl::opt<std::string>
    Graph("graph",
          cl::desc("Draw the tree of states in this .dot, .svg or .png file"),
          cl::value_desc("file"), cl::sub(Explore), cl::sub(Analyze),
          cl::cat(toolCategory()));
static cl::opt<bool> NoGraph("no-graph",
                             cl::desc("Do not run the model's loggers"),
                             cl::sub(Explore), cl::sub(Analyze),
                             cl::cat(toolCategory()));
static cl::opt<Coverage> Covers(
    "logs", cl::desc("How much of one run each log shows"),
    cl::values(
        clEnumValN(Coverage::Complete, "complete",
                   "All of its part, to the end"),
        clEnumValN(Coverage::Prefix, "prefix",
                   "The start of its part (the default, but for .hxtf logs)"),
        clEnumValN(Coverage::Slice, "slice",
                   "Any stretch of its part, as after rotation")),
    cl::sub(Analyze), cl::cat(toolCategory()));
static cl::opt<std::string>
    MapPath("map",
            cl::desc("The rules that turn lines of JSON or text into events"),
            cl::value_desc("file"), cl::sub(Analyze), cl::cat(toolCategory()));
static cl::opt<bool>
    IgnoreUnknown("ignore-unknown",
                  cl::desc("Skip the events that the model does not have"),
                  cl::sub(Analyze), cl::cat(toolCategory()));
static cl::opt<std::string> Picture(
    "draw",
    cl::desc(
        "Draw the diagram as SVG, with what was read and what does not fit"),
    cl::value_desc("file"), cl::sub(Analyze), cl::cat(toolCategory()));
static cl::opt<bool> NoReduce("no-reduce",
                              cl::desc("Visit the whole tree of states"),
                              cl::sub(Analyze), cl::cat(toolCategory()));
static cl::opt<bool> FullOrder("full-order",
                               cl::desc("List every event of a long order"),
                               cl::sub(Analyze), cl::cat(toolCategory()));

static cl::opt<unsigned> Length("length", cl::desc("The number of events (20)"),
                                cl::init(20), cl::sub(Generate),
                                cl::cat(toolCategory()));
static cl::opt<uint64_t> Seed("seed",
                              cl::desc("The same seed gives the same logs (0)"),
                              cl::sub(Generate), cl::cat(toolCategory()));
static cl::opt<bool>
    SingleLog("single-log",
              cl::desc("Write one log, not one for each lifeline"),
              cl::sub(Generate), cl::cat(toolCategory()));

static Expected<ExitStatus> run(Streams IO) {
  bool AsJSON = ResultFormat == Format::JSON;
  SearchCommand Search{Paths, ifGiven(Timeout), AsJSON, Graph, !NoGraph};
  if (Draw)
    return runDraw({Paths, Output, PictureFormat == Format::Text}, IO);
  if (Explore)
    return runExplore(Search, IO);
  if (Analyze)
    return runAnalyze({Search,
                       {MapPath, IgnoreUnknown},
                       ifGiven(Covers),
                       !NoReduce,
                       FullOrder,
                       Picture},
                      IO);
  if (Generate && Paths.size() > 1)
    return llvm::createStringError("generate takes one file, a .hxsf model");
  if (Generate)
    return runGenerate(
        {Paths.front(), Output, Timeout, {Length, Seed, SingleLog}}, IO);
  return llvm::createStringError(
      "expected a command: draw, explore, analyze or generate");
}

int main(int Argc, char **Argv) {
  parseCommandLine(
      Argc, Argv,
      "Checks distributed logs against sequence diagrams with data and time\n");
  checkTimeout(Timeout);
  if (Length > MaxGeneratedEvents)
    return reportError("-length must be at most " + Twine(MaxGeneratedEvents));
  if (!Graph.empty() && !llvm::is_contained({".dot", ".svg", ".png"},
                                            llvm::sys::path::extension(Graph)))
    return reportError("-graph must name a .dot, .svg or .png file");

  Expected<ExitStatus> Status = run({llvm::outs(), llvm::errs()});
  return Status ? finish(*Status) : reportError(Status.takeError());
}
