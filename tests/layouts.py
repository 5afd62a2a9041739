"""Random studies, written the many ways that people keep them. Nothing here uses msa5."""

import csv
import io
import random
from dataclasses import dataclass

import xlsxwriter

# Part, appraiser, trial, rating, standard
WORDS = [
    ("Part", "Appraiser", "Trial", "Rating", "Standard"),
    ("Sample #", "Operator", "Try", "Result", "Reference"),
    ("PART NO.", "Inspector", "Round", "Decision", "Master"),
    ("part_id", "rater", "repeat", "response", "expert"),
    ("Teil-Nr.", "Prüfer", "Durchgang", "Bewertung", "Referenz"),
    ("Nr.", "Bediener", "Versuch", "Ergebnis", "Soll"),
    ("Pieza", "Evaluador", "Ensayo", "Resultado", "Patrón"),
    ("Pièce", "Opérateur", "Essai", "Résultat", "Référence"),
    ("Peça", "Avaliador", "Ensaio", "Avaliação", "Padrão"),
    ("零件序号", "评价人", "试验", "结果", "基准"),
    ("サンプル", "検査者", "試行", "評価", "標準"),
]
LABELS = [
    ("OK", "NOK"), ("Pass", "Fail"), ("i.O.", "n.i.O."), ("1", "0"), ("1", "2"), ("Yes", "No"), ("+", "-"),
    ("G", "NG"), ("合格", "不合格"), ("○", "×"), ("Go", "No Go"), ("TRUE", "FALSE"), ("A", "R"),
    ("None", "Scratch", "Dent"), ("1", "2", "3", "4", "5"), ("-2", "-1", "0", "1", "2"),
]  # fmt: skip
NAMES = [("A", "B", "C", "D"), ("Ana", "Ben", "Cem", "Dora"), ("Müller", "Weiß", "De la Cruz", "Li")]
IDS = ["{}", "P{}", "S-{:03d}", "{:03d}", "Part {}"]


@dataclass
class Truth:
    parts: list
    appraisers: tuple
    trials: range
    ratings: dict
    standard: dict
    words: tuple

    def rows(self):
        return {(part, name, trial): rating for (part, name, trial), rating in self.ratings.items() if rating}

    @property
    def columns(self):
        return [(name, trial) for name in self.appraisers for trial in self.trials]

    def with_standard(self, head, rows, part_at=0):
        if not self.standard:
            return [head, *rows]
        return [[*head, self.words[4]], *([*row, self.standard[row[part_at]]] for row in rows)]


def random_study(rng):
    labels, style = rng.choice(LABELS), rng.choice(IDS)
    parts = [style.format(number) for number in range(1, rng.randint(12, 40))]
    appraisers, trials = rng.choice(NAMES)[: rng.randint(2, 4)], range(1, rng.randint(2, 4) + 1)
    truth = dict(zip(parts, rng.sample((labels * 40)[: len(parts)], len(parts)), strict=True))
    blanks = rng.choice([0, 0, 0.02])
    ratings = {
        (part, name, trial): "" if rng.random() < blanks else rng.choice(labels) if rng.random() < 0.1 else truth[part]
        for part in parts
        for name in appraisers
        for trial in trials
    }
    return Truth(parts, appraisers, trials, ratings, truth if rng.random() < 0.8 else {}, rng.choice(WORDS))


def grouped(rows, column):
    """As cells merged downwards come out: the value once, then blanks."""
    return [
        [*row[:column], "" if index > 1 and row[column] == rows[index - 1][column] else row[column], *row[column + 1 :]]
        for index, row in enumerate(rows)
    ]


def stacked(study, rng):
    keys = [
        (part, name, trial)
        for trial in study.trials
        for name in study.appraisers
        for part in rng.sample(study.parts, len(study.parts))
    ]
    rows = study.with_standard(study.words[:4], [[*key, study.ratings[key]] for key in keys])
    if rng.random() < 0.4:
        rows = [[*row[:2], *row[3:]] for row in rows]
    if rng.random() < 0.3:
        rows = [[index or "RunOrder", *row] for index, row in enumerate(rows)]
    order = rng.sample(range(len(rows[0])), len(rows[0])) if rng.random() < 0.3 else range(len(rows[0]))
    return [[row[column] for column in order] for row in rows]


