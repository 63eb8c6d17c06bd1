"""Every name in v1/names.json is still there. Names may be added, if old calls still work."""

import inspect
import json
import re
from importlib.metadata import entry_points
from pathlib import Path

import pytest
import spacy
import srsly
import typer
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

import spacy_ssa
from spacy_ssa.cli.main import app

ROOT = Path(__file__).parents[2]
NAMES = json.loads((Path(__file__).parent / "v1" / "names.json").read_bytes())
COMMANDS = typer.main.get_command(app).commands


def missing(released, found):
    return sorted(set(released) - set(found))


def assert_takes(function, released):
    """Old calls still bind: by keyword, by position, and with only what was required."""
    signature = inspect.signature(function)
    positional = [p.name for p in signature.parameters.values() if p.kind != p.KEYWORD_ONLY]

    assert not missing(released["arguments"], signature.parameters)
    assert positional[: len(released["positional"])] == released["positional"]
    signature.bind(**dict.fromkeys(released["required"]))


@pytest.mark.parametrize("name", NAMES["functions"])
def test_a_function_keeps_its_arguments(name):
    assert name in spacy_ssa.__all__
    assert_takes(getattr(spacy_ssa, name), NAMES["functions"][name])


def test_the_error_is_a_value_error():
    assert "SsaError" in spacy_ssa.__all__
    assert issubclass(spacy_ssa.SsaError, ValueError)


@pytest.mark.parametrize("name", NAMES["factories"])
def test_a_factory_keeps_its_settings_and_its_bundled_model(name):
    released, nlp = NAMES["factories"][name], spacy.blank("en")
    pipe = nlp.add_pipe(name, config={"pretrained": released["pretrained"]})

    assert name in entry_points(group="spacy_factories").names
    assert not missing(released["settings"], nlp.get_pipe_config(name))
    assert not missing(released["score_weights"], nlp.get_pipe_meta(name).default_score_weights)
    assert not missing(released["labels"], pipe.labels)


@pytest.mark.parametrize("name", NAMES["registries"])
def test_a_registry_name_keeps_its_arguments(name):
    released = NAMES["registries"][name]

    assert name in entry_points(group=f"spacy_{released['registry']}").names
    assert_takes(spacy.registry.get(released["registry"], name), released)


def test_extensions_and_opinions_keep_their_fields():
    doc = spacy.blank("xx")("Lovely garden")
    doc._.opinions = [{"expression": {"offsets": [[0, 6]]}, "polarity": "Positive"}]
    (opinion,) = doc[:]._.opinions

    assert Doc.has_extension("opinions") and Span.has_extension("opinions")
    assert "opinions" in doc.spans
    assert not missing(NAMES["opinion"], dir(opinion))
    assert not missing(NAMES["phrase"], dir(opinion.expression))
    assert str(opinion.expression) == "Lovely"


def test_scores_keep_their_names(v1, run):
    nlp = spacy.load(v1 / "perin")
    gold = DocBin().from_disk(v1 / "gold.spacy").get_docs(nlp.vocab)
    scores = nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in gold])
    printed = json.loads(run("evaluate", v1 / "gold.json", v1 / "gold.json", "--json"))

    assert {name: scores.get(name) for name in NAMES["scores"]} == dict.fromkeys(NAMES["scores"], 1)
    assert not missing(NAMES["json_scores"], [f"{n}.{key}" for n in printed for key in printed[n]])


def test_the_program_keeps_its_name():
    (script,) = entry_points(group="console_scripts", name="spacy-ssa")

    assert callable(script.load())


@pytest.mark.parametrize("name", NAMES["commands"])
def test_a_command_keeps_its_flags_and_the_order_of_its_arguments(name):
    released, parameters = NAMES["commands"][name], COMMANDS[name].params
    arguments = [p for p in parameters if p.param_type_name == "argument"]
    options = [p for p in parameters if p.param_type_name == "option"]
    switches = [flag for p in options if p.is_flag for flag in (*p.opts, *p.secondary_opts)]
    # As `--help` shows them, since the Python names are private.
    shown = [(p.metavar or p.name).strip("[].").upper() for p in arguments]
    required = [own for own, p in zip(shown, arguments, strict=True) if p.required]
    required += [max(p.opts, key=len) for p in options if p.required]

    assert shown[: len(released["arguments"])] == released["arguments"]
    assert not missing(released["switches"], switches)
    assert not missing(released["options"], [f for p in options if not p.is_flag for f in p.opts])
    assert not missing(released["repeatable"], [f for p in options if p.multiple for f in p.opts])
    assert not missing(required, released["required"])


def test_fetch_lists_the_released_corpora(run):
    assert not missing(NAMES["corpora"], re.findall(r"\w+", run("fetch", "--help")))


def test_the_configs_keep_their_names_and_vars():
    for name, released in NAMES["configs"].items():
        config = spacy.util.load_config(ROOT / "configs" / name)
        assert not missing(released, config.get("vars", ())), name


def test_the_project_keeps_its_workflows_and_vars():
    project, released = srsly.read_yaml(ROOT / "project.yml"), NAMES["project"]

    assert not missing(released["workflows"], project["workflows"])
    assert not missing(released["vars"], project["vars"])
