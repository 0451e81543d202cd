#include "xtrain/experiment/training_files.h"

#include <algorithm>

#include "xtrain/data/sentence_reader.h"
#include "xtrain/models/distillation_loss.h"
#include "xtrain/models/training_pairs.h"
#include "xtrain/train/simple_training_regimen.h"

namespace xtrain {
namespace {

using Part = std::shared_ptr<const Blueprint>;

std::vector<Part> parts_named(const Blueprint& owner, std::string_view argument) {
  std::vector<Part> found;
  for (const auto& [name, part] : owner.parts) {
    if (name == argument) found.push_back(part);
  }
  return found;
}

std::vector<Part> sentence_readers_of(const Blueprint& model) {
  std::vector<Part> found;
  for (const auto& [name, part] : model.parts) {
    if (part->type->serves_as(SentenceReader::kind)) found.push_back(part);
  }
  return found;
}

// Collects `owner` and its parts, each once, owners first. It skips `reads`: a tagger whose hidden
// layer is only read is trained by a task of its own.
void gather_parts(const Part& owner, std::vector<Part>& all) {
  if (std::ranges::find(all, owner) != all.end()) return;
  all.push_back(owner);
  for (const auto& [name, part] : owner->parts) {
    if (name != "reads") gather_parts(part, all);
  }
}

std::vector<const SimpleTrainingTask::Args*> tasks_that_train(const Child<TrainingRegimen>& train) {
  std::vector<const SimpleTrainingTask::Args*> tasks;
  if (const auto* simple = train.args_if<SimpleTrainingRegimen>()) tasks.push_back(&simple->task);
  for (const Part& task : train ? parts_named(*train.blueprint(), "tasks") : std::vector<Part>()) {
    tasks.push_back(std::any_cast<SimpleTrainingTask::Args>(&task->args));
  }
  std::erase_if(tasks, [](const SimpleTrainingTask::Args* task) {
    return task == nullptr || task->limits.run_for_epochs == 0 || task->limits.run_for_steps == 0;
  });
  return tasks;
}

std::vector<Corpus::Args> corpora_of(const FeedArgs& feed) {
  std::vector<Corpus::Args> corpora;
  for (const Child<Corpus>& corpus : feed.corpora) corpora.push_back(*corpus.args_if<Corpus>());
  if (corpora.empty()) corpora.push_back({feed.src_file, feed.trg_file.value_or(InputFile())});
  for (Corpus::Args& corpus : corpora) {
    if (corpus.trg_file.path.empty()) corpus.trg_file = corpus.src_file.at(0);
  }
  return corpora;
}

bool keeps_vocabularies(const SimpleTrainingTask::Args& task) {
  std::vector<Part> losses;
  gather_parts(task.loss_calculator.blueprint(), losses);
  return std::ranges::any_of(
      losses, [](const Part& loss) { return loss->traits.contains(kKeepsVocabularies); });
}

class FileAssigner {
 public:
  void add_task(const SimpleTrainingTask::Args& task) {
    std::vector<Part>& parts = parts_by_task_.emplace_back();
    gather_parts(task.model.blueprint(), parts);
    reloads_ = task.feed.reload_command.has_value();
    keeps_vocabularies_ = keeps_vocabularies(task);
    for (const Corpus::Args& corpus : corpora_of(task.feed)) {
      // The members of an ensemble read what it reads.
      for (const Part& model : parts) {
        if (model->type->serves_as(Model::kind)) add_translated(*model, corpus);
      }
      for (const Part& reader : sentence_readers_of(*parts[0])) {
        give(*reader, {corpus.trg_file.path, reader, true});
      }
    }
  }

  TrainingFiles finish() {
    const TrainingFiles direct = files_;
    for (const std::vector<Part>& parts : parts_by_task_) {
      for (const Part& part : parts) {
        if (part->origin) serve_copy(*part, *parts[0], direct);
      }
    }
    // A part learns its labels from the training files of its readers.
    for (const std::vector<Part>& parts : parts_by_task_) {
      for (const Part& owner : parts) {
        for (const auto& [name, part] : owner->parts) {
          if (name.ends_with("reader")) share(files_, *part, *owner);
        }
      }
    }
    return files_;
  }

