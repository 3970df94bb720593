//===- SystemLibrary.h - Telling the C library from others ------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_SYSTEMLIBRARY_H
#define TS_LIB_FRONTEND_C_SYSTEMLIBRARY_H

#include "ts/Support/LLVM.h"
#include "clang/AST/Decl.h"

namespace ts::c {
/// Where a function with no body and no model comes from.
enum class Origin {
  Unknown,
  /// The C library's way to the world outside, from which anything may come.
  System,
  /// The part of the C library whose results follow from the arguments.
  Computation
};
Origin findOrigin(const clang::FunctionDecl &F);

/// Whether a program that declares \p Declared means the library's \p Model,
/// and not a function of its own with that name.
bool isLikeModel(const clang::FunctionDecl &Declared,
                 const clang::FunctionDecl &Model);
/// `stdin`, `stdout` or `stderr`.
bool isInSystemHeader(const clang::Decl &D);
bool isStandardStream(const clang::VarDecl &Variable);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_SYSTEMLIBRARY_H
