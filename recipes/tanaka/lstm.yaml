# Japanese to English with the default LSTM translator, on Yusuke Oda's extract of the Tanaka Corpus
# (Yasuhito Tanaka and students, Jim Breen, and Tatoeba's contributors; CC BY 2.0 FR).
#
#   xtrain recipes/tanaka/lstm.yaml [-D DATA=folder] [-D OUT=folder]
!Experiment
name: tanaka-lstm
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  loss_comb_method: token
  placeholders:
    DATA: "{EXP_DIR}/data"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/odashi/small_parallel_enja/312408a11c5fbcbc09443bebb18121f7efdcd61e
      folder: "{DATA}"
      files:
        train.ja: fc81a1434349ec98a449d7ae9cd2530057f689637684ecfed3501ea6a8a07ecc
        train.en: 148b05dcd28638fe20ee84f2b1127001c80982be352007dda241fb759adadc76
        dev.ja: cd534f56b8639dc130f86a365e5ec0aa70042000bdd740a622fbbf8b6be4acca
        dev.en: 04a2673449770657fd5e3b963cb856be3130923212b6db8ac7eaeef18f06c041
        test.ja: d37dc460a81b064e4106c8913eb11fa300da05cf3f58a7a5bbfec7e20947ddef
        test.en: 45edb380749ec2b49cca7618fc5a7595fc9f791180672ba466b90c873a4aa8bf
    - !PreprocVocab
      in_files: ["{DATA}/train.ja", "{DATA}/train.en"]
      out_files: ["{OUT}/vocab.ja", "{OUT}/vocab.en"]
      specs:
        - filenum: all
          filters: [!VocabFiltererFreq {min_freq: 2}]
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{OUT}/vocab.ja"}}
  trg_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{OUT}/vocab.en"}}
  inference: !AutoRegressiveInference
    batcher: !SrcBatcher {batch_size: 32}
    search_strategy: !BeamSearch
      beam_size: 5
      len_norm: !PolynomialNormalization {apply_during_search: true}
train: !SimpleTrainingRegimen
  src_file: "{DATA}/train.ja"
  trg_file: "{DATA}/train.en"
  batcher: !TokenBatcher {max_tokens: 2048, sort_by_length: false}
  trainer: !MuonTrainer
    alpha: 0.006
    schedule: !LinearSchedule {warmup: 0.05}
  run_for_epochs: 3
  train_loss_tracker: !TrainLossTracker {report_every: 10000}
  dev_tasks:
    - !AccuracyEvalTask {eval_metrics: bleu, src_file: "{DATA}/dev.ja", ref_file: "{DATA}/dev.en"}
evaluate:
  - !AccuracyEvalTask
    eval_metrics: bleu
    src_file: "{DATA}/test.ja"
    ref_file: "{DATA}/test.en"
    hyp_file: "{OUT}/{EXP}.test.hyp"
    desc: test
