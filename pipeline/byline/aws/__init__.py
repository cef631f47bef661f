"""byline on AWS: the Lambda function, and the client of a deployed stack. docs/aws.md is the manual."""

from byline.aws.function import handler

__all__ = ["handler"]
