"""Excel workbooks, as the CSV text that a spreadsheet would save from each sheet."""

import csv
import io
import re
import zipfile
from pathlib import Path

from fly_core.support import limits
from fly_core.support.errors import InputError

WORKBOOK = ".xlsx"


def read_sheets(path: Path) -> dict[str, str]:
    """Return each visible sheet that is not empty, by name, as CSV with the sheet's own row numbers."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if path.stat().st_size > limits.WORKBOOK_BYTES:
        raise InputError(f"{path}: larger than the limit of {limits.WORKBOOK_BYTES // 2**20} MB for a workbook")
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in visible
            }
        _refuse_error_cells(path)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a whole workbook; save it again ({error})") from error

    texts = {}
    for name, rows in sheets.items():
        text = io.StringIO()
        csv.writer(text).writerows(map(_as_text, row) for row in rows)
        if rows:
            texts[name] = text.getvalue()
    if not texts:
        raise InputError(f"{path}: the workbook is empty")
    return texts


def _refuse_error_cells(path: Path) -> None:
    """Refuse cells such as #N/A.

    They are read as empty, so an ID that a formula failed to look up would be lost without a word.
    """
    with zipfile.ZipFile(path) as archive:
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            if error := re.search(rb'<c r="(\w+)"[^>]* t="e"', archive.read(name)):
                raise InputError(f"{path}: the cell {error[1].decode()} holds an error, such as #N/A; mend or clear it")


def _as_text(cell: object) -> str:
    """Return a cell as text.

    A spreadsheet keeps 15 digits, so a longer number gets an exponent, by which a rounded ID is refused.
    """
    if type(cell) in (int, float):
        return f"{cell:.15g}"
    return str(cell)