def stacked_merged(study, rng):
    rows = study.with_standard(study.words[:4], [[*key, rating] for key, rating in study.ratings.items()])
    return grouped(grouped(rows, 1), 0)


def wide(study, rng, trial_major=False):
    columns = sorted(study.columns, key=lambda column: column[1]) if trial_major else study.columns
    pattern = rng.choice(["{0}-{1}", "{0}{1}", "{0} {1}", "{0}_{1}", "{2} {0} - {3} {1}", "{0} {3}{1}"])
    head = [study.words[0], *(pattern.format(name, trial, *study.words[1:3]) for name, trial in columns)]
    rows = study.with_standard(
        head, [[part, *(study.ratings[part, *column] for column in columns)] for part in study.parts]
    )
    if study.standard and rng.random() < 0.3:
        rows = [[row[0], row[-1], *row[1:-1]] for row in rows]
    if rng.random() < 0.4:
        rows = [
            [*row, *((f"{rng.uniform(9, 11):.3f}", rng.choice("+-x")) if index else ("Ref Value", "Code"))]
            for index, row in enumerate(rows)
        ]
    return rows


def trial_major(study, rng):
    return wide(study, rng, trial_major=True)


def two_row_header(study, rng):
    named, numbered, helper = (
        rng.choice(["{0}", "{1} {0}"]),
        rng.choice(["{0}", "{1} {0}", "{1} #{0}"]),
        rng.random() < 0.3,
    )
    upper, lower, rows = [study.words[0]], [""], [[part] for part in study.parts]
    for name in study.appraisers:
        upper += [named.format(name, study.words[1]), *[""] * (len(study.trials) - 1 + helper)]
        lower += [*(numbered.format(trial, study.words[2]) for trial in study.trials), *["Agree"] * helper]
        for row in rows:
            own = [study.ratings[row[0], name, trial] for trial in study.trials]
            row += [*own, *["Y" if len(set(own)) == 1 else "N"] * helper]
    upper, *rows = study.with_standard(upper, rows)
    lower += [""] * bool(study.standard)
    if rng.random() < 0.4:  # The other headings stand in the lower row.
        for column in (0, -1) if study.standard else (0,):
            upper[column], lower[column] = "", upper[column]
    return [upper, lower, *rows]


def side_by_side(study, rng):
    head, *rows = wide(study, rng)
    half, gap = (len(rows) + 1) // 2, [""] * rng.randint(0, 2)
    return [
        [*head, *gap, *head],
        *([*left, *gap, *right] for left, right in zip(rows[:half], [*rows[half:], []], strict=False)),
    ]


def column_per_appraiser(study, rng):
    keys = [(part, trial) for trial in study.trials for part in rng.sample(study.parts, len(study.parts))]
    head = [study.words[0], rng.choice([study.words[2], "Day"]), *study.appraisers]
    rows = study.with_standard(
        head, [[part, trial, *(study.ratings[part, name, trial] for name in study.appraisers)] for part, trial in keys]
    )
    return [[row[0], *row[2:]] for row in rows] if rng.random() < 0.4 else [[row[1], row[0], *row[2:]] for row in rows]


def column_per_trial(study, rng):
    pattern = rng.choice(["{1} {0}", "{1}.{0}", "{0}. {1}", "{0}", "T{0}"])
    head = [study.words[1], study.words[0], *(pattern.format(trial, study.words[2]) for trial in study.trials)]
    rows = [
        [name, part, *(study.ratings[part, name, trial] for trial in study.trials)]
        for name in study.appraisers
        for part in study.parts
    ]
    rows = study.with_standard(head, rows, part_at=1)
    return grouped(rows, 0) if rng.random() < 0.4 else rows


def own_table(study, name, rng):
    head = [study.words[0], *(f"{study.words[2]} {trial}" for trial in study.trials)]
    return head, [
        [part, *(study.ratings[part, name, trial] for trial in study.trials)]
        for part in rng.sample(study.parts, len(study.parts))
    ]


def block_per_appraiser(study, rng):
    caption = rng.choice(["{1}: {0}", "{1} {0}"])
    return [
        row
        for name in study.appraisers
        for row in ([caption.format(name, study.words[1])], *study.with_standard(*own_table(study, name, rng)), [])
    ]


