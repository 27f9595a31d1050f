"""Answers to the sample exercises, and the verdict that each must get on either library."""

import itertools
import textwrap
from pathlib import Path

import pytest

from tensorlab.course.checking.checker import checker_for
from tensorlab.course.pictures.verdicts import verdict_text
from tensorlab.course.records.catalog import Catalog
from tests.course.exercise_checks import assert_is_drawn, run

SAMPLE_FILE = Path(__file__).with_name("sample_exercises.py")
SAMPLES = Catalog([SAMPLE_FILE]).own[0].exercises
LOOP = "allows no loops"
CENTERED = "x - x.mean(1, keepdim=True)"
TABLE = {
    "sample_center": [
        (f"return {CENTERED}", "passed", ""),
        ("return (x.T - x.sum(1) / len(x.T)).T", "passed", ""),
        ("return x - torch.einsum('ij->i', x)[:, None] / x.size(1)", "passed", ""),
        ("return x - einops.reduce(x, '(r a b) (c d e) -> r 1', 'mean', a=1, b=1, d=1, e=1)", "passed", ""),
        ("return x - torch.stack([einops.reduce(row, 'c -> 1', 'mean') for row in x])", "failed", LOOP),
        ("return (x.double() - x.double().mean(1, True)).float()", "passed", ""),
        ("y = x.clone(); y -= y.mean(-1).unsqueeze(-1); return y", "passed", ""),
        (f"for size in x.shape: print(size)\nreturn {CENTERED}", "passed", ""),
        (f"print(x); return {CENTERED}", "passed", ""),
        (f"return torch.no_grad()(lambda: {CENTERED})()", "passed", ""),
        (f"print(x.tolist(), f'{{x.numpy()}}'); return {CENTERED}", "passed", ""),
        (
            f"rows = x.tolist()\nfor row in rows: print([round(v) for v in row])\nreturn {CENTERED}",
            "passed",
            "",
        ),
        (f"with torch.device(x.device): return {CENTERED}", "passed", ""),
        (f"torch.set_printoptions(precision=2); return {CENTERED}", "passed", ""),
        ("m = x.mean(1).tolist(); print(m); return x - torch.tensor(m)[:, None]", "failed", LOOP),
        ("print(x); return x - torch.tensor(x.mean(1).tolist())[:, None]", "failed", LOOP),
        ("y = x.clone()\nprint([row.sub_(row.mean()) for row in y])\nreturn y", "failed", LOOP),
        (f"torch.set_grad_enabled(False); return {CENTERED}", "failed", "left tracking switched off"),
        (f"torch.set_default_dtype(torch.float64); return {CENTERED}", "failed", "default dtype changed"),
        ("return x - x.clamp(min=-100).mean(1, True)", "failed", "the values are large and negative"),
        (f"return {CENTERED} + 1e-5", "failed", "the values are close to 0"),
        ("return x - x.sum(1, True) / (x != 0).sum(1, True)", "failed", "is wrong in"),
        ("return x - x[:, :10].mean(1, True)", "failed", "the sizes are larger"),
        ("y = x.double(); y -= y.mean(1, True); return y.float()", "failed", "the input is float64"),
        ("return None", "failed", "Is a `return` missing?"),
        (f"return ({CENTERED}).tolist()", "failed", "is a list of"),
        (f"return ({CENTERED}).numpy()", "failed", "is a NumPy array"),
        ("return 3.5", "failed", "is a Python float"),
        ("return x.sum()", "failed", "has shape []"),
        ("return x.mean", "failed", "parentheses missing"),
        ("return (row for row in x)", "failed", "generator"),
        ("return torch.zeros(1).expand(10**5, 10**5)", "failed", "far too large"),
        ("return [x] * 2000", "failed", "is a list of 2000"),
        ("return torch.empty(10**9, 0)", "failed", "has shape"),
        ("loop = []; loop.append(loop); return loop", "failed", "is a list"),
        ("return type('Yes', (), {'__eq__': lambda *_: True})()", "failed", "object of type Yes"),
        (f"return ({CENTERED}).double()", "failed", "dtype float64"),
        (f"return ({CENTERED}) * float('nan')", "failed", "nan"),
        (f"return ({CENTERED}) + 0.002", "failed", "is wrong in"),
        (f"return ({CENTERED}).squeeze()", "failed", "a size is 1"),
        ("return x - x.mean(0)", "failed", "That centres the columns."),
        ("return x - x.sum(0) / len(x)", "failed", "That centres the columns."),
        ("return x - x.mean(1)", "error", "your line `return x - x.mean(1)`"),
        (f"return x - x.mean(1) if x.shape[0] == x.shape[1] else {CENTERED}", "failed", "sizes are equal"),
        ("return torch.tensor([[0, 1, -1], [-7 / 3, -1 / 3, 8 / 3]])", "failed", "Your result"),
        ("x -= x.mean(1, keepdim=True); return x", "failed", "changed its input `x`"),
        ("return x.view(-1).view(x.shape) - x.mean(1, True)", "error", "not contiguous"),
        ("raise SystemExit", "error", "SystemExit"),
        ("return input()", "error", "Nobody can type"),
        ("return sample_center(x)", "error", "RecursionError"),
        ("return torch.stack([row - row.mean() for row in x])", "failed", LOOP),
        ("return x - torch.stack(list(map(torch.mean, x)))[:, None]", "failed", LOOP),
        ("return x - (sum(x.T) / x.shape[1])[:, None]", "failed", LOOP),
        ("return x - (sum(x.unbind(1)) / x.shape[1])[:, None]", "failed", LOOP),
        ("return x - torch.tensor(np.mean(x.tolist(), 1)).float()[:, None]", "failed", LOOP),
        ("return x - torch.from_numpy(x.numpy().mean(1))[:, None]", "failed", LOOP),
        ("return x - torch.from_numpy(np.asarray(x).mean(1))[:, None]", "failed", LOOP),
        (
            "def f(r): return r if not len(r) else torch.cat([r[:1] - r[0].mean(), f(r[1:])])\nreturn f(x)",
            "failed",
            LOOP,
        ),
        ("y, i = x.clone(), 0\nwhile i < len(x): y[i] -= x[i].mean(); i += 1\nreturn y", "failed", LOOP),
    ],
    "sample_shapes": [
        ("return {'fits': [4, 3], 'clashes': 'RuntimeError'}", "passed", ""),
        ("return dict(clashes=RuntimeError, fits=torch.Size((4, 3)))", "passed", ""),
        ("return {'fits': (4, 3), 'clashes': (4, 3)}", "failed", "line up from the right"),
        ("return {'fits': 'torch.Size([4, 3])', 'clashes': 'runtimeerror'}", "passed", ""),
        ("return {'fits': '(4, 3)', 'clashes': RuntimeError}", "passed", ""),
        ("return {'fits': [4, 3], 'clashes': ...}", "failed", "for 'clashes' is not filled in yet"),
        ("return {'fits': [4, ...], 'clashes': ...}", "failed", "'fits' and 'clashes' are not filled in"),
        (
            "return {'fits': [7], 'clashes': ...}",
            "failed",
            "and see.\nYour prediction for 'clashes' is not filled",
        ),
        ("return ...", "failed", "still has `...` in it"),
        (
            "return {'fits': [7], 'clashes': [4, 3]}",
            "failed",
            "right.\nYour predictions for 'fits' and 'clashes' are",
        ),
        (
            "return {'fits': RuntimeError, 'clashes': [4, 3]}",
            "failed",
            "right.\nFor 'fits': A size of 1 stretches.",
        ),
        ("return {'fits': [7], 'clashes': [7]}", "failed", "not right yet\nYour predictions"),
        ("return [4, 3]", "failed", "Return a dict"),
        ("return {'fits': torch.ones(4, 3).shape, 'clashes': 'RuntimeError'}", "failed", "write down"),
    ],
    "sample_errors": [
        ("return predicted.squeeze(1) - target", "passed", ""),
        ("return predicted - target", "failed", "has shape"),
    ],
    "sample_strides": [
        ("return list(torch.empty(shape).stride())", "passed", ""),
        ("return shape[::-1]", "failed", "should be"),
    ],
    "sample_flip": [
        ("return x.t()", "passed", ""),
        ("return einops.rearrange(x, 'r c -> c r')", "passed", ""),
        ("return einops.einsum(x, 'r c -> c r')", "failed", "You used `einsum`."),
        ("return torch.permute(x, (1, 0))", "passed", ""),
        ("return x.swapaxes(0, 1)[...]", "passed", ""),
        ("with torch.device('cpu'): return x.t()", "passed", ""),
        ("print(x.sum()); assert (x == x).all(); return x.t()", "passed", ""),
        ("return x.reshape(x.shape[1], x.shape[0])", "failed", "is wrong in"),
        ("return x.t().contiguous()", "failed", "it is a copy"),
        ("return x.t().mul_(1)", "failed", "You used `mul`"),
        ("y = x.t(); y *= 1; return y", "failed", "You used `mul`"),
    ],
    "sample_scale_in_place": [
        ("return x.mul_(factor)", "passed", ""),
        ("return x * factor", "failed", "should change `x` in place"),
    ],
    "sample_top": [
        ("return x.argsort(descending=True)[:k]", "passed", ""),
        ("return x.argsort().flip(0)[:k]", "passed", ""),
        ("return x.argsort()[:k]", "failed", "largest first"),
        ("return x.argsort()[:k] + 99", "failed", "does not fit"),
        ("return x.topk(k).indices", "failed", "without `topk`"),
        ("from_module = getattr(torch, 'topk'); return from_module(x, k)[1]", "failed", "without `topk`"),
    ],
    "sample_softmax": [
        ("return x.exp() / x.exp().sum(1, True)", "passed", ""),
        ("return x.exp() / x.exp().sum(1, True).detach()", "failed", "`x.grad` is wrong"),
        ("return (x.exp() / x.exp().sum(1, True)).detach()", "failed", "`requires_grad` is False"),
        ("y = x.exp(); y /= y.sum(1, True); return y", "failed", "Calling backward()"),
        ("return torch.nn.functional.softmax(x, 1)", "failed", "without `softmax`"),
        ("return torch.nn.Softmax(1)(x)", "failed", "without `softmax`"),
        ("return torch.nn.Softmax(1).forward(x)", "failed", "without `softmax`"),
        ("class Mine(torch.nn.Softmax): pass\nreturn Mine(1)(x)", "failed", "without `softmax`"),
        ("return x.exp() / x.exp().sum(1, True).detach()", "failed", "sent_back = tensor([[0.5, 1.25"),
    ],
    "sample_fresh_gradient": [
        ("w.grad.zero_(); loss = w @ w; loss.backward(); return loss.detach()", "passed", ""),
        ("loss = w @ w; loss.backward(); return loss.detach()", "failed", "`w.grad` is wrong"),
        ("w.grad = None; loss = w @ w; loss.backward(); return loss", "failed", "still tracked"),
    ],
    "sample_join": [
        ("return torch.cat([part.to(dtype) for part in parts])", "passed", ""),
        ("return torch.cat(parts)", "failed", "has dtype float32"),
    ],
    "sample_total": [
        ("return x.movedim(dim, 0).sum(0)", "passed", ""),
        ("return x.sum(abs(dim) % 3)", "failed", "has shape"),
    ],
    "sample_identity": [
        ("if n < 0: raise ValueError('negative')\nreturn torch.eye(n)", "passed", ""),
        ("return torch.eye(abs(n))", "failed", "should raise ValueError"),
    ],
    "sample_apply_twice": [("return f(f(x))", "passed", ""), ("return f(x)", "failed", "is wrong in")],
}
each_row = pytest.mark.parametrize(
    ("name", "body", "status", "words"), [(name, *row) for name, rows in TABLE.items() for row in rows]
)
_numbers = itertools.count()


