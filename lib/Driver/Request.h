//===- Request.h - Answering one request of the server ----------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_REQUEST_H
#define TS_LIB_DRIVER_REQUEST_H

#include "ts/Driver/Run.h"

namespace ts {
/// The first byte of each message from a server's worker. The id comes first,
/// so that the request can be answered even if the worker dies.
enum RequestMessage : char { RequestId = 'i', RequestAnswer = 'a' };

void answerRequest(StringRef Line, const CheckOptions &Defaults,
                   SolverContext &Solvers, WorkerChannel &Channel);

/// The answer to a request that has no results. \p Id is JSON.
std::string answerWithout(StringRef Id, Verdict Answer, StringRef Reason);
} // namespace ts

#endif // TS_LIB_DRIVER_REQUEST_H
