title: "spacy-wsd"
description: >
  Train, score and package word sense taggers. `spacy project assets` fetches the data, and a
  local copy of any file in `assets/` serves as well.

vars:
  # blstm with 1000 steps, or blstm_paper with 2800. Both were chosen on held-out training data.
  config: "blstm"
  steps: 1000
  seed: 0
  gpu: -1
  overrides: ""
  version: "0.1.0"
  spacy: "python -m spacy"
  senseval3: "--paths.senses assets/EnglishLS.train.tar.gz --paths.dev corpus/senseval3/train/validation.spacy --gpu-id ${vars.gpu}"
  # Retraining on everything has no development data, so it runs for a fixed number of steps.
  retrain: "${vars.senseval3} --paths.train corpus/senseval3/train --paths.vectors vectors/glove --training.patience 0 --training.eval_frequency 100000"
  paper: "${vars.spacy} train configs/blstm_paper.cfg ${vars.retrain} --training.max_steps 2800"
  network: "components.wsd_blstm.model"
  score: "${vars.spacy} wsd evaluate corpus/senseval3/test.spacy --sense-map assets/EnglishLS.test.tar.gz"
  all_words: "--paths.dev corpus/all-words/dev --paths.senses corpus/wordnet.inventory --gpu-id ${vars.gpu}"
  head: "components.wsd_transformer.model"
  base_encoder: "sentence-transformers/all-mpnet-base-v2"
  transformer: "${vars.spacy} train configs/transformer.cfg --${vars.head}.definition_encoder ${vars.base_encoder} --${vars.head}.cache training/definitions --training.patience 0"
  base_size: "--vars.encoder ${vars.base_encoder} --${vars.head}.width 256"
  schedule: "training.optimizer.learn_rate"
  finetune: "${vars.spacy} train configs/finetune.cfg --paths.train corpus/taught/core --paths.dev corpus/all-words/dev --corpora.train.raw true --training.patience 0 --gpu-id ${vars.gpu}"
  teach: "${vars.spacy} wsd teach training/teacher/model-last --gpu-id ${vars.gpu}"
  score_all: "${vars.spacy} wsd evaluate corpus/all-words/test.spacy"
  books: "corpus/books/gutenberg"
  nltk: "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"

directories: ["assets", "corpus", "metrics", "packages", "training", "vectors"]

assets:
  - dest: "assets/EnglishLS.train.tar.gz"
    url: "http://web.eecs.umich.edu/~mihalcea/senseval/senseval3/data/EnglishLS/EnglishLS.train.tar.gz"
    description: "SensEval-3 English lexical sample (Mihalcea, Chklovski and Kilgarriff 2004)"
  - dest: "assets/EnglishLS.test.tar.gz"
    url: "http://web.eecs.umich.edu/~mihalcea/senseval/senseval3/data/EnglishLS/EnglishLS.test.tar.gz"
  - dest: "assets/glove.6B.zip"
    url: "http://nlp.stanford.edu/data/glove.6B.zip"
    description: "GloVe vectors (Pennington, Socher and Manning 2014)"
  - dest: "assets/semcor3.0.tar.gz"
    url: "https://web.eecs.umich.edu/~mihalcea/downloads/semcor/semcor3.0.tar.gz"
    description: "SemCor 3.0 (Princeton University; mapped to WordNet 3.0 by Mihalcea)"
    extra: true
  - dest: "assets/WSD_Unified_Evaluation_Datasets.zip"
    url: "http://lcl.uniroma1.it/wsdeval/data/WSD_Unified_Evaluation_Datasets.zip"
    description: "All-words test sets (Raganato, Camacho-Collados and Navigli 2017)"
    extra: true
  - dest: "assets/masc_tagged.zip"
    url: "${vars.nltk}/masc_tagged.zip"
    description: "MASC, from the Open American National Corpus, as unlabelled text"
    extra: true
  - dest: "assets/state_union.zip"
    url: "${vars.nltk}/state_union.zip"
    description: "State of the Union addresses, as unlabelled text"
    extra: true
  - dest: "assets/inaugural.zip"
    url: "${vars.nltk}/inaugural.zip"
    description: "Inaugural addresses, as unlabelled text"
    extra: true
  - dest: "assets/gutenberg.zip"
    url: "${vars.nltk}/gutenberg.zip"
    description: "Books from Project Gutenberg, as unlabelled text"
    extra: true

workflows:
  all: [convert, vectors, train, retrain, evaluate, package]
  demo: [demo-convert, demo-train, demo-bootstrap, demo-evaluate]
  ablations: [convert, vectors, ablate]
  yarowsky: [convert, train-yarowsky]
  blstm-all-words: [convert-all-words, vectors, train-blstm-all-words]
  transformer: [convert, train-transformer]
  transformer-all-words: [convert-all-words, train-base]
  transformer-taught: [convert-all-words, train-base, train-teacher, teach, finetune-base]
  built-in:
    [convert-all-words, train-teacher, teach, train-student, finetune-student, export, evaluate-export]

