from pathlib import Path

from setuptools import find_packages, setup

ONNX = ["onnx>=1.17", "onnxruntime>=1.20", "onnxscript>=0.6.2"]
# PySpark refuses to run `mapInArrow` without pandas.
SPARK = ["pandas", "pyspark>=3.5"]
SERVE = ["fastapi>=0.115", "pydantic>=2.7", "starlette>=0.40", "uvicorn>=0.30"]
TRANSFORMERS = ["spacy-transformers>=2.0.3"]
DEV = [
    "hypothesis",
    "import-linter",
    "matplotlib",
    "mypy",
    "playwright",
    "polars",
    "pytest",
    "pytest-xdist",
    "ruff",
]
# As entry points, these are imported only when a config names them.
REGISTRIES = {
    "architectures": {
        "OpinionParser.v1": "model.layers:opinion_parser",
        "TransformerEncoder.v1": "model.architectures:transformer_encoder",
        "OnnxEncoder.v1": "export.runtime:onnx_encoder",
        "WordEmbedding.v1": "model.architectures:word_embedding",
        "CharacterCNN.v1": "model.architectures:character_cnn",
        "CharacterGRU.v1": "model.architectures:character_gru",
        "Concatenate.v1": "model.architectures:concatenate",
        "Add.v1": "model.architectures:add",
    },
    "misc": {
        "PointerParser.v1": "parsers.pointer.family:PointerFamily",
        "PerinParser.v1": "parsers.perin.family:PerinFamily",
    },
    "scorers": {"Scorer.v1": "pipeline.scorer:Scorer"},
    "readers": {"Corpus.v1": "training.corpus:Corpus"},
    "batchers": {"ByLength.v1": "training.corpus:ByLength"},
    "callbacks": {
        "WarmupDecay.v1": "training.schedules:WarmupDecay",
        "EpochDecay.v1": "training.schedules:EpochDecay",
        "ChooseThreshold.v1": "training.dev_threshold:ChooseThreshold",
    },
}

setup(
    name="spacy_ssa",
    version="0.1.0",
    description="Structured sentiment analysis for spaCy: who feels how about what",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["spacy_ssa*"]),
    package_data={
        "spacy_ssa": ["py.typed", "pretrained/*/*", "corpora/pins.json", "views/templates/*"]
    },
    install_requires=[
        "build>=1.0",  # `spacy package` runs it to make a wheel of a trained model.
        "chardet>=7.8",
        "clevercsv>=0.8.5",
        "conllu>=5",
        "dateparser>=1.2",
        "jinja2>=3.1",
        "markupsafe>=2",
        "numpy>=2",
        "pooch>=1.8",
        "py3langid>=0.4",
        "pyarrow>=16",
        "python-calamine>=0.11",
        "rich>=13",
        "safetensors>=0.4",
        "scipy>=1.11",
        "sentencex>=1.0.32",
        "simplemma>=2.0",
        "spacy>=3.8.21,<4",
        "srsly>=2.4",
        "thinc>=10,<11",
        "threadpoolctl>=3.5",
        "tokenizers>=0.22",
        "torch>=2.11",
        "transformers>=5.27,<6",
        "typer>=0.16",
        "xlsxwriter>=3.2",
    ],
    extras_require={
        "onnx": ONNX,
        "serve": SERVE,
        "spark": SPARK,
        "transformers": TRANSFORMERS,
        "dev": DEV + ONNX + SERVE + SPARK + TRANSFORMERS,
    },
    entry_points={
        "console_scripts": ["spacy-ssa = spacy_ssa.cli.main:main"],
        "spacy_factories": [
            "structured_sentiment = spacy_ssa.pipeline.factories:make_pointer_pipe",
            "structured_sentiment_perin = spacy_ssa.pipeline.factories:make_perin_pipe",
        ],
        **{
            f"spacy_{registry}": [
                f"spacy_ssa.{name} = spacy_ssa.{to}" for name, to in names.items()
            ]
            for registry, names in REGISTRIES.items()
        },
    },
)
