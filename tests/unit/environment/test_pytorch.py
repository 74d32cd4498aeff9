"""What changes when an assignment lists PyTorch."""

import pytest

from fenshu.course.settings import read_settings


@pytest.mark.parametrize(
    ("lines", "memory_mb"),
    [
        ('packages = ["Torch>=2"]', 300),
        ('notebook_packages = ["torchvision"]\nlimits = { seconds = 9 }', 300),
        ('packages = ["torch"]\nlimits = { memory_mb = 400 }', 400),
        ('packages = ["torch-free"]', 400),
    ],
)
def test_the_default_memory_leaves_room_for_pytorch(tmp_path, lines, memory_mb):
    (tmp_path / "assignment.toml").write_text(f'title = "Lab"\n{lines}')
    assert read_settings(tmp_path / "assignment.toml").limits.memory_mb == memory_mb
