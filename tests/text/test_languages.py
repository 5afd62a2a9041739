import html
import re
import string

import pytest
from helpers import SAMPLE_STUDIES, analysed, report_html
from messages import catalogue, marked

from msa5.text.messages import LANGUAGES, Language

OTHERS = sorted(set(LANGUAGES) - {"en"})


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


@pytest.mark.parametrize("code", OTHERS)
def test_every_text_is_translated_with_the_same_fields(code):
    translations = catalogue(code)
    assert [text for text in marked() if not translations.get(text)] == []
    assert sorted(set(translations) - set(marked())) == []
    assert [text for text, translated in translations.items() if fields(text) != fields(translated)] == []


@pytest.mark.parametrize("path", SAMPLE_STUDIES, ids=lambda path: path.stem)
def test_no_text_escapes_translation(path, monkeypatch):
    """With every message blanked, what is left of a report must be the user's own words, names and symbols."""
    result = analysed(path, language="de")
    monkeypatch.setattr(Language, "vformat", lambda *_: "")
    text = html.unescape(re.sub(r"<[^>]*>", " ", report_html(result).split("<body>")[1]))
    study = result.study
    names = [*getattr(study, "categories", ()), *getattr(study, "appraisers", ()), *study.parts]
    own = " ".join([str(dict(study.settings)), *names, study.source.name, study.source.sha256])
    assert {word for word in re.findall(r"[^\W\d]{4,}", text) if word not in own} <= {
        "Brennan",
        "Prediger",
    }


def test_german_has_decimal_commas_and_dotted_dates():
    text = report_html(analysed(SAMPLE_STUDIES[-1], language="de"))
    text = re.sub(r"<[^>]*>|statsmodels [\d.]+|msa5 [\d.]+", " ", text.split("<body>")[1])
    assert "17.11.2026" in text
    assert re.findall(r"\d\.\d+", text.replace("17.11.2026", "")) == []
    assert "7,4\xa0%" in text
