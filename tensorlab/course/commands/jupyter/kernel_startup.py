# Every kernel of the course's JupyterLab runs this first, among the learner's own variables.


def _start() -> None:
    import importlib.util
    import os
    from pathlib import Path

    if "get_ipython" in globals() and importlib.util.find_spec("tensorlab"):
        importlib.import_module("tensorlab.course.notebook.reopening").watch()
    own = Path(os.environ.get("TENSORLAB_OWN_STARTUP", ""))
    if own.is_file():
        exec(compile(own.read_bytes(), own, "exec"), globals())


_start()
del _start
