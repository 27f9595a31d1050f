"""Derivatives against finite differences, which need no other library."""

import pytest

import tensorlab as torch
from tensorlab.autograd import gradcheck
from tensorlab.nn import functional as F

UNARY = (
    "abs acos asin atan cos cosh deg2rad erf erfinv exp expm1 frac log log10 log1p log2 neg rad2deg "
    "reciprocal relu rsqrt sigmoid sin sinh sqrt square tan tanh"
)
EXPRESSIONS = [f"a.{name}()" for name in UNARY.split()] + """
a + b; a.sub(b, alpha=3); 2 - a; a * b; a / b; 2 / a; a ** b; 2 ** a; a % b; a.fmod(b); a.atan2(b)
a.lerp(b, a * b); a.addcmul(a, b, value=2); a.addcdiv(a, b, value=2); a.clamp(0.3, 0.6)
a.clamp(b, b + 0.1); a.maximum(b); a.minimum(b); a @ b; b @ a.t(); a @ a.t(); b @ b; b.outer(b)
a[None] @ a.t(); a[None].bmm(a.t()[None]); F.linear(a, a, b[:2]); torch.einsum('ij,kj,j->ik', a, a, b)
a.hypot(b); a.clamp_min(b); a.clamp_max(0.5); a.nansum(0); a.nanmean(1)
a.exp2(); a.logaddexp(b); a.kron(b); a.cross(b[None], 1); a.inner(b); torch.tensordot(a, a.t(), 1); a.rot90()
a.renorm(2, 0, 0.9); torch.cdist(a, b[None]); torch.cdist(a, b[None], 2, 'use_mm_for_euclid_dist'); a.cov()
a.corrcoef(); a.quantile(b, 1); torch.stack(torch.std_mean(a, 1)); a.aminmax(dim=1).min
torch.block_diag(a, b)
a.tensor_split(2, 1)[0]; a.index_fill(1, index[1], b[0]); b.baddbmm(a.t()[None], a[None], beta=2, alpha=3)
a[:, :2].det(); torch.cat([a, a[:1]]).det(); a[:, :2].inverse(); a[:, :2].matrix_power(-3); a.norm('nuc')
torch.linalg.solve(a[:, :2], b[:2]); torch.linalg.solve(a[:, :2], a); a.svd().S; a.svd().U ** 2
a.svd().V ** 2; torch.linalg.eigh(a @ a.t()).eigenvalues; torch.linalg.eigh(a @ a.t()).eigenvectors ** 2
a.sum(0); a.mean(1); a.prod(); a.prod(1); a.var(1); a.std(); a.norm(); a.norm(3, 1); a.norm(1); a.dist(b)
a.cumsum(1); a.cumprod(1); (a * (a > 0.4)).cumprod(1); a.softmax(1); a.log_softmax(0); a.logsumexp(1)
a.max(); a.max(1).values; a.amin(0); a.sort().values; a.topk(2).values; a.median(); a.t().reshape(6)
a[1, ::2]; a[[1, 1], [0, 2]]; a[a > 0.4]; b.expand(2, 3); a.unfold(1, 2, 1); a.diagonal(); a.repeat(2, 1)
a.flip(0); a.roll(1, 1); a.tril(); b.diag(); torch.cat([a, b[None]]); torch.stack([b, a[0]], 1)
a.split([1, 2], 1)[1]; a.where(a > 0.4, b); a.masked_fill(a > 0.4, b[0]); a.masked_select(a > 0.4)
a.gather(1, index); a.take(index); a.index_select(1, index[0]); a.scatter_add(1, index, a)
a.scatter(1, index[:, :1], a); a.index_add(1, index[0], a[:, :2]); F.pad(a, (1, -1))
F.pad(a, (1, 2), 'reflect'); F.embedding(index, a.t()); F.mse_loss(a[0], b); F.cross_entropy(a, index[0])
F.binary_cross_entropy_with_logits(a[0], b); a.clone().mul_(b).exp_(); a.clone().t()[0].mul_(b[:2])._base
""".replace("\n", "; ").strip("; ").split("; ")  # fmt: skip


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_first_and_second_derivatives_match_finite_differences(expression, device):
    a = torch.tensor([[0.21, 0.83, 0.47], [0.66, 0.35, 0.12]], dtype=torch.float64, requires_grad=True)
    b = torch.tensor([0.52, 0.29, 0.74], dtype=torch.float64, requires_grad=True)
    compute = eval(
        f"lambda a, b: {expression}", {"torch": torch, "F": F, "index": torch.tensor([[2, 2], [0, 1]])}
    )

    def gradients(a, b):
        total = compute(a, b).sin().sum() + (a * b).sum()
        return torch.autograd.grad(total, (a, b), create_graph=True)

    assert gradcheck(compute, (a, b))
    assert gradcheck(gradients, (a, b))


def test_gradcheck_catches_a_wrong_derivative():
    class Wrong(torch.autograd.Function):
        forward = staticmethod(lambda ctx, x: x * x)
        backward = staticmethod(lambda ctx, grad: grad)

    with pytest.raises(RuntimeError, match="Jacobian mismatch"):
        gradcheck(Wrong.apply, torch.tensor([3.0], dtype=torch.float64, requires_grad=True))
