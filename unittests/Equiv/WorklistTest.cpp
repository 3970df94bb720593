//===- WorklistTest.cpp - The order of visits -----------------------------===//

#include "Proof/Worklist.h"
#include "gtest/gtest.h"

using namespace ts::equiv;

static std::vector<unsigned> drain(Worklist &Work) {
  std::vector<unsigned> Order;
  while (!Work.empty())
    Order.push_back(Work.pop().second);
  return Order;
}

TEST(WorklistTest, PicksByReasonThenRankThenNode) {
  Worklist Work;
  Work.push(0, {Priority::Merge, -5});
  Work.push(1, {Priority::Widening, 1});
  Work.push(3, {Priority::Widening, 0});
  Work.push(2, {Priority::Widening, 0});
  Work.push(4, {Priority::UserRequest, 9});
  EXPECT_EQ(drain(Work), (std::vector<unsigned>{4, 2, 3, 1, 0}));
}

TEST(WorklistTest, HoldsANodeOnceAtItsMostUrgent) {
  Worklist Work;
  for (Priority::Reason Why :
       {Priority::Widening, Priority::Propagation, Priority::Merge})
    Work.push(7, {Why});
  EXPECT_EQ(Work.find(7), Priority{Priority::Propagation});
  EXPECT_EQ(drain(Work), std::vector<unsigned>{7});
  EXPECT_EQ(Work.find(7), std::nullopt);
}
