"""Stands in for WeasyPrint where there is no Pango, and leaves a sign that a PDF was wanted."""

import os
from pathlib import Path

Path(os.environ["MSA5_PDF_SIGN"]).touch()
raise OSError("There is no Pango under Wine")
