"""The one kind of error that is shown to a person."""


class SaywellError(Exception):
    """Its message says what happened and what to do, and is shown as it is, with no traceback."""


class BadInput(SaywellError):
    """The fault is in the command line, a file that it names, or the settings."""


class AgentError(SaywellError):
    """An agent could not be reached, or its reply did not end well."""
