//===- Request.h - Answering one request of the server ----------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_SERVE_REQUEST_H
#define TS_LIB_DRIVER_SERVE_REQUEST_H

#include "ts/Driver/Check/OptionLayers.h"
#include "ts/Driver/Gate/Answers.h"

namespace ts {
/// The options of the server, and what they come to if a request adds none.
struct ServerOptions {
  const OptionLayers &Layers;
  CheckConfig Usual;
};

void answerRequest(const ServerOptions &Defaults, Journal &Notes);

/// The answer to a request that has no results. \p Id is JSON.
Answer answerWithout(StringRef Id, Verdict Overall, StringRef Reason);
} // namespace ts

#endif // TS_LIB_DRIVER_SERVE_REQUEST_H
