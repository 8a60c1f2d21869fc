"""Whose certificates are trusted, the same on every connection."""

import os
import ssl
from functools import cache


def trusted() -> ssl.SSLContext:
    """Those in SSL_CERT_FILE or SSL_CERT_DIR, or else the system's and certifi's."""
    return _context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache  # reading them holds up the event loop
def _context(file: str | None, folder: str | None) -> ssl.SSLContext:
    import certifi
    import httpx2

    context = httpx2.create_ssl_context()  # on Windows and macOS, it has the system do the checking
    if not (file or folder):
        context.load_verify_locations(certifi.where())
    return context
