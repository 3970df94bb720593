//===- CertificateFile.h - Where a proof is kept ----------------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_CERTIFICATEFILE_H
#define TS_DRIVER_CHECK_CERTIFICATEFILE_H

#include "ts/Support/LLVM.h"
#include <string>

namespace ts {
/// The part of an input's \p Path that goes into the name of a certificate.
StringRef getStem(StringRef Path);

/// Writes \p Script, a proof of \p Claim, into \p Folder; or if it is empty,
/// removes what an earlier proof left there. The file is named by \p Parts and
/// a hash of \p Inputs, which keeps apart files of one name in different
/// folders.
/// \returns the path, if it wrote one.
Expected<std::string> updateCertificateFile(StringRef Folder,
                                            ArrayRef<StringRef> Parts,
                                            StringRef Inputs, StringRef Claim,
                                            StringRef Script);
} // namespace ts

#endif // TS_DRIVER_CHECK_CERTIFICATEFILE_H
