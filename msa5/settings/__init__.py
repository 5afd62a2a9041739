"""Settings: the one model behind TOML keys, options, Python keywords and the web form."""

from msa5.settings.header import HEADER_FIELDS
from msa5.settings.model import Settings

__all__ = ["HEADER_FIELDS", "Settings"]
