#include "xtrain/reports/run_page/history.h"

#include "test/run_page/runs.h"

namespace xtrain::test {
namespace {

std::vector<ChartEvent> events_on(const History& history, std::string_view title) {
  std::vector<ChartEvent> events;
  for (const Curve& curve : history.curves) {
    if (curve.title != title) continue;
    for (const ChartPoint& point : curve.points) events.push_back(point.event);
  }
  return events;
}

TEST(History, MarksDecaysRevertsAndOnlyTheLastBest) {
  using enum ChartEvent;
  const History history =
      parse_history(checkpoint_line(1, "0.1", "best") + checkpoint_line(2, "0.3", "best") +
                    checkpoint_line(3, "0.2", "decay") + checkpoint_line(4, "0.2", "restart") +
                    checkpoint_line(5, "null", "keep"));
  EXPECT_EQ(history.dev_score, 0.3);
  EXPECT_THAT(events_on(history, "Dev bleu"), ElementsAre(none, best, decay, revert));
  EXPECT_THAT(events_on(history, "Dev bleu, other tasks"), ElementsAre(none));
}

TEST(History, SkipsWhatIsNoNumberOrNoRecord) {
  const History history = parse_history(report_line(1, "3") + report_line(2, "null") + "[1]\n" +
                                        R"({"event":"checkpoint","step":3,"scores":4})"
                                        "\n" +
                                        report_line(4, "2").substr(0, 40));
  EXPECT_EQ(events_on(history, "Training loss").size(), 1);
  EXPECT_EQ(events_on(history, "copy rate").size(), 2);
  EXPECT_EQ(history.lost_losses, 1);
  EXPECT_EQ(history.updates, 3);
}

}  // namespace
}  // namespace xtrain::test
