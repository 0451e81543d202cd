#pragma once

#include "xtrain/starter/annotation_survey.h"
#include "xtrain/starter/starting_point.h"

namespace xtrain::starter {

// The model that fits some annotation, in pieces of YAML.
class AnnotatorDesign {
 public:
  // `survey` is of all that is trained on, and `lexicon` is a file as YAML names it. Both the
  // format and the survey must outlive the design.
  AnnotatorDesign(Task task, const AnnotationFormat& format, const AnnotationSurvey& survey,
                  std::optional<std::string> lexicon, std::optional<StartingPoint> start,
                  bool is_fast);

  // Whether there is anything to learn but how the text is divided.
  bool has_steps() const { return !steps().empty(); }
  bool has_segmenter() const { return task_ != Task::constituency; }
  bool is_pretrained() const { return start_.has_value(); }
  // Whether a `!CalibrationTask` can use this dev set.
  bool can_be_calibrated_on(const AnnotationSurvey& dev) const;

  // Takes the next smaller network if this one needs more passes, and says whether it did.
  bool shrink_for(double passes);
  // Fits the dropout to how often the corpus will be seen.
  void plan_for(double passes) { passes_ = passes; }
  // More would gain nothing.
  double most_passes() const;

  std::string_view globals() const;
  std::string model(std::string_view train_files) const;
  std::string trainer() const;
  double dropout() const;
  std::string batcher() const;
  std::string batcher_of_passages() const;
  // The first chooses the checkpoint. They are those that `scored` has the annotation for.
  std::vector<std::string> metrics(const AnnotationSurvey& scored) const;
  std::string summary() const;

 private:
  struct Step {
    std::string yaml;
    double weight;
    std::string summary;
  };

  bool is_hard_to_segment() const;
  int64_t words_in_batch() const;
  double rate() const;
  std::vector<Step> steps() const;
  std::vector<Step> treebank_steps() const;
  std::vector<Step> entity_steps() const;
  // Whether the one step is a !PretrainedTagger, which needs no other encoder.
  bool tags_as_published() const;
  std::string published(std::string_view tag, std::string_view indent) const;
  std::string encoder() const;
  std::string segmenter(std::string_view indent) const;
  std::string entity_metric() const;

  Task task_;
  const AnnotationFormat& format_;
  const AnnotationSurvey& survey_;
  std::optional<std::string> lexicon_;
  std::optional<StartingPoint> start_;
  bool is_fast_;
  size_t size_ = 0;  // The higher, the smaller the network.
  double passes_;
};

}  // namespace xtrain::starter
