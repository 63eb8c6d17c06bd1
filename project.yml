title: "Structured sentiment analysis"
description: >-
  Train and score a parser with `spacy project run all`. Choose the corpus and the config with
  `spacy project run all . --vars.corpus opener_en --vars.config perin`. docs/training.md has the rest.

vars:
  # A name that `spacy-ssa fetch --help` lists, or several joined by "+".
  corpus: "starter"
  # The name of a file in configs/.
  config: "pointer"
  # Overrides of the config, such as "training.seed=1; vars.head=node_centric".
  set: ""
  version: "0.1.0"
  # For `grid`: several of each, parted by spaces.
  corpora: "starter"
  configs: "perin pointer"
  seeds: "0"
  # For `bundle`: the GPU to use, or -1 for the CPU, and the processes in which the teacher labels.
  gpu: -1
  jobs: 2

directories: ["data", "corpus", "training", "packages"]

workflows:
  all: [fetch, convert, train, evaluate]
  bundle:
    [mix-english, train-accurate, polish-accurate, pack-accurate, distil, train-perin, train-pointer, pack-english]

commands:
  - name: fetch
    help: "Download the corpus and verify it, or copy it from SSA_DATA_DIR"
    script:
      - "python -m spacy_ssa fetch ${vars.corpus} --output data"

  - name: convert
    help: "Write its splits as .spacy files"
    script:
      - "python -m spacy_ssa convert data/${vars.corpus} corpus/${vars.corpus} --to spacy"
    deps: ["data/${vars.corpus}"]
    outputs: ["corpus/${vars.corpus}"]

  - name: train
    help: "Train, and keep the epoch and the threshold that are best on dev"
    script:
      - >-
        python -m spacy_ssa train corpus/${vars.corpus}/train.spacy
        --dev corpus/${vars.corpus}/dev.spacy --config configs/${vars.config}.cfg
        --output training/${vars.corpus}/${vars.config}/model-best --set '${vars.set}'
    deps: ["data/${vars.corpus}", "configs/${vars.config}.cfg"]
    outputs: ["training/${vars.corpus}/${vars.config}/model-best"]

  - name: evaluate
    help: "Score the model on the test split, and keep its predictions"
    script:
      - >-
        python -m spacy_ssa evaluate corpus/${vars.corpus}/test.spacy
        --model training/${vars.corpus}/${vars.config}/model-best
        --output training/${vars.corpus}/${vars.config}/predictions.json
    deps: ["training/${vars.corpus}/${vars.config}/model-best"]

  - name: grid
    help: "Train and score each corpus, config and seed, and write training/grid/table.*"
    script:
      - >-
        python -m spacy_ssa grid --corpora '${vars.corpora}' --configs '${vars.configs}'
        --seeds '${vars.seeds}' --set '${vars.set}'

  - name: papers
    help: "Run the grid behind the table in docs/results.md"
    script:
      - "python -m spacy_ssa grid benchmarks/papers.toml --output training/papers"

  - name: package
    help: "Build a wheel of the model, which pip installs and spacy.load finds"
    script:
      - >-
        python -m spacy package training/${vars.corpus}/${vars.config}/model-best packages
        --name ssa_${vars.config} --version ${vars.version} --build wheel --force
    deps: ["training/${vars.corpus}/${vars.config}/model-best"]

  - name: mix-english
    help: "Fetch the bundled models' corpora, and make training sets that look like raw text"
    script:
      - "python -m spacy_ssa fetch dmaste"
      - "python -m spacy_ssa fetch starter+opener_en+aste_14res+aste_14lap"
      - "python -m spacy_ssa fetch roast+mams+newsmtsc+sentfin+cebab+goemotions+dmaste_unlabelled"
      - "python -m scripts.mix data assets/written corpus/english"
    deps: ["assets/written", "assets/starter"]
    outputs:
      - "corpus/english/train"
      - "corpus/english/second.json"
      - "corpus/english/unlabelled.json"
      - "corpus/english/dev.json"

  - name: train-accurate
    help: "Train the teacher, on whole opinions and partial labels"
    script:
      - >-
        python -m spacy_ssa train corpus/english/train --dev corpus/english/dev.json
        --config configs/bundled_accurate.cfg --output training/english/first
        --score-from 99 --gpu-id ${vars.gpu} --set '${vars.set}'
    deps: ["corpus/english/train", "configs/bundled_accurate.cfg"]
    outputs: ["training/english/first"]

  - name: polish-accurate
    help: "Give the teacher a second pass, at a lower rate"
    script:
      - >-
        python -m spacy_ssa train corpus/english/second.json --dev corpus/english/dev.json
        --model training/english/first --output training/english/accurate --epochs 1
        --set 'training.batcher.tokens=1400; training.optimizer.learn_rate=0.0014'
        --gpu-id ${vars.gpu}
    deps: ["corpus/english/second.json", "training/english/first"]
    outputs: ["training/english/accurate"]

  - name: pack-accurate
    help: "Put its adapters and parser into the package, as `accurate`"
    script:
      - >-
        python -m scripts.pack training/english/accurate spacy_ssa/pretrained/accurate
        --threshold 0.35 --lean 0.8
    deps: ["training/english/accurate"]
    outputs: ["spacy_ssa/pretrained/accurate"]

  - name: distil
    help: "Let the teacher label the texts that have no whole opinions"
    script:
      - >-
        python -m scripts.distil accurate corpus/english corpus/english/distilled
        --jobs ${vars.jobs} --gpu-id ${vars.gpu}
    deps: ["spacy_ssa/pretrained/accurate", "corpus/english/unlabelled.json"]
    outputs: ["corpus/english/distilled"]

  - name: train-perin
    help: "Train the default PERIN model on that"
    script:
      - >-
        python -m spacy_ssa train corpus/english/distilled --dev corpus/english/dev.json
        --config configs/bundled_perin.cfg --output training/english/perin
        --score-from 99 --gpu-id ${vars.gpu} --set '${vars.set}'
    deps: ["corpus/english/distilled", "configs/bundled_perin.cfg"]
    outputs: ["training/english/perin"]

  - name: train-pointer
    help: "Train the default pointer model on that"
    script:
      - >-
        python -m spacy_ssa train corpus/english/distilled --dev corpus/english/dev.json
        --config configs/bundled_pointer.cfg --output training/english/pointer
        --score-from 99 --gpu-id ${vars.gpu} --set '${vars.set}'
    deps: ["corpus/english/distilled", "configs/bundled_pointer.cfg"]
    outputs: ["training/english/pointer"]

  - name: train-english
    help: "Take the six steps above"
    script:
      - "python -m spacy project run train-accurate"
      - "python -m spacy project run polish-accurate"
      - "python -m spacy project run pack-accurate"
      - "python -m spacy project run distil"
      - "python -m spacy project run train-perin"
      - "python -m spacy project run train-pointer"

  - name: pack-english
    help: "Put their adapters and parsers into the package, with the model card's thresholds"
    script:
      - "python -m scripts.pack training/english/perin spacy_ssa/pretrained/en_perin --threshold 0.4"
      - "python -m scripts.pack training/english/pointer spacy_ssa/pretrained/en_pointer --threshold 0.4"
