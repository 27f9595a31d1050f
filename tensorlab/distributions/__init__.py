"""Probability distributions: objects that draw samples, and say how likely a value is."""

from tensorlab.core.missing import make_public
from tensorlab.distributions.bernoulli import Bernoulli
from tensorlab.distributions.categorical import Categorical
from tensorlab.distributions.distribution import Distribution
from tensorlab.distributions.multinomial import Multinomial
from tensorlab.distributions.normal import Normal
from tensorlab.distributions.uniform import Uniform

__all__ = ["Bernoulli", "Categorical", "Distribution", "Multinomial", "Normal", "Uniform"]
make_public(__name__)
