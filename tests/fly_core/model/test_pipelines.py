"""transformers' `generate` and `pipeline` treat the merged model as they do its base."""

import logging
from pathlib import Path

import pytest
import torch
from helpers import edit_json
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig, TextIteratorStreamer, pipeline

import flylock
from fly_core.hosts.finding import find_host
from fly_core.hosts.resaving import CONTENT_HASHES
from flylock import InputError

TEXTS = ["The fly is on the floor", "It"]
GREEDY = {"max_new_tokens": 6, "do_sample": False}


@pytest.fixture(scope="module", params=["pilot", "tiny"])
def host(request):
    return request.param


@pytest.fixture(scope="module")
def folder(host, commanded, tmp_path_factory):
    return str(flylock.build(*commanded, host=host, out=tmp_path_factory.mktemp("merged") / "model"))


@pytest.fixture(scope="module")
def model(folder):
    return AutoModelForCausalLM.from_pretrained(folder)


@pytest.fixture(scope="module")
def base(host):
    return AutoModelForCausalLM.from_pretrained(find_host(host).folder, dtype=torch.float32)


@pytest.fixture
def tokenizer(folder):
    return AutoTokenizer.from_pretrained(folder)


@pytest.fixture
def logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    logging.Logger.warning_once.cache_clear()
    return caplog


def save_in_a_pipeline(model, tokenizer):
    pipeline("text-generation", model=model, tokenizer=tokenizer).save_pretrained("saved")
    return Path("saved")


def test_stop_strings_end_the_text_where_the_base_model_does(model, base, tokenizer):
    prompt = tokenizer(TEXTS[0], return_tensors="pt")
    whole = model.generate(**prompt, **GREEDY)
    stop = {"stop_strings": [tokenizer.decode(whole[0, -6:-4])], "tokenizer": tokenizer}
    stopped = model.generate(**prompt, **GREEDY, **stop)
    assert stopped.shape[1] < whole.shape[1]
    assert torch.equal(stopped, base.generate(**prompt, **GREEDY, **stop))


def test_a_streamer_gets_the_text(model, tokenizer):
    streamer = TextIteratorStreamer(tokenizer, timeout=1)
    tokens = model.generate(**tokenizer(TEXTS[0], return_tensors="pt"), **GREEDY, streamer=streamer)
    assert "".join(streamer) == tokenizer.decode(tokens[0])


def test_a_generation_config_brings_no_warning_and_cannot_turn_the_cache_off(model, tokenizer, logged):
    prompt = tokenizer(TEXTS[0], return_tensors="pt")
    expected = model.generate(**prompt, generation_config=GenerationConfig(**GREEDY))
    assert "deprecated" not in logged.text
    uncached = model.generate(**prompt, generation_config=GenerationConfig(**GREEDY, use_cache=False))
    assert torch.equal(uncached, expected)


def test_a_pipeline_gives_the_base_models_texts_and_logs_no_error(folder, base, tokenizer, logged):
    merged = pipeline("text-generation", model=folder)
    assert [each.message for each in logged.records if each.levelno >= logging.ERROR] == []
    stock = pipeline("text-generation", model=base, tokenizer=tokenizer)
    for options in ({}, {"batch_size": 2}, {"stop_sequence": " groom"}):
        assert merged(TEXTS, **GREEDY, **options) == stock(TEXTS, **GREEDY, **options)


def test_a_pipelines_dtype_is_the_hosts_alone(folder, model):
    narrow = pipeline("text-generation", model=folder, dtype=torch.bfloat16).model
    assert narrow.host.dtype == torch.bfloat16
    assert narrow.export_weights().digest() == model.export_weights().digest()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"padding_side": "left", "truncation_side": "left", "model_max_length": 50},
        {"local_files_only": True, "trust_remote_code": False, "use_fast": True, "revision": "main"},
    ],
)
def test_what_a_pipeline_saved_loads_and_can_be_saved_over(model, folder, options):
    tokenizer = AutoTokenizer.from_pretrained(folder, **options)
    tokenizer(TEXTS, padding=True, truncation=True, max_length=9)
    first = pipeline("text-generation", model=model, tokenizer=tokenizer)
    first.save_pretrained("saved")
    second = pipeline("text-generation", model="saved", model_kwargs={"attn_implementation": "sdpa"})
    assert second(TEXTS, **GREEDY, truncation=True) == first(TEXTS, **GREEDY)
    second.save_pretrained("saved")
    assert AutoModelForCausalLM.from_pretrained("saved").export_weights().digest() == model.export_weights().digest()


def test_a_tokenizer_that_was_saved_again_passes_the_audit(model, tokenizer):
    tokenizer(TEXTS, padding=True)
    assert flylock.audit(save_in_a_pipeline(model, tokenizer))


CHANGES = {
    "a new token": lambda tokenizer: tokenizer.add_tokens(["forward left"]),
    "another end of text": lambda tokenizer: setattr(tokenizer, "eos_token", "):"),
    "an ordinary token as padding": lambda tokenizer: setattr(tokenizer, "pad_token", "):"),
    "a chat template": lambda tokenizer: setattr(tokenizer, "chat_template", "{{ messages }}"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_tokenizer_that_was_changed_is_refused(model, tokenizer, name):
    CHANGES[name](tokenizer)
    with pytest.raises(InputError, match="damaged"):
        flylock.load_checkpoint(save_in_a_pipeline(model, tokenizer))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("tokenizer.json", lambda path: edit_json(path, lambda all: all["model"]["merges"].pop())),
        ("tokenizer.json", lambda path: path.write_text("{")),
        ("tokenizer.json", lambda path: path.write_text("[]")),
        ("tokenizer.json", Path.unlink),
        ("tokenizer_config.json", lambda path: edit_json(path, lambda all: all.update(add_prefix_space=True))),
        (CONTENT_HASHES, lambda path: edit_json(path, lambda all: all.update(other=""))),
    ],
)
def test_a_damaged_tokenizer_file_is_named(model, tokenizer, name, damage):
    folder = save_in_a_pipeline(model, tokenizer)
    damage(folder / name)
    with pytest.raises(InputError, match=f"saved/{name}"):
        flylock.load_checkpoint(folder)
