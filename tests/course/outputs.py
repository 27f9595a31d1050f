"""Fixtures that catch what a notebook would show, on tensorlab and again on PyTorch where it is installed."""

import base64
import importlib
import importlib.util
import re
from dataclasses import dataclass
from xml.etree import ElementTree

import ipywidgets as widgets
import pytest

from tensorlab.course.pictures import page

LIBRARIES = ["tensorlab", *(["torch"] if importlib.util.find_spec("torch") else [])]


@pytest.fixture(params=LIBRARIES)
def library(request, monkeypatch):
    """Rebinds `torch` in the test's module, as changing a notebook's first line would."""
    monkeypatch.setattr(request.module, "torch", importlib.import_module(request.param), raising=False)
    return request.param


@dataclass
class Output:
    html: str
    words: str
    widget: widgets.Widget | None

    @property
    def pictures(self):
        """The stored pictures, parsed, which proves that they are well formed."""
        sources = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', self.html)
        return [ElementTree.fromstring(base64.b64decode(source)) for source in sources]

    @property
    def drawn(self):
        return [text.text for picture in self.pictures for text in picture.findall(".//{*}text")]

    def parts(self, kind):
        found, waiting = [], [self.widget]
        while waiting:
            found += [waiting[0]] if isinstance(waiting[0], kind) else []
            waiting = [*getattr(waiting[0], "children", ()), *waiting[1:]]
        return found

    def control(self, description):
        parts = self.parts(widgets.Widget)
        return next(part for part in parts if getattr(part, "description", "") == description)

    def set(self, values):
        for description, value in values.items():
            self.control(description).value = value
        return self.live

    @property
    def live(self):
        return "".join(part.value for part in self.parts(widgets.HTML))


@pytest.fixture
def shown(monkeypatch):
    """The outputs that have been published, in order."""
    outputs = []

    def publish(html, words, widget=None, metadata=None):
        outputs.append(Output(html, words, widget))

    monkeypatch.setattr(page, "publish", publish)
    return outputs
