# A fast student of best.yaml's model, for Multi30k (Elliott, Frank, Sima'an and Specia, 2016).
# The corpus is for non-commercial research and education.
#
# The teacher translates the training sources. The student starts as its lowest layers, and learns
# from those translations, from the references, and from the teacher's probabilities for each token.
#
#   xtrain recipes/multi30k/student.yaml [-D DATA=folder] [-D OUT=folder]
#   xtrain predict recipes/multi30k/out/multi30k-student.mod --precision int8
# As in best.yaml, so a finished run of that in the same OUT is not repeated.
multi30k-best: !Experiment
  exp_global: !ExpGlobal
    model_file: "{OUT}/{EXP}.mod"
    log_file: "{OUT}/{EXP}.log"
    default_layer_dim: 192
    dropout: 0.15
    loss_comb_method: token
    precision: bfloat16  # Or int16, where that is the faster.
    placeholders:
      DATA: "{EXP_DIR}/data"
      OUT: "{EXP_DIR}/out"
  preproc: !PreprocRunner
    tasks:
      - !Download
        url: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw
        folder: "{DATA}"
        files:
          train.de.gz: 2c2b73fd2b548fbcde3a875e0a78d6ee94d498bfdee6bd3eae3945779e9ddf72
          train.en.gz: 460a15fbd157e34a7a9957ee388c1ca247fe47af3ef25fb50442af6c274e0fc6
          val.de.gz: 660e09eb7e1da2f856ea13ee5ad3cf6d36b3d5b0b733c857e94c5747a3dfc660
          val.en.gz: 1f2a23d992769b5b3d209b0a10dd0b77c08cceb1f20dfb97ed0aafa49d107227
          test_2016_flickr.de.gz: 4be6b5b3236b79c25475c6bb829800a7ce559e9ba7a1f6c2394fe4d40be46d16
          test_2016_flickr.en.gz: 399a4382932c1aadd3ceb9bef1008d388a64c76d4ae4e9d4728c6f4301cac182
  model: !Transformer
    src_reader: !SubwordReader
      vocab_size: 6000
      train_files: ["{DATA}/train.de.gz", "{DATA}/train.en.gz"]
    trg_reader: !Ref model.src_reader  # One reader, so one embedding table.
    encoder_layers: 3
    decoder_layers: 2
    heads: 3
    ff_dim: 448
    activation: swiglu
    positions: rotary
    activation_dropout: 0
    label_smoothing: 0.1
    r_drop: 3
  train: !SimpleTrainingRegimen
    src_file: "{DATA}/train.de.gz"
    trg_file: "{DATA}/train.en.gz"
    batcher: !TokenBatcher {max_tokens: 2048, sort_by_length: false}
    trainer: !MuonTrainer
      alpha: 0.005
      newton_schulz_steps: 4
      weight_decay: 0.05
      schedule: !LinearSchedule {warmup: 0.04}
    run_for_epochs: 13
    dev_every_epochs: 13
    dev_tasks:
      - !AccuracyEvalTask
        eval_metrics: sacrebleu
        src_file: "{DATA}/val.de.gz"
        ref_file: "{DATA}/val.en.gz"
  evaluate:
    - !AccuracyEvalTask
      eval_metrics: sacrebleu,chrf
      src_file: "{DATA}/test_2016_flickr.de.gz"
      ref_file: "{DATA}/test_2016_flickr.en.gz"
      hyp_file: "{OUT}/{EXP}.test_2016_flickr.hyp"
      desc: test_2016_flickr

multi30k-lessons: !Experiment
  exp_global: &globals !ExpGlobal
    model_file: "{OUT}/{EXP}.mod"
    log_file: "{OUT}/{EXP}.log"
    loss_comb_method: token
    precision: bfloat16  # Or int16, where that is the faster.
    placeholders:
      DATA: "{EXP_DIR}/data"
      OUT: "{EXP_DIR}/out"
  model: &teacher !LoadSerialized {filename: "{OUT}/multi30k-best.mod", path: model}
  evaluate: !DecodingEvalTask {src_file: "{DATA}/train.de.gz", hyp_file: "{OUT}/lessons.en"}

multi30k-student: !Experiment
  exp_global: *globals
  model: !LoadSerialized
    filename: "{OUT}/multi30k-best.mod"
    path: model
    overwrite:
      - {path: drops_layers, val: true}
      - {path: encoder_layers, val: 2}
      - {path: decoder_layers, val: 1}
      - {path: dropout, val: 0.05}
      - {path: r_drop, val: 0}
      - {path: shortlist, val: 30}
      - {path: inference.search_strategy.beam_size, val: 2}
  train: !SimpleTrainingRegimen
    corpora:
      - !Corpus {src_file: "{DATA}/train.de.gz", trg_file: "{DATA}/train.en.gz"}
      - !Corpus {src_file: "{DATA}/train.de.gz", trg_file: "{OUT}/lessons.en"}
    loss_calculator: !DistillationLoss {teacher: *teacher}
    batcher: !TokenBatcher {max_tokens: 2048, sort_by_length: false}
    trainer: !MuonTrainer
      alpha: 0.004
      newton_schulz_steps: 4
      schedule: !LinearSchedule {warmup: 0.04}
    run_for_epochs: 3
    dev_tasks:
      - !AccuracyEvalTask
        eval_metrics: sacrebleu
        src_file: "{DATA}/val.de.gz"
        ref_file: "{DATA}/val.en.gz"
  evaluate:
    - !AccuracyEvalTask
      eval_metrics: sacrebleu,chrf
      src_file: "{DATA}/test_2016_flickr.de.gz"
      ref_file: "{DATA}/test_2016_flickr.en.gz"
      hyp_file: "{OUT}/{EXP}.test_2016_flickr.hyp"
      desc: test_2016_flickr
