//===- Answers.h - The gate's answers, as text or JSON ----------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_ANSWERS_H
#define TS_DRIVER_GATE_ANSWERS_H

#include "ts/Driver/Gate/Gate.h"

namespace ts {
/// One object, without the request's id. \p NewState is JSON, or empty.
std::string toJSON(const RunOutcome &Outcome, StringRef NewState = "");

/// \p JSON is that of \p Outcome, and may be empty if text is wanted.
Answer makeAnswer(const GateRequest &Request, const RunOutcome &Outcome,
                  StringRef JSON);
/// For bad input, or a state that cannot be used.
Answer makeInvalidAnswer(const GateRequest &Request,
                         ArrayRef<Diagnostic> Problems);
/// \p JSON is that of a run that was committed.
Answer makeRepeatedAnswer(const GateRequest &Request, StringRef JSON);

/// The answer when no worker could give one. See Dispatcher::LastResort.
Answer answerWithoutWorker(const GateRequest &Request, StringRef File,
                           StringRef Reason, bool MayBeWritten);

/// An object with \p Id, which is JSON or empty, a verdict and more fields.
Answer makeVerdictAnswer(StringRef Id, Verdict Overall,
                         function_ref<void(json::OStream &)> WriteFields);
} // namespace ts

#endif // TS_DRIVER_GATE_ANSWERS_H
