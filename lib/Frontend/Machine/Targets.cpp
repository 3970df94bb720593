//===- Targets.cpp - The list of targets ----------------------------------===//

#include "Targets.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace ts::machine {
void addRegister(Description &D, const Twine &Name, Type Ty) {
  D.Registers.push_back({Name.str(), Ty});
}

void appendRange(std::vector<Register> &List, Register First, unsigned Count) {
  for (unsigned I = 0; I < Count; ++I)
    List.push_back(First + I);
}

std::map<uint64_t, StringRef> getClassicSystemCalls() {
  return {{1, "exit"},    {2, "fork"},    {3, "read"},    {4, "write"},
          {5, "open"},    {6, "close"},   {10, "unlink"}, {12, "chdir"},
          {19, "lseek"},  {20, "getpid"}, {23, "setuid"}, {24, "getuid"},
          {27, "alarm"},  {29, "pause"},  {36, "sync"},   {37, "kill"},
          {41, "dup"},    {45, "brk"},    {54, "ioctl"},  {63, "dup2"},
          {91, "munmap"}, {145, "readv"}, {146, "writev"}};
}

ArrayRef<Description> getTargets() {
  static const Description All[] = {
#define TS_TARGET(Id) describe##Id(),
#include "ts/Frontend/Machine/Targets.def"
  };
  return All;
}

const Description &describe(Architecture Arch) {
  return getTargets()[static_cast<size_t>(Arch)];
}

Expected<Architecture> findTarget(StringRef Name) {
  SmallVector<StringRef> Known;
  for (const Description &Target : getTargets()) {
    if (Name.equals_insensitive(Target.Name) ||
        llvm::is_contained(Target.OtherNames, Name.lower()))
      return Target.Arch;
    Known.push_back(Target.Name);
  }
  return llvm::createStringError(
      "there is no target " + quote(Name) +
      "; these are supported: " + llvm::join(Known, ", "));
}

std::unique_ptr<Lifter> Lifter::create(Architecture Arch) {
  return describe(Arch).CreateLifter(describe(Arch));
}
} // namespace ts::machine
