"""What holds for every plant, tried on random ones."""

import datetime as dt

from hypothesis import given, settings
from hypothesis import strategies as st
from summaries import DAY, TEAM, action, study

from msa5.plant.identity import id_key, parts_in
from msa5.plant.pages import cover
from msa5.plant.records import ListedGauge
from msa5.plant.selection import select
from msa5.plant.standing import assess

GAUGES, PARTS, PEOPLE = ["G-17", "g 17", "G-18"], ["4711", "8200", "4711, 8200", ""], [*TEAM, "Noor", "B"]
dates = st.dates(dt.date(2025, 6, 1), DAY).map(str)
many = settings(max_examples=150)


@st.composite
def studies(draw, fails=False):
    people = draw(st.lists(st.sampled_from(PEOPLE), min_size=1, max_size=3, unique=True))
    short = draw(st.lists(st.sampled_from(people), min_size=1, unique=True)) if fails or draw(st.booleans()) else []
    choices = {
        "gauge_id": [*GAUGES, ""],
        "gauge_name": ["", "Booth"],
        "part_number": PARTS,
        "characteristic": ["Bore", "Bore", "Depth", ""],
        "trials": [2, 3],
        "bad_parts": [10, 16],
        "covers": [(), (), ("G-18",)],
        "purpose": ["", "", "", "gauge", "appraiser"],
        "studied_limit": ["", "", "", "upper"],
        "causes_are_personal": [bool(short), False],
        "verdict": ["unacceptable", "marginal"] if short else ["acceptable"],
    }
    more = {key: draw(st.sampled_from(values)) for key, values in choices.items()}
    return study(draw(dates | st.sampled_from([None, "2062-01-01"]) | dates), people, short, **more)


def named(found):
    return [each.model_copy(update={"file": f"{n}.csv", "fingerprint": str(n)}) for n, each in enumerate(found)]


plants = st.lists(studies(), max_size=7).map(named)
entries = st.builds(
    ListedGauge, st.sampled_from(GAUGES), st.just(""), st.sampled_from(["Bore", ""]), st.sampled_from(PARTS)
)
lists = st.lists(entries, max_size=3)
actions = st.lists(st.builds(action, dates | st.none(), st.sampled_from(["", "Wen"]), dates), max_size=2)


def failures_in_sight(found, listed=(), recorded=()):
    state = assess(found, listed, recorded, DAY)
    return {point.study.file for each in state.standings for point in each.points if point.is_failure}


def useless_passes(failed, date):
    """Each is the failed study done again without fault, but for one thing."""
    alike = {key: getattr(failed, key) for key in ("gauge_id", "gauge_name", "part_number", "characteristic")}
    flaws = [{"gauge_id": "G-99", "covers": [failed.gauge_id]}, {"trials": failed.trials - 1}]
    flaws += [{"bad_parts": failed.bad_parts // 2}, {"date": None}, {"date": "2062-01-01"}, {"fingerprint": "old"}]
    flaws += [{"part_number": "9999"}] if failed.part_number else []
    flaws += [{"people": ["Uma", "Vic", "Zoe"]}] if any(p.short_on and p.name != "B" for p in failed.appraisers) else []
    usual = alike | {"date": date, "people": PEOPLE, "purpose": "gauge"}
    old = study(**usual | {"date": "2020-01-01", "fingerprint": "old", "file": "old.csv"})
    return [old, *(study(**usual | flaw | {"file": f"pass{n}.csv"}) for n, flaw in enumerate(flaws))]


@many
@given(plants, studies(fails=True), lists, dates)
def test_no_useless_pass_answers_a_failure(plant, failed, listed, date):
    failed = failed.model_copy(update={"file": "failed.csv", "purpose": "", "gauge_name": failed.gauge_name or "Jig"})
    assert "failed.csv" in failures_in_sight([failed], listed)
    if "failed.csv" in failures_in_sight([*plant, failed], listed):
        assert "failed.csv" in failures_in_sight([*plant, failed, *useless_passes(failed, date)], listed)


@many
@given(plants, studies(fails=True), lists, actions)
def test_adding_a_failure_never_removes_an_open_point(plant, failed, listed, recorded):
    def open_uses(found):
        lines = [each for each in assess(found, listed, recorded, DAY).standings if each.is_open]
        return {(each.gauge, key) for each in lines for key in parts_in(each.part_number) or [""]}

    more = [*plant, failed.model_copy(update={"file": "failed.csv"})]
    assert failures_in_sight(plant, listed, recorded) <= failures_in_sight(more, listed, recorded)
    after = open_uses(more)
    for gauge, part in open_uses(plant):
        assert any(gauge == other and (part == its_part or not part) for other, its_part in after)


@many
@given(plants, lists, actions)
def test_the_cover_and_the_review_agree_for_every_part(plant, listed, recorded):
    state = assess(plant, listed, recorded, DAY)
    for part in {part for each in state.standings for part in each.parts}:
        rows = [each for each in state.standings if part in each.parts]
        failures = [point.study for each in state.standings for point in each.points if point.is_failure]
        partless = [each for each in failures if not each.part_number]
        chosen = select(state, part)
        is_clear = str(cover.banner(chosen).word) == "All studies acceptable"
        assert sorted(map(id, chosen.own)) == sorted(map(id, rows))
        if any(each.is_open for each in rows) or partless:
            assert not is_clear
        elif not any(each.gauge in {row.gauge for row in rows} and each.is_open for each in state.standings):
            assert is_clear
        for shown in (shown for each in chosen.own for shown in each.evidence):
            assert not shown.part_number or id_key(part) in parts_in(shown.part_number)


@given(plants, lists, actions, st.randoms())
def test_the_order_of_the_files_changes_nothing(plant, listed, recorded, random):
    shuffled = random.sample(plant, len(plant))
    assert assess(shuffled, listed, recorded, DAY).standings == assess(plant, listed, recorded, DAY).standings
