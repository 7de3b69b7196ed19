"""Audit what an upgrade of the NVIDIA Dynamo operator does to DynamoGraphDeployments."""

__version__ = "0.1.0"
