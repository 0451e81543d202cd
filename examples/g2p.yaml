# The quick start: learn to pronounce English words from the CMU Pronouncing Dictionary.
#
#   ./dev run examples/g2p.yaml
#   echo xylophonist | build/bin/xtrain predict examples/out/g2p.mod
!Experiment
name: g2p
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  default_layer_dim: 128
  dropout: 0
  loss_comb_method: token
  placeholders:  # Override them with -D, as in -D OUT=somewhere.
    LEXICON: "{XTRAIN_DATA}/cmudict.dict"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !SplitLexicon {lexicon_file: "{LEXICON}", folder: "{OUT}/data"}
model: !Transformer
  src_reader: !SubwordReader {model_type: char, train_files: "{OUT}/data/train.words"}
  trg_reader: !SubwordReader {model_type: word, train_files: "{OUT}/data/train.phones"}
  layers: 2
  heads: 4
train: !SimpleTrainingRegimen
  src_file: "{OUT}/data/train.words"
  trg_file: "{OUT}/data/train.phones"
  batcher: !TokenBatcher {max_tokens: 2048, sort_by_length: false}
  trainer: !MuonTrainer
    alpha: 0.006
    schedule: !LinearSchedule {warmup: 0.05}
  run_for_epochs: 2
  train_loss_tracker: !TrainLossTracker {report_every: 20000}
  dev_tasks:
    - !AccuracyEvalTask
      eval_metrics: wer  # Each phoneme is a "word", so this is the phoneme error rate.
      src_file: "{OUT}/data/dev.words"
      ref_file: "{OUT}/data/dev.phones"
evaluate:
  - !AccuracyEvalTask
    eval_metrics: wer,accuracy
    src_file: "{OUT}/data/test.words"
    ref_file: "{OUT}/data/test.phones"
    hyp_file: "{OUT}/{EXP}.test.hyp"
    show_samples: 8
    desc: held-out words
