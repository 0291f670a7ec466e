"""report.html, junit.xml and summary.md. Each follows from results.json and the plots beside it."""

import base64
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from reports.render import overview, tables
from reports.render.text import in_markdown, printable
from reports.schema.reading import Record
from reports.schema.results import Status, worst
from reports.signing.envelope import input_hashes

PAGES = HTML, JUNIT, SUMMARY = "report.html", "junit.xml", "summary.md"
# Each link's check and sign, and what it leads to from Brian2.
CHAIN = (("brian2", "=", "float64"), ("lockstep", "≈", "fused"), ("stock", "=", "stock layers"), ("cuda", "=", "CUDA"))


def write_pages(record: Record, folder: Path, plots: Path) -> None:
    for name, text in ((HTML, html(record, plots)), (JUNIT, junit(record)), (SUMMARY, "\n".join(summary(record)))):
        (folder / name).write_text(text + "\n", encoding="utf-8")


@cache
def _template() -> Any:
    from jinja2 import Environment, StrictUndefined

    def as_text(value: Any) -> Any:
        return printable(value) if type(value) is str else value

    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, finalize=as_text, trim_blocks=True, lstrip_blocks=True
    )
    return jinja.from_string(Path(__file__).with_name("report.html.jinja").read_text("utf-8"))


def html(record: Record, plots: Path) -> str:
    def image(name: str) -> str | None:
        return base64.b64encode((plots / name).read_bytes()).decode() if (plots / name).is_file() else None

    statuses = {check["name"]: check["status"] for check in record["checks"]}
    chain = [(*link, _link_status(link[0], statuses)) for link in CHAIN] if "stock" in statuses else []
    names = {"overview": overview, "tables": tables, "hashes": list(input_hashes(record["inputs"]))}
    files = {path.name for path in plots.iterdir()}
    return str(_template().render(record=record, chain=chain, image=image, files=files, **names))


def _link_status(check: str, statuses: dict[str, Status]) -> Status:
    """The GPU command runs a check in parts, such as "cuda, fused". A link needs it whole, or for both engines."""
    if Status.FAILED in (status for name, status in statuses.items() if name.partition(", ")[0] == check):
        return Status.FAILED
    needed = [check] if check in statuses else [f"{check}, fused", f"{check}, stock"]
    return worst(statuses.get(name, Status.NOT_RUN) for name in needed)


def junit(record: Record) -> str:
    """A required check that did not run is an error, so that no dashboard shows it green."""
    name = f"flylock {record['run']['command']}" + " (partial)" * record["partial"]
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(record["checks"])))
    properties = ElementTree.SubElement(suite, "properties")
    for label, text in overview.setting(record):
        ElementTree.SubElement(properties, "property", name=label, value=printable(text))
    for check in record["checks"]:
        seconds, text = f"{check['seconds'] or 0:.3f}", printable(check["summary"])
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=check["name"], time=seconds)
        if check["status"] == Status.PASSED:
            ElementTree.SubElement(case, "system-out").text = text
        else:
            kind = "skipped" if overview.is_skipped(record, check) else "error"
            ElementTree.SubElement(
                case, "failure" if check["status"] == Status.FAILED else kind, message=text
            ).text = text
    for count, kind in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{kind}"))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True).decode()


def summary(record: Record) -> Iterator[str]:
    yield f"## flylock {in_markdown(record['run']['command'])}: {overview.headline(record)}\n"
    yield from (f"- **{label}:** {in_markdown(text)}" for label, text in overview.setting(record))
    yield "\n| check | verdict | evidence |\n|---|---|---|"
    reasons = dict(overview.not_run(record))
    for check in record["checks"]:
        status = check["status"] if check["status"] == Status.PASSED else f"**{check['status']}**"
        evidence = reasons.get(check["name"], check["summary"])
        yield f"| {in_markdown(check['name'])} | {status} | {in_markdown(evidence)} |"
