//===- LLVM.h - LLVM's everyday types, in our namespace ---------*- C++ -*-===//
#ifndef TS_SUPPORT_LLVM_H
#define TS_SUPPORT_LLVM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Casting.h"

namespace llvm {
class Error;
template <typename T> class Expected;
class raw_ostream;
} // namespace llvm

namespace ts {
using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::Error;
using llvm::Expected;
using llvm::function_ref;
using llvm::isa;
using llvm::MutableArrayRef;
using llvm::raw_ostream;
using llvm::SmallVector;
using llvm::SmallVectorImpl;
using llvm::StringRef;
using llvm::Twine;
} // namespace ts

#endif // TS_SUPPORT_LLVM_H
