//===- DiagnosticsTest.cpp - Locations and carets -------------------------===//

#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "gtest/gtest.h"

using namespace ts;

static Diagnostic pointAt(const std::string &Text, char Target) {
  SourceFile File = llvm::cantFail(SourceFile::create("f", Text));
  return Diagnostic::at(
      Severity::Error, File,
      File.locate(File.getText().data() + File.getText().find(Target)), "here");
}

TEST(DiagnosticsTest, LineEndingsAndByteOrderMarkMoveNothing) {
  for (const char *Text : {"a\n b", "a\r\n b", "a\r b",
                           "\xEF\xBB\xBF"
                           "a\n b\r\n"})
    EXPECT_EQ(pointAt(Text, 'b').getSummary(), "f:2:2: here");
}

TEST(DiagnosticsTest, CaretStandsUnderItsTarget) {
  EXPECT_EQ(pointAt("\té b", 'b').Caret, "      ^");
  Diagnostic Long =
      pointAt(std::string(10000, 'a') + "b" + std::string(10000, 'a'), 'b');
  EXPECT_LT(Long.Excerpt.size(), 200U);
  EXPECT_EQ(Long.Excerpt.find('b'), Long.Caret.find('^'));
}

TEST(DiagnosticsTest, TextCannotSteerATerminal) {
  EXPECT_EQ(printable("é\x1b[2J\xff\n\xE2\x80\xAE"),
            "é<U+001B>[2J<FF><U+000A><U+202E>");
}
