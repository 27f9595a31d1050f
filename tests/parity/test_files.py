import io
import pickle
from collections import OrderedDict

import pytest
import torch

import tensorlab
from tests.parity.bridge import DEVICE, DTYPES, name_of, tensors_in
from tests.parity.comparing import difference, sharing

BOTH_WAYS = pytest.mark.parametrize(
    ("writer", "reader"), [(torch, tensorlab), (tensorlab, torch)], ids=["in", "out"]
)


def assortment(library):
    grid = library.arange(12.0, device=DEVICE).view(3, 4)
    return {
        "dtypes": [library.arange(5).to(getattr(library, name_of(each))) for each in DTYPES],
        "views": (grid, grid.t(), grid[1:, ::2], grid[0].expand(2, 4), grid[2, 3]),
        "odd": OrderedDict(empty=library.zeros(0, 3), tracked=library.ones(2, requires_grad=True)),
        "parameter": library.nn.Parameter(library.ones(2)),
        "sparse": library.eye(2).to_sparse(),
        "plain": [
            1,
            2.5,
            "文字",
            None,
            True,
            b"\xff",
            {3},
            library.Size([2]),
            library.int8,
            library.device("cpu"),
        ],
    }


def saved(library, value, **options):
    buffer = io.BytesIO()
    library.save(value, buffer, **options)
    buffer.seek(0)
    return buffer


@BOTH_WAYS
@pytest.mark.parametrize("through", ["path", "buffer"])
def test_everything_crosses_whole_and_views_still_share(writer, reader, through, tmp_path):
    writer.save(assortment(writer), tmp_path / "重み.pt")
    loaded = reader.load(tmp_path / "重み.pt" if through == "path" else saved(writer, assortment(writer)))
    assert repr(loaded) == repr(assortment(reader))
    theirs, ours = (
        tensors_in(loaded if library is reader else assortment(library)) for library in (torch, tensorlab)
    )
    assert difference(theirs, ours) is None
    assert sharing(theirs, theirs) == sharing(ours, ours)


@BOTH_WAYS
def test_a_model_and_its_optimiser_carry_on_in_the_other_library(writer, reader):
    def train(library, checkpoint=None):
        model = library.nn.Sequential(library.nn.Linear(3, 2), library.nn.Tanh())
        optimiser = library.optim.Adam(model.parameters(), lr=0.1)
        if checkpoint:
            model.load_state_dict(checkpoint["model"])
            optimiser.load_state_dict(checkpoint["optimiser"])
        model(library.ones(3)).square().sum().backward()
        optimiser.step()
        return {"model": model.state_dict(), "optimiser": optimiser.state_dict()}

    content = saved(writer, train(writer)).getvalue()
    theirs, ours = (
        train(library, library.load(io.BytesIO(content)))["model"] for library in (torch, tensorlab)
    )
    assert difference(list(theirs.items()), list(ours.items())) is None


@pytest.mark.parametrize(
    "map_location",
    ["cpu", "device", {"cuda:0": "cpu"}, lambda storage, location: storage],
    ids=lambda each: type(each).__name__,
)
def test_pytorch_reads_a_gpu_file_of_ours_onto_the_cpu(cuda, map_location):
    content = saved(tensorlab, tensorlab.arange(3, device=cuda)).getvalue()
    theirs, ours = (
        library.load(io.BytesIO(content), library.device("cpu") if map_location == "device" else map_location)
        for library in (torch, tensorlab)
    )
    assert repr(theirs) == repr(ours) == "tensor([0, 1, 2])"


def test_the_format_before_zip_files_is_refused_by_name():
    with pytest.raises(RuntimeError, match=r"PyTorch before 1\.6"):
        tensorlab.load(saved(torch, torch.ones(2), _use_new_zipfile_serialization=False))


@pytest.mark.parametrize(
    "value", [torch.ones(1, dtype=torch.complex64), torch.nn.Linear(1, 1)], ids=["complex", "model"]
)
def test_what_tensorlab_lacks_is_named(value):
    with pytest.raises(pickle.UnpicklingError, match=r"needs torch\..*which tensorlab lacks"):
        tensorlab.load(saved(torch, value))


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_every_pickle_protocol_is_read(protocol):
    assert repr(tensorlab.load(saved(torch, assortment(torch), pickle_protocol=protocol))) == repr(
        assortment(tensorlab)
    )


def test_dlpack_shares_memory_both_ways():
    ours, theirs = tensorlab.zeros(2), torch.zeros(2)
    torch.from_dlpack(ours)[0] = tensorlab.from_dlpack(theirs)[1] = 7
    assert (ours.tolist(), theirs.tolist()) == ([7, 0], [0, 7])


@pytest.mark.parametrize(
    "code",
    ["a + b", "b + a", "a @ b", "lab.cat([a, b])", "lab.sum(b)", "a.mul(b)", "a[b.long()]", "lab.tensor(b)"],
)
def test_a_pytorch_tensor_as_an_operand_names_both_libraries(code):
    with pytest.raises(TypeError, match="That is a PyTorch object, and this is tensorlab"):
        eval(code, {"lab": tensorlab, "a": tensorlab.ones(2), "b": torch.ones(2)})