commands:
  - name: convert
    help: "Convert SensEval-3, holding out 5% of its training data for validation"
    script:
      - "${vars.spacy} wsd convert assets/EnglishLS.train.tar.gz corpus/senseval3/train/fit.spacy --dev corpus/senseval3/train/validation.spacy"
      - "${vars.spacy} wsd convert assets/EnglishLS.test.tar.gz corpus/senseval3/test.spacy"
    deps: ["assets/EnglishLS.train.tar.gz", "assets/EnglishLS.test.tar.gz"]
    outputs: ["corpus/senseval3"]

  - name: vectors
    help: "Load the 100-wide GloVe vectors"
    script:
      # `init vectors` would take the archive's first file, which is 50 wide.
      - "python -m zipfile -e assets/glove.6B.zip vectors/text"
      - "${vars.spacy} init vectors en vectors/text/glove.6B.100d.txt vectors/glove"
    deps: ["assets/glove.6B.zip"]
    outputs: ["vectors/glove"]

  - name: train
    help: "Train on 95% of the data, and calibrate on the rest"
    script:
      - "${vars.spacy} train configs/${vars.config}.cfg ${vars.senseval3} --paths.train corpus/senseval3/train/fit.spacy --paths.vectors vectors/glove --training.max_steps ${vars.steps} --system.seed ${vars.seed} --output training/${vars.config}-validation ${vars.overrides}"
    deps: ["configs/${vars.config}.cfg", "corpus/senseval3", "vectors/glove"]
    outputs: ["training/${vars.config}-validation/model-last"]

  - name: retrain
    help: "Train on all of the data, keeping that calibration"
    script:
      - "${vars.spacy} train configs/${vars.config}.cfg ${vars.retrain} --training.max_steps ${vars.steps} --system.seed ${vars.seed} --training.before_to_disk.source training/${vars.config}-validation/model-last --output training/${vars.config} ${vars.overrides}"
    deps: ["training/${vars.config}-validation/model-last"]
    outputs: ["training/${vars.config}/model-last"]

  - name: evaluate
    help: "Score the model on the test set"
    script:
      - "${vars.score} --model training/${vars.config}/model-last --output metrics/${vars.config}-${vars.seed}.json --answers metrics/${vars.config}-${vars.seed}.answers"
    deps: ["training/${vars.config}/model-last"]
    outputs: ["metrics/${vars.config}-${vars.seed}.json"]

  - name: package
    help: "Build a wheel that installs with pip and loads by name"
    script:
      - "${vars.spacy} package training/${vars.config}/model-last packages --name senseval3_${vars.config} --version ${vars.version} --build wheel --force"
    deps: ["training/${vars.config}/model-last"]
    outputs_no_cache: ["packages/en_senseval3_${vars.config}-${vars.version}"]

  - name: ablate
    help: "Repeat the changes in the paper's Table 4"
    script:
      - "${vars.paper} --${vars.network}.reading outward --output training/ablation"
      - "${vars.score} --model training/ablation/model-last --output metrics/ablations/outward.json"
      - "${vars.paper} --${vars.network}.reading shuffled --output training/ablation"
      - "${vars.score} --model training/ablation/model-last --output metrics/ablations/shuffled.json"
      - "${vars.paper} --${vars.network}.reading dense --output training/ablation"
      - "${vars.score} --model training/ablation/model-last --output metrics/ablations/dense.json"
      - "${vars.paper} --${vars.network}.pretrained false --output training/ablation"
      - "${vars.score} --model training/ablation/model-last --output metrics/ablations/no-glove.json"
      - "${vars.paper} --${vars.network}.word_dropout 0.0 --output training/ablation"
      - "${vars.score} --model training/ablation/model-last --output metrics/ablations/no-word-dropout.json"
      - "${vars.paper} --${vars.network}.context 25 --output training/ablation"
      - "${vars.score} --model training/ablation/model-last --output metrics/ablations/context-25.json"
    deps: ["configs/blstm_paper.cfg", "corpus/senseval3", "vectors/glove"]
    outputs: ["metrics/ablations"]

  - name: train-yarowsky
    help: "Learn, score and package a supervised decision list for SensEval-3"
    script:
      - "${vars.spacy} train configs/yarowsky.cfg ${vars.senseval3} --paths.train corpus/senseval3/train/fit.spacy --output training/yarowsky"
      - "${vars.score} --model training/yarowsky/model-last --output metrics/yarowsky.json"
      - "${vars.spacy} package training/yarowsky/model-last packages --name senseval3_yarowsky --version ${vars.version} --build wheel --force"
    deps: ["configs/yarowsky.cfg", "corpus/senseval3"]
    outputs: ["metrics/yarowsky.json"]

  - name: train-transformer
    help: "Train and score a base-size wsd_transformer on SensEval-3"
    script:
      - "${vars.transformer} ${vars.base_size} ${vars.senseval3} --paths.train corpus/senseval3/train/fit.spacy --training.batcher.size 4000 --${vars.schedule}.initial_rate 0.00005 --${vars.schedule}.warmup_steps 100 --training.max_steps 1200 --training.eval_frequency 1200 --output training/transformer"
      - "${vars.score} --model training/transformer/model-last --output metrics/transformer.json"
    deps: ["configs/transformer.cfg", "corpus/senseval3"]
    outputs: ["metrics/transformer.json"]

  - name: convert-all-words
    help: "Prepare WordNet 3.0, SemCor and the all-words test sets"
    script:
      - "${vars.spacy} wsd wordnet omw-en:2.0 corpus/wordnet.inventory --examples corpus/all-words/train/wordnet.spacy --definitions corpus/all-words/definitions.spacy"
      - "${vars.spacy} wsd convert assets/semcor3.0.tar.gz corpus/all-words/train/semcor.spacy --dev corpus/all-words/dev/semcor.spacy --dev-share 0.025"
      - "${vars.spacy} wsd convert assets/WSD_Unified_Evaluation_Datasets.zip corpus/all-words/dev/semeval2007.spacy --only semeval2007.data.xml"
      - "${vars.spacy} wsd convert assets/WSD_Unified_Evaluation_Datasets.zip corpus/all-words/test.spacy --only ALL.data.xml"
    deps: ["assets/semcor3.0.tar.gz", "assets/WSD_Unified_Evaluation_Datasets.zip"]
    outputs: ["corpus/all-words", "corpus/wordnet.inventory"]

  - name: train-blstm-all-words
    help: "Train and score one BLSTM for the whole vocabulary"
    script:
      - "${vars.spacy} train configs/blstm.cfg ${vars.all_words} --paths.train corpus/all-words/train/semcor.spacy --paths.vectors vectors/glove --training.batcher.size 32 --training.max_steps 600 --training.eval_frequency 300 --output training/blstm-all-words"
      - "${vars.score_all} --model training/blstm-all-words/model-best --output metrics/blstm-all-words.json"
    deps: ["configs/blstm.cfg", "corpus/all-words", "vectors/glove"]
    outputs: ["metrics/blstm-all-words.json"]

  - name: train-base
    help: "Train and score a base-size wsd_transformer on SemCor and WordNet's examples"
    script:
      - "${vars.transformer} ${vars.base_size} ${vars.all_words} --paths.train corpus/all-words/train --corpora.train.short_share 0.0 --${vars.head}.tok2vec.frozen_layers 4 --${vars.head}.tok2vec.dropout 0.0 --${vars.schedule}.initial_rate 0.00007 --training.max_steps 1800 --training.eval_frequency 900 --output training/base"
      - "${vars.score_all} --model training/base/model-last --output metrics/base.json"
    deps: ["configs/transformer.cfg", "corpus/all-words"]
    outputs: ["training/base/model-last"]

  - name: train-teacher
    help: "Train and score a large wsd_transformer on the same data"
    script:
      - "${vars.transformer} ${vars.all_words} --paths.train corpus/all-words/train --corpora.train.raw true --vars.encoder FacebookAI/roberta-large --${vars.head}.width 256 --${vars.head}.tok2vec.frozen_layers 6 --${vars.head}.head_rate_factor 40.0 --training.batcher.size 4000 --${vars.schedule}.initial_rate 0.000035 --${vars.schedule}.warmup_steps 150 --training.max_steps 1000 --training.eval_frequency 1000 --output training/teacher"
      - "${vars.score_all} --model training/teacher/model-last --gpu-id ${vars.gpu} --output metrics/teacher.json"
    deps: ["configs/transformer.cfg", "corpus/all-words"]
    outputs: ["training/teacher/model-last"]

  - name: teach
    help: "Record the teacher's probabilities for the training data and for unlabelled text"
    script:
      - "${vars.teach} corpus/all-words/train --output corpus/taught/core/labelled.spacy"
      - "${vars.teach} assets/masc_tagged.zip assets/state_union.zip assets/inaugural.zip --remove '_\\S*' --output corpus/taught/core/text.spacy"
      - "${vars.teach} corpus/all-words/definitions.spacy --output corpus/taught/definitions.spacy"
      # Only the prose: the archive holds verse and the Bible too.
      - "python -m zipfile -e assets/gutenberg.zip corpus/books"
      - "${vars.teach} ${vars.books}/austen-emma.txt ${vars.books}/austen-persuasion.txt ${vars.books}/bryant-stories.txt ${vars.books}/carroll-alice.txt ${vars.books}/chesterton-brown.txt ${vars.books}/chesterton-thursday.txt ${vars.books}/edgeworth-parents.txt ${vars.books}/melville-moby_dick.txt --remove _ --output corpus/taught/books.spacy"
    deps:
      - "training/teacher/model-last"
      - "assets/masc_tagged.zip"
      - "assets/state_union.zip"
      - "assets/inaugural.zip"
      - "assets/gutenberg.zip"
    outputs: ["corpus/taught"]

  - name: finetune-base
    help: "Let the base-size model learn from the teacher too, and score it"
    script:
      - "${vars.finetune} --paths.source training/base/model-last --${vars.schedule}.initial_rate 0.00004 --training.max_steps 750 --training.eval_frequency 750 --output training/base-taught"
      - "${vars.score_all} --model training/base-taught/model-last --output metrics/base-taught.json"
    deps: ["configs/finetune.cfg", "training/base/model-last", "corpus/taught"]
    outputs: ["metrics/base-taught.json"]

  - name: train-student
    help: "Train a small wsd_transformer on the gold senses and the teacher's"
    script:
      - "${vars.transformer} ${vars.all_words} --paths.train corpus/taught --corpora.train.raw true --${vars.head}.head_rate_factor 5.0 --${vars.head}.tok2vec.dropout 0.05 --training.batcher.size 8000 --${vars.schedule}.initial_rate 0.0005 --${vars.schedule}.warmup_steps 300 --training.max_steps 2800 --training.eval_frequency 1400 --output training/student-broad"
    deps: ["configs/transformer.cfg", "corpus/taught"]
    outputs: ["training/student-broad/model-last"]

  - name: finetune-student
    help: "Go on without the books and the definitions, in which rare senses are as common as any"
    script:
      - "${vars.finetune} --paths.source training/student-broad/model-last --training.batcher.size 3000 --${vars.schedule}.initial_rate 0.0002 --${vars.schedule}.warmup_steps 100 --training.max_steps 3600 --training.eval_frequency 600 --output training/student"
    deps: ["configs/finetune.cfg", "training/student-broad/model-last"]
    outputs: ["training/student/model-last"]

  - name: export
    help: "Export the student. The built-in model is a copy of training/export/wsd"
    script:
      - "${vars.spacy} wsd export training/student/model-last training/export"
    deps: ["training/student/model-last"]
    outputs: ["training/export"]

  - name: evaluate-export
    help: "Score the export on gold targets and on raw text"
    script:
      - "${vars.score_all} --model training/export --output metrics/export.json"
      - "${vars.score_all} --model training/export --raw --output metrics/export-raw.json"
      - "${vars.spacy} wsd evaluate corpus/all-words/dev/semcor.spacy --model training/export --raw --output metrics/export-semcor-raw.json"
    deps: ["training/export", "corpus/all-words"]
    outputs: ["metrics/export.json", "metrics/export-raw.json"]

  - name: demo-convert
    help: "Convert the small model-written sample"
    script:
      - "${vars.spacy} wsd convert demo/train.jsonl corpus/demo/train.spacy"
      - "${vars.spacy} wsd convert demo/dev.jsonl corpus/demo/dev.spacy"
    deps: ["demo/train.jsonl", "demo/dev.jsonl"]
    outputs: ["corpus/demo"]

  - name: demo-train
    help: "Train wsd_blstm on the sample"
    script:
      - "${vars.spacy} train configs/blstm.cfg --paths.train corpus/demo/train.spacy --paths.dev corpus/demo/dev.spacy --paths.senses demo/senses.yml --training.max_steps 60 --training.eval_frequency 20 --output training/demo"
    deps: ["configs/blstm.cfg", "corpus/demo", "demo/senses.yml"]
    outputs: ["training/demo/model-best"]

  - name: demo-bootstrap
    help: "Bootstrap wsd_yarowsky from the sample's seeds and raw text"
    script:
      - "${vars.spacy} wsd bootstrap demo/senses.yml demo/texts --output training/demo-rules"
    deps: ["demo/senses.yml", "demo/texts"]
    outputs: ["training/demo-rules"]

  - name: demo-evaluate
    help: "Score both models"
    script:
      - "${vars.spacy} wsd evaluate corpus/demo/dev.spacy --model training/demo/model-best --output metrics/demo.json"
      - "${vars.spacy} wsd evaluate corpus/demo/dev.spacy --model training/demo-rules --output metrics/demo-rules.json"
    deps: ["training/demo/model-best", "training/demo-rules"]
    outputs: ["metrics/demo.json", "metrics/demo-rules.json"]
