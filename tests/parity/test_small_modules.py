"""The small public modules print what PyTorch's do, with the same seed, and refuse what they refuse."""

import pytest
import torch

import tensorlab
from tensorlab.core.missing import SUBSTITUTES
from tests.parity.bridge import attempt, carried
from tests.parity.comparing import difference

DISTRIBUTIONS = [
    *(f"Categorical({given})" for given in ("p", "p[0]", "logits=p", "logits=p[0].log()")),
    *(f"Multinomial({given})" for given in ("1, p[0]", "10, p", "100, logits=p")),
    *(f"Normal({given})" for given in ("0, 1", "p, 2.5", "p[0], p", "p[0, :1].double(), 1")),
    *(f"Bernoulli({given})" for given in ("0.3", "p", "logits=p")),
    *(f"Uniform({given})" for given in ("-1, 3", "p, 2")),
]
QUESTIONS = [
    "repr(d), tuple(d.batch_shape), tuple(d.event_shape), d.has_rsample",
    "d.sample(), d.sample((2,)), d.sample(torch.Size([7, 3])), d.sample([1]), torch.rand(1)",
    "(y := d.log_prob(d.sample((4,)))).detach(), y.requires_grad and torch.autograd.grad(y.sum(), p)[0] + 0",
    "d.rsample((20,))",
    "d.sample(3)",
    "d.log_prob(0)",
    "d.log_prob(torch.tensor(-1.5)).detach()",
    "d.log_prob(torch.ones(7, 7)).detach()",
]
LINES = """
D.Categorical(p).entropy(), D.Categorical(logits=p).probs, D.Categorical(p).logits, D.Categorical(p).mode
D.Categorical(p).log_prob(T([0, 2])), D.Normal(p, p).log_prob(p), D.Bernoulli(p).entropy()
(d := D.Normal(p, 2)).mean, d.stddev, d.variance, d.entropy(), d.cdf(p * 2), d.icdf(p)
(d := D.Multinomial(5, p)).mean, d.variance, d.probs, D.Uniform(p, 3).variance, D.Bernoulli(p).variance
D.Categorical(T([1, 3])).probs, D.multinomial.Multinomial(10, T([1.0, 0.0])).log_prob(T([10.0, 0.0]))
D.Categorical(T([-1.0, 3.0]))
D.Categorical(T([-1.0, 3.0]), validate_args=False).probs
D.Categorical(p, p)
D.Categorical(T(1.0))
D.Normal(0, 0)
D.Normal([0.0], 1)
D.Uniform(1, 0)
A.jacobian(torch.exp, x), A.jacobian(lambda x: x.sum(), p), A.jacobian(lambda x: x @ x.T, p)
A.jacobian(lambda a, b: (a * b, a.sum()), (x, p)), A.jacobian(lambda a, b: a, (x, x))
A.jacobian(lambda a: torch.ones(2), x), A.jacobian(torch.sin, x, vectorize=True)
A.jacobian(torch.sin, p, create_graph=True).sum().backward() or p.grad
torch.no_grad()(A.jacobian)(torch.sin, x), x.requires_grad
A.jacobian(lambda a, b: a, (x, x), strict=True)
A.jacobian(torch.sin, [x])
A.jacobian(lambda a: 1.0, x)
A.jacobian(torch.sin, T([1, 2]))
A.hessian(lambda a: (a**3).sum(), p), A.hessian(torch.sum, x), A.hessian(lambda a, b: a @ b**2, (x, x))
A.hessian(torch.exp, x)
A.vjp(torch.exp, x, x), A.vjp(torch.prod, x), A.vjp(lambda a, b: (a * b, b), (x, x), (x, x))
A.jvp(torch.outer, (x, x), (x, 2 * x)), A.jvp(torch.exp, T(1.0)), A.jvp(torch.exp, p, p, create_graph=True)[0]
A.vjp(torch.exp, x)
A.jvp(torch.exp, x, p)
torch.random.manual_seed(seed=3).initial_seed(), torch.rand(2), torch.random.get_rng_state().shape
torch.random.fork_rng()(torch.rand)(2), torch.rand(2), torch.random.fork_rng(enabled=False)(torch.rand)(2)
torch.sin_(y := x.clone()) is y, torch.relu_(-x), x.new(), x.new([1, 2]), x.new(2, 3).shape, torch.e
torch.sin_(p)
x.clone().apply_(abs), T([[1, 2], [3, 4]]).t().apply_(lambda n: n * n), x.is_cpu, x.itemsize
p.apply_(abs)
torch.autograd.grad(p.sum(), p, None, True, False, True), torch.ones(7, 2).fill_diagonal_(5, True)
T([1, 2]) << 2, 1 << T([1, 2]), T([8, -8]) >> T([1, 2]), 8 >> T(1), T([1]).__ilshift__(3)
x << 1
torch.searchsorted(x, 2.5), torch.bucketize(2, x), torch.isin(x, 2), torch.isin(2, x)
T([1.0, torch.nan]).quantile(0.2), x.quantile(0.3, interpolation="nearest"), p.quantile(x / 3, 1, True)
x.quantile(50)
T([[1.0, 2.0], [2.0, 4.0]]).requires_grad_().det(), torch.ones(3, 2).fill_diagonal_(5)
T([[1, 2], [3, 4]]).det()
p.inverse()
torch.linalg.solve(torch.eye(2), x)
[repr(each) for each in (p.detach().aminmax(dim=0), x.histogram(2), torch.linalg.eigh(x.diag()))]
""".strip().splitlines()