def transposed(study, rng):
    if rng.random() < 0.5:
        rows = [
            [*study.words[1:3], *study.parts],
            *([*column, *(study.ratings[part, *column] for part in study.parts)] for column in study.columns),
        ]
        return rows + [[study.words[4], "", *study.standard.values()]] * bool(study.standard)
    rows = [
        [study.words[0], *study.parts],
        *(
            [f"{name}-{trial}", *(study.ratings[part, name, trial] for part in study.parts)]
            for name, trial in study.columns
        ),
    ]
    return rows + [[study.words[4], *study.standard.values()]] * bool(study.standard)


def sheet_per_appraiser(study, rng):
    sheets = {name: [head, *rows] for name in study.appraisers for head, rows in [own_table(study, name, rng)]}
    return sheets | (
        {"Master": [[study.words[0], study.words[4]], *map(list, study.standard.items())]} if study.standard else {}
    )


LAYOUTS = [
    stacked, stacked_merged, wide, trial_major, two_row_header, side_by_side, column_per_appraiser,
    column_per_trial, block_per_appraiser, transposed, sheet_per_appraiser,
]  # fmt: skip
TOPS = [
    [],
    [["Attribute gauge study"], []],
    [["MSA 2026"], ["Gauge no.:", "G-17", "", "Date:", "03.11.2026"], ["Part number:", "4711", "", "Parts:", "50pcs"]],
    [
        ["Prüfmittel", "Lehre 10H7"],
        ["Teilenummer", "4711-02"],
        ["Merkmal", "Bohrung"],
        ["Kunde", "X"],
        ["Werk", "1"],
        ["Datum", "2026-11-03"],
        [],
    ],
]
FEET = [
    [],
    [[], ["% score", "0.9", "1", "1"], ["Prepared by:", "QA"]],
    [["Total", "12", "31", "7"]],
    [
        [],
        ["A * B cross-tab"],
        ["", "0", "1", "Total"],
        ["0", "44", "6", "50"],
        ["1", "3", "97", "100"],
        ["Kappa", "0.86"],
    ],
]


def decorate(rows, layout, rng):
    """Titles, remarks, empty rows and columns, unused rows and footers: none of them changes the study."""
    rows = [list(row) for row in rows]
    one_table = layout not in (transposed, side_by_side, block_per_appraiser)
    header = 2 if layout is two_row_header else 1
    if one_table and rng.random() < 0.3:
        for index, row in enumerate(rows):
            row.append(
                "Remark"
                if not index
                else rng.choice(["", "", "", "burr; see photo", "OK after cleaning"]) * (index >= header)
            )
    if layout in (wide, two_row_header) and rows[-1][0].isdigit() and rng.random() < 0.4:
        rows += [[str(number)] for number in range(41, 51)]
    if one_table and rng.random() < 0.2:
        rows.insert(rng.randrange(header + 1, len(rows)), [])
    rows = [*rng.choice(TOPS), *rows, *rng.choice(FEET if layout is not transposed else FEET[:1])]
    down, right = rng.choice([(0, 0), (0, 0), (2, 1)])
    return [[]] * down + [[""] * right + row for row in rows]


def as_text(rows, rng):
    out, width = io.StringIO(), max(map(len, rows)) * (rng.random() < 0.7)
    writer = csv.writer(
        out,
        delimiter=rng.choice(",;\t"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL]),
    )
    writer.writerows([*row, *[""] * (width - len(row))] for row in rows)
    text = out.getvalue()
    return text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", *["cp1252"] * (max(text) < "\u0100")]))


def as_workbook(sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(
                    number,
                    0,
                    [
                        int(cell) if str(cell).lstrip("-").isdecimal() and str(int(cell)) == str(cell) else cell
                        for cell in row
                    ],
                )
    return out.getvalue()


def random_file(seed):
    """The study, the sheets that it was laid out in, and the file's content."""
    rng = random.Random(seed)
    study, layout = random_study(rng), LAYOUTS[seed % len(LAYOUTS)]
    laid = layout(study, rng)
    sheets = {
        name: decorate(rows, layout, rng)
        for name, rows in (laid if isinstance(laid, dict) else {"Study": laid}).items()
    }
    if len(sheets) == 1 and rng.random() < 0.6:
        return study, sheets, as_text(sheets["Study"], rng)
    notes = {"Read me": [["Rate each part three times."], ["Part", "means one piece"]]} if rng.random() < 0.4 else {}
    return study, sheets, as_workbook(notes | sheets)
