"""Zips whose bytes depend only on what they hold."""

from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def add_file(archive: ZipFile, name: str, data: bytes) -> None:
    info = ZipInfo(name, (2020, 1, 1, 0, 0, 0))
    info.create_system = 3
    info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
    archive.writestr(info, data, ZIP_DEFLATED)
