"""The two ways in which a job ends early."""


class InputError(ValueError):
    """Input that Panelsmith refuses. The message names the cause, the place and the remedy."""


class Cancelled(Exception):
    """The user stopped the job."""
