"""Whether a server turned a request away only for now, and how long it asks us to wait."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from saywell.agent.http.endpoint import BadResponse
from saywell.app.system.network.failures import OVERLOADED
from saywell.app.system.text import SEARCHED_CHARS

# A 429 that no wait mends: the account is empty, or the request alone is over a minute's allowance.
_LASTING = re.compile(
    r"insufficient[ _](quota|balance)|billing_|spend_limit|request too large", re.IGNORECASE
)


def is_busy(answer: BadResponse) -> bool:
    """Only these two statuses prove that the request was not taken. After a 500 or a 503 it may have been."""
    return (
        answer.status in (HTTPStatus.TOO_MANY_REQUESTS, OVERLOADED)
        and answer.headers.get("x-should-retry") != "false"
        and not _LASTING.search(answer.body[:SEARCHED_CHARS])
    )


def retry_after(headers: Mapping[str, str]) -> float:
    """In seconds, or 0. The header holds a number or a date, and OpenAI has one in milliseconds too."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := float(headers[name]) / per_second) < math.inf:
                return seconds
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0
