"""Which addresses are this machine. A proxy would mean itself by them, and would see the user's words."""

import ipaddress


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified  # servers announce themselves as 0.0.0.0
