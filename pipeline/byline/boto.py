"""The way to AWS."""

import os

import boto3
from botocore.loaders import create_loader
from botocore.session import Session

_DESCRIPTIONS = create_loader()


def new_session() -> boto3.Session:
    """Settings and credentials are read anew. The services' descriptions, megabytes of JSON, are not."""
    core = Session()
    # The AWS CLI puts AWS_REGION before every other setting. boto3 does not read it at all.
    session = boto3.Session(botocore_session=core, region_name=os.environ.get("AWS_REGION") or None)
    core.register_component("data_loader", _DESCRIPTIONS)
    return session
