"""NumPy arrays and pandas columns, as operands and as data."""

import numpy as np
import pandas as pd
import pytest
import torch

import tensorlab


def outcome(library, code, **names):
    *steps, last = code.split("; ")
    names |= {"torch": library, "T": library.tensor, "np": np, "pd": pd}
    try:
        exec("\n".join(steps), names)
        return repr(eval(last, names))
    except Exception as error:
        return type(error).__name__


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # PyTorch's own, from NumPy.
@pytest.mark.parametrize("dtypes", [("float32", "float64"), ("int64", "float32"), ("int64", "int32")])
@pytest.mark.parametrize("symbol", ["+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "@"])
@pytest.mark.parametrize("form", ["x {} a", "a {} x", "y = x; y {}= a; y, x", "b = a; b {}= x; b, a"])
def test_an_array_as_an_operand_does_what_it_does_in_pytorch(form, symbol, dtypes):
    code = (
        f"x, a = T([1, 2], dtype=torch.{dtypes[0]}), np.array([3, 4], '{dtypes[1]}'); {form.format(symbol)}"
    )
    assert outcome(tensorlab, code) == outcome(torch, code)


@pytest.mark.parametrize(
    ("code", "values"),
    [("x < a", [True, False]), ("a != x", [True, False]), ("x.requires_grad_() * a", [2, 4])],
)
def test_what_only_pytorch_refuses_still_works_and_warns(code, values):
    with pytest.warns(UserWarning, match=r"In PyTorch.*torch\.tensor\(array\)"):
        assert eval(code, {"x": tensorlab.tensor([1.0, 2.0]), "a": np.full(2, 2.0)}).tolist() == values


COLUMNS = {
    "floats": pd.Series([1.5, 2.0]),
    "narrow": pd.Series([1, 0], dtype="int8"),
    "bools": pd.Series([True, False]),
    "reordered": pd.Series([1, 0], index=[1, 0]),
    "objects": pd.Series([1, 0], dtype=object),
    "nullable": pd.Series([1, 0], dtype="Int64"),
    "categories": pd.Series([1, 0], dtype="category"),
    "lists": pd.Series([[1, 2], [3, 4]]),
    "words": pd.Series(["a", "b"]),
    "empty": pd.Series([], dtype=float),
    "an index": pd.Index([1, 0]),
    "a table": pd.DataFrame({"a": [1, 2]}),
}


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize(
    "code", ["T(c)", "torch.as_tensor(c)", "T(c, dtype=torch.float32)", "torch.Tensor(c)", "T([c, c])"]
)
def test_a_column_is_data_as_in_pytorch(code, name):
    assert outcome(tensorlab, code, c=COLUMNS[name]) == outcome(torch, code, c=COLUMNS[name])


def test_a_column_is_read_in_its_order_whatever_its_labels_and_can_pick_elements():
    assert tensorlab.tensor(pd.Series([3, 4], index=[9, 7])).tolist() == [3, 4]
    assert tensorlab.tensor([5, 6, 7])[pd.Series([1, 2, 3]) > 1].tolist() == [6, 7]
