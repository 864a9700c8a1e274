import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")
from support import ROOT  # noqa: E402


@pytest.fixture(autouse=True)
def in_copy_of_examples(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for file in [*ROOT.glob("scenarios/python/*.*"), *ROOT.glob("scenarios/csharp/*.toml")]:
        shutil.copy(file, tmp_path)
    monkeypatch.chdir(tmp_path)
