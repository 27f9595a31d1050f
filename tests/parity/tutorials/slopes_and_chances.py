"""Derivatives of whole functions, a little linear algebra, and some dice."""

import tensorlab as torch
from tensorlab.distributions import Categorical, Normal
from tensorlab.distributions.multinomial import Multinomial

torch.random.manual_seed(10)
point = torch.tensor([0.5, -1.0])
print(torch.autograd.functional.jacobian(lambda x: x.exp() * x.sum(), point))
print(torch.autograd.functional.hessian(lambda x: (x**3).prod(), point))
matrix = torch.tensor([[2.0, 0.7], [0.7, 3.1]])
print(torch.det(matrix), torch.linalg.solve(matrix, point), torch.linalg.eigh(matrix).eigenvalues)
print(torch.inverse(matrix), torch.svd(matrix).S, torch.std_mean(matrix))
print(Multinomial(20, torch.ones(4) / 4).sample(), Normal(0.0, 2.0).sample((3,)))
scores = torch.tensor([0.2, 1.0, -0.4], requires_grad=True)
policy = Categorical(logits=scores)
(-policy.log_prob(action := policy.sample()) - 0.1 * policy.entropy()).backward()
print(action, scores.grad)
