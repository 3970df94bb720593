//===- Server.h - Requests in, answers out, as JSON Lines -------*- C++ -*-===//
#ifndef TS_DRIVER_SERVE_SERVER_H
#define TS_DRIVER_SERVE_SERVER_H

#include "ts/Driver/Check/OptionLayers.h"
#include "ts/Support/WorkerPool.h"

namespace ts {
/// Answers each line of the descriptor \p Input once, on \p Out, as soon as its
/// answer is ready, until the input ends. It reads only a little ahead of the
/// workers. \p Layers must resolve to valid options. See docs/serve.md.
void serve(int Input, raw_ostream &Out, raw_ostream &Err,
           const OptionLayers &Layers, WorkerPool::Options Pool);
} // namespace ts

#endif // TS_DRIVER_SERVE_SERVER_H
