"""What an instructor is told on a machine that has no sandbox."""

import pytest

from fenshu.sandbox.host.remedies import refusal, system_of


@pytest.mark.parametrize(
    ("machine", "remedy"),
    [
        (("Darwin", "24.0", "", False), "Docker Desktop"),
        (("Windows", "11", "", False), "WSL 2"),
        (("Linux", "5.15-microsoft-standard-WSL2", "ubuntu debian", False), "outside /mnt/c"),
        (("Linux", "4.18", "rocky rhel centos", False), "dnf install podman"),
        (("Linux", "5.4", "ubuntu debian", False), "apt install docker.io"),
        (("Linux", "6.10-linuxkit", "debian", True), "on the host"),
    ],
)
def test_a_refusal_names_the_remedy_for_the_system(machine, remedy):
    said = refusal("Landlock is not available", system_of(*machine))
    assert remedy in said and "--container" in said
