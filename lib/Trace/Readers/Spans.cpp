//===- Spans.cpp - Read OpenTelemetry's spans -----------------------------===//

#include "Readers/Spans.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::trace;

/// The arguments that not every value fits. In a diagram those are all but the
/// variables that occur once.
static std::set<std::pair<unsigned, unsigned>>
findRestrictedArguments(const Model &M) {
  std::set<std::pair<unsigned, unsigned>> Restricted;
  llvm::DenseMap<unsigned, std::pair<unsigned, unsigned>> FirstUses;
  for (const Action &A : M.Actions) {
    if (A.IsDelivery)
      continue;
    for (auto [Position, Given] : llvm::enumerate(A.Arguments)) {
      std::pair<unsigned, unsigned> Argument(A.Message, Position);
      if (M.WrittenIn != Notation::Diagram ||
          Given.Code.front().Is != Expr::Instruction::Variable)
        Restricted.insert(Argument);
      else if (auto [First, IsNew] =
                   FirstUses.try_emplace(Given.Code.front().Index, Argument);
               !IsNew)
        Restricted.insert({First->second, Argument});
    }
  }
  return Restricted;
}

/// By label, the one at the other end of all its arrows, if there is just one.
static std::vector<std::optional<unsigned>> findPartners(const Model &M) {
  std::vector<std::set<unsigned>> Ends(M.Labels.size());
  for (const Action &A : M.Actions) {
    if (!A.IsDelivery && A.Deliveries.empty())
      Ends[A.LabelId].insert(Model::ForeignLabel);
    for (const Action *Delivery : A.Deliveries) {
      Ends[A.LabelId].insert(Delivery->LabelId);
      Ends[Delivery->LabelId].insert(A.LabelId);
    }
  }
  std::vector<std::optional<unsigned>> Partners(Ends.size());
  for (auto [LabelId, Others] : llvm::enumerate(Ends))
    if (Others.size() == 1 && *Others.begin() != Model::ForeignLabel &&
        Ends[*Others.begin()].size() == 1)
      Partners[LabelId] = *Others.begin();
  return Partners;
}

SpanReader::SpanReader(TraceBuilder &Builder) : Builder(Builder) {
  for (const Message &Declared : Builder.M.Messages)
    for (const Variable &Parameter : Declared.Parameters)
      if (!Parameter.Name.empty())
        ParameterNames.insert(Parameter.Name);
}

/// No position may lie before the last one that was asked for.
SourceLoc SpanReader::locate(const char *Position) {
  assert(Position >= Counted);
  StringRef Passed(Counted, Position - Counted);
  size_t Lines = Passed.count('\n');
  CountedLoc.Line += Lines;
  CountedLoc.Column = Lines ? Passed.size() - Passed.rfind('\n')
                            : CountedLoc.Column + Passed.size();
  Counted = Position;
  return CountedLoc;
}

void SpanReader::readAttributes(JSONScanner &In,
                                function_ref<void(Attribute)> Visit) {
  In.readArray([&] {
    Attribute Read;
    In.readObject([&](StringRef Key) {
      if (Key == "key")
        Read.first = In.readText();
      else if (Key == "value")
        In.readObject([&](StringRef) { Read.second = In.readText(); });
      else
        In.skipValue();
    });
    if (Read.second.data())
      Visit(Read);
  });
}

SpanReader::SpanKind SpanReader::readKind(JSONScanner &In) {
  static constexpr StringRef Kinds[] = {"UNSPECIFIED", "INTERNAL", "SERVER",
                                        "CLIENT",      "PRODUCER", "CONSUMER"};
  const char *Where = In.getPosition();
  StringRef Text = In.readText(), Name = Text;
  Name.consume_front("SPAN_KIND_");
  size_t Kind = llvm::find(Kinds, Name) - std::begin(Kinds);
  Text.getAsInteger(10, Kind);
  if (Kind < std::size(Kinds))
    return static_cast<SpanKind>(Kind);
  if (Text.data())
    In.fail(Where, quote(Text) + " is not a kind of span");
  return Unspecified;
}

uint64_t SpanReader::readTime(JSONScanner &In) {
  const char *Where = In.getPosition();
  uint64_t Nanoseconds = 0;
  if (In.readText().getAsInteger(10, Nanoseconds))
    In.fail(Where, "expected a whole number of nanoseconds");
  return Nanoseconds;
}

