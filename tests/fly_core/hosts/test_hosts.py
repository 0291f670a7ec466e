"""Hosts' files, merged checkpoints, and their audit."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from helpers import STORED, edit_json, edit_tensors
from transformers import AutoModelForCausalLM, AutoTokenizer, Qwen3_5Config, Qwen3_5ForConditionalGeneration

import flylock
from fly_core.hosts import shards, tiny
from fly_core.hosts.finding import find_host
from fly_core.support.storage import file_sha256
from flylock import InputError

UP = "model.language_model.layers.0.mlp.up_proj.weight"


@pytest.fixture
def host(hosts):
    return Path(shutil.copytree(hosts["qwen"], "host"))


@pytest.fixture
def model(commanded, host, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 70_000)
    return flylock.build(*commanded, host=host, out="model")


def rehash(folder):
    names = sorted(str(path.relative_to(folder)) for path in folder.rglob("*.*"))
    (folder / "SHA256SUMS").write_text("".join(f"{file_sha256(folder / name)}  {name}\n" for name in names))


def in_json(name, change):
    return lambda folder: edit_json(folder / name, change)


def in_the_settings(**settings):
    return in_json("config.json", lambda config: config["text_config"].update(settings))


def without_the_merge_for(token):
    def change(all):
        all["model"]["merges"] = [pair for pair in all["model"]["merges"] if "".join(pair) != token]

    return in_json("tokenizer.json", change)


def add_a_chat_template(folder):
    (folder / "additional_chat_templates").mkdir()
    (folder / "additional_chat_templates/tools.jinja").write_text("{{ messages }}")


def in_the_file_of(name, change):
    return lambda folder: edit_tensors(folder.glob("*-of-*.safetensors"), lambda all: name in all and change(all))


def test_a_model_that_transformers_saved_with_its_vision_tower_is_a_host(commanded, host):
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 48}
    text = {name: each for name, each in tiny.QWEN.items() if name != "model_type"} | {"tie_word_embeddings": False}
    whole = Qwen3_5ForConditionalGeneration(Qwen3_5Config(text_config=text, vision_config=vision)).bfloat16()
    whole.save_pretrained("published", max_shard_size="100KB")
    edit_tensors(
        sorted(Path("published").glob("*.safetensors"))[:1], lambda all: all.update({"mtp.fc.weight": torch.ones(1)})
    )
    for path in host.glob("tokenizer*"):
        shutil.copy(path, "published")
    folder, tokens = flylock.build(*commanded, host="published", out="model"), torch.tensor([[5, 6, 7]])
    found = AutoModelForCausalLM.from_pretrained(folder)(tokens).logits[..., :448]
    assert torch.allclose(found, whole.float()(tokens).logits, atol=1e-3)
    assert flylock.audit(folder)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "no such folder. A host is"),
        (lambda folder: (folder / "config.json").unlink(), "config.json is missing"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json: cannot be read"),
        (lambda folder: (folder / "config.json").write_text("[]"), "config.json: cannot be read"),
        (in_json("config.json", lambda config: config.update(model_type="qwen3_5_moe")), "a dense Qwen3.5 or a Llama"),
        (in_json("config.json", lambda config: config.update(quantization_config={"bits": 4})), "quantized"),
        (in_the_settings(attention_bias=True), "attention_bias"),
        (in_the_settings(hidden_size=64), r"has the shape \[448, 48\], where its config says \[448, 64\]"),
        (in_the_settings(hidden_size="wide"), "config.json: cannot be read"),
        (lambda folder: next(folder.glob("*00002-of*")).unlink(), "00002-of.*no such file"),
        (
            lambda folder: next(folder.glob("*00002-of*")).write_text("version https://git-lfs"),
            "00002-of.*cannot be read",
        ),
        (
            in_json("model.safetensors.index.json", lambda index: index["weight_map"].update(a="../b")),
            "not in its folder",
        ),
        (in_the_file_of(UP, lambda all: all.pop(UP)), "up_proj.weight is missing"),
        (in_the_file_of(UP, lambda all: all.update(extra=torch.ones(1))), "extra has no place"),
        (in_the_file_of(UP, lambda all: all.update({UP: all[UP].char()})), "is torch.int8"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "comes with its own tokenizer"),
        (lambda folder: (folder / "tokenizer.json").write_text("{"), "tokenizer.*cannot be read"),
        (
            without_the_merge_for("Ġgroom"),
            r"must each be a single token, but in this tokenizer ' groom' is \[' groo', 'm'\]",
        ),
        (without_the_merge_for("):"), r"'\):' is \['\)', ':'\]"),
        (in_the_settings(sliding_window=32), "a sliding window"),
        (in_the_settings(rope_parameters={"rope_type": "longrope"}), "longrope"),
        (in_the_settings(layer_types=["linear_attention"] * 3), "no layer of full attention"),
    ],
)
def test_a_model_that_cannot_be_a_host_is_refused_with_the_cause(host, flylock_, damage, cause):
    damage(host)
    with pytest.raises(InputError, match=cause):
        find_host("host")
    assert flylock_("verify", "--host", "host")[0] == 2
    assert not Path("runs").exists()


def test_a_name_on_the_hub_is_pinned_and_its_config_comes_first(hosts, monkeypatch):
    asked = []

    def download(repository, revision, allow_patterns):
        asked.append((revision, allow_patterns))
        if repository == "no/model":
            raise OSError("404 Client Error\nand advice")
        return hosts["qwen"]

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    assert find_host("an/owner@v1").origin["name"] == f"an/owner@{hosts['qwen'].name}"
    assert asked[0] == ("v1", ["config.json", "model.safetensors.index.json"])
    assert asked[1][0] == hosts["qwen"].name
    assert {path.name for path in hosts["qwen"].glob("*.safetensors")} <= set(asked[1][1])
    with pytest.raises(
        InputError, match=r"no/model: is no folder here, and the Hub did not give it \(404 Client Error\)"
    ):
        find_host("no/model")


def test_a_merged_checkpoint_is_sharded_loads_alone_and_saves_the_same_bytes(model, host):
    assert len(list(model.glob("host-*-of-00003.safetensors"))) == 3
    host.rename("moved")
    loaded = AutoModelForCausalLM.from_pretrained(model, device_map="cpu")
    assert isinstance(loaded, flylock.MergedForCausalLM)
    assert AutoTokenizer.from_pretrained(model).encode(" forward") == [loaded.layout.host.words["forward"]]
    loaded.save_pretrained("again")
    loaded.tokenizer.save_pretrained("again")
    assert flylock.load_checkpoint("again").host
    assert Path("again/SHA256SUMS").read_text() == (model / "SHA256SUMS").read_text()
    assert flylock.simulate(model=model, ms=10).spikes
    with pytest.raises(InputError, match="is not here; give it with --host"):
        flylock.audit(model)
    assert flylock.audit(model, host="moved")


def test_the_tokenizer_is_the_one_that_transformers_gives_the_host(commanded, host):
    edit_json(host / "tokenizer_config.json", lambda all: all.update(tokenizer_class="Qwen2Tokenizer"))
    add_a_chat_template(host)
    expected, model = AutoTokenizer.from_pretrained(host), flylock.build(*commanded, host=host, out="model")
    for found in (AutoTokenizer.from_pretrained(model), AutoModelForCausalLM.from_pretrained(model).tokenizer):
        assert (type(found), found.chat_template) == (type(expected), {"tools": "{{ messages }}"})
    assert flylock.audit(flylock.build(*commanded, host=host, out="model", overwrite=True))


def test_an_edit_to_the_host_is_saved_and_named_by_the_audit(model):
    loaded = AutoModelForCausalLM.from_pretrained(model)
    before = loaded.new_cache().host.snapshot()
    loaded.host.body.layers[1].mlp.up_proj.weight[3, 4] = 0.5
    with pytest.raises(InputError, match="not the state of this host"):
        loaded.new_cache().host.restore(before, loaded.device)
    loaded.save_pretrained(model)
    assert AutoModelForCausalLM.from_pretrained(model).host.body.layers[1].mlp.up_proj.weight[3, 4] == 0.5
    assert "host weight layers.1.mlp.up_proj.weight[3, 4], the first of 1" in flylock.audit(model)["wiring"].reason


def negated(all):
    all["norm.weight"][5] *= -1


@pytest.mark.parametrize(
    ("forgery", "finding"),
    [
        (in_the_file_of("norm.weight", negated), "wrong host weight norm.weight[5]"),
        (in_the_file_of("norm.weight", lambda all: all.pop("norm.weight")), "missing host tensor norm.weight"),
        (in_the_file_of("norm.weight", lambda all: all.update({"lm_head.weight": torch.ones(1)})), "stray host tensor"),
        (
            in_json("host_config.json", lambda all: all["text_config"].update(hidden_act="gelu")),
            "file host_config.json",
        ),
        (
            in_json("tokenizer_config.json", lambda all: all.update(eos_token="):")),
            "in the tokenizer, which is not",
        ),
        (add_a_chat_template, "chat_template in the tokenizer"),
        (lambda folder: (folder / "generation_config.json").write_text("{}"), "stray file generation_config.json"),
        (
            in_json("config.json", lambda all: all["host"]["shape"]["words"].update(left=3)),
            "token of 'left' in the host",
        ),
        (in_json("config.json", lambda all: all["host"]["shape"].update(eps=1e-5)), "wrong eps in the host"),
    ],
)
def test_a_change_to_the_host_is_refused_and_with_new_hashes_fails_the_audit(model, forgery, finding):
    forgery(model)
    with pytest.raises(InputError, match="damaged"):
        flylock.load_checkpoint(model)
    rehash(model)
    result = flylock.audit(model)
    assert (result.exit_status, finding in result["wiring"].reason) == (1, True), result["wiring"].reason


def test_a_checkpoint_fails_against_another_base(model, hosts):
    assert "wrong family in the host" in flylock.audit(model, host=hosts["llama"])["wiring"].reason
    result = flylock.verify(model=model, host="tiny", ms=10, only=["wiring", "text", "bridge"])
    assert [result[name].status for name in result.selected] == ["failed"] * 3


def test_a_missing_shard_is_named(model):
    next(model.glob("host-00002*")).unlink()
    with pytest.raises(InputError, match=r"host-00002-of-00003\.safetensors: no such file"):
        flylock.load_checkpoint(model)


def test_overwriting_leaves_no_old_shard_and_never_touches_the_host(model, commanded, host):
    (model / "notes.txt").write_text("mine")
    flylock.build(*commanded, out=model, overwrite=True)
    assert {path.name for path in model.iterdir()} == {"SHA256SUMS", "config.json", "model.safetensors", "notes.txt"}
    with pytest.raises(InputError, match="holds a fly alone"):
        flylock.audit(model, host=host)
    before = {path: path.read_bytes() for path in host.iterdir()}
    for merged_with in (host, None):
        with pytest.raises(InputError, match="holds another model"):
            flylock.build(*commanded, host=merged_with, out=host, overwrite=True)
    assert {path: path.read_bytes() for path in host.iterdir()} == before


def test_a_version_1_merged_checkpoint_and_host_state_open():
    engine = flylock.MergedEngine(flylock.load_checkpoint(STORED / "merged-v1"))
    engine.restore_host(flylock.HostState.load(STORED / "host-state-v1.safetensors"))
    restored = engine.read(" floor):").unclipped
    again = flylock.MergedEngine(flylock.load_checkpoint(STORED / "merged-v1")).read("The fly is on the floor):")
    expected = json.loads((STORED / "merged-v1-answer.json").read_text())
    assert restored == pytest.approx(expected, abs=0.01)
    assert again.unclipped == pytest.approx(expected, abs=0.01)
