import doctest
import inspect

import pytest

import tensorlab
from tests.compatibility.library_surface import public_names

# Constants and dtypes are described by their class. These members merely follow a Python protocol.
PROTOCOLS = (
    "Size.__",
    "device.",
    "UntypedStorage.",
    "Generator.",
    "nn.Module.__",
    "optim.Optimizer.__",
    "Tensor.__pos__",
    "Tensor.__reversed__",
)
NAMES = {name: value for name, value in public_names().items() if not inspect.ismodule(value)}


def examples(value):
    return doctest.DocTestParser().get_doctest(
        inspect.getdoc(value) or "", {"torch": tensorlab}, "example", None, None
    )


def test_every_public_name_has_an_example():
    described = {
        name: value for name, value in NAMES.items() if not isinstance(value, float | bool | str | None)
    }
    assert [
        name
        for name, value in described.items()
        if not examples(value).examples and not name.startswith(PROTOCOLS)
    ] == []


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "name",
    {inspect.getdoc(value): name for name, value in NAMES.items() if examples(value).examples}.values(),
)
def test_an_example_prints_what_it_says(name):
    report = []
    assert not doctest.DocTestRunner(verbose=False).run(examples(NAMES[name]), out=report.append).failed, (
        "".join(report)
    )
