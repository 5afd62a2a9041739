import os
import shutil

import pytest
from hypothesis import settings
from plants import write_plant

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def program(*names):
    """A program that some tests need. Without it they are skipped, except in CI, where that is a failure."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("MSA5_ALL_TESTS") else pytest.skip)(f"{names[0]} is not installed")
    return found


@pytest.fixture
def plant(tmp_path):
    return write_plant(tmp_path / "plant")


@pytest.fixture(scope="session")
def chromium():
    return program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def verapdf():
    return program("verapdf")


@pytest.fixture(scope="session")
def soffice():
    return program("soffice", "libreoffice")


@pytest.fixture(scope="session")
def signing_key(tmp_path_factory):
    return key_file(tmp_path_factory, days_left=30)


@pytest.fixture
def expired_key(tmp_path_factory):
    return key_file(tmp_path_factory, days_left=-1)


def key_file(tmp_path_factory, days_left):
    """A PKCS#12 file with a self-signed certificate, and its password."""
    import datetime as dt

    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import pkcs12

    key, now = rsa.generate_private_key(65537, 2048), dt.datetime.now(dt.UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Test signer")])
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - dt.timedelta(9), now + dt.timedelta(days_left)
    )
    encryption = serialization.BestAvailableEncryption(b"secret")
    path = tmp_path_factory.mktemp("key") / "key.p12"
    path.write_bytes(
        pkcs12.serialize_key_and_certificates(b"k", key, builder.sign(key, hashes.SHA256()), None, encryption)
    )
    return path, "secret"
