"""Reads a realm from a folder or from git: YAML with positions, the merge, and watching."""

from reconciler.source.base import Source, SourceUnreachable
from reconciler.source.folder import FolderSource, load
from reconciler.source.git import GitSource, load_revision

__all__ = ["FolderSource", "GitSource", "Source", "SourceUnreachable", "load", "load_revision"]
