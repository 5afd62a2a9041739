"""Recording and closing actions changes one row of the user's table, and nothing else."""

import datetime as dt

import pytest
from layouts import as_workbook

from msa5.plant.action_table import read_actions
from msa5.plant.recording import add_action, close_action, key_of, typed_action
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import ENGLISH, Language

THEIRS = (
    'Maßnahmen 2026\r\n\r\nPrüfmittel;Notiz;Maßnahme;Erledigt\r\nG-1;"zwei\r\nZeilen";Lehre tauschen;\r\nG-2;;Schulung;'
)


def close(folder, gauge, name="actions.csv"):
    action = next(each for each in read_actions(folder / name).entries if each.gauge_id == gauge)
    close_action(folder, None, key_of(action), "2026-03-04", ENGLISH)


def test_a_users_own_table_keeps_its_encoding_columns_and_other_rows(tmp_path):
    (tmp_path / "actions.csv").write_bytes(THEIRS.encode("cp1252"))
    add_action(tmp_path, None, typed_action({"gauge_id": "G-3", "action": "=Prüfen; neu", "owner": "Jo"}), ENGLISH)
    close(tmp_path, "G-1")
    expected = THEIRS.replace("Erledigt", "Erledigt;Owner").replace("tauschen;", "tauschen;2026-03-04;")
    assert (tmp_path / "actions.csv").read_bytes() == f'{expected}\r\nG-3;;"\'=Prüfen; neu";;Jo\r\n'.encode("cp1252")


@pytest.mark.parametrize("code", ["en", "de"])
def test_a_new_table_reads_back_and_takes_no_action_twice(tmp_path, code):
    typed = {"gauge_id": "007", "appraiser": "Łukasz", "action": 'Say "no", twice', "owner": "QA", "due": "1.2.2027"}
    typed |= {"closed": "2026-01-02", "concession_until": "2027-03-04", "characteristic": "Bore"}
    for _ in range(2):
        add_action(tmp_path, None, typed_action(typed), Language(code))
    (action,) = read_actions(tmp_path / "actions.csv").entries
    dates = {"due": dt.date(2027, 2, 1), "closed": dt.date(2026, 1, 2), "concession_until": dt.date(2027, 3, 4)}
    assert vars(action) == typed | dates | {"part_number": ""}


def test_what_somebody_else_changed_or_shares_a_row_is_not_closed(tmp_path):
    table = tmp_path / "actions.csv"
    table.write_text('Gauge ID,Action\nG-1,Retrain\n"G-2, G-3",Replace\n')
    seen = key_of(read_actions(table).entries[0])
    table.write_text(changed := table.read_text().replace("Retrain", "Scrap"))
    with pytest.raises(OutputError, match="Somebody has changed"):
        close_action(tmp_path, None, seen, "", ENGLISH)
    with pytest.raises(OutputError, match="Enter the date there"):
        close(tmp_path, "G-2")
    (tmp_path / "actions.xlsx").write_bytes(as_workbook({"A": [["Gauge ID", "Action"], ["G-9", "Clean"]]}))
    with pytest.raises(OutputError, match=r"row of actions\.xlsx"):
        close(tmp_path, "G-9", "actions.xlsx")
    assert table.read_text() == changed


@pytest.mark.parametrize(("name", "text"), [("gauge_id", "G-1, G-2"), ("action", " "), ("closed", "2199-01-01")])
def test_a_refusal_names_its_field(name, text):
    with pytest.raises(InputError) as refusal:
        typed_action({"gauge_id": "G-1", "action": "Clean", name: text})
    assert refusal.value.setting == name