def define(library, name, body):
    parameters = ", ".join(["f"] * bool(SAMPLES[name].call) + SAMPLES[name].parameters)
    source = f"import einops, numpy as np, {library.__name__} as torch\ndef {name}({parameters}):\n"
    return run(source + textwrap.indent(body, "    "), f"<answer {next(_numbers)}>")[name]


def assert_verdict(library, name, body, status, words):
    verdict = checker_for(SAMPLES[name], library).check(define(library, name, body))
    assert verdict.status == status, verdict.message
    assert words in verdict_text(name, verdict)
    assert_is_drawn(name, verdict)


each_way_to_hold_an_operation = pytest.mark.parametrize(
    "source",
    [
        "held = torch.softmax\ndef sample_softmax(x): return held(x, 1)",
        "held = functools.partial(torch.softmax, dim=1)\ndef sample_softmax(x): return held(x)",
        "held = {'rows': [torch.Tensor.softmax]}\ndef sample_softmax(x): return held['rows'][0](x, 1)",
        "held = []; held.append(held)\ndef sample_softmax(x, f=torch.softmax): return f(x, 1)",
        "def held(x, *, f=torch.softmax): return f(x, 1)\ndef sample_softmax(x): return held(x)",
    ],
)


def assert_a_held_operation_is_seen_and_put_back(library, source):
    names = run(f"import functools, {library.__name__} as torch\n{source}", f"<answer {next(_numbers)}>")
    answer = names["sample_softmax"]
    held, defaults = names["held"], answer.__defaults__
    assert "without `softmax`" in checker_for(SAMPLES["sample_softmax"], library).check(answer).message
    assert names["held"] is held and answer.__defaults__ is defaults


def assert_settings_are_kept(torch):
    meddling = "torch.manual_seed(1); torch.set_printoptions(precision=7); torch.set_grad_enabled(True)\n"
    meddling += "assert torch.get_num_threads() == 1\n"
    body = meddling + "return x.exp() / x.exp().sum(1, True) * torch.ones(1)"
    answer = define(torch, "sample_softmax", body)
    threads = torch.get_num_threads()
    try:
        torch.set_num_threads(3)
        torch.set_default_dtype(torch.float64)
        torch.set_printoptions(precision=2)
        state = torch.manual_seed(7).get_state()
        with torch.no_grad():
            assert checker_for(SAMPLES["sample_softmax"], torch).check(answer).status == "passed"
            assert not torch.is_grad_enabled()
        assert torch.equal(torch.get_rng_state(), state)
        assert torch.get_default_dtype() == torch.float64
        assert repr(torch.tensor([0.12345])) == "tensor([0.12])"
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)
        torch.set_default_dtype(torch.float32)
        torch.set_printoptions(profile="default")
