import json
import shutil
from importlib.util import find_spec

import pytest
import safetensors.torch
import spacy

from spacy_ssa import SsaError
from spacy_ssa.nn.hub import empty_transformer, load_transformer


@pytest.fixture
def folder(tiny_encoder, tmp_path):
    return shutil.copytree(tiny_encoder, tmp_path / "encoder")


def edit_config(folder, **changes):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize("layer", [0, 3, 9, -3])
def test_a_layer_that_the_encoder_lacks_is_refused(tiny_encoder, layer):
    with pytest.raises(SsaError, match=f"has no layer {layer}.*from 1 to 2"):
        load_transformer(str(tiny_encoder), layer)


@pytest.mark.parametrize("change", [{"num_hidden_layers": 3}, {"intermediate_size": 16}])
def test_weights_that_did_not_load_are_refused(folder, change):
    edit_config(folder, **change)
    with pytest.raises(SsaError, match="would be random"):
        load_transformer(str(folder), -1)


def test_a_pooler_is_not_needed(folder):
    weights = safetensors.torch.load((file := folder / "model.safetensors").read_bytes())
    safetensors.torch.save_file({k: w for k, w in weights.items() if "pooler" not in k}, file)

    assert load_transformer(str(folder), -1)[0].pooler is None


@pytest.mark.parametrize("name", ["model.safetensors", "pytorch_model.bin"])
@pytest.mark.parametrize("size", [0, 5000])
def test_a_damaged_weights_file_is_named(folder, name, size):
    file = (folder / "model.safetensors").rename(folder / name)
    file.write_bytes(file.read_bytes()[:size])
    with pytest.raises(SsaError, match="damaged or cut short"):
        load_transformer(str(folder), -1)


def test_a_folder_without_an_encoder_is_an_error(tmp_path):
    with pytest.raises(SsaError, match="could not be loaded"):
        load_transformer(str(tmp_path), -1)


@pytest.mark.skipif(bool(find_spec("sentencepiece")), reason="sentencepiece is installed")
def test_a_tokenizer_that_needs_sentencepiece_says_so(folder):
    for file in folder.glob("tokenizer*"):
        file.unlink()
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "XLMRobertaTokenizer"}')
    (folder / "sentencepiece.bpe.model").write_bytes(b"\n\x0e\n\x05<unk>\x15\0\0\0\0\x18\x02")
    with pytest.raises(SsaError, match="pip install sentencepiece"):
        load_transformer(str(folder), -1)


def test_modernbert_up_to_a_layer_loads_after_training(folder, memorise, examples, tmp_path):
    from transformers import ModernBertConfig, ModernBertModel

    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    ids = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
    config = ModernBertConfig(vocab_size=200, num_hidden_layers=3, **sizes, **ids)
    ModernBertModel(config).save_pretrained(folder)
    nlp = memorise("perin", tok2vec={"name": str(folder), "layer": 2}, steps=40)
    nlp.to_disk(tmp_path / "model")
    text = examples[0].text

    assert spacy.load(tmp_path / "model")(text)._.opinions == nlp(text)._.opinions != ()
    uncut = config.to_dict() | {"num_hidden_layers": 2}
    assert len(empty_transformer(uncut).layers) == 2
