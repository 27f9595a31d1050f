"""What earlier versions promised and wrote still holds. Never rewrite a version's folder: add another."""

import pickle
import runpy
from pathlib import Path

import pytest

import tensorlab as torch
from tests.compatibility import library_surface

FIRST = Path(__file__).with_name("library-1.0.0")
PROGRAM = runpy.run_path(str(FIRST / "program.py"))


def recorded(name):
    return (FIRST / name).read_text(encoding="utf-8").removesuffix("\n")


def test_no_public_name_or_parameter_has_gone():
    assert sorted(library_surface.recorded() - library_surface.facts()) == []


def test_every_public_name_is_recorded():
    assert not library_surface.facts() - library_surface.recorded(), (
        "run: python -m tests.compatibility.library_surface"
    )


def test_a_pt_file_from_the_first_release_opens_whole():
    loaded = torch.load(FIRST / "weights.pt")
    assert loaded["grid"].tolist() == [[0, 1, 2], [3, 4, 5]]
    assert loaded["column"].data_ptr() == loaded["grid"][0, 1].data_ptr()
    assert (
        repr(loaded["others"])
        == "[tensor([True]), tensor([0.5000], dtype=torch.bfloat16), torch.Size([2]), 'é']"
    )
    assert loaded["sparse"].to_dense().equal(torch.eye(2))
    assert isinstance(loaded["weight"], torch.nn.Parameter)


@pytest.mark.parametrize(
    "load",
    [
        lambda: pickle.loads((FIRST / "objects.pickle").read_bytes()),
        lambda: torch.load(FIRST / "objects.pt", weights_only=False),
    ],
    ids=["its pickle", "its .pt file"],
)
def test_objects_of_the_first_release_open_and_go_on_working(load):
    assert "\n".join(PROGRAM["described"](load())) == recorded("objects.txt")


def test_the_same_objects_pickled_now_differ_only_in_the_optimiser_settings_that_pytorch_prints_too():
    now = "\n".join(PROGRAM["described"](pickle.loads(pickle.dumps(PROGRAM["objects"]()))))
    all_settings = "differentiable: False|foreach: None|fused: None|lr: 0.001|maximize: False"
    assert now == recorded("objects.txt").replace("lr: 0.001", all_settings.replace("|", "\n    "))


def test_a_function_or_class_that_the_first_release_pickled_is_todays():
    then, now = pickle.loads((FIRST / "functions.pickle").read_bytes()), PROGRAM["functions"]()
    assert len(then) > 250
    assert [name for name in then if then[name] is not now[name]] == []


def test_calls_give_what_they_gave_in_the_first_release():
    assert "\n".join(PROGRAM["outcomes"]()) == recorded("outcomes.txt")
