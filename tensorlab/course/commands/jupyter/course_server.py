"""The course's additions to the Jupyter server. It does not import tensorlab, which would slow the start."""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyter_server.utils import url_path_join
from jupyterlab.commands import get_workspaces_dir
from jupyterlab_server.workspaces_handler import WorkspacesManager
from tornado import web

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class StillContents(AsyncLargeFileManager):
    """A widget dies with its kernel, and JupyterLab would show an error, not the picture stored beside it."""

    async def get(self, *arguments: Any, **keywords: Any) -> Any:
        return _without_widgets(await super().get(*arguments, **keywords))

    async def save(self, model: dict[str, Any], path: str = "") -> Any:
        return await super().save(_without_widgets(model), path)


def _without_widgets(model: dict[str, Any]) -> dict[str, Any]:
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        for cell in model["content"].get("cells", ()):
            for output in cell.get("outputs", ()):
                if "text/html" in output.get("data", {}):
                    output["data"].pop(WIDGET_VIEW, None)
    return model


class AtCell(JupyterHandler):
    """Opens a notebook at a cell. The first address cannot hold the `#`, as Jupyter adds its token last."""

    @web.authenticated
    def get(self, cell: str, notebook: str) -> None:
        with suppress(OSError, ValueError, KeyError, TypeError):  # The notebook then opens at its top.
            _put_in_front(notebook)
        page = url_path_join(self.base_url, "lab/tree", quote(notebook))
        self.redirect(f"{page}?{self.request.query}#cell-id={cell}")


def _put_in_front(notebook: str) -> None:
    """JupyterLab applies a `#` only to a tab that it has restored, so make the notebook such a tab."""
    workspaces, tab = WorkspacesManager(get_workspaces_dir()), f"notebook:{notebook}"
    workspace = workspaces.load("default")
    workspace["data"][tab] = {"data": {"path": notebook, "factory": "Notebook"}}
    first_layout = {"left": {"collapsed": False, "current": "filebrowser", "widgets": ["filebrowser"]}}
    main = workspace["data"].setdefault("layout-restorer:data", first_layout).setdefault("main", {})
    area = main["dock"] = main.get("dock") or {"type": "tab-area", "currentIndex": 0, "widgets": []}
    if json.dumps(tab) not in json.dumps(area):
        while "children" in area:  # The window is split.
            area = area["children"][0]
        area["widgets"].append(tab)
    main["current"] = tab
    workspaces.save("default", json.dumps(workspace))


default_handlers = [(r"/at/([\w-]+)/lab/tree/(.+)", AtCell)]
