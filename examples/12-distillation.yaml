# Make a fast model from a slow one. The student starts as the teacher's lowest layers, and learns
# from the teacher's translations and from its probabilities for each token.
a-teacher: !Experiment
  exp_global: &globals !ExpGlobal {default_layer_dim: 32, dropout: 0, loss_comb_method: token}
  model: !Transformer
    src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
    trg_reader: !Ref model.src_reader
    layers: 2
    heads: 2
  train: !SimpleTrainingRegimen
    src_file: "{EXP_DIR}/data/train.digits"
    trg_file: "{EXP_DIR}/data/train.words"
    trainer: &trainer !MuonTrainer {alpha: 0.01, schedule: !LinearSchedule {}}
    run_for_steps: 300
  evaluate: !DecodingEvalTask
    src_file: "{EXP_DIR}/data/train.digits"
    hyp_file: "{EXP_DIR}/models/lessons.words"

b-student: !Experiment
  exp_global: *globals
  model: !LoadSerialized
    filename: "{EXP_DIR}/models/a-teacher.mod"
    path: model
    overwrite:
      - {path: drops_layers, val: true}
      - {path: layers, val: 1}
      - {path: shortlist, val: 5}
      - {path: inference.search_strategy, val: !GreedySearch {}}
  train: !SimpleTrainingRegimen
    src_file: "{EXP_DIR}/data/train.digits"
    trg_file: "{EXP_DIR}/models/lessons.words"
    loss_calculator: !DistillationLoss
      teacher: !LoadSerialized {filename: "{EXP_DIR}/models/a-teacher.mod", path: model}
    trainer: *trainer
    run_for_steps: 200
  evaluate: !AccuracyEvalTask
    eval_metrics: accuracy
    src_file: "{EXP_DIR}/data/dev.digits"
    ref_file: "{EXP_DIR}/data/dev.words"
