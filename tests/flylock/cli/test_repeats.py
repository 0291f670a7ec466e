"""An option that takes one value is not given two."""

import pytest
from typer.core import TyperGroup, TyperOption
from typer.main import get_command

import flylock
from flylock.cli.application import new_app
from flylock.cli.repeats import check_values

ROOT = get_command(new_app())


def leaves(command, path=()):
    if isinstance(command, TyperGroup):
        return [leaf for name, each in command.commands.items() for leaf in leaves(each, (*path, name))]
    return [pytest.param(path, command, id=" ".join(path))]


@pytest.mark.parametrize(("path", "command"), leaves(ROOT))
def test_every_option_of_every_command_keeps_all_its_values_or_refuses_them(path, command):
    for option in command.params:
        if not isinstance(option, TyperOption) or option.is_flag:
            continue
        name = option.opts[0]
        words = [*path, name, "1", f"{name}=2"]
        if option.multiple:
            check_values(ROOT, words)
        else:
            with pytest.raises(flylock.InputError, match=f"^{name} is given more than once"):
                check_values(ROOT, words)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["verify", "--stimulus", "a.csv", "--adapt", "--stimulus", "b.csv"], "--stimulus"),
        (["simulate", "--ms=5", "--ms", 6], "--ms"),
        (["report", "verify", "--key", "a.pem", "run", "--key", "b.pem"], "--key"),
        (["circuit", "recall", "--set", "epochs=1", "--set", "epochs = 2"], "--set epochs"),
        (["circuit", "recall", "--set", "learning-rate=1", "--set", "learning_rate=2"], "--set learning_rate"),
    ],
)
def test_a_repeat_is_a_usage_error_that_names_the_option(flylock_, words, named):
    status, text = flylock_(*words)
    assert status == 2
    assert f"error: {named} is given more than once" in text


def test_the_same_value_or_flag_twice_is_no_error(flylock_):
    status, text = flylock_("simulate", "--ms", 5, "--ms=5", "--adapt", "--adapt")
    assert status == 0, text


def test_a_value_that_looks_like_an_option_is_not_one():
    check_values(ROOT, ["record", "--message", "--ms", "--ms", "20"])


def test_a_repeated_private_key_is_not_printed(flylock_):
    first, second = (f"-----BEGIN PRIVATE KEY-----\nsecret{n}\n-----END PRIVATE KEY-----" for n in (1, 2))
    status, text = flylock_("verify", "--key", first, f"--key={second}")
    assert status == 2
    assert "--key is given more than once" in text
    assert "secret" not in text


@pytest.mark.parametrize(
    "words", [["--out", "--key", "KEY"], ["--out", "--key=KEY"], ["--", "--key", "KEY"], ["--sooner", "--key", "KEY"]]
)
def test_a_private_key_is_not_printed_wherever_it_lands(flylock_, words):
    key = "-----BEGIN PRIVATE KEY-----\nsecret\n-----END PRIVATE KEY-----"
    status, text = flylock_("verify", *(word.replace("KEY", key) for word in words))
    assert status == 2
    assert "secret" not in text
