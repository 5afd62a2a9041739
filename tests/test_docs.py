"""The examples in the manual and the docstrings run."""

import doctest
import re
import shlex
import shutil
import textwrap
import tomllib

import pytest
from helpers import ROOT, SAMPLE_STUDIES, SAMPLES, analysed, run

import msa5
from msa5.kinds import kind_of
from msa5.settings import Settings
from msa5.settings.rules import RuleSet

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return [
        textwrap.dedent(text)
        for text in re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    ]


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if examples(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "sample_studies", ignore=shutil.ignore_patterns("review-*"))
    for report in (tmp_path / "sample_studies").glob("*.pdf"):
        report.unlink()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with("console")
def test_commands(page, clone):
    for line in "".join(examples(page, "console")).splitlines():
        arguments = shlex.split(line.removeprefix("$ msa5 "))
        if arguments and arguments[0] != "serve":
            done = run(*arguments)
            assert (done.returncode, done.stderr) == (0, ""), line


@pages_with("python")
def test_python(page, clone):
    for text in examples(page, "python"):
        assert "assert " in text, "An example states what it gives."
        exec(text, {})
        assert [name for name in re.findall(r'write_report\(\w+, "(.*?)"', text) if not (clone / name).is_file()] == []


@pages_with("toml")
def test_settings_and_rules(page):
    for values in map(tomllib.loads, examples(page, "toml")):
        assert (RuleSet if "source" in values else Settings)(**values).model_fields_set == set(values)


def test_each_layout_reads_as_the_page_says(tmp_path):
    designs = []
    for text in examples(ROOT / "docs" / "layouts.md", "csv"):
        (tmp_path / "s.csv").write_text(text, encoding="utf-8")
        study = msa5.load_study(tmp_path / "s.csv")
        designs.append(f"{len(study.parts)}x{len(study.appraisers)}x{study.trial_count}")
        assert (study.missing, len(study.accept)) == (0, 1), text
    assert (
        " ".join(designs) == "2x1x2 2x2x2 2x2x2 2x2x2 4x1x2 2x2x2 2x2x2 2x1x2 2x1x4 2x1x1 2x1x2 8x1x2 8x1x2 2x1x2 2x1x1"
    )


def test_every_setting_and_statistic_is_documented():
    settings, results = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("settings.md", "python.md"))
    assert [key for key in Settings.model_fields if f"`{key}`" not in settings] == []
    rows = [row for result in map(analysed, SAMPLE_STUDIES) for row in kind_of(result).figure_rows(result)]
    names = {row.statistic for row in rows} - set(Settings.model_fields)
    derived = r"(linear|quadratic|cohen)_(se|z|p).*|.*_(count|total|low|high)|accuracy_trial_\d"
    assert sorted(name for name in names if f"`{name}`" not in results and not re.fullmatch(derived, name)) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]*)#?([^)"]*)', page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub("['.`]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", ["load_study", "analyze", "cohen_kappa", "plan", "compare"])
def test_docstring_examples_run(name):
    runner, function = doctest.DocTestRunner(), getattr(msa5, name)
    for example in doctest.DocTestFinder().find(function, globs={name: function}):
        runner.run(example)
    assert runner.tries
    assert not runner.failures
