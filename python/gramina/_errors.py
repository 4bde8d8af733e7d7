"""The exceptions. A file that cannot be read or written raises the usual `OSError`."""


class GraminaError(ValueError):
    """The base of the others."""


class UsageError(GraminaError):
    """The options contradict each other or are out of range."""


class DataError(GraminaError):
    """The strings are malformed, or do not suit the job."""


class ModelError(GraminaError):
    """A model is malformed, or does not suit the job."""


class LimitError(GraminaError):
    """The job is larger than a stated limit."""
