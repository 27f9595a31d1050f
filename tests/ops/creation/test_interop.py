import copy
import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure

import tensorlab as torch


@pytest.mark.parametrize("pick", [lambda a: a, lambda a: a.T, lambda a: a[1:, ::2], lambda a: a[1, 2, ...]])
def test_from_numpy_and_numpy_share_memory_whatever_the_strides(pick):
    array = pick(np.arange(12.0).reshape(3, 4))
    tensor = torch.from_numpy(array)
    tensor += 1
    assert tensor.tolist() == array.tolist()
    assert np.shares_memory(tensor.numpy(), array)
    assert np.shares_memory(np.from_dlpack(tensor), array)


def test_a_storage_that_numpy_shares_cannot_be_moved_from_under_it():
    tensor = torch.ones(2)
    tensor.numpy()
    with pytest.raises(RuntimeError, match="not resizable"):
        tensor.resize_(100)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_copies_keep_values_tracking_and_sharing_but_not_the_memory(duplicate, device):
    grid = torch.arange(6.0).view(2, 3)
    originals = [
        grid,
        grid.t(),
        torch.nn.Parameter(torch.ones(2)),
        torch.eye(2).to_sparse(),
        torch.nn.Linear(2, 1),
    ]
    copies = duplicate(originals)
    assert repr(copies) == repr(originals)
    copies[0][0, 1] = 50
    assert (copies[1][1, 0].item(), grid[0, 1].item()) == (50, 1)


def test_matplotlib_plots_tensors():
    axes = Figure().subplots()
    (line,) = axes.plot(torch.arange(3), torch.tensor([0.0, 1.0, 4.0]))
    assert line.get_xydata().tolist() == [[0, 0], [1, 1], [2, 4]]
    assert axes.imshow(torch.eye(2)).get_array().tolist() == [[1, 0], [0, 1]]
