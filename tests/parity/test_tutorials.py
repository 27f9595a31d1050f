"""Short programs in the styles of public tutorials. Only their imports change, and they print the same."""

import re
from pathlib import Path

import pytest

PROGRAMS = sorted(Path(__file__).with_name("tutorials").glob("*.py"))


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_prints_the_same_on_both_libraries(program, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, printed = program.read_text(encoding="utf-8"), {}
    for library in ("tensorlab", "torch"):
        exec(
            re.sub(r"(?m)^(import|from) tensorlab", rf"\1 {library}", source),
            names := {"__name__": "program"},
        )
        assert names["torch"].__name__ == library
        printed[library] = capsys.readouterr().out
    assert printed["tensorlab"].splitlines() == printed["torch"].splitlines() != []
