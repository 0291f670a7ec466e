"""What every form of a report says first."""

from collections.abc import Iterator

from reports.render.text import counted, in_ranges
from reports.schema.reading import Record
from reports.schema.results import NOT_SELECTED, Status

VERDICTS = {Status.PASSED: "PASSED", Status.FAILED: "FAILED", Status.NOT_RUN: "NO VERDICT"}
LISTED_TARGETS = 5


def headline(record: Record) -> str:
    return VERDICTS[Status(record["verdict"])] + " (partial)" * record["partial"]


def not_run(record: Record) -> list[tuple[str, str]]:
    """Each check that did not run, with why and with what that means for the verdict."""
    return [
        (check["name"], check["summary"] + (" (excused)" if check["name"] in record["excused"] else ""))
        for check in record["checks"]
        if check["status"] == Status.NOT_RUN
    ]


def is_skipped(record: Record, check: Record) -> bool:
    return bool(
        check["status"] == Status.NOT_RUN and (check["name"] in record["excused"] or check["summary"] == NOT_SELECTED)
    )


def described(inputs: Record) -> Iterator[tuple[str, str]]:
    if connectome := inputs.get("connectome"):
        size = f"{counted(connectome['neurons'], 'neuron')}, {counted(connectome['connections'], 'connection')}"
        yield "Connectome", f"{connectome['name']} ({connectome['description']}): {size}"
        yield from wiring_words(connectome)
    if circuit := inputs.get("circuit"):
        size = f"{counted(circuit['neurons'], 'neuron')}, {counted(circuit['connections'], 'connection')}"
        roles = "".join(f"; {role}: {members:,}" for role, members in circuit["members"].items())
        yield "Circuit", f"{circuit['experiment']}, by the cut {circuit['cut']!r}: {size}{roles}"
        changes = "".join(f", {name} = {value}" for name, value in circuit["changed"].items())
        yield "Training", ("quick, too short to learn from" if circuit["quick"] else "full") + changes
    if "stimulus" in inputs:
        yield "Stimulus", stimulus_words(inputs)
    elif inputs.get("adapt"):
        yield "Adaptation", "on"
    yield from condition_words(inputs)
    if design := inputs.get("design"):
        wirings = f" and on {counted(design['shuffles'], 'shuffle')}" * bool(design["shuffles"])
        each = f"{counted(design['trials'], 'trial')} each, on this wiring{wirings}"
        yield "Design", f"{counted(design['conditions'], 'condition')}, {each}"
    if "networks" in inputs:
        yield "Networks", inputs["networks"]
    if host := inputs.get("host"):
        yield "Host", host_words(host) + ", in bfloat16" * (inputs.get("host_dtype") == "bfloat16")
    if memory := inputs.get("memory"):
        yield "Memory", counted(memory, "situation")
    if model := inputs.get("model"):
        yield "Checkpoint", model["name"]
    if table := inputs.get("spike_table"):
        yield "Spike table", spike_table_words(table)


def spike_table_words(table: Record) -> str:
    """Return the files, the trials that were judged, and how the times were read."""
    words = _few([table["name"], *(each["name"] for each in table.get("further_files", []))])
    if numbers := table.get("trials"):
        words += f", {len(numbers):,} trials ({in_ranges(numbers)})"
    elif table["trial"] is not None:
        words += f", trial {table['trial']}"
    if form := table.get("form"):
        name, unit = next(iter(form["times"].items()))
        words += f"; neurons from {form['ids'][0]}, times from {name}"
        if unit != "step":
            words += f" in {unit}"
        if form["offset_ms"]:
            words += f", moved by {form['offset_ms']:+.10g} ms"
    return words


def wiring_words(connectome: Record) -> Iterator[tuple[str, str]]:
    """Say where the signs come from, and under which protocol the files were read."""
    if signs := connectome.get("signs"):
        yield "Signs", sign_words(signs)
    elif "signs" in connectome:
        yield "Signs", "the checkpoint does not record their sources; `flylock audit` holds them to the files"
    if protocol := connectome.get("protocol"):
        yield "Protocol", " ".join(f"--{name.replace('_', '-')} {value}" for name, value in protocol.items())


def sign_words(signs: Record) -> str:
    total = sum(each["synapses"] for each in signs["sources"])
    parts = []
    for each in signs["sources"]:
        amount = f"{counted(each['neurons'], 'neuron')} ({_share(each['synapses'], total)} of the synapses)"
        if each["source"] != "guess":
            parts.append(f"from the {each['source']} for {amount}")
        else:
            parts.append(f"a guess for {amount}" if each["neurons"] else "no guess")
    return f"{'; '.join(parts)}; evidence disagrees for {counted(signs['disagreeing'], 'neuron')}"


def _share(part: int, whole: int) -> str:
    """Never rounds a part to none or to all."""
    if part in (0, whole):
        return "100%" if part else "0%"
    text = f"{part / whole:.1%}"
    return {"0.0%": "under 0.1%", "100.0%": "over 99.9%"}.get(text, text)


def condition_words(inputs: Record) -> Iterator[tuple[str, str]]:
    if skipped := inputs.get("skipped_ids"):
        yield "Skipped", f"{counted(len(skipped), 'absent ID')} ({_few(skipped)})"
    if not (condition := inputs.get("condition")):
        return
    if condition["excited"]:
        neurons = counted(condition["excited"], "neuron")
        if condition["excite"]:
            neurons += f" ({_few(condition['excite'])})"
        yield "Excited", f"{neurons}; {_kick_words(inputs)}"
    if condition["silenced"]:
        yield "Silenced", f"{counted(condition['silenced'], 'neuron')} ({_few(condition['silence'])})"


def _kick_words(inputs: Record) -> str:
    condition = inputs["condition"]
    if "kick_table" in inputs:
        return f"kicks from {inputs['kick_table']['name']}"
    if condition.get("given"):
        return f"the kicks are not known, so the spikes of {counted(condition['given'], 'neuron')} are taken as given"
    if condition["seed"] is None:
        return "no kicks"
    if "trial" in condition:
        return f"kicks from seed {condition['seed']}, trial {condition['trial']}"
    return f"kicks from seed {condition['seed']}"


def _few(names: list[str]) -> str:
    return ", ".join(names[:LISTED_TARGETS]) + f" and {len(names) - LISTED_TARGETS:,} more" * (
        len(names) > LISTED_TARGETS
    )


def setting(record: Record) -> Iterator[tuple[str, str]]:
    run = record["run"]
    yield from described(record["inputs"])
    yield "Device", device_words(record["device"]) if record["device"] else "not recorded"
    state = "with uncommitted changes" if run.get("dirty") else "clean"
    yield "Commit", f"{run['commit'][:12]}, {state}" if run.get("commit") else "none: not run in a Git checkout"
    if "started" in run:
        yield "Started", run["started"]


def host_words(host: Record) -> str:
    return f"{host['name']} ({host['description']})"


def stimulus_words(inputs: Record) -> str:
    stimulus = inputs["stimulus"]
    late = f"; {stimulus['rows_after_the_end']:,} of its rows come after the end" * bool(stimulus["rows_after_the_end"])
    return f"{stimulus['name']}, {inputs['ms']:,.10g} ms{', with adaptation' * inputs['adapt']}{late}"


def device_words(device: Record) -> str:
    gpu = device["gpu"]
    if device["name"] == "cuda":
        return f"CUDA ({gpu['name']})"
    return f"CPU ({device['cpu']}); " + (f"the cuda check used the {gpu['name']}" if gpu else "nothing ran on a GPU")
