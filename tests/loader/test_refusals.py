"""What cannot be read one way only is refused, naming the cell and the fix."""

import io
import struct
import zipfile

import pytest
import xlsxwriter
from helpers import HEAD, rows, write
from layouts import as_workbook
from test_layouts import read, table

import msa5


def csv_text(lines, head=HEAD):
    return "\n".join(",".join(map(str, line)) for line in [head, *lines])


def edited(index, column, value, **design):
    lines = rows(**design)
    lines[index][column] = value
    return csv_text(lines)


def with_stray_cell(address):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        for number, line in enumerate([HEAD, *rows()]):
            sheet.write_row(number, 0, line)
        sheet.write(address, "x")
    return out.getvalue()


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.xml", content)
    return out.getvalue()


def binary_workbook(last_row, last_column):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
        archive.writestr("xl/worksheets/sheet1.bin", b"\x94\x01\x10" + struct.pack("<4I", 0, last_row, 0, last_column))
    return out.getvalue()


ODS_STRAY = (
    '<d><table:table table:name="S"><table:table-row table:number-rows-repeated="1048575"/><table:table-row>'
    '<table:table-cell table:number-columns-repeated="78"/><table:table-cell office:value-type="string"/>'
    "</table:table-row></table:table></d>"
)
CASES = {
    "typo": (
        lambda: edited(120, 3, "OKK"),
        r'(?s)line 122, column D: “OKK”.*blank.*categories = \["NOK", "OK", "OKK"\]',
    ),
    "dash": (lambda: edited(0, 3, "-"), r'blank = \["-"\]'),
    "typo after a gap": (lambda: csv_text([*rows()[:-1], [], [50, "C", 3, "OKK", "OK"]]), "line 452, column D"),
    "line break in a cell": (
        lambda: csv_text([[1, "A", 9, "OK", "NOK", '"a\nb"'], [2, "A", 9, "X", "NOK"], *rows()]),
        "line 4, column D",
    ),
    "two standards": (lambda: edited(60, 4, "OK"), "line 62, column E: Part 11 has two standards.*line 12"),
    "rated twice": (lambda: csv_text([*rows(), rows()[6]]), "line 452.*Part 7 was already rated by A.*line 8"),
    "lost part": (lambda: edited(9, 0, ""), "line 11, column A: This row has a rating but no part"),
    "lost appraiser": (lambda: edited(9, 1, ""), "line 11, column B.*no appraiser"),
    "no appraisers at all": (
        lambda: csv_text([[p, "", r] for p, _, _, r, _ in rows()], ["Part", "Appraiser", "Rating"]),
        "no appraiser",
    ),
    "error as rating": (lambda: edited(9, 3, "#N/A"), "line 11, column D: This cell shows an error"),
    "error as part": (lambda: edited(9, 0, "#REF!"), "line 11, column A: This cell shows an error"),
    "measurements": (lambda: csv_text([[p, "A", 1, p / 7] for p in range(1, 30)], HEAD[:4]), "continuous measurements"),
    "two rating columns": (
        lambda: table("Part,Appraiser,Rating,Result", "A", "OK", "OK"),
        "“Result” may hold ratings",
    ),
    "a second opinion": (lambda: table("Part,Appraiser,Rating,Recheck", "A", "OK", "OK"), "“Recheck” may hold ratings"),
    "two standard columns": (
        lambda: table("Part,A-1,A-2,Master,Expert", "OK", "OK", "OK", "NOK"),
        "“Expert” may hold ratings",
    ),
    "unknown beside numbered": (lambda: table("Part,A-1,A-2,Lab", "OK", "OK", "OK"), 'standard_column = "Lab"'),
    "unknown appraiser column": (
        lambda: csv_text([[p, a, r] for p, a, _, r, _ in rows()], ["Part", "Who", "Rating"]),
        'appraiser_column = "Who"',
    ),
    "two characteristics": (
        lambda: csv_text(
            [[p, a, r, f"D{t}"] for p, a, t, r, _ in rows()], ["Part", "Appraiser", "Rating", "Characteristic"]
        ),
        "the studies “D1”, “D2” and “D3”",
    ),
    "a second set of columns": (
        lambda: csv_text([[p, a, r] * 2 for p, a, _, r, _ in rows()], ["Part", "Operator", "Result"] * 2),
        "two trials or two studies",
    ),
    "two sheets": (
        lambda: as_workbook({"May": [HEAD, *rows()], "June": [HEAD, *rows()]}),
        "“May” and “June” each hold a study",
    ),
    "an appraiser's sheet without header": (
        lambda: as_workbook(
            {
                name: [["Part", "Try 1", "Try 2"]] * (name != "C") + [[p, "OK", "NOK"] for p in range(20)]
                for name in "ABC"
            }
        ),
        "sheet “C”.*belong to no table",
    ),
    "split decimal comma": (
        lambda: table("Part,A-1,A-2,Ref value", "OK", "OK", "10", "02"),
        "more cells than the header",
    ),
    "two decimal marks": (lambda: 'Part,A-1,A-2,Ref value\n1,OK,OK,987.5\n2,OK,NOK,"1,234"\n', "line 3.*two ways"),
    "open quote": (
        lambda: csv_text([*rows()[:200], [1, "D", 1, "OK", '"NOK'], *rows()[200:]]),
        "line 202: A quotation mark",
    ),
    "header only": (lambda: ",".join(HEAD), "no ratings"),
    "empty": (lambda: b"", "empty"),
    "binary": (lambda: bytes(range(256)) * 9, "neither text nor a workbook"),
    "broken workbook": (lambda: with_stray_cell("G1")[:3000], "damaged"),
    "other zip": (lambda: zipped(other="x"), "not a workbook"),
    "password": (
        lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1200) + "EncryptedPackage".encode("utf-16-le"),
        "password",
    ),
    "stray cell": (lambda: with_stray_cell("CA1048576"), "sheet “Data”, cell CA1048576"),
    "last cell": (lambda: with_stray_cell("XFD1048576"), "cell XFD1048576"),
    "stray cell in ods": (lambda: zipped(content=ODS_STRAY), "sheet “S”, cell CA1048576"),
    "stray cell in xlsb": (lambda: binary_workbook(last_row=1048575, last_column=78), "cell CA1048576"),
    "unpacks hugely": (lambda: zipped(sheet=bytes(101 * 2**20)), "100 MB"),
    "appraisers": (lambda: csv_text(rows(good=2, bad=2, appraisers=range(101))), "limit is 100"),
    "categories": (lambda: csv_text([[p, "A", 1, f"c{p}"] for p in range(51)], HEAD[:4]), "50 categories"),
    "blank form": (lambda: "Gauge:,G-1\n\nPart,A,,B,\n,1,2,1,2\n", "holds no ratings"),
    "rows": (lambda: "Part,Standard" + "\n1,OK" * 2_100_000, "2 million"),
    "ratings": (
        lambda: (
            "Part," + ",".join(f"A-{n}" for n in range(1, 101)) + "".join(f"\n{p}" + ",1" * 100 for p in range(20001))
        ),
        "2 million",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_refused(case):
    content, message = CASES[case]
    with pytest.raises(msa5.InputError, match=message):
        read(content())


@pytest.mark.parametrize(
    ("case", "setting"),
    [
        ("dash", {"blank": "-"}),
        ("typo", {"categories": "OK,NOK,OKK"}),
        ("two rating columns", {"rating_columns": "Result", "ignore_columns": "Rating"}),
        ("unknown beside numbered", {"standard_column": "Lab"}),
        ("unknown appraiser column", {"appraiser_column": "Who"}),
        ("two sheets", {"sheet": "june"}),
        ("measurements", {"ordinal": True}),
    ],
)
def test_the_setting_that_a_message_shows_resolves_it(case, setting):
    assert len(read(CASES[case][0](), **setting).parts) >= 8


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"accept": "Blue"}, "“Blue”.*“NOK” and “OK”"),
        ({"ordinal": True}, "low to high in the setting order"),
        ({"standard_column": "Truth"}, "the headings are “Part”"),
        ({"categories": ["OK", "Fail"]}, "“NOK” is not among"),
    ],
)
def test_settings_that_do_not_fit_the_file(tmp_path, setting, message):
    with pytest.raises(msa5.InputError, match=message):
        msa5.load_study(write(tmp_path / "s.csv"), **setting)


def test_a_stray_cell_that_costs_little_is_passed_over():
    assert len(read(with_stray_cell("XFD1")).parts) == 50