 private:
  void add_translated(const Blueprint& model, const Corpus::Args& corpus) {
    for (const Part& reader : parts_named(model, "src_reader")) {
      std::vector<Part> readers = parts_named(*reader, "readers");
      if (readers.empty()) readers.push_back(reader);
      for (size_t i = 0; i < std::min(readers.size(), corpus.src_file.size()); ++i) {
        give(*readers[i], {corpus.src_file[i].path, readers[i], false, corpus.src_tag});
      }
    }
    for (const Part& reader : parts_named(model, "trg_reader")) {
      give(*reader, {corpus.trg_file.path, reader, true});
    }
    if (model.traits.contains(kLearnsFromAllPairs) ||
        (model.traits.contains(kLearnsFromPairs) && !corpus.is_made_up))
      give(model,
           {corpus.trg_file.path, nullptr, true, corpus.src_tag, corpus.src_file.at(0).path});
    if (model.traits.contains(kHasOwnTokenizer)) {
      give(model, {corpus.src_file.at(0).path, nullptr, false, corpus.src_tag});
      give(model, {corpus.trg_file.path, nullptr, true});
    }
  }

  void give(const Blueprint& reader, const TrainingFile& file) {
    // Skip files that a reload command has yet to make. A loaded reader's files exist already.
    if ((reloads_ && !reader.origin) || !exists(file_behind(file.path))) return;
    const auto may_learn = [&](const Blueprint& part) {
      return !keeps_vocabularies_ || !part.origin || !file.source.empty();
    };
    if (may_learn(reader)) add(reader, file);
    if (reader.traits.contains(kHasWordVocab)) {
      for (const Part& vocab : parts_named(reader, "vocab")) {
        if (may_learn(*vocab)) add(*vocab, file);
      }
    }
  }

  void add(const Blueprint& part, const TrainingFile& file) {
    std::vector<TrainingFile>& own = files_[&part];
    const auto same = [&](const TrainingFile& other) {
      return other.path == file.path && other.is_target == file.is_target &&
             other.tag == file.tag && other.source == file.source;
    };
    if (std::ranges::none_of(own, same)) own.push_back(file);
  }

  void share(const TrainingFiles& files, const Blueprint& from, const Blueprint& to) {
    const auto found = files.find(&from);
    if (found == files.end() || &from == &to) return;
    for (const TrainingFile& file : found->second) add(to, file);
  }

  // Assigns training files to the copy of a reader that came with a separately loaded part. An
  // annotator's reader gets the files of the model that it is now in. Any other reader gets those
  // of its other copies, so that all give the same ids.
  void serve_copy(const Blueprint& copy, const Blueprint& model, const TrainingFiles& direct) {
    if (copy.type->serves_as(SentenceReader::kind)) {
      for (const Part& reader : sentence_readers_of(model)) {
        if (!direct.contains(&copy)) share(direct, *reader, copy);
      }
      return;
    }
    for (const std::vector<Part>& parts : parts_by_task_) {
      for (const Part& other : parts) {
        if (other->origin && other->origin->model_file == copy.origin.value().model_file &&
            other->origin->path == copy.origin.value().path) {
          share(direct, *other, copy);
        }
      }
    }
  }

  TrainingFiles files_;
  std::vector<std::vector<Part>> parts_by_task_;  // Each task's components, the model first.
  bool reloads_ = false;
  bool keeps_vocabularies_ = false;
};

}  // namespace

TrainingFiles find_training_files(const Experiment::Args& experiment) {
  FileAssigner assigner;
  for (const auto* task : tasks_that_train(experiment.train)) assigner.add_task(*task);
  TrainingFiles files = assigner.finish();
  // Sort the files, so that copies of a reader see them in the same order.
  for (auto& [part, own] : files) {
    std::ranges::sort(own, {}, [](const TrainingFile& file) {
      return std::tie(file.tag, file.is_target, file.path);
    });
  }
  return files;
}

}  // namespace xtrain
