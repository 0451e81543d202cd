#include <sys/stat.h>
#include <zip.h>

#include <csignal>

#include "test/support/program.h"
#include "test/support/toy_pretrained.h"
#include "xtrain/base/strings.h"
#include "xtrain/base/zip_file.h"

namespace xtrain::test {
namespace {

const Path kStoredModels = XTRAIN_SOURCE_DIR "/test/fixtures";

Outcome pack_toy(const Scratch& folder, const std::string& name = "toy",
                 const Strings& options = {}) {
  return xtrain(folder, Strings{"pack", "out/" + name + ".mod", "-o", name + ".zip"} + options);
}

// A trained toy model, and its pack toy.zip.
const Toy& packed_toy() {
  static const Toy kToy;
  static const Outcome kRun = xtrain(kToy, toy_command());
  static const Outcome kPack = pack_toy(kToy);
  EXPECT_THAT(kPack, exits(0));
  return kToy;
}

// A folder with the toy's data and its pack, but without its model.
struct PackReceiver : Toy {
  PackReceiver() { write("toy.zip", packed_toy().read("toy.zip")); }
};

std::string packed_text(const Path& pack, const std::string& name) {
  std::string text;
  ZipReader(pack).read(name, [&](std::string_view block) { text += block; });
  return text;
}

// Adds or replaces a file of a zip file, compressed.
void put_in_zip(const Path& path, const std::string& name, const std::string& bytes,
                uint32_t type = S_IFREG) {
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  ASSERT_NE(archive, nullptr);
  const int64_t index =
      zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0),
                   ZIP_FL_OVERWRITE);
  zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1);
  zip_file_set_external_attributes(archive, index, 0, ZIP_OPSYS_UNIX, (type | 0644) << 16);
  ASSERT_EQ(zip_close(archive), 0);
}

void edit_in_zip(const Path& path, const std::string& name, std::string_view from,
                 std::string_view to) {
  const std::string text = packed_text(path, name);
  ASSERT_THAT(text, HasSubstr(from));
  put_in_zip(path, name, replace_all(text, from, to));
}

// Compares outputs and scores, with the pack alone in another folder.
void expect_pack_to_predict_alike(const Scratch& folder, const std::string& name,
                                  const std::string& input, const Strings& options = {}) {
  ASSERT_THAT(pack_toy(folder, name), exits(0));
  const Scratch elsewhere;
  elsewhere.write("gift", folder.read(name + ".zip"));
  const Strings common = Strings{"--json", "--threads", "1"} + options;
  const Outcome original =
      xtrain(folder, Strings{"predict", "out/" + name + ".mod"} + common, input);
  ASSERT_THAT(original, exits(0));
  const Outcome packed = xtrain(elsewhere, Strings{"predict", "gift"} + common, input);
  EXPECT_THAT(packed, exits(0));
  EXPECT_EQ(packed.out, original.out);
}

}  // namespace

TEST(Pack, PrintsTheCardThatItHolds) {
  const Toy& toy = packed_toy();
  const Scratch here;
  const Outcome outcome = xtrain(
      here, {"pack", toy / "out/toy.mod", "-o", "a", "--note", "CC BY 4.0\n<script>\x1b[2J"});
  ASSERT_THAT(outcome, exits(0));
  EXPECT_EQ(outcome.out, packed_text(here / "a", "README.md"));
  for (const std::string& part : Strings{
           "# `toy`", " parameters, packed by xtrain 0.", "`!Transformer`", "xtrain predict PACK",
           fmt::format("Training: `train.src` ({} bytes, XXH3 `", toy.read("train.src").size()),
           "Dev: `dev.trg`", toy.results()["scores"][0]["text"], "`model.heads: 2`",
           "words of the training data", "\n    CC BY 4.0\n    <script> [2J\n"}) {
    EXPECT_THAT(outcome.out, HasSubstr(part));
  }
  EXPECT_EQ(nlohmann::json::parse(packed_text(here / "a", "xtrain-pack.json"))["files"],
            nlohmann::json({"README.md", "config.yaml", "inputs.json", "results.json",
                            "model.src_reader.vocab.revision", "model.src_reader.vocab.txt",
                            "weights.safetensors"}));
  EXPECT_EQ(xtrain(here, {"pack", "a", "-o", "b"}).out, outcome.out);
  EXPECT_TRUE(here.read("a") == here.read("b"));
}