/// Protocol buffers name a field either way.
static bool isField(StringRef Key, StringRef CamelCase) {
  return Key == CamelCase ||
         (Key.contains('_') &&
          llvm::convertToCamelFromSnakeCase(Key) == CamelCase);
}

void SpanReader::readSpan(JSONScanner &In) {
  const char *Start = In.getPosition();
  Span S{.File = File, .Loc = locate(Start)};
  std::string TraceId;
  SmallVector<Attribute> Attributes;
  bool HasStart = false, HasEnd = false;
  auto ReadId = [&] { return In.readText().copy(Arena); };
  In.readObject([&](StringRef Key) {
    if (Key == "name") {
      S.Loc = locate(In.getPosition());
      S.Name = Names.save(In.readText());
    } else if (Key == "kind") {
      S.Kind = readKind(In);
    } else if (Key == "attributes" && !ParameterNames.empty()) {
      readAttributes(In, [&](Attribute A) {
        if (ParameterNames.contains(A.first))
          Attributes.emplace_back(Names.save(A.first), Names.save(A.second));
      });
    } else if (isField(Key, "traceId")) {
      // Hexadecimal has no case, but base 64 does.
      StringRef Id = In.readText();
      TraceId = llvm::all_of(Id, llvm::isHexDigit) ? Id.lower() : Id.str();
    } else if (isField(Key, "spanId")) {
      S.Id = ReadId();
    } else if (isField(Key, "parentSpanId")) {
      S.Parent = ReadId();
    } else if (isField(Key, "startTimeUnixNano")) {
      S.Start = readTime(In);
      HasStart = true;
    } else if (isField(Key, "endTimeUnixNano")) {
      S.End = readTime(In);
      HasEnd = true;
    } else {
      In.skipValue();
    }
  });
  Scratch.Reset();
  if (S.Kind > Internal && (!HasStart || (!HasEnd && S.Kind <= Client)))
    return In.fail(Counted,
                   "this span needs 'startTimeUnixNano' and 'endTimeUnixNano'");
  if (S.Kind > Internal && HasEnd && S.End < S.Start)
    return In.fail(Counted, "this span ends before it starts");
  auto [Entry, IsNew] = TraceNumbers.try_emplace(TraceId, TraceIds.size());
  if (IsNew)
    TraceIds.push_back(Entry->getKey());
  S.Trace = Entry->second;
  if (!Attributes.empty())
    S.Attributes = ArrayRef(Attributes).copy(Arena);
  Spans.push_back(S);
}

void SpanReader::readResource(JSONScanner &In) {
  SourceLoc Loc = locate(In.getPosition());
  size_t First = Spans.size();
  StringRef Service;
  In.readObject([&](StringRef Key) {
    bool HasSpans = isField(Key, "scopeSpans") ||
                    isField(Key, "instrumentationLibrarySpans");
    auto ReadMember = [&](StringRef Member) {
      if (HasSpans && Member == "spans")
        return In.readArray([&] { readSpan(In); });
      if (HasSpans || Member != "attributes")
        return In.skipValue();
      readAttributes(In, [&](Attribute A) {
        if (A.first == "service.name")
          Service = Names.save(A.second);
      });
    };
    if (HasSpans)
      In.readArray([&] { In.readObject(ReadMember); });
    else if (Key == "resource")
      In.readObject(ReadMember);
    else
      In.skipValue();
  });
  if (Service.empty() && Spans.size() > First && !In.hasFailed()) {
    CountedLoc = Loc;
    In.fail(Counted, "these spans have no resource with a 'service.name'");
  }
  for (Span &S : llvm::drop_begin(Spans, First))
    S.Service = Service;
}

/// \returns whether it is OTLP.
bool SpanReader::readDocument(JSONScanner &In) {
  bool IsOTLP = false;
  In.readObject([&](StringRef Key) {
    // Grafana Tempo says `batches`.
    bool HasSpans = isField(Key, "resourceSpans") || Key == "batches";
    IsOTLP |= HasSpans || isField(Key, "resourceLogs") ||
              isField(Key, "resourceMetrics");
    if (HasSpans)
      In.readArray([&] { readResource(In); });
    // The query APIs of Jaeger and of Tempo wrap the document.
    else if ((Key == "result" || Key == "trace") &&
             In.peek() == JSONScanner::Object)
      IsOTLP |= readDocument(In);
    else
      In.skipValue();
  });
  return IsOTLP;
}

