//===- OptionFields.h - The keys of the options -----------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_CHECK_OPTIONS_OPTIONFIELDS_H
#define TS_LIB_DRIVER_CHECK_OPTIONS_OPTIONFIELDS_H

#include "ts/Driver/Check/Options.h"

namespace ts {
/// Calls \p Visit with the key and the member of each field that a witness
/// records.
void forEachMeaningField(auto Visit) {
  Visit("x", &CheckOptions::Language);
  Visit("std", &CheckOptions::Standard);
  Visit("entry", &CheckOptions::Entry);
  Visit("int-width", &CheckOptions::IntWidth);
  Visit("modular", &CheckOptions::Modular);
  Visit("check", &CheckOptions::Checks);
  Visit("I", &CheckOptions::IncludeDirectories);
  Visit("D", &CheckOptions::Defines);
  Visit("U", &CheckOptions::Undefines);
  Visit("include", &CheckOptions::Included);
  Visit("isystem", &CheckOptions::SystemDirectories);
  Visit("target", &CheckOptions::Target);
  Visit("funsigned-char", &CheckOptions::HasUnsignedChar);
  Visit("link", &CheckOptions::Linked);
  Visit("p", &CheckOptions::BuildDirectory);
  Visit("property", &CheckOptions::Property);
  Visit("svcomp", &CheckOptions::Competition);
  Visit("no-assertions", &CheckOptions::IgnoresAssertions);
  Visit("no-malloc-may-fail", &CheckOptions::MallocNeverFails);
  Visit("step-bound", &CheckOptions::StepBound);
  Visit("inputs", &CheckOptions::Inputs);
  Visit("source-prefix", &CheckOptions::SourcePrefixes);
  Visit("pre", &CheckOptions::Pre);
  Visit("invariant", &CheckOptions::Invariant);
  Visit("post", &CheckOptions::Post);
  Visit("preserve", &CheckOptions::Preserve);
  Visit("declassify", &CheckOptions::Declassify);
  Visit("writable", &CheckOptions::Writable);
  Visit("readable", &CheckOptions::Readable);
  Visit("shared", &CheckOptions::Shared);
  Visit("public", &CheckOptions::Public);
  Visit("arguments", &CheckOptions::ArgumentNames);
  Visit("arg", &CheckOptions::Arguments);
  Visit("max-depth", &CheckOptions::MaxDepth);
  Visit("depth-exceed", &CheckOptions::DepthExceed);
  Visit("complete-traces", &CheckOptions::CompleteTraces);
}

void forEachField(auto Visit) {
  forEachMeaningField(Visit);
  Visit("policy", &CheckOptions::Policies);
  Visit("timeout", &CheckOptions::Timeout);
  Visit("engine", &CheckOptions::Engines);
  Visit("explain", &CheckOptions::Explain);
  Visit("stats", &CheckOptions::Statistics);
  Visit("certificate", &CheckOptions::CertificateDirectory);
  Visit("infer", &CheckOptions::Infer);
  Visit("monitor", &CheckOptions::Monitor);
  Visit("dry-run", &CheckOptions::DryRun);
}
} // namespace ts

#endif // TS_LIB_DRIVER_CHECK_OPTIONS_OPTIONFIELDS_H
