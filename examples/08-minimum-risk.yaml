# After a start with maximum likelihood, train for the metric itself.
a-likelihood: !Experiment
  exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
  model: !DefaultTranslator
    src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
    trg_reader: !Ref model.src_reader
  train: !SimpleTrainingRegimen
    src_file: "{EXP_DIR}/data/train.digits"
    trg_file: "{EXP_DIR}/data/train.words"
    trainer: !AdamTrainer {alpha: 0.02}
    run_for_epochs: 5
  evaluate: !AccuracyEvalTask
    eval_metrics: bleu
    src_file: "{EXP_DIR}/data/dev.digits"
    ref_file: "{EXP_DIR}/data/dev.words"

b-minimum-risk: !LoadSerialized
  filename: "{EXP_DIR}/models/a-likelihood.mod"
  overwrite:
    - {path: train.trainer.alpha, val: 0.005}
    - path: train.loss_calculator
      val: !CompositeLoss
        pt_losses:
          - !MinRiskLoss
            alpha: 0.5
            search_strategy: !SamplingSearch {sample_size: 8, max_len: 10}
          - !MLELoss {}
        loss_weight: [1, 0.05]
