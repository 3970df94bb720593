//===- Layout.h - Place a sequence diagram on a grid ------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_PICTURES_LAYOUT_H
#define TS_LIB_TRACE_PICTURES_LAYOUT_H

#include "ts/Trace/Model.h"

namespace ts::trace {
/// A sequence diagram whose coordinates are the columns and rows of a
/// fixed-width font.
struct Layout {
  struct Text {
    enum Role { Lifeline, Title, Message, Guard, Update } Is;
    unsigned Column, Row;
    /// Safe to print.
    std::string Content;
    unsigned Width;
    /// The action that a message stands for.
    const Action *Of = nullptr;
  };
  struct Frame {
    unsigned Left, Right, Top, Bottom;
    /// The rows between its operands.
    std::vector<unsigned> Dividers;
  };
  /// One line from the column of the sender to those of the receivers.
  struct Arrow {
    unsigned Row, From;
    std::vector<unsigned> To;
    /// Whether it also turns back to its sender, in the next row.
    bool Returns = false;
    const Action *Of = nullptr;
  };
  /// How far a returning arrow sticks out.
  static constexpr unsigned TurnWidth = 4;
  /// The row in which the lifelines start.
  static constexpr unsigned FirstRow = 1;

  unsigned Width = 0, Height = 0;
  std::vector<unsigned> Lifelines;
  std::vector<Frame> Frames;
  std::vector<Arrow> Arrows;
  std::vector<Text> Texts;
};

Layout layOut(const Model &M);
} // namespace ts::trace

#endif // TS_LIB_TRACE_PICTURES_LAYOUT_H