Error SpanReader::read(StringRef Path, StringRef Text) {
  File = Builder.addFile(Path);
  Counted = Text.begin();
  CountedLoc = {1, 1};
  JSONScanner In(Text, Scratch);
  while (!In.atEnd()) {
    SourceLoc Start = locate(In.getPosition());
    if (!readDocument(In) && !In.hasFailed())
      return makeError(Path, Start,
                       "this JSON has no 'resourceSpans'; export spans as OTLP "
                       "or, to read JSON Lines, give a -map");
  }
  if (In.hasFailed())
    return makeError(Path, locate(std::max(In.ErrorAt, Counted)),
                     In.ErrorMessage);
  return Error::success();
}

/// The starts and ends of a trace's spans, by time. A coarse clock gives many
/// ties, and then a span encloses its children and precedes its later siblings.
std::vector<SpanReader::Moment> SpanReader::order(MutableArrayRef<Span> Trace) {
  auto IsIncoming = [](const Span &S) {
    return S.Kind == Server || S.Kind == Consumer;
  };
  std::ranges::stable_sort(Trace, {}, [&](const Span &S) {
    return std::tuple(S.Start, !IsIncoming(S), S.End);
  });
  // An exporter that retries sends a span twice.
  llvm::SmallDenseMap<StringRef, const Span *, 16> ById;
  SmallVector<const Span *, 16> Distinct;
  for (const Span &S : Trace) {
    const Span *Twin =
        S.Id.empty() ? &S : ById.try_emplace(S.Id, &S).first->second;
    if (Twin == &S ||
        std::tie(Twin->Service, Twin->Name, Twin->Kind, Twin->Start) !=
            std::tie(S.Service, S.Name, S.Kind, S.Start))
      Distinct.push_back(&S);
  }
  // A span whose parent is unknown belongs to the request that is being served.
  llvm::SmallDenseMap<const Span *, SmallVector<const Span *, 2>, 16> Children;
  llvm::SmallDenseMap<StringRef, const Span *, 16> Serving;
  for (const Span *S : Distinct) {
    const Span *Parent = ById.lookup(S->Parent);
    if (S->Kind == Server)
      Serving[S->Service] = S;
    else if (const Span *Request = Serving.lookup(S->Service);
             !Parent && Request && S->End <= Request->End)
      Parent = Request;
    Children[Parent].push_back(S);
  }

  std::vector<Moment> Moments, Pending;
  llvm::SmallPtrSet<const Span *, 16> Entered;
  // Parents may form a cycle, so after the roots any span is tried as one.
  SmallVector<const Span *> Roots;
  Roots.append(Children[nullptr]);
  Roots.append(Distinct);
  for (const Span *Root : Roots)
    for (Pending = {{Root, false}}; !Pending.empty();) {
      Moment Next = Pending.back();
      Pending.pop_back();
      if (!Next.IsEnd && !Entered.insert(Next.Of).second)
        continue;
      Moments.push_back(Next);
      if (Next.IsEnd)
        continue;
      Pending.push_back({Next.Of, true});
      for (const Span *Child : llvm::reverse(Children[Next.Of]))
        Pending.push_back({Child, false});
    }
  llvm::erase_if(Moments, [](Moment At) {
    return At.Of->Kind <= Internal || (At.IsEnd && At.Of->Kind > Client);
  });
  std::ranges::stable_sort(Moments, {}, &Moment::getTime);
  return Moments;
}

