"""What a store can refuse or fail to do."""

from byline.errors import BylineError


class StoreError(BylineError):
    """The store cannot be read or written, or holds a file that this release cannot use."""

    kind = "store"


class Busy(StoreError):
    """The job is another worker's."""

    kind = "busy"