def outcome(library, line):
    library.manual_seed(0)
    names = {
        "torch": library,
        "T": library.tensor,
        "D": library.distributions,
        "A": library.autograd.functional,
    }
    names["p"] = library.tensor([[0.2, 0.5, 0.3], [0.9, 0.1, 0.4]], requires_grad=True)
    names["x"] = library.tensor([1.0, 2.0, 3.0])
    return attempt(lambda: eval(line, names))


def differences(line):
    theirs = outcome(torch, line)
    assert not isinstance(theirs, NameError | SyntaxError | AttributeError)
    return difference(theirs, outcome(tensorlab, line), strides=False)


@pytest.mark.parametrize("line", LINES)
def test_a_line_has_pytorchs_outcome(line):
    assert differences(line) is None


@pytest.mark.parametrize("made", DISTRIBUTIONS)
def test_a_distribution_has_pytorchs_answers(made):
    found = {question: differences(f"(d := D.{made}) and ({question})") for question in QUESTIONS}
    assert found == dict.fromkeys(QUESTIONS)


@pytest.mark.parametrize("made", DISTRIBUTIONS)
def test_a_distribution_draws_on_the_gpu(made, cuda):
    with tensorlab.device(cuda):
        chances = outcome(tensorlab, f"(d := D.{made}).log_prob(d.sample((4,)))")
    assert chances.is_cuda and chances.isfinite().all()


def test_the_gpu_is_an_accelerator_and_its_stream_is_forked(cuda):
    assert tensorlab.accelerator.is_available() and tensorlab.accelerator.current_accelerator().type == "cuda"
    with tensorlab.random.fork_rng():
        inside = tensorlab.rand(3, device=cuda)
    assert tensorlab.equal(inside, tensorlab.rand(3, device=cuda))


@pytest.mark.parametrize("call", ["inverse(A)", "linalg.solve(A, A[0])", "linalg.matrix_power(A, -1)"])
@pytest.mark.parametrize("library", [torch, tensorlab])
def test_a_singular_matrix_is_refused(library, call):
    with pytest.raises(library.linalg.LinAlgError, match="singular"):
        eval(f"torch.{call}", {"torch": library, "A": library.ones(2, 2)})


@pytest.mark.parametrize(("lacking", "substitute"), SUBSTITUTES.items())
def test_a_substitute_does_the_job(lacking, substitute):
    assert not hasattr(tensorlab, lacking)
    x = torch.tensor([-0.5, 0.25, 0.75])
    calls = [(x,), (x, x.flip(0)), ([x, x],), (x, [1, 2]), (x.outer(x + 1), 0, 1)]
    outcomes = ((call, attempt(lambda: getattr(torch, lacking)(*call))) for call in calls)  # noqa: B023
    call, theirs = next(pair for pair in outcomes if not isinstance(pair[1], Exception))
    assert difference(theirs, getattr(tensorlab, substitute)(*carried(call, {}))) is None