Error SpanReader::addEvent(Moment At) {
  const Span &S = *At.Of;
  const Model &M = Builder.M;
  // The names of a `.hxsf` model have no spaces.
  StringRef Suffix = M.WrittenIn == Notation::Diagram ? " reply" : "_reply";
  std::string Name = (S.Name + (At.IsEnd ? Suffix : "")).str();
  TraceBuilder::NamedEvent Named{
      S.Service, Name,   (S.Kind == Client || S.Kind == Producer) != At.IsEnd,
      {},        S.File, S.Loc};
  if (std::optional<unsigned> Index = M.Messages.find(Name)) {
    if (M.Messages[*Index].HasRivalNames)
      return makeError(Builder.getFile(S.File).Name, S.Loc,
                       "the arrows " + quote(Name) +
                           " name different attributes; give each the same "
                           "ones in the same order, with _ for any value");
    for (const Variable &Parameter : M.Messages[*Index].Parameters) {
      auto Given =
          std::ranges::find(S.Attributes, Parameter.Name, &Attribute::first);
      Named.Arguments.push_back(Given == S.Attributes.end() ? StringRef()
                                                            : Given->second);
    }
  }
  Expected<std::optional<Event>> E = Builder.resolve(Named);
  if (!E || !*E)
    return E.takeError();
  for (auto [Position, Text] : llvm::enumerate((*E)->Arguments)) {
    ArgumentId Argument((*E)->Message, Position);
    if (!Restricted.contains(Argument))
      continue;
    EndTally &Tally = Tallies[{(*E)->LabelId, Position}];
    ++Tally.NumSpans;
    if (!Text.data() && !Tally.Lacking)
      Tally.Lacking = &S;
  }
  Builder.add(**E,
              M.Analyze.IsTimed
                  ? Rational(BigInt::fromUnsigned(At.getTime()), 1'000'000'000)
                  : Rational());
  return Error::success();
}

/// Whether the trace that was just added leaves a restricted argument open. One
/// end of a message is enough to give its value.
bool SpanReader::takeMissingArguments() {
  bool IsAnyMissing = false;
  for (const auto &[Place, Tally] : Tallies) {
    if (!Tally.Lacking)
      continue;
    auto [LabelId, Position] = Place;
    if (std::optional<unsigned> Partner = Partners[LabelId])
      if (auto Other = Tallies.find({*Partner, Position});
          Other != Tallies.end() && !Other->second.Lacking &&
          Other->second.NumSpans >= Tally.NumSpans)
        continue;
    ArgumentId Argument(Builder.M.Labels[LabelId].Message, Position);
    IsAnyMissing = true;
    if (!Reported.insert(Argument).second)
      continue;
    const Span &S = *Tally.Lacking;
    const Message &Declared = Builder.M.Messages[Argument.first];
    StringRef Name = Declared.Parameters[Argument.second].Name;
    Builder.Result.Warnings.push_back(
        {Severity::Warning, Builder.getFile(S.File).Name, S.Loc,
         "argument " + std::to_string(Argument.second + 1) + " of " +
             quote(Declared.Name) + " cannot be checked, as " +
             (Name.empty() ? "it has no attribute's name"
                           : "this span has no attribute " + quote(Name)) +
             (Builder.M.WrittenIn == Notation::Diagram
                  ? "; write _ if any value will do"
                  : "")});
  }
  Tallies.clear();
  return IsAnyMissing;
}

Error SpanReader::finish() {
  Builder.HasDates = Builder.M.Analyze.IsTimed;
  Restricted = findRestrictedArguments(Builder.M);
  Partners = findPartners(Builder.M);
  std::ranges::stable_sort(Spans, {}, &Span::Trace);
  for (MutableArrayRef<Span> Rest = Spans; !Rest.empty();) {
    unsigned Number = Rest.front().Trace;
    size_t Size =
        Rest.take_while([&](const Span &S) { return S.Trace == Number; })
            .size();
    std::vector<Moment> Moments = order(Rest.take_front(Size));
    Rest = Rest.drop_front(Size);
    uint64_t IgnoredBefore = Builder.Result.NumIgnored;
    for (Moment At : Moments)
      if (Error E = addEvent(At))
        return E;
    // A trace with no event is about something else.
    if (Builder.Result.NumIgnored - IgnoredBefore == Moments.size())
      continue;
    Builder.finishTrace(Builder.save(TraceIds[Number]));
    Builder.Result.Traces.back().LacksArguments = takeMissingArguments();
  }
  if (Builder.Result.Traces.empty())
    return makeError(
        Builder.getFile(File).Name, {1, 1},
        Builder.Result.NumIgnored
            ? "the model has none of these spans"
            : "there is no client, server, producer or consumer span");
  return Error::success();
}
