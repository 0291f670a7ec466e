"""A connectome of five neurons, and what the loaders and the references each make of a condition on it."""

import zipfile
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from fly_core.connectomes.loading import load
from fly_core.connectomes.sources import find_source
from references.neurons import perturbations
from references.neurons.experiment import read_experiment

FOLDER = Path("five")
STEPS = 400


def write_five():
    """IDs 50 and 100 are there so that a rate that is mistaken for an ID finds a neuron."""
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "neurons.csv").write_text(
        "id,type,side,transmitter\n1,a,L,ACh\n2,b,R,ACh\n3,c,R,GABA\n50,d,,ACh\n100,d,,ACh\n"
    )
    (FOLDER / "edges.csv").write_text("pre,post,count\n1,2,160\n2,3,160\n3,1,40\n")
    return replace(load(find_source(FOLDER)), name="the five")


def written(name, text):
    Path(name).write_text(text, "utf-8")
    return Path(name)


def written_workbook(name, rows):
    """The fewest parts that make an .xlsx file."""

    def cell(value):
        if value is None:
            return "<c/>"
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    schemas = "http://schemas.openxmlformats.org"
    kinds = f"{schemas}/officeDocument/2006/relationships"
    main = f'xmlns="{schemas}/spreadsheetml/2006/main"'
    link = (
        f'<Relationships xmlns="{schemas}/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{kinds}/{{}}" Target="{{}}"/></Relationships>'
    )
    sheets = '<sheets><sheet name="Sheet1" sheetId="1" r:id="r1"/></sheets>'
    data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    with zipfile.ZipFile(name, "w") as book:
        book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/sheet1.xml"))
        book.writestr("xl/workbook.xml", f'<workbook {main} xmlns:r="{kinds}">{sheets}</workbook>')
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet {main}><sheetData>{data}</sheetData></worksheet>")
    return Path(name)


def rates_on_both_sides(condition):
    """Return the loaders' rates by ID, once the references have drawn the same kicks from their own reading."""
    connectome = write_five()
    perturbed = condition.resolve(connectome)
    kicks = perturbed.kicks(connectome.ids, STEPS, seed=0, trial=0)
    unperturbed = read_experiment(FOLDER, written("none.csv", "time_ms,target,level\n"), False)
    arguments = condition.excite, condition.silence, 0, 0, STEPS
    theirs = perturbations.under(unperturbed, *arguments, skip_absent=condition.skip_absent)
    assert np.array_equal(theirs.network.excited, perturbed.excited)
    their_kicks = [(step, theirs.ids[each]) for step, neurons in sorted(theirs.kicks.items()) for each in neurons]
    assert their_kicks == list(zip(kicks.steps, kicks.ids, strict=True))
    return dict(zip(connectome.ids[perturbed.excited].tolist(), perturbed.rates_hz.tolist(), strict=True))
