"""Signing a PDF with a PKCS#12 key, and reading signatures. Both need pyHanko, the `sign` extra."""

from __future__ import annotations

import datetime as dt
import importlib.util
import io
import logging
import warnings
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from msa5.files import read_bytes
from msa5.text.errors import InputError, OutputError
from msa5.text.messages import msg

NOT_INSTALLED = msg('Signatures need pyHanko. Install msa5 with its extra: pip install ".[sign]"')


@dataclass(frozen=True)
class SigningKey:
    """The content of a PKCS#12 file, and its password."""

    content: bytes = field(repr=False)
    password: str = field(default="", repr=False)

    @classmethod
    def from_file(cls, path: Path, password: str) -> SigningKey:
        try:
            key = cls(read_bytes(path), password)
            if (end := key.signer().signing_cert.not_valid_after) < dt.datetime.now(dt.UTC):
                raise InputError(msg("The certificate expired on {date}, so readers would reject it.", date=end.date()))
        except InputError as error:
            error.name_file(path.name)
            raise
        return key

    def signer(self) -> Any:
        if not is_installed():
            raise OutputError(NOT_INSTALLED)
        _load()
        from pyhanko.sign import signers

        try:
            return signers.SimpleSigner.load_pkcs12_data(
                self.content, other_certs=[], passphrase=self.password.encode() or None
            )
        except (ValueError, TypeError, AttributeError):
            raise InputError(
                msg("The password is wrong, or this is not a PKCS#12 file with a key and its certificate.")
            ) from None

    def sign(self, pdf: bytes) -> bytes:
        """An invisible PAdES signature, which keeps the file PDF/A. No time server is asked."""
        signer = self.signer()
        from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
        from pyhanko.sign import fields, signers

        about = signers.PdfSignatureMetadata(field_name="Signature", subfilter=fields.SigSeedSubFilter.PADES)
        signed: Any = signers.sign_pdf(IncrementalPdfFileWriter(io.BytesIO(pdf)), about, signer)
        return bytes(signed.getvalue())


@dataclass(frozen=True)
class Signature:
    signer: str
    fingerprint: str
    intact: bool
    """It matches the bytes that it signed, and the pages and attachments have not changed since."""


def is_installed() -> bool:
    return importlib.util.find_spec("pyhanko") is not None


@cache
def _load() -> None:
    """pyHanko warns of deprecations as it loads, and logs an untrusted certificate with a traceback."""
    with warnings.catch_warnings(action="ignore"):
        importlib.import_module("pyhanko.sign.validation")
    for name in ("pyhanko", "pyhanko_certvalidator"):
        logging.getLogger(name).addHandler(logging.NullHandler())


def read_signatures(pdf: bytes) -> list[Signature]:
    """Whether the signer is who the certificate says is not judged: that needs the reader's own trust list."""
    _load()
    from pyhanko.pdf_utils.reader import PdfFileReader
    from pyhanko.sign.validation import SignatureCoverageLevel, validate_pdf_signature
    from pyhanko_certvalidator import ValidationContext

    from msa5.archive.revisions import have_same_content  # Signing alone does not need pypdf.

    found = []
    reader = PdfFileReader(io.BytesIO(pdf), strict=False)
    if reader.encrypted:
        reader.decrypt("")  # A file that is only locked against editing has this password.
    for signature in reader.embedded_regular_signatures:
        # pyHanko's own comparison of revisions forbids bookmarks, and takes many seconds on a tagged PDF.
        context = ValidationContext(trust_roots=[], allow_fetching=False)
        status = validate_pdf_signature(signature, context, skip_diff=True)
        is_whole = status.coverage in (SignatureCoverageLevel.ENTIRE_REVISION, SignatureCoverageLevel.ENTIRE_FILE)
        start, length = list(signature.byte_range)[-2:]
        unchanged = is_whole and have_same_content(pdf[: start + length], pdf)
        certificate = status.signing_cert
        found.append(
            Signature(
                certificate.subject.human_friendly,
                certificate.sha256.hex(),
                status.intact and status.valid and unchanged,
            )
        )
    return found
