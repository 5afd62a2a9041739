"""Settings: the one model behind TOML keys, options, Python keywords and the web form."""

from msa5.settings.model import HEADER_FIELDS, Settings

__all__ = ["HEADER_FIELDS", "Settings"]
