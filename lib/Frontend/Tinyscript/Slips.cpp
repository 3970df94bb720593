//===- Slips.cpp - Habits from other languages ----------------------------===//

#include "Slips.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace ts;
using namespace ts::tinyscript;

static StringRef adviceFor(StringRef Text) {
  return llvm::StringSwitch<StringRef>(Text)
      .Cases("=", ":", "assign with ':=' and compare with '=='")
      .Cases("/", "%", "Tinyscript has no division or remainder")
      .Cases("/*", "#", "comments start with '//'")
      .Cases("&", "and", "write '&&'")
      .Cases("|", "or", "write '||'")
      .Cases("~", "not", "write '!'")
      .Cases("{", "}", "blocks are 'then ... else ... endif' and 'do ... done'")
      .Cases("\"", "'", "`", "Tinyscript has no strings")
      .Cases("“", "”", "‘", "’",
             "this is a curly quote, and Tinyscript has no strings")
      .Cases("−", "–", "—", "this is a typographic dash; write '-'")
      .Case("×", "write '*'")
      .Cases("≤", "≥", "≠", "write '<=', '>=' or '!='")
      .Cases("\u200B", "\uFEFF", "this character is invisible; delete it")
      .Cases(".", ",", "numbers are whole, with no separators")
      .Case("fi", "an 'if' ends with 'endif'")
      .Cases("od", "endwhile", "a 'while' ends with 'done'")
      .Case("end", "an 'if' ends with 'endif', and a 'while' with 'done'")
      .Cases("elif", "elsif", "elseif",
             "write 'else if', and close each 'if' with its own 'endif'")
      .Cases("print", "return", "results leave a script through 'output'")
      .Cases("for", "repeat", "the only loop is 'while ... do ... done'")
      .Cases("var", "let", "int", "variables need no declaration")
      .Default("");
}

std::string tinyscript::explainSlip(const Token &T) {
  if (StringRef Advice = adviceFor(T.Text); !Advice.empty())
    return Advice.str();
  if (T.is(TokenKind::Unknown) && !llvm::isASCII(T.Text))
    return "outside comments, a script is ASCII";
  std::string Lower = T.Text.lower();
  if (StringRef Rest = Lower;
      T.is(TokenKind::Name) && takeToken(Rest).isKeyword())
    return "keywords are lower case: " + quote(Lower);
  return "";
}
