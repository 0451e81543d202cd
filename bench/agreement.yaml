# Saves a pretrained encoder-decoder unchanged, for `./dev bench agreement` to predict with.
!Experiment
name: agreement
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  placeholders:
    OUT: "{EXP_DIR}/out"
    SOURCE: google-t5/t5-small
    PREFIX: ""
    MAX_LEN: 40
model: !PretrainedSeq2Seq
  source: "{SOURCE}"
  prefix: "{PREFIX}"
  inference: !AutoRegressiveInference
    search_strategy: !GreedySearch {max_len: "{MAX_LEN}"}
    batcher: !SrcBatcher {batch_size: 32}
