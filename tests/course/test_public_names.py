"""The public packages offer their deliberate names, and nothing else."""

import pytest
from IPython.core.completer import IPCompleter, provisionalcompleter

from tensorlab import course
from tensorlab.course import checking, explore

each_module = pytest.mark.parametrize("module", [course, explore, checking], ids=lambda m: m.__name__)


@each_module
def test_dir_lists_only_the_public_names_and_each_exists(module):
    listed = [name for name in dir(module) if not name.startswith("_")]
    assert listed == sorted(module.__all__)
    assert all(hasattr(module, name) for name in listed)


@each_module
def test_tab_completion_offers_only_the_public_names(module):
    completer = IPCompleter(namespace={"module": module})
    with provisionalcompleter():
        offered = {completion.text for completion in completer.completions("module.", len("module."))}
    assert offered == set(module.__all__)


def test_unknown_name_lists_the_real_ones():
    with pytest.raises(AttributeError, match=r"no 'chekc'\. It has check, drill"):
        _ = course.chekc
