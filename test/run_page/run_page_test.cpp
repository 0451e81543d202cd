#include "xtrain/reports/run_page/run_page.h"

#include "test/run_page/runs.h"

namespace xtrain::test {
namespace {

constexpr std::string_view kBestPill = R"(</span><b class="pill best">)";

std::string marked_best(std::string_view label) { return fmt::format(">{}{}", label, kBestPill); }

TEST(RunPage, ShowsAStoredRunFromAnywhere) {
  const Scratch here;
  write_run_page(std::vector<Path>{XTRAIN_SOURCE_DIR "/test/fixtures/v1"}, here / "page.html",
                 known_components());
  EXPECT_THAT(
      here.read("page.html"),
      AllOf(HasSubstr("WER: 33.33%"), HasSubstr("Dev loss"), HasSubstr("<dt>Reference"),
            HasSubstr("!Transformer"), HasSubstr(".run0 {"), Not(HasSubstr("class=\"note\""))));
}

TEST(RunPage, MarksTheBestByDevScore) {
  const FakeRun low{.name = "low", .log = checkpoint_line(1, "-2", "best")};
  const FakeRun high{.name = "high", .log = checkpoint_line(1, "-1", "best")};
  EXPECT_THAT(page_of({low, high, {.name = "blank"}}), HasSubstr(marked_best("high")));
  EXPECT_THAT(page_of({low, high, {.name = "stored", .results = results_with("bleu", "", 0)}}),
              HasSubstr(marked_best("stored")));
  EXPECT_THAT(page_of({low, {.log = checkpoint_line(1, "1", "best", "las")}}),
              AllOf(HasSubstr("not ranked"), Not(HasSubstr(kBestPill))));
}

TEST(RunPage, ListsOnlyTheSettingsThatDiffer) {
  const std::string page =
      page_of({{.name = "relu", .model = "!M {act: relu, layers: 2, dump: relu.txt}"},
               {.name = "tanh", .model = "!M {act: tanh, layers: 2, dump: tanh.txt, new: 1}"}});
  EXPECT_THAT(page, AllOf(HasSubstr("<code>model.act</code></th><td>relu</td><td>tanh</td>"),
                          HasSubstr("<code>model.new</code></th><td>–</td><td>1</td>")));
  EXPECT_EQ(occurrences(page, "<code>"), 2);
}

TEST(RunPage, DoesNotListOutputFilesAsSettings) {
  const auto settings_listed = [](const std::string& tag) {
    return occurrences(page_of({{.name = "a", .model = tag + " {dump: one.txt}"},
                                {.name = "b", .model = tag + " {dump: two.txt}"}}),
                       "<code>");
  };
  EXPECT_EQ(settings_listed("!Dumping"), 0);
  EXPECT_EQ(settings_listed("!Other"), 1);
}

TEST(RunPage, OfTwoComponentsOnlySharedArgumentsAreCompared) {
  const std::string page =
      page_of({{.name = "first", .model = "!A {dim: 1, heads: 2}"},
               {.name = "second", .model = "!B {dim: 2, cell: !C {size: 3}}"}});
  EXPECT_THAT(page, AllOf(HasSubstr("<code>model<"), HasSubstr("<code>model.dim<")));
  EXPECT_EQ(occurrences(page, "<code>"), 2);
}

TEST(RunPage, NamesakesAreToldApartByPath) {
  EXPECT_THAT(page_of({{.folder = "a"}, {.folder = "b"}}),
              AllOf(HasSubstr(">a/models/toy.mod<"), HasSubstr(">b/models/toy.mod<")));
}

TEST(RunPage, ShowsWhatThereIsOfAnUnfinishedRun) {
  EXPECT_THAT(
      page_of({{.log = report_line(5, "3"), .results = ""}}),
      AllOf(HasSubstr("unfinished"), HasSubstr("Training loss"), HasSubstr("toy.hyp is missing")));
  EXPECT_THAT(page_of({{.results = "{"}}),
              AllOf(HasSubstr("results.json is damaged"), HasSubstr("toy.log.jsonl is missing")));
}

TEST(RunPage, MarkupInTheFilesStaysText) {
  const std::string log = checkpoint_line(1, "1", "best", "<script>");
  const std::string tree = "1\t<script>\t_\t<script>\t_\t_\t0\t<script>\t_\t_\n\n";
  const std::string page = page_of({{.name = "<script>",
                                     .model = "{<script>: <script>}",
                                     .log = log,
                                     .results = results_with("<script>", "\"><script>"),
                                     .source = "<script>\n",
                                     .output = "<script>\n"},
                                    {.folder = "<script>", .log = log, .output = tree},
                                    {.folder = "<script>2", .output = "<script> O\n\n"}});
  EXPECT_THAT(page, AllOf(HasSubstr("&#60;script&#62;"), Not(HasSubstr("<script")),
                          Not(HasSubstr("http"))));
}

TEST(RunPage, TemplateSyntaxAndBrokenBytesStayText) {
  const std::string page = page_of({{.name = "{% endfor %}",
                                     .folder = "\"\xff",
                                     .source = "## endif\n",
                                     .output = "{{ title }} {# a #}\n"}});
  EXPECT_THAT(page, AllOf(HasSubstr("<h1>{% endfor %}</h1>"), HasSubstr(">## endif<"),
                          HasSubstr(">{{ title }} {# a #}<"), HasSubstr("/&#34;\ufffd/models/"),
                          Not(HasSubstr("\xff"))));
}

TEST(RunPage, ChartsMarkAndNameTheirEvents) {
  const std::string page =
      page_of({{.log = checkpoint_line(1, "0.5", "best") + checkpoint_line(2, "0.4", "keep") +
                       checkpoint_line(3, "0.3", "decay") + checkpoint_line(4, "0.2", "restart")}});
  EXPECT_THAT(page, AllOf(HasSubstr(">toy: 0.5 at update 1, best checkpoint<"),
                          HasSubstr(">toy: 0.4 at update 2<"),
                          HasSubstr(">toy: 0.3 at update 3, rate decayed<"),
                          HasSubstr(">toy: 0.2 at update 4, reverted to the best<")));
}

TEST(RunPage, ManyRunsAreRowsAndManyNotesAreFolded) {
  std::vector<FakeRun> runs;
  for (int i = 0; i < 5; ++i) {
    runs.push_back({.name = fmt::format("run{}", i), .model = fmt::format("!M {{dim: {}}}", i)});
  }
  // Each run lacks its log and its output.
  EXPECT_THAT(page_of(runs), AllOf(HasSubstr("run3</span></th><td>3</td></tr>"),
                                   HasSubstr("<summary>10 notes</summary>")));
}

TEST(RunPage, StaysSmallForALargeSweep) {
  std::string log;
  for (int step = 1; step <= 60; ++step) log += report_line(step, std::to_string(step % 7));
  std::vector<FakeRun> runs;
  for (int i = 0; i < 100; ++i)
    runs.push_back(
        {.name = fmt::format("run{}", i), .log = log, .output = repeat("a b c\n", 1000)});
  const std::string page = page_of(runs);
  EXPECT_THAT(page, AllOf(HasSubstr("92 other runs"), HasSubstr("12 of 100 outputs")));
  EXPECT_LT(page.size(), 400'000);
}

TEST(RunPage, APathWithoutAModelIsAnError) {
  const Scratch here;
  for (const Path& path : {here.path(), here / "absent", here.write("experiment.yaml", "a: 1")}) {
    EXPECT_THAT(error_of([&] {
                  write_run_page(std::vector{path}, here / "page.html", known_components());
                }),
                HasSubstr("found no model at " + path.string()));
  }
}

TEST(RunPage, RefusesToOverwriteAFileOfARun) {
  const Scratch here;
  FakeRun{.log = report_line(1, "3"), .source = "a\n", .output = "b\n"}.write_in(here);
  create_symlink(here / "runs/toy.hyp", here / "runs/link");
  for (const char* file : {"models/toy.mod", "models/toy.mod.data/results.json",
                           "logs/toy.log.jsonl", "source", "link"}) {
    EXPECT_THAT(error_of([&] {
                  write_run_page(std::vector{here.path()}, here / "runs" / file,
                                 known_components());
                }),
                HasSubstr("would overwrite"))
        << file;
  }
}

}  // namespace
}  // namespace xtrain::test
