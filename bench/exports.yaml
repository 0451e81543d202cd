# Brief fine-tuning for `./dev bench exports`, which gives SOURCE and picks one of the two.
translator: !Experiment
  exp_global: !ExpGlobal &global
    model_file: "{OUT}/tuned.mod"
    log_file: "{OUT}/tuned.log"
    loss_comb_method: token
    placeholders: {OUT: "{EXP_DIR}/out", SOURCE: google-t5/t5-small}
  model: !PretrainedSeq2Seq
    source: "{SOURCE}"
    vocab_size: 24000
    lora_rank: 8
    frozen_precision: bfloat16
  train: !SimpleTrainingRegimen
    src_file: "{OUT}/train.src"
    trg_file: "{OUT}/train.trg"
    batcher: !TokenBatcher {max_tokens: 256}
    trainer: !AdamTrainer {alpha: 0.0002}
    run_for_steps: 10
tagger: !Experiment
  exp_global: *global
  model: !PretrainedTagger
    reader: !ColumnReader {}
    source: "{SOURCE}"
    vocab_size: 24000
    lora_rank: 8
  train: !SimpleTrainingRegimen
    src_file: "{OUT}/train.columns"
    batcher: !TokenBatcher {max_tokens: 128}
    trainer: !AdamTrainer {alpha: 0.001}
    run_for_steps: 10
