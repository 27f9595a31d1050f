import ast
import importlib.util
import inspect
import subprocess
import sys
import traceback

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
        ("torch.nn.ReLU().compile", "PyTorch has torch.nn.Module.compile, but tensorlab"),
        ("torch.nn.Sequential().share_memory", "PyTorch has torch.nn.Sequential.share_memory, but tensorlab"),
        ("torch.backends.mkl", "PyTorch has torch.backends.mkl, but tensorlab"),
        ("torch.arccos", "Use 'acos', which does the same"),
        ("torch.ones(1).negative_", "Use 'neg_', which does the same"),
        ("torch.array", "NumPy's name. Use 'tensor'"),
        ("torch.ones(1).require_grad_", "Did you mean 'requires_grad_'"),
        ("torch.distributions.Normal(0, 1).log_porb", "Did you mean 'log_prob'"),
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


@pytest.mark.parametrize(
    "code",
    [
        *("torch.sinc", "torch.acosh", "torch.linalg.eig", "torch.ones(1).cummax", "torch.nn.Conv3d"),
        *("torch.nn.Conv3D", "torch.linalg.pinvv", "torch.average", "torch.shirt_size", "torch.ones(1).len"),
    ],
)
def test_a_name_that_does_another_job_is_not_suggested(code):
    with pytest.raises(AttributeError) as caught:
        eval(code, {"torch": tensorlab})
    shown = "".join(traceback.format_exception_only(caught.value))
    assert "Did you mean" not in shown and "Use '" not in shown


@pytest.mark.parametrize(
    ("code", "kind", "said"),
    [
        ("from tensorlab import compile", ImportError, "PyTorch has torch.compile, but tensorlab"),
        (
            "from tensorlab.nn import LSTM",
            ImportError,
            "cannot import name 'LSTM'.*PyTorch has torch.nn.LSTM",
        ),
        ("from tensorlab.nn import Liner", ImportError, "Did you mean 'Linear'"),
        ("from tensorlab.linalg import qr", ImportError, "PyTorch has torch.linalg.qr"),
        ("from tensorlab.autograd.functional import hvp", ImportError, "PyTorch has"),
        (
            "import tensorlab.fft",
            ModuleNotFoundError,
            "No module named 'tensorlab.fft'.*PyTorch has torch.fft",
        ),
        ("from tensorlab.distributions.beta import Beta", ModuleNotFoundError, "PyTorch has"),
        ("import tensorlab.nn.functionl as F", ModuleNotFoundError, "Did you mean 'functional'"),
        ("import tensorlab.nn.Linear", ModuleNotFoundError, "Write: from tensorlab.nn import Linear"),
    ],
)
def test_a_failed_import_says_why(code, kind, said):
    with pytest.raises(ImportError, match=f"(?s){said}") as caught:
        exec(code, {})
    assert caught.type is kind


def test_asking_whether_a_module_exists_is_no_error():
    assert importlib.util.find_spec("tensorlab.fft") is None


def test_the_version_compares_as_a_version(tmp_path):
    version = type(tensorlab.__version__)("1.10.0")
    assert version > "1.9" and version >= (1, 9, 2) and version < (2,) and version <= "1.10"
    assert version == (1, 10) and not version != "1.10" and version != "unknown" and version != None  # noqa: E711, SIM202
    assert {"1.10.0": True}[version]
    tensorlab.save({"made by": tensorlab.__version__}, tmp_path / "notes.pt")
    assert tensorlab.load(tmp_path / "notes.pt") == {"made by": tensorlab._version.__version__}


def test_tab_completion_offers_only_public_names():
    modules = [tensorlab, *filter(inspect.ismodule, public_names().values())]
    offered = {each: [name for name in dir(each) if name[0] != "_"] for each in modules}
    assert offered == {each: sorted(each.__all__) for each in modules}


def test_the_reference_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run: python -m tools.reference"
