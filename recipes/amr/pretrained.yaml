# AMR parsing with a small T5 (Raffel et al., 2020), which it downloads (240 MB), fine-tuned on The
# Little Prince, release 1.6 of the AMR Bank (Banarescu et al., 2013).
#
#   xtrain recipes/amr/pretrained.yaml [-D DATA=folder] [-D SOURCE=model] [-D OUT=folder]
#   xtrain recipes/amr/pretrained.yaml -D TRAIN=file -D DEV=file -D TEST=file
!Experiment
name: pretrained
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  precision: bfloat16
  loss_comb_method: token
  placeholders:
    SOURCE: google-t5/t5-small
    DATA: "{EXP_DIR}/data"
    TRAIN: "{DATA}/amr-bank-struct-v1.6-training.txt"
    DEV: "{DATA}/amr-bank-struct-v1.6-dev.txt"
    TEST: "{DATA}/amr-bank-struct-v1.6-test.txt"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs
      folder: "{DATA}"
      only_for: ["{TRAIN}", "{TEST}"]
      files:
        amr-bank-struct-v1.6-training.txt: 6e1a444c4b0391e879e7749b33d8f9de59de178bf91ff360a4b8f6673370ba73
        amr-bank-struct-v1.6-test.txt: 8cb04dd12d02496f2d3f41c37b90f72e92c29f2e209e4e4f88324bd5b6d7ce01
    # The dev file of the first source is an HTML page.
    - !Download
      url: https://raw.githubusercontent.com/ReleasedBrainiac/GraphToSequenceNN/70861637088bc38054beeab44a5c478254b5da25/Datasets/Raw/Der%20Kleine%20Prinz%20AMR
      folder: "{DATA}"
      only_for: "{DEV}"
      files:
        amr-bank-struct-v1.6-dev.txt: dce17d3f526ff12fd82ddebc4d05502ef93b7c487b17bc7843dc0fa31878d030
model: !PretrainedSeq2Seq
  source: "{SOURCE}"
  src_reader: !AmrSentenceReader {}
  trg_reader: !AmrReader {}
  inference: !AmrInference {}
train: !SimpleTrainingRegimen
  src_file: "{TRAIN}"
  batcher: !TokenBatcher {max_tokens: 800, sort_by_length: false}
  trainer: !AdamTrainer
    alpha: 0.001
    beta_2: 0.98
    rescale_grads: 1
    schedule: !LinearSchedule {warmup: 0.05}
  run_for_epochs: 15
  train_loss_tracker: !TrainLossTracker {report_every: 10000}
  dev_every_epochs: 5
  dev_tasks:
    - !AccuracyEvalTask {eval_metrics: smatch_fast, src_file: "{DEV}"}
evaluate:
  - !AccuracyEvalTask
    eval_metrics: smatch,smatch_unlabelled,smatch_concepts,smatch_reentrancies,smatch_negation,smatch_entities
    src_file: "{TEST}"
    hyp_file: "{OUT}/{EXP}.test.amr"
    desc: test
