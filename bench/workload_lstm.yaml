# What `./dev bench train --workload lstm` times. workload_lstm.py gives PyTorch the same settings.
!Experiment
name: workload-lstm
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  loss_comb_method: token
  placeholders:
    DATA: "{EXP_DIR}/../recipes/tanaka/data"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/odashi/small_parallel_enja/312408a11c5fbcbc09443bebb18121f7efdcd61e
      folder: "{DATA}"
      files:
        train.ja: fc81a1434349ec98a449d7ae9cd2530057f689637684ecfed3501ea6a8a07ecc
        train.en: 148b05dcd28638fe20ee84f2b1127001c80982be352007dda241fb759adadc76
    - !PreprocVocab
      in_files: ["{DATA}/train.ja", "{DATA}/train.en"]
      out_files: ["{OUT}/vocab.ja", "{OUT}/vocab.en"]
      specs:
        - filenum: all
          filters: [!VocabFiltererFreq {min_freq: 2}]
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{OUT}/vocab.ja"}}
  trg_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{OUT}/vocab.en"}}
train: !SimpleTrainingRegimen
  src_file: "{DATA}/train.ja"
  trg_file: "{DATA}/train.en"
  batcher: !SrcBatcher {batch_size: 64}
  trainer: !AdamTrainer {}
  run_for_steps: 35
  train_loss_tracker: !TrainLossTracker {report_every: 1}
