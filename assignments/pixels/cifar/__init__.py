"""Fetches and reads CIFAR-10, collected and labelled by Alex Krizhevsky, Vinod Nair and Geoffrey Hinton."""

from .dataset import Cifar, CifarError, Split
from .fetch import download
from .read import load

__all__ = ["Cifar", "CifarError", "Split", "download", "load"]
