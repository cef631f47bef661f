"""What a store can refuse or fail to do."""

from byline.errors import BylineError


class StoreError(BylineError):
    """The store cannot be read or written."""

    kind = "store"


class UnusableFile(StoreError):
    """One file is damaged, missing, or from a newer release. Other jobs are not affected."""

    kind = "damaged"


class Busy(StoreError):
    """The job is another worker's."""

    kind = "busy"
