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
  # For `bundle`: the GPU to use, or -1 for the CPU, the texts that the teacher labels, of about
  # 130,000, and the processes in which it does so.
  gpu: -1
  n_labelled: 56000
  jobs: 2
  # For `bundle-multilingual`: the languages that get no warning.
  languages: "xx ca de en es fr it ja nb nl pl pt ru zh"

directories: ["data", "corpus", "training", "packages"]

workflows:
  all: [fetch, convert, train, evaluate]
  bundle:
    - mix-english
    - mix-polarities
    - train-accurate
    - polish-accurate
    - finish-accurate
    - pack-accurate
    - train-defaults
    - distil
    - polish-defaults
    - pack-english
  # These two go on from what `distil` wrote.
  bundle-fast: [mix-fast, train-fast, pack-fast]
  bundle-multilingual:
    [mix-multilingual, train-multilingual, polish-multilingual, pack-multilingual]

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
    help: "Run the grid behind the tables in docs/results.md"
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

  - name: mix-polarities
    help: "Find the sentences that assets/polarities labels, and make the sets that hold them"
    script:
      - "python -m scripts.mix_polarities data assets/polarities corpus/english"
    deps: ["assets/polarities", "corpus/english/train"]
    outputs:
      - "corpus/english/polarities.json"
      - "corpus/english/trusted.json"
      - "corpus/english/third.json"
      - "corpus/english/defaults.json"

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
        --model training/english/first --output training/english/second --epochs 1
        --set 'training.batcher.tokens=1400; training.optimizer.learn_rate=0.0014'
        --gpu-id ${vars.gpu}
    deps: ["corpus/english/second.json", "training/english/first"]
    outputs: ["training/english/second"]

  - name: finish-accurate
    help: "Give it a third, mostly on the sentences of assets/polarities"
    script:
      - >-
        python -m scripts.teach corpus/english/third.json corpus/english/dev.json
        training/english/second training/english/accurate --rate 0.0012 --tokens 900
        --gpu-id ${vars.gpu}
    deps: ["corpus/english/third.json", "training/english/second"]
    outputs: ["training/english/accurate"]

  - name: pack-accurate
    help: "Put its adapters and parser into the package, as `accurate`"
    script:
      - >-
        python -m scripts.pack training/english/accurate spacy_ssa/pretrained/accurate
        --threshold 0.35 --lean 0.7
    deps: ["training/english/accurate"]
    outputs: ["spacy_ssa/pretrained/accurate"]

  - name: train-defaults
    help: "Train both default parsers, on one encoder"
    script:
      - >-
        python -m scripts.teach corpus/english/defaults.json corpus/english/dev.json
        configs/bundled_english.cfg training/english/students --gpu-id ${vars.gpu}
    deps: ["corpus/english/defaults.json", "configs/bundled_english.cfg"]
    outputs: ["training/english/students"]

  - name: distil
    help: "Let the teacher label the texts that have no whole opinions"
    script:
      - >-
        python -m scripts.distil training/english/accurate corpus/english corpus/english/distilled
        --most ${vars.n_labelled} --jobs ${vars.jobs} --gpu-id ${vars.gpu}
    deps:
      - "training/english/accurate"
      - "corpus/english/polarities.json"
      - "corpus/english/trusted.json"
      - "corpus/english/unlabelled.json"
    outputs: ["corpus/english/distilled"]

  - name: polish-defaults
    help: "Give the defaults a second pass, on that and on DMASTE once more"
    script:
      - "python -m scripts.mix_products data corpus/english/distilled corpus/english/polish"
      - >-
        python -m scripts.teach corpus/english/polish corpus/english/dev.json
        training/english/students training/english/defaults --rate 0.0012 --tokens 760
        --gpu-id ${vars.gpu}
    deps: ["corpus/english/distilled", "training/english/students"]
    outputs: ["training/english/defaults"]

  - name: train-english
    help: "Take the steps from mix-polarities to polish-defaults"
    script:
      - "python -m spacy project run mix-polarities"
      - "python -m spacy project run train-accurate"
      - "python -m spacy project run polish-accurate"
      - "python -m spacy project run finish-accurate"
      - "python -m spacy project run pack-accurate"
      - "python -m spacy project run train-defaults"
      - "python -m spacy project run distil"
      - "python -m spacy project run polish-defaults"

  - name: pack-english
    help: "Put their adapters and parsers into the package, with the model card's thresholds"
    script:
      - >-
        python -m scripts.pack training/english/defaults spacy_ssa/pretrained/en_perin
        --family perin --threshold 0.35 --lean 0.7
      - >-
        python -m scripts.pack training/english/defaults spacy_ssa/pretrained/en_pointer
        --family pointer --threshold 0.4 --lean 0.9

  - name: mix-fast
    help: "Add DMASTE a second time to what `distil` wrote"
    script:
      - "python -m scripts.mix_products data corpus/english/distilled corpus/fast"
    deps: ["corpus/english/distilled"]
    outputs: ["corpus/fast"]

  - name: train-fast
    help: "Train PERIN on that, on a shallow encoder"
    script:
      - >-
        python -m spacy_ssa train corpus/fast --dev corpus/english/dev.json
        --config configs/bundled_fast.cfg --output training/fast --gpu-id ${vars.gpu}
        --set '${vars.set}'
    deps: ["corpus/fast", "configs/bundled_fast.cfg"]
    outputs: ["training/fast"]

  - name: pack-fast
    help: "Put its adapters and parser into the package, as `fast`"
    script:
      - "python -m scripts.pack training/fast spacy_ssa/pretrained/fast --threshold 0.4 --lean 0.4"

  - name: mix-multilingual
    help: "Join other languages' corpora and assets/multilingual to a part of what `distil` wrote"
    script:
      - "python -m spacy_ssa fetch aste_pl"
      - "python -m spacy_ssa fetch opener_es+norec+ruopinion"
      - >-
        python -m scripts.mix_multilingual data assets/multilingual corpus/english/distilled
        corpus/multilingual
    deps: ["assets/multilingual", "corpus/english/distilled"]
    outputs:
      - "corpus/multilingual/train"
      - "corpus/multilingual/second"
      - "corpus/multilingual/dev.spacy"

  - name: train-multilingual
    help: "Train both parsers on that, on one multilingual encoder"
    script:
      - >-
        python -m scripts.teach corpus/multilingual/train corpus/multilingual/dev.spacy
        configs/bundled_multilingual.cfg training/multilingual/first --gpu-id ${vars.gpu}
    deps: ["corpus/multilingual/train", "configs/bundled_multilingual.cfg"]
    outputs: ["training/multilingual/first"]

  - name: polish-multilingual
    help: "Give them a short second pass, at a lower rate"
    script:
      - >-
        python -m scripts.teach corpus/multilingual/second corpus/multilingual/dev.spacy
        training/multilingual/first training/multilingual/second --gpu-id ${vars.gpu}
    deps: ["corpus/multilingual/second", "training/multilingual/first"]
    outputs: ["training/multilingual/second"]

  - name: pack-multilingual
    help: "Put their adapters and parsers into the package, as `multilingual`"
    script:
      - >-
        python -m scripts.pack training/multilingual/second spacy_ssa/pretrained/xx_perin
        --family perin --threshold 0.3 --lean 0.4 --languages '${vars.languages}'
      - >-
        python -m scripts.pack training/multilingual/second spacy_ssa/pretrained/xx_pointer
        --family pointer --threshold 0.35 --lean 0.6 --languages '${vars.languages}'