TEST(Pack, HasTheSameBytesWhereverItIsMade) {
  const Toy& toy = packed_toy();
  const Scratch here;
  const Outcome piped =
      Program(here.path(), {.arguments = {"pack", toy / "out/toy.mod", "-o", "/dev/stdout"},
                            .environment = {"TZ=XYZ-11"}})
          .wait();
  EXPECT_THAT(piped, exits(0, "# `toy`"));
  EXPECT_TRUE(piped.out == toy.read("toy.zip"));
}

TEST(Pack, FollowsTheRuleForOutputs) {
  const PackReceiver here;
  here.write("mine", "notes");
  EXPECT_THAT(xtrain(here, {"pack", "toy.zip", "-o", "mine"}), exits(2, "did not write it"));
  EXPECT_EQ(here.read("mine"), "notes");
  EXPECT_THAT(xtrain(here, {"pack", "toy.zip", "-o", "mine", "--overwrite"}), exits(0));
  EXPECT_THAT(xtrain(here, {"pack", "toy.zip", "-o", "toy.zip", "--overwrite"}),
              exits(2, "would overwrite the input"));
  EXPECT_THAT(xtrain(here, {"pack", "toy.zip", "-o", "a.gz"}), exits(2, "cannot end in .gz"));
}

TEST(Pack, TellsNothingOfItsAuthorsMachine) {
  const Toy toy;
  toy.write("alice/one/text", toy.read("train.src"));
  toy.write("alice/two/text", toy.read("train.trg"));
  const Strings settings{"train.src_file='{DATA}/one/text'",
                         "train.trg_file=alice/two/text",
                         "initializer=': hunter2'",
                         "exp_global.log_file='{DATA}/toy.log'",
                         "evaluate.0.hyp_file='{DATA}/toy.hyp'",
                         "evaluate.0.desc='`<b>` https://bob:{KEY}@example.org/a in {DATA}/news'",
                         "evaluate.0.eval_metrics=!ExternalEvaluator {command: 'echo hunter2 1'}",
                         ("preproc=!PreprocRunner {tasks: [!PreprocNormalize {in_files: [dev.src], "
                          "out_files: ['{DATA}/lower'], specs: [{filenum: all, normalizers: "
                          "[!NormalizerLower {}]}]}]}")};
  ASSERT_THAT(xtrain(toy, toy_command(settings) + Strings{"-D", "DATA=" + (toy / "alice").string(),
                                                          "-D", "KEY=hunter2"}),
              exits(0));
  toy.write("child.yaml", R"(!Experiment
name: child
exp_global: !ExpGlobal {model_file: out/child.mod}
_remark: hunter2
model: !LoadSerialized {filename: "{DATA}/../out/toy.mod", path: model})");
  ASSERT_THAT(xtrain(toy, {"child.yaml", "-D", "DATA=" + (toy / "alice").string()}), exits(0));
  EXPECT_THAT(pack_toy(toy).out, AllOf(HasSubstr("`text`"), HasSubstr("`2-text`"),
                                       HasSubstr("`` external: 1 [`<b>` (a URL) in news] ``")));
  EXPECT_THAT(pack_toy(toy, "child").out, HasSubstr("The xtrain model `toy.mod`"));
  // Nothing in a pack is compressed, so this searches all of it.
  for (const char* pack : {"toy.zip", "child.zip"}) {
    for (const std::string& secret :
         Strings{"alice", "hunter2", "example.org", "_templates", toy.path().filename()}) {
      EXPECT_EQ(toy.read(pack).find(secret), std::string::npos) << pack << ": " << secret;
    }
  }
}

TEST(Pack, LeavesOutThePathsThatOtherToolsNoted) {
  const Toy toy;
  TinyModel("flan", 32).write(toy / "alice/flan");
  auto config = nlohmann::json::parse(toy.read("alice/flan/config.json"));
  config["_name_or_path"] = "alice/flan";
  toy.write("alice/flan/config.json", config.dump());
  // A further trainer_spec, whose input is "/alice".
  toy.write("alice/flan/spiece.model",
            toy.read("alice/flan/spiece.model") + "\x12\x08\x0a\x06/alice");
  ASSERT_THAT(xtrain(toy, toy_command({"model=!PretrainedSeq2Seq {source: ./alice/flan}",
                                       "train.run_for_steps=2", "evaluate=[]"})),
              exits(0));
  expect_pack_to_predict_alike(toy, "toy", "a b\n");
  EXPECT_EQ(toy.read("toy.zip").find("alice"), std::string::npos);
  EXPECT_THAT(packed_text(toy / "toy.zip", "README.md"), HasSubstr("pretrained model `flan`"));
}

