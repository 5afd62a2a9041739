"""Writes worksheets and projects in the structure of Minitab's files, with only the keys that matter."""

import io
import json
import struct
import zipfile

MISSING = 1.23456e30
SECRET = r"C:\Users\jdoe\Layoffs.xlsx"
ROLES = {"RESPONSE": "Rating", "SAMPLES": "Part", "APPRAISERS": "Appraiser", "ATTRIBUTE": "Standard"}


def columns(lines, head):
    return dict(zip(head, map(list, zip(*lines, strict=True)), strict=True))


def command(sheet="Study", output=None, **arguments):
    """Columns are given by name. An argument of None is left out."""
    return sheet, {key: value for key, value in (ROLES | arguments).items() if value is not None}, output


def worksheet_members(data, name="Study", blobs=False):
    members = {"/sheet_metadata_20.json": {"Worksheet": {"Name": name, "Uri": "/sheets/0/sheet"}}}
    members["/sheets/0/sheet.json"] = _sheet(name, data, members if blobs else None)
    return members


def project_members(sheets, *commands, blobs=False, others=()):
    """`others` are the commands of other tools, each as a worksheet and its columns."""
    members, items = {}, []
    for number, (name, data) in enumerate(sheets.items()):
        members[f"/sheets/{number}/sheet.json"] = _sheet(name, data, members if blobs else None)
    for number, (sheet, arguments, output) in enumerate(commands):
        parsed = {key: _argument(sheet, key, value) for key, value in arguments.items()}
        groups = [{"Uri": f"/commands/{number}/groups/2/group"}]
        items.append({"InputWorksheet": sheet, "ParsedCommand": {"ATGAGE": parsed}, "OutputGroups": groups})
        if output:
            members[f"{groups[0]['Uri']}.json"] = {"Outputs": output}
    for sheet, names in others:
        used = [f"{sheet}/{name}" for name in names]
        items.append({"InputWorksheet": sheet, "ParsedCommand": {"GLM": {}}, "DependentColumns": used})
    listed = [{"Id": name, "Name": name, "Uri": f"/sheets/{number}/sheet"} for number, name in enumerate(sheets)]
    members["/project_metadata_20.json"] = {
        "Worksheets": {"Items": listed},
        "Commands": {"Items": items},
        "History": [f'WOpen "{SECRET}".'],
        "Creator": "jdoe",
    }
    return members


def packed(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content if isinstance(content, bytes) else json.dumps(content), 8)
    return out.getvalue()


def section(*tables):
    return {"Data": {"Title": {"Base": "Überschrift"}}, "Outputs": list(tables)}


def table(*lines, title="", level=95.0):
    """Each line is a column: a list of texts or of numbers, or (heading's values, numbers)."""
    return {"Data": {"Titles": [{"Value": {"Base": title}}], "TableCol": [_printed(line, level) for line in lines]}}


def _printed(line, level):
    def sentence(values):
        return {"String": {"Value": {"SentenceValues": [{"Value": {"Value": each}} for each in values]}}}

    if isinstance(line, tuple):
        return {"Value": {"Values": line[1], "UnformattedLabels": [sentence(line[0])]}}
    if isinstance(line[0], str):
        return {"Value": {"StringValues": [{"Value": {"Base": text}} for text in line]}}
    return {"Value": {"Values": line, "SpanningLabel": sentence([level])}}


def _argument(sheet, key, value):
    if key not in ROLES:
        return value
    named = [{"_type": "column", "_unique_id": f"{sheet}/{name}"} for name in str(value).split("+")]
    return named if key == "RESPONSE" else named[0]


def _sheet(sheet, data, blobs):
    found = []
    for number, (name, cells) in enumerate(data.items(), 1):
        is_text = any(isinstance(cell, str) for cell in cells)
        stored = [("" if is_text else MISSING) if cell is None else cell for cell in cells]
        if blobs is not None:
            blob = f"/blobs/blob{len(blobs)}"
            text = "".join(f"{cell}\0" for cell in stored).encode("utf-16")
            blobs[blob] = text if is_text else struct.pack(f"<{len(stored)}d", *stored)
            stored = f"{blob}?size={len(cells)}"
        body = {"CellCt": len(cells), "TextData" if is_text else "NumericData": stored}
        shown = "" if name.startswith("_") else name
        found.append(
            {
                "Id": f"{sheet}/{name}",
                "VarId": {"VarId": number},
                "WorksheetVarBody": {"Name": shown, "VarData": {"VarDataBody": body}},
            }
        )
    return {"Data": {"Columns": found}}
