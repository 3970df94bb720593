//===- ImageTest.cpp - Raw and HEX images, and hints ----------------------===//

#include "ts/Frontend/ELF/Hints.h"
#include "ts/Support/Diagnostics.h"
#include <gtest/gtest.h>

namespace ts::elf {
static const LoadOptions ForCortexM{.Arch = Architecture::CortexM};

/// At 0x08000000: a stack pointer, a handler for reset, and `bx lr`.
static constexpr StringRef Base = ":020000040800F2\n",
                           Vectors = ":08000000005000200900000877\n",
                           Code = ":0200080070473F\n", End = ":00000001FF\n";

static Image loadHex(const Twine &Text) {
  return llvm::cantFail(Image::load("a.hex", Text.str(), ForCortexM));
}

static std::string describeError(Error E) {
  return E ? takeDiagnostics(std::move(E), "").front().getSummary() : "";
}

static std::string refuseHex(const Twine &Text) {
  return describeError(
      Image::load("a.hex", Text.str(), ForCortexM).takeError());
}

TEST(IntelHexTest, IsReadAsPeopleSaveIt) {
  std::string Clean = (Base + Vectors + Code + End).str(), Windows;
  for (char C : Clean)
    Windows += C == '\n' ? " \r\n\r\n" : std::string(1, C);
  for (const std::string &Text :
       {Clean, Windows, StringRef(Clean).lower(), "\xef\xbb\xbf" + Clean,
        "Release 2\n# a comment\n" + Clean, Clean + "\x1a",
        StringRef(Clean).drop_back().str(),
        (Base + Code + Vectors + End).str()}) {
    EXPECT_TRUE(isIntelHex(Text)) << Text;
    Image File = loadHex(Text);
    EXPECT_EQ(File.Entry, 0x08000009u);
    EXPECT_EQ(File.getCode(0x08000000).size(), 10u);
    EXPECT_EQ(File.readNumber(0x08000008, 2), 0x4770u);
    EXPECT_EQ(File.describe(0x08000008, /*IsCode=*/true), "Reset_Handler");
  }
}

TEST(IntelHexTest, AGapIsNotMapped) {
  Image File = loadHex(Base + Vectors + Code + ":01010000AA54\n" + End);
  EXPECT_EQ(File.readByte(0x08000100), 0xaa);
  EXPECT_FALSE(File.ReadOnly.contains(0x080000ff));
}

TEST(IntelHexTest, ASegmentBaseCountsParagraphs) {
  EXPECT_EQ(loadHex(":020000021000EC\n" + Code + End).readByte(0x10008), 0x70);
}

TEST(IntelHexTest, DamageIsNamedWhereItIs) {
  EXPECT_EQ(refuseHex(Base + ":0200080070473E\n" + End),
            "a.hex:2:14: the checksum should be 3F");
  EXPECT_EQ(refuseHex(Base + ":020008007O473F\n" + End),
            "a.hex:2:11: expected a hexadecimal digit");
  EXPECT_EQ(refuseHex(Base + ":02000800703F\n" + End),
            "a.hex:2:1: this record is not as long as it says");
  EXPECT_EQ(refuseHex(Base + Code + Code + End),
            "a.hex:3:1: an earlier record has data for this address too");
  EXPECT_EQ(refuseHex(Base.drop_front() + Code + End),
            "a.hex:1:1: expected a record, which starts with ':'");
  EXPECT_EQ(refuseHex(Base + End + Code),
            "a.hex:3:1: there is more after the end-of-file record");
  EXPECT_EQ(refuseHex(Base + Code),
            "a.hex:2:16: the file is truncated: it has no end-of-file record");
}

/// The functions that \p Text names, or the error.
static std::string readHints(StringRef Text) {
  Image File = loadHex(Base + Vectors + Code + End);
  File.Symbols.clear();
  SourceFile Hints = llvm::cantFail(SourceFile::create("h.csv", Text.str()));
  std::string Result = describeError(addHints(File, Hints, false));
  for (const Symbol &S : File.Symbols)
    Result += S.Name + "=" + formatAddress(S.getCodePointer()) + " ";
  return Result;
}

TEST(HintsTest, ColumnsAreFoundByTheirHeader) {
  for (StringRef Text :
       {"f, code:10\ng, code:0x21, 4\n", "f;code:10\ng;code:20\n",
        "Name,Location\nf,10\ng,ram:00000020\n",
        "Size\tADDRESS\tFunction name\n4\t0x10\tf\n8\t20\tg\n",
        "sep=;\nFunctions of v2\n\nName;Address\n;\nf;10\ng;20\n",
        "Signature,\"Name\",Location\n\"int f(a, b)\",\"f\",\"10\"\n,g,20",
        "Name,Location,Type\nf,10,Function\nx,30,Data Label\ng,20,Function\n"})
    EXPECT_EQ(readHints(Text), "f=0x11 g=0x21 ") << Text.str();
}

TEST(HintsTest, ABareNumberNeedsAHeader) {
  EXPECT_EQ(readHints("f, 10\n"), "h.csv:1:1: expected 'NAME, code:ADDRESS'");
  EXPECT_EQ(readHints("Name,Location\nf,100000000\n"),
            "h.csv:2:3: expected a 32-bit address in hexadecimal");
}
} // namespace ts::elf
