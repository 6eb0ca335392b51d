"""A link in the three forms that Share offers: an address, a QR code and an embed snippet."""

import ipaddress
from urllib.parse import urlsplit

import segno

from likelihood.dashboard import text
from likelihood.dashboard.sharing import document
from likelihood.dashboard.sharing.document import PARAMETER, Document
from likelihood.dashboard.state import State

MAX_QR = 1200
"""Characters. A phone cannot read a denser code off a projector."""


def link(page_address: str, state: State) -> str | None:
    """The address of this state on a page, with the user's own data; None if they do not fit."""
    if state == State():
        return page_address
    packed = document.to_link(Document(state))
    return packed and f"{page_address}?{PARAMETER}={packed}"


def qr_code(address: str) -> str | None:
    """An SVG data URI, black on white in either theme."""
    if len(address) > MAX_QR:
        return None
    code = segno.make_qr(address, error="L")
    return str(code.svg_data_uri(light="white", omitsize=True))


def embed(address: str) -> str:
    source = text.html(f"{address}{'&' if '?' in address else '?'}embed=true")
    return (
        f'<iframe src="{source}" title="Likelihood Explorer" '
        'style="width: 100%; height: 760px; border: 0"></iframe>'
    )


def is_local(address: str) -> bool:
    """Whether the address means another machine to everyone else."""
    host = urlsplit(address).hostname or ""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host.split(".")[-1] == "localhost"
    return number.is_loopback or number.is_unspecified
