"""The way to AWS."""

import boto3
from botocore.loaders import create_loader
from botocore.session import Session

_DESCRIPTIONS = create_loader()


def new_session() -> boto3.Session:
    """Settings and credentials are read anew. The services' descriptions, megabytes of JSON, are not."""
    core = Session()
    session = boto3.Session(botocore_session=core)
    core.register_component("data_loader", _DESCRIPTIONS)
    return session
