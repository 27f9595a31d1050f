"""A real Jupyter kernel, driven as JupyterLab drives one."""

import os

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

PATIENCE_SECONDS = 300


class Kernel:
    def __init__(self, manager, client):
        self._manager, self._client = manager, client

    def start_afresh(self, folder):
        """Much quicker than a new kernel. Modules stay imported, so give each helper a name of its own."""
        assert self.run(f"import os; os.chdir({str(folder)!r})\n%reset -f") == []

    def run(self, source, cell_id=None, interrupt_at=None):
        """The cell's outputs. The interrupt button is pressed once the file `interrupt_at` exists."""
        content = {"code": source, "silent": False, "allow_stdin": False, "stop_on_error": False}
        metadata = {"cellId": cell_id} if cell_id else {}
        request = self._client.session.msg("execute_request", content, metadata=metadata)
        self._client.shell_channel.send(request)
        if interrupt_at:
            while not interrupt_at.exists() and not self._client.shell_channel.socket.poll(20):
                pass
            self._manager.interrupt_kernel()
        outputs = []
        while True:
            message = self._client.get_iopub_msg(timeout=PATIENCE_SECONDS)
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            if message["content"].get("execution_state") == "idle":
                # A slow start leaves spare replies, which would pass for the end of the next cell.
                reply = self._client.get_shell_msg(timeout=PATIENCE_SECONDS)
                while reply["parent_header"]["msg_id"] != request["header"]["msg_id"]:
                    reply = self._client.get_shell_msg(timeout=PATIENCE_SECONDS)
                return outputs
            if message["msg_type"] in ("display_data", "execute_result", "stream", "error"):
                outputs.append(nbformat.v4.output_from_msg(message))

    def words(self, source, **options):
        outputs = self.run(source, **options)
        return "\n".join(
            each.get("text") or each.get("ename") or each.data["text/plain"] for each in outputs
        ).strip()


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    home = tmp_path_factory.mktemp("kernel")
    variables = os.environ | {"TENSORLAB_PROGRESS": "on", "IPYTHONDIR": str(home)}
    manager, client = start_new_kernel(startup_timeout=PATIENCE_SECONDS, cwd=str(home), env=variables)
    yield Kernel(manager, client)
    client.stop_channels()
    manager.shutdown_kernel(now=True)
