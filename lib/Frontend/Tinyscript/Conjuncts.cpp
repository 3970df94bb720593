//===- Conjuncts.cpp - The pieces of a test, as text ----------------------===//

#include "Lexer.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;
using namespace ts::tinyscript;
using enum TokenKind;

namespace {
/// A half-open range of positions among the tokens.
struct TokenRange {
  size_t First, Last;
};

/// The tokens of a text that need not be well formed.
class TokenList {
public:
  explicit TokenList(StringRef Text);

  TokenRange getAll() const { return {0, Tokens.size()}; }
  TokenRange dropParentheses(TokenRange R) const;
  /// \returns just \p R if its weakest operator is not `&&`.
  SmallVector<TokenRange> splitAtAnd(TokenRange R) const;
  ArrayRef<Token> get(TokenRange R) const {
    return ArrayRef(Tokens).slice(R.First, R.Last - R.First);
  }

private:
  SmallVector<Token, 16> Tokens;
  /// For a '(' that is closed, the position of its ')'; else a token's own.
  SmallVector<size_t, 16> Partners;
};
} // namespace

TokenList::TokenList(StringRef Text) {
  SmallVector<size_t> Unclosed;
  for (Token T = takeToken(Text); !T.is(End); T = takeToken(Text)) {
    if (T.is(Open))
      Unclosed.push_back(Tokens.size());
    else if (T.is(Close) && !Unclosed.empty())
      Partners[Unclosed.pop_back_val()] = Tokens.size();
    Partners.push_back(Tokens.size());
    Tokens.push_back(T);
  }
}

TokenRange TokenList::dropParentheses(TokenRange R) const {
  while (R.Last - R.First > 2 && Partners[R.First] == R.Last - 1)
    R = {R.First + 1, R.Last - 1};
  return R;
}

SmallVector<TokenRange> TokenList::splitAtAnd(TokenRange R) const {
  SmallVector<TokenRange> Pieces{R};
  for (size_t I = R.First; I < R.Last; I = Partners[I] + 1) {
    if (Tokens[I].is(Or) || Tokens[I].is(Implies))
      return {R};
    if (Tokens[I].is(And)) {
      Pieces.back().Last = I;
      Pieces.push_back({I + 1, R.Last});
    }
  }
  return Pieces;
}

std::vector<StringRef> tinyscript::splitConjuncts(StringRef Test) {
  TokenList List(Test);
  std::vector<StringRef> Conjuncts;
  for (SmallVector<TokenRange> Worklist{List.getAll()}; !Worklist.empty();) {
    SmallVector<TokenRange> Pieces =
        List.splitAtAnd(List.dropParentheses(Worklist.pop_back_val()));
    if (Pieces.size() > 1) {
      Worklist.append(Pieces.rbegin(), Pieces.rend());
      continue;
    }
    ArrayRef<Token> Piece = List.get(Pieces.front());
    if (Piece.empty())
      return {Test};
    const char *Start = Piece.front().Text.begin();
    Conjuncts.emplace_back(Start, Piece.back().Text.end() - Start);
  }
  return Conjuncts;
}

std::vector<StringRef> tinyscript::splitTokens(StringRef Text) {
  std::vector<StringRef> Tokens;
  for (Token T = takeToken(Text); !T.is(End); T = takeToken(Text))
    Tokens.push_back(T.Text);
  return Tokens;
}

std::vector<StringRef> tinyscript::findNames(StringRef Test) {
  llvm::SetVector<StringRef, std::vector<StringRef>> Names;
  for (Token T = takeToken(Test); !T.is(End); T = takeToken(Test))
    if (T.is(Name))
      Names.insert(T.Text);
  return Names.takeVector();
}

bool tinyscript::isSameText(StringRef A, StringRef B) {
  TokenList First(A), Second(B);
  return std::ranges::equal(First.get(First.dropParentheses(First.getAll())),
                            Second.get(Second.dropParentheses(Second.getAll())),
                            {}, &Token::Text, &Token::Text);
}
