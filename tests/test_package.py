import ast
import inspect
import subprocess
import sys

import pytest

import tensorlab
from tests.compatibility.library_surface import public_names
from tools import reference, stubs


def test_importing_the_library_loads_nothing_heavy():
    code = "import sys, tensorlab; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "tensorlab.ops.shapes.views" in loaded
    assert not loaded & {"cupy", "scipy", "IPython", "matplotlib", "torch", "tensorlab.course"}
    assert not loaded & {f"tensorlab.{name}" for name in tensorlab._LOADED_ON_FIRST_USE}


def test_the_stubs_match_the_definitions():
    for path, text in stubs.stubs().items():
        stored, fresh = (ast.dump(ast.parse(each)) for each in (path.read_text(encoding="utf-8"), text))
        assert stored == fresh, "run: python -m tools.stubs"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("torch.zores", "Did you mean 'zeros'"),
        ("torch.form_numpy", "Did you mean 'from_numpy'"),
        ("torch.one_like", "Did you mean 'ones_like'"),
        ("torch.mask_select", "Did you mean 'masked_select'"),
        ("torch.nn.sigmoid", "Did you mean 'Sigmoid'"),
        ("torch.ones(1).unsqeeze", "Did you mean 'unsqueeze'"),
        ("torch.repeat", "write x.repeat"),
        ("torch.complex64", "PyTorch has torch.complex64, but tensorlab"),
        ("torch.nn.LSTM", "PyTorch has torch.nn.LSTM, but tensorlab"),
        ("torch.backends.cudnn", "PyTorch has torch.backends.cudnn, but tensorlab"),
        ("torch.nn.ReLU().compile", "PyTorch has torch.nn.Module.compile, but tensorlab"),
        ("torch.nn.Sequential().share_memory", "PyTorch has torch.nn.Sequential.share_memory, but tensorlab"),
        ("torch.nn.Linear(1, 1).wieght", "Did you mean 'weight'"),
        (
            "torch.optim.SGD([torch.ones(1)]).register_step_pre_hook",
            "PyTorch has torch.optim.Optimizer.register",
        ),
    ],
)
def test_a_missing_name_says_why_and_what_is_near(code, said):
    with pytest.raises(AttributeError, match=said):
        eval(code, {"torch": tensorlab})


@pytest.mark.parametrize(
    "code",
    [
        "torch.ones(1, device='meta')",
        "torch.ones(1, layout=torch.sparse_csr)",
        "torch.tensor(1j)",
        "torch.ones(1) * 1j",
        "torch.eye(2).to_sparse().exp()",
        "torch.eye(2).to_sparse()[0]",
    ],
)
def test_what_only_pytorch_has_is_refused_by_name(code):
    with pytest.raises(NotImplementedError, match="tensorlab"):
        eval(code, {"torch": tensorlab})


def test_tab_completion_offers_only_public_names():
    modules = [tensorlab, *filter(inspect.ismodule, public_names().values())]
    offered = {each: [name for name in dir(each) if name[0] != "_"] for each in modules}
    assert offered == {each: sorted(each.__all__) for each in modules}


def test_the_reference_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run: python -m tools.reference"
