import io
import pickle
import random
import zipfile
from collections import OrderedDict

import numpy as np
import pytest
import torch
import torch.utils.serialization

import tensorlab
from tests.parity.bridge import DEVICE, DTYPES, name_of, tensors_in
from tests.parity.comparing import difference, sharing
from tests.serialization.test_files import REFUSALS, Trap, mutated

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


OLD = {"_use_new_zipfile_serialization": False}


@pytest.mark.parametrize("weights_only", [True, False])
@pytest.mark.parametrize("protocol", [2, 4])
def test_the_format_before_zip_files_is_read_whole_and_views_still_share(protocol, weights_only):
    file = saved(torch, assortment(torch), pickle_protocol=protocol, **OLD)
    loaded = tensorlab.load(file, weights_only=weights_only)
    assert repr(loaded) == repr(assortment(tensorlab))
    ours, theirs = tensors_in(loaded), tensors_in(assortment(torch))
    assert sharing(theirs, theirs) == sharing(ours, ours)


def test_old_files_can_follow_one_another_and_hold_a_state_dict():
    state = torch.nn.BatchNorm1d(2).state_dict()
    file = io.BytesIO(b"".join(saved(torch, each, **OLD).getvalue() for each in (state, torch.ones(1))))
    assert [repr(tensorlab.load(file)) for _ in range(2)] == [repr(state), "tensor([1.])"]


def test_an_old_file_runs_code_only_when_asked_and_only_once(tmp_path):
    content = saved(torch, [Trap(tmp_path / "made"), np.ones(1), torch.ones(1)], **OLD).getvalue()
    with pytest.raises(pickle.UnpicklingError, match="weights_only=False"):
        tensorlab.load(io.BytesIO(content))
    assert not (tmp_path / "made").exists()
    assert (
        repr(tensorlab.load(io.BytesIO(content), weights_only=False)) == "[None, array([1.]), tensor([1.])]"
    )


def test_a_damaged_old_file_loads_soundly_or_is_refused():
    content, chooser, refused = (
        saved(torch, assortment(torch)["views"], **OLD).getvalue(),
        random.Random(0),
        0,
    )
    for length in range(0, len(content), 7):
        with pytest.raises(REFUSALS):
            tensorlab.load(io.BytesIO(content[:length]))
    for _ in range(500):
        try:
            repr(tensorlab.load(io.BytesIO(mutated(content, chooser))))
        except REFUSALS:
            refused += 1
    assert 200 < refused < 500


def test_a_file_in_the_style_of_python_2_and_a_gpu_is_read():
    """Byte strings, an OrderedDict of pairs, a CUDA storage type, and a storage inside another."""
    head = [0x1950A86A20F9469CFC6C, 1001, {"little_endian": True}]
    description = (
        b"\x80\x02ccollections\nOrderedDict\n]](U\x02\xc3\xa9ctorch._utils\n_rebuild_tensor\n("
        b"(U\x07storagectorch.cuda\nFloatStorage\nU\x017U\x06cuda:0K\x04(U\x018K\x01K\x03ttQ"
        b"K\x01K\x02\x85K\x01\x85tRea\x85R."
    )
    storage = pickle.dumps(["7"], 2) + (4).to_bytes(8, "little") + np.arange(4, dtype="<f4").tobytes()
    content = b"".join(pickle.dumps(each, 2) for each in head) + description + storage
    theirs, ours = (
        each.load(io.BytesIO(content), "cpu", weights_only=each is tensorlab) for each in (torch, tensorlab)
    )
    assert repr(ours) == repr(theirs) and ours["é"].tolist() == [2, 3]


@pytest.mark.parametrize("options", [{}, OLD], ids=["zip", "old"])
@pytest.mark.parametrize("weights_only", [True, False])
def test_a_version_and_the_attributes_of_a_tensor_are_read(weights_only, options):
    plain, parameter = torch.ones(1), torch.nn.Parameter(torch.ones(1))
    plain.label = parameter.label = "weights"
    file = saved(torch, [torch.__version__, plain, parameter], **options)
    version, plain, parameter = tensorlab.load(file, weights_only=weights_only)
    assert (version, plain.label, parameter.label) == (str(torch.__version__), "weights", "weights")
    assert (type(plain), type(parameter)) == (tensorlab.Tensor, tensorlab.nn.Parameter)


def test_an_attribute_cannot_replace_a_part_of_the_tensor():
    tensor = torch.ones(1)
    tensor._shape = (99,)
    with pytest.raises(RuntimeError, match="cannot be given the attribute '_shape'"):
        tensorlab.load(saved(torch, tensor))


def test_a_file_without_checksums_is_read():
    with torch.utils.serialization.config.patch("save.compute_crc32", False):
        file = saved(torch, torch.ones(2))
    assert {entry.CRC for entry in zipfile.ZipFile(file).infolist()} == {0}
    assert tensorlab.load(io.BytesIO(file.getvalue())).tolist() == [1, 1]


def test_our_records_are_aligned_so_that_pytorch_can_map_them(tmp_path):
    tensorlab.save(
        [tensorlab.arange(1, size + 1).to(tensorlab.int8) for size in range(1, 70)], tmp_path / "a.pt"
    )
    mapped = torch.load(tmp_path / "a.pt", mmap=True)
    assert {each.data_ptr() % 64 for each in mapped} == {0}
    assert [each[-1].item() for each in mapped] == list(range(1, 70))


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