TEST(Pack, PredictsAsTheOriginalInEachFamily) {
  for (const std::string name : {"v1-lstm", "v1-pipeline", "v1-encoder", "v2-records", "v1-tags"}) {
    SCOPED_TRACE(name);
    const Scratch folder;
    copy(kStoredModels / name, folder.path(), std::filesystem::copy_options::recursive);
    expect_pack_to_predict_alike(folder, "tiny", folder.read("text.src"),
                                 name == "v1-tags" ? Strings{"--src-tag", "<2>"} : Strings{});
    if (name != "v1-tags") continue;
    EXPECT_THAT(packed_text(folder / "tiny.zip", "README.md"), HasSubstr("are `<1>`, `<2>`."));
    EXPECT_THAT(xtrain(folder, {"predict", "tiny.zip", "--src-tag", "<3>"}, "a\n"), exits(2));
  }
}

TEST(Pack, HoldsTheModelOfEachTask) {
  const Toy toy;
  const auto task = [](const std::string& name) {
    return fmt::format(
        "!SimpleTrainingTask {{name: {}, src_file: train.src, trg_file: train.trg, "
        "run_for_steps: 2, model: !LoadSerialized {{filename: toy.zip, path: model}}}}",
        name);
  };
  toy.write("toy.zip", packed_toy().read("toy.zip"));
  toy.write("two.yaml", fmt::format(R"(!Experiment
name: two
exp_global: !ExpGlobal {{model_file: out/two.mod}}
train: !SameBatchMultiTaskTrainingRegimen {{tasks: [{}, {}]}})",
                                    task("one"), task("other")));
  ASSERT_THAT(xtrain(toy, {"two.yaml", "--threads", "1"}), exits(0));
  expect_pack_to_predict_alike(toy, "two", "a b\n", {"--task", "other"});
  EXPECT_THAT(packed_text(toy / "two.zip", "README.md"),
              AllOf(HasSubstr("--task TASK"), HasSubstr("Task `other`")));
}

TEST(Pack, IsFineTunedAndSuchARunResumes) {
  const PackReceiver here;
  const auto adapt = [&](const std::string& name, int steps) {
    here.write("child.yaml", fmt::format(R"({}: !LoadSerialized
  filename: toy.zip
  overwrite:
    - {{path: exp_global.model_file, val: "out/{{EXP}}.mod"}}
    - {{path: model.lora_rank, val: 2}}
    - {{path: train.dev_tasks, val: []}}
    - {{path: train.run_for_steps, val: {}}})",
                                         name, steps));
    EXPECT_THAT(xtrain(here, {"child.yaml", "--threads", "1"}), exits(0, "Loading from toy.zip"));
    return here.read("out/" + name + ".mod.data/weights.safetensors");
  };
  adapt("resumed", 4);
  EXPECT_TRUE(adapt("resumed", 9) == adapt("unbroken", 9));
  EXPECT_THAT(here.read("out/resumed.mod"), HasSubstr("toy.zip#model"));
  EXPECT_THAT(here.read("out/resumed.mod.data/inputs.json"), HasSubstr("model._loaded_from"));
  remove(here / "toy.zip");
  expect_pack_to_predict_alike(here, "resumed", here.read("dev.src"));
}

TEST(Pack, JoinsAnEnsemble) {
  const PackReceiver here;
  here.write("both.yaml", R"(!Experiment
name: both
exp_global: !ExpGlobal {model_file: out/both.mod}
model: !EnsembleTranslator
  models:
    - !LoadSerialized {filename: toy.zip, path: model}
    - !LoadSerialized {filename: toy.zip, path: model}
  inference: !LoadSerialized {filename: toy.zip, path: model.inference})");
  ASSERT_THAT(xtrain(here, {"both.yaml"}), exits(0));
  expect_pack_to_predict_alike(here, "both", here.read("dev.src"));
}

