"""All settings in one model."""

from __future__ import annotations

from msa5.settings.header import HEADER_FIELDS, HeaderSettings
from msa5.settings.judging import OUTPUT_FIELDS, STUDY_FIELDS, JudgingSettings
from msa5.settings.plant import PLANT_FIELDS, PlantSettings
from msa5.settings.reading import COLUMN_FIELDS, READING_FIELDS, ReadingSettings

LABELS = {**HEADER_FIELDS, **READING_FIELDS, **COLUMN_FIELDS, **STUDY_FIELDS, **PLANT_FIELDS, **OUTPUT_FIELDS}


class Settings(PlantSettings, JudgingSettings, ReadingSettings, HeaderSettings):
    """What a study is about, how to read it and how to judge it. docs/settings.md explains each."""

    @property
    def written_limits(self) -> list[float | str]:
        """The limits as msa5 writes them into a file; none if they are not set."""
        return ["open" if limit is None else limit for limit in self.limits or ()]

    def as_toml(self, complete: bool = False) -> str:
        """A settings file with all that was stated or, if `complete`, with the defaults too."""
        import tomli_w

        values = {
            key: value
            for key, value in self.model_dump(exclude_unset=not complete).items()
            if value not in (None, "", ())
        }
        if self.limits:
            values["limits"] = self.written_limits
        if self.layout:
            values["layout"] = self.layout.as_setting()
        return tomli_w.dumps(values)
