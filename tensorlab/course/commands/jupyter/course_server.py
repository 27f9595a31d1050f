"""The course's additions to the Jupyter server. It does not import tensorlab, which would slow the start."""

from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyter_server.utils import url_path_join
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
        page = url_path_join(self.base_url, "lab/tree", quote(notebook))
        self.redirect(f"{page}?{self.request.query}#cell-id={cell}")


default_handlers = [(r"/at/([\w-]+)/lab/tree/(.+)", AtCell)]