TEST(Pack, IsAveragedExportedAndReported) {
  const PackReceiver here;
  EXPECT_THAT(xtrain(here, {"average", "toy.zip", "-o", "mean.mod"}), exits(2, "is a pack"));
  EXPECT_THAT(xtrain(here, {"average", "toy.zip", packed_toy() / "out/toy.mod", "-o", "mean.mod"}),
              exits(0));
  EXPECT_EQ(xtrain(here, {"predict", "mean.mod", "-i", "dev.src"}).out,
            packed_toy().read("out/toy.hyp"));
  EXPECT_THAT(xtrain(here, {"export", "toy.zip", "-o", "exported"}), exits(0));
  EXPECT_THAT(xtrain(here, {"report", "toy.zip", "-o", "page.html"}), exits(0, "1 run"));
  EXPECT_THAT(here.read("page.html"), AllOf(HasSubstr("WER"), HasSubstr("this is a pack")));
  put_in_zip(here / "other.zip", "text", "text");
  EXPECT_THAT(xtrain(here, {"report", ".", "-o", "page.html"}), exits(0, "2 runs"));
}

TEST(Pack, LeavesNothingBehindWhenKilled) {
  const PackReceiver here;
  const Scratch temporary;
  here.write("long.yaml", R"(long: !LoadSerialized
  filename: toy.zip
  overwrite: {path: train.run_for_epochs, val: 100000})");
  Program run(here.path(), {.arguments = {"long.yaml", "--threads", "1"},
                            .environment = {"TMPDIR=" + temporary.path().string()}});
  run.await_log("Loading from toy.zip");
  run.signal(SIGKILL);
  EXPECT_EQ(run.wait().status, -SIGKILL);
  EXPECT_TRUE(is_empty(temporary.path()));
  EXPECT_FALSE(exists(here / "toy.zip.data"));
}

TEST(Pack, IsConfinedAsAnySavedModel) {
  const PackReceiver here;
  here.write("private", "a\n");
  here.write("toy.zip.data/private", "a\n");
  here.write("child.yaml", "child: !LoadSerialized {filename: toy.zip}");
  edit_in_zip(here / "toy.zip", "config.yaml", "initializer: null", "initializer: touch ran");
  EXPECT_THAT(xtrain(here, {"child.yaml"}), exits(0, "is dropped"));
  EXPECT_FALSE(exists(here / "ran"));
  edit_in_zip(here / "toy.zip", "config.yaml", "train.src", "private");
  edit_in_zip(here / "toy.zip", "config.yaml", "train.trg", "toy.zip.data/private");
  EXPECT_THAT(xtrain(here, {"child.yaml", "--overwrite"}),
              AllOf(exits(2, "may not read private"), exits(2, "may not read toy.zip.data/")));
}

TEST(Pack, ExplainsWhatIsWrongWithOne) {
  const Scratch here;
  const std::string sound = packed_toy().read("toy.zip");
  const Path bad = here / "bad";
  const auto expect_refusal = [&](const std::string& message) {
    EXPECT_THAT(xtrain(here, {"predict", "bad"}, "a\n"), exits(2, message));
    here.write("bad", sound);
  };
  here.write("bad", sound.substr(0, sound.size() / 2));
  expect_refusal("bad is damaged or cut off");
  flip_bit(bad, sound.size() - 2000);
  expect_refusal("bad is damaged: weights.safetensors");
  edit_in_zip(bad, "xtrain-pack.json", "\"format_version\": 1", "\"format_version\": 2");
  expect_refusal("bad is a pack of format version 2");
  put_in_zip(bad, "xtrain-pack.json", "[]");
  expect_refusal("bad is damaged: its xtrain-pack.json");
  edit_in_zip(bad, "xtrain-pack.json", "README.md", "absent");
  expect_refusal("bad is damaged: it lacks \"absent\"");
  put_in_zip(bad, "../outside", "text");
  expect_refusal("bad holds \"../outside\"");
  put_in_zip(bad, "results.json", "elsewhere", S_IFLNK);
  expect_refusal("may hold only plain files");
  put_in_zip(bad, "config.yaml", std::string(size_t{20} << 20, ' '));
  expect_refusal("bad would unpack to more than");
  remove(bad);
  put_in_zip(bad, "text", "text");
  expect_refusal("bad is a zip file, but no xtrain pack");
}

// Made with `xtrain pack v1/out/tiny.mod -o v1-pack/tiny.zip`. It never changes.
TEST(Pack, OfVersion1StillLoads) {
  const Scratch here;
  const Outcome outcome = xtrain(here, {"predict", kStoredModels / "v1-pack/tiny.zip"},
                                 read_file(kStoredModels / "v1/text.src"));
  EXPECT_THAT(outcome, exits(0));
  EXPECT_EQ(outcome.out, read_file(kStoredModels / "v1/out/tiny.hyp"));
}

}  // namespace xtrain::test
