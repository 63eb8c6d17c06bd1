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

directories: ["data", "corpus", "training", "packages"]

workflows:
  all: [fetch, convert, train, evaluate]
  bundle: [mix-english, train-english, pack-english]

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
      - "python -m spacy_ssa fetch dmaste --output data"
      - "python -m spacy_ssa fetch opener_en --output data"
      - "python -m spacy_ssa fetch starter --output data"
      - "python -m scripts.english mix data assets/hard-cases.json corpus/english"

  - name: train-english
    help: "Train the PERIN model, polish it, and train the pointer parser on its encoder"
    script:
      - >-
        python -m spacy_ssa train corpus/english/train.spacy --dev corpus/english/dev.spacy
        --config configs/bundled_perin.cfg --output training/english/base
      - >-
        python -m spacy_ssa train corpus/english/polish.spacy --dev corpus/english/dev.spacy
        --model training/english/base --epochs 1 --output training/english/perin
      - >-
        python -m spacy_ssa train corpus/english/polish.spacy --dev corpus/english/dev.spacy
        --config configs/bundled_pointer.cfg --output training/english/pointer

  - name: pack-english
    help: "Put their adapters and parsers into the package"
    script:
      - "python -m scripts.english pack training/english/perin en_perin"
      - "python -m scripts.english pack training/english/pointer en_pointer"
