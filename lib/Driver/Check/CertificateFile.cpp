//===- CertificateFile.cpp - Where a proof is kept ------------------------===//

#include "ts/Driver/Check/CertificateFile.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace ts;

StringRef ts::getStem(StringRef Path) {
  return Path == "-" ? "stdin" : llvm::sys::path::stem(Path);
}

Expected<std::string>
ts::updateCertificateFile(StringRef Folder, ArrayRef<StringRef> Parts,
                          StringRef Inputs, StringRef Claim, StringRef Script) {
  // A name may have 255 bytes.
  constexpr size_t MaxPart = 72;
  std::string Path = Folder.str() + "/";
  for (StringRef Part : Parts)
    Path += llvm::sys::path::filename(Part).take_front(MaxPart).str() + ".";
  Path += llvm::utohexstr(llvm::xxh3_64bits(Inputs) >> 16 | 1ULL << 47,
                          /*LowerCase=*/true) +
          ".smt2";
  if (Script.empty()) {
    if (std::error_code EC = llvm::sys::fs::exists(Path)
                                 ? llvm::sys::fs::remove(Path)
                                 : std::error_code())
      return llvm::errorCodeToError(EC);
    return "";
  }

  if (std::error_code EC = llvm::sys::fs::create_directories(Folder))
    return makeError(Folder, {}, "cannot create the folder: " + EC.message());
  if (Error E = writeFile(Path, [&](raw_ostream &OS) {
        OS << "; ts certificate, format 1\n; " << printable(Claim) << '\n'
           << Script;
        return Error::success();
      }))
    return E;
  return Path;
}
