"""Where the site can be reached, for the links that commands print."""

from django.conf import settings

DEFAULT_PORT = 8000
_LAST_SERVED = settings.PDEP_HOME / "address"


def remember(address: str) -> None:
    _LAST_SERVED.write_text(address)


def site_address() -> str:
    served = _LAST_SERVED.read_text() if _LAST_SERVED.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
    return settings.PDEP_URL or served


def sign_in_address(secret: str) -> str:
    # Not `reverse`, which would load every page to print one line.
    return f"{site_address()}/sign-in/{secret}/"
