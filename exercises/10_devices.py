"""How the exercises of chapter 10 are checked. Each verdict is the same with or without a GPU."""

import io
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    choice,
    device,
    dtype,
    exercise,
    floats,
    integer,
    ndarray,
    no_loops,
    prediction,
    size,
    tensor,
    uses,
)


def _pick_on_a_pretend_computer(torch, answer, want_gpu, has_gpu):
    really_available = torch.cuda.is_available
    torch.cuda.is_available = lambda: has_gpu
    try:
        return answer(want_gpu)
    finally:
        torch.cuda.is_available = really_available


@exercise(
    examples=[(True, True), (True, False), (False, True), (False, False)], call=_pick_on_a_pretend_computer
)
def pick_device(want_gpu: bool, has_gpu: bool) -> Any:
    return device("cuda" if (want_gpu, has_gpu) == (True, True) else "cpu")


pick_device.hints(
    "Two things have to be true for the answer to be the GPU.",
    "`torch.cuda.is_available()` gives a bool, and `torch.device(name)` turns a string into a device.",
    '`torch.device("cuda" if ___ and ___ else "cpu")`',
)
pick_device.mistake(
    lambda want_gpu: torch.device("cuda" if want_gpu else "cpu"),
    "That names the GPU even on a computer that has none. Call `is_available()`, with its parentheses.",
)
pick_device.mistake(
    lambda want_gpu: "cuda" if want_gpu and torch.cuda.is_available() else "cpu",
    "The choice is right, but it is a string. Make a `torch.device` of it.",
)
pick_device.mistake(
    lambda want_gpu: torch.device("cuda" if torch.cuda.is_available() else "cpu"),
    "That takes the GPU even when the caller does not want it.",
)


@prediction()
def predict_devices() -> dict[str, Any]:
    x = torch.ones(3, device="cpu")
    return {
        "x.device.type": x.device.type,
        "x.get_device()": x.get_device(),
        "x.cpu() is x": x.cpu() is x,
        "x.to(torch.float64) is x": x.to(torch.float64) is x,
        "torch.device('cuda:1').type": torch.device("cuda:1").type,
        "torch.device('cuda').index": torch.device("cuda").index,
    }


predict_devices.hints(
    "`to` and `cpu` make a new tensor only when something has to change.",
    "A device has two parts: a `type`, which is a string, and an `index`, which is the GPU's number.",
    "A device that was given no number has none, not even 0. What is Python's value for nothing?",
)
predict_devices.mistake(
    {"x.cpu() is x": False},
    "`x` is on the CPU already, so there is nothing to copy.",
)
predict_devices.mistake(
    {"torch.device('cuda').index": 0},
    "Plain `cuda` means whichever GPU is current at the time, so it holds no number at all.",
)
predict_devices.mistake({"x.get_device()": 0}, "0 is the number of the first GPU.")


def _move_and_look_at_the_rest(torch, answer, batch, target):
    result = answer(batch, target)
    assert result is not batch, "Your function returned `batch` itself. It should return a new dict."
    model = torch.nn.Linear(1, 1)
    answer({"model": model}, torch.float64)
    assert model.weight.dtype == torch.float32, (
        "Your function also moved a model. It should move only tensors."
    )
    return result


@exercise(
    examples=[
        ({"pixels": np.array([1.0, 2.0]), "name": "cat"}, dtype("float64")),
        ({"id": 7, "x": np.eye(2), "y": np.array([1, 0]), "tags": ["a"], "note": None}, dtype("float16")),
        ({"pixels": np.array([3.0]), "name": "dog"}, device("cpu")),
        ({}, device("cpu")),
    ],
    special={
        "a value is an ndarray, or a list of tensors": [
            ({"raw": ndarray([1.0]), "parts": (tensor([2.0]), 3), 0: np.array(True)}, dtype("float64"))
        ],
        "a tensor is empty, or 0": [
            ({"none": np.zeros(0), "zero": np.array(0), "count": 0}, dtype("float64"))
        ],
    },
    call=_move_and_look_at_the_rest,
)
def move_batch(batch: dict[str, Any], target: Any) -> dict[str, Any]:
    name = target.name if isinstance(target, np.dtype) else None
    moved = {key: tensor(item, name) if isinstance(item, np.ndarray) else item for key, item in batch.items()}
    return moved | {key: ndarray(batch[key]) for key in batch if key == "raw"}


move_batch.hints(
    "Go through the dict, and build a second one as you go.",
    "`batch.items()` gives each key with its value. `to` returns the moved tensor.",
    "`moved[key] = value.to(target) if torch.___(value) else ___`",
)
move_batch.mistake(
    lambda batch, target: dict(batch), "Nothing has moved. `to` does not work in place: keep what it returns."
)
move_batch.mistake(
    lambda batch, target: {key: value.to(target) for key, value in batch.items()},
    "Only tensors have a `to`. Pass the other values on as they are.",
)
move_batch.mistake(
    lambda batch, target: {key: value.to(target) for key, value in batch.items() if torch.is_tensor(value)},
    "The values that are not tensors are missing.",
)


def _add_positions_on_a_pretend_gpu(torch, answer, x):
    """Spoil every tensor that is made on the CPU, and let a move put it right. Does the result survive?"""
    import dis

    factories = ["arange", "range", "linspace", "tensor", "as_tensor", "from_numpy", "eye"]
    factories += ["zeros", "ones", "full", "empty"]
    watched = [(torch, name) for name in factories] + [(torch.Tensor, "to"), (torch.Tensor, "type_as")]
    originals = [(owner, name, getattr(owner, name)) for owner, name in watched]
    left_on_cpu = []
    elsewhere = torch.device("cpu", 0)  # Stands for the default device. It is not equal to `x.device`.

    real_tensor = torch.tensor

    def default_device():
        watched, torch.tensor = torch.tensor, real_tensor  # PyTorch finds it by making a tensor.
        found, torch.tensor = torch.get_default_device(), watched
        return found

    def run(x, replacements=None):
        arrivals = []

        def watch(function, is_factory):
            def call(*arguments, **options):
                made = function(*arguments, **options)
                targets = [options.get("device"), *([] if is_factory else arguments[1:])]
                if is_factory and default_device() != elsewhere:  # As under `with x.device:`.
                    targets.append(default_device())
                places = [
                    target for target in targets if isinstance(target, torch.device | str | torch.Tensor)
                ]
                if places and not any(
                    isinstance(place, torch.device) and place == elsewhere for place in places
                ):
                    arrivals.append(made.clone())
                    return (replacements or {}).get(len(arrivals) - 1, made)
                if is_factory and made.ndim > 0:
                    left_on_cpu.append(function)
                    if replacements is not None:
                        return made + 1
                return made

            return call

        try:
            for owner, name, function in originals:
                setattr(owner, name, watch(function, owner is torch))
            with elsewhere:
                result = answer(x)
                if default_device() != elsewhere:
                    raise RuntimeError("Your function left the default device changed.")
            return result, arrivals
        finally:
            for owner, name, function in originals:
                setattr(owner, name, function)

    untouched = x.clone()
    result, arrivals = run(x)
    words, outer = set(), set()
    if code := getattr(answer, "__code__", None):
        words = {*code.co_consts, *code.co_names}
        outer = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    if words & {"cpu", "cuda", "cuda:0", "is_available"} or "device" in outer:
        raise RuntimeError("The function chooses a device for itself, and `x` may be on another.")
    if "numpy" in words:
        raise RuntimeError("With `x` on a GPU, `.numpy()` would fail: NumPy works only on the CPU.")
    stranded = bool(words & {"Tensor", "FloatTensor", "LongTensor"}) and not arrivals
    if left_on_cpu and isinstance(result, torch.Tensor):
        # A tensor that depends on `x` has met it already, so moving that one comes too late.
        pairs = enumerate(zip(arrivals, run(untouched + 1)[1], strict=False))
        in_time = {number: one for number, (one, other) in pairs if torch.equal(one, other)}
        stranded = not torch.equal(run(untouched, in_time)[0], result)
    if stranded:
        raise RuntimeError("With `x` on a GPU, this would mix it with a tensor that is still on the CPU.")
    return result


@exercise(
    inputs=floats("rows cols"),
    special={"the table is wide": [np.zeros((1, 300))]},
    more_edges=["other_dtype"],
    count=5,
    kind="repair",
    difficulty=2,
    call=_add_positions_on_a_pretend_gpu,
)
def add_positions(x: np.ndarray) -> np.ndarray:
    return np.stack([x[:, col] + col for col in range(x.shape[1])], axis=1)


add_positions.hints(
    "If `x` were on a GPU, where would the result of `arange` be?",
    "Every factory takes `device=`, and every tensor knows its own device.",
    "`torch.arange(x.shape[1], device=___)`",
)
add_positions.mistake(
    lambda x: x + torch.arange(x.shape[1]),
    "A new tensor goes to the CPU unless told otherwise. "
    "It must be on the device of `x` before they are added.",
)
add_positions.mistake(
    lambda x: x + torch.arange(x.shape[1], device="cpu"),
    "A fixed device is right for only some callers. Ask `x` where it is.",
)


def _time_on_a_pretend_gpu(torch, answer, job_times, repeats):
    now, queue, jobs = [100.0], [], iter(job_times)

    def work():
        job = next(jobs, None)
        if job is None:
            raise RuntimeError("`work` was called too often. Warm up once, then time `repeats` calls.")
        queue.append(job)

    def wait():
        now[0] += sum(queue)
        queue.clear()

    return answer(work, wait, lambda: now[0], repeats)


@exercise(
    examples=[([50.0, 3.0], 1), ([50.0, 4.0, 6.0, 2.0], 3), ([90.0, 1.0, 8.0], 2), ([2.0, 7.0, 5.0, 6.0], 3)],
    special={
        "the jobs are very slow or very quick": [([9e3, 7e3, 5e3], 2), ([0.5, 3e-5, 2e-5], 2)],
        "there are many repeats": [([50.0, *[4.0] * 11, 3.0], 12)],
    },
    kind="repair",
    difficulty=2,
    call=_time_on_a_pretend_gpu,
    tolerance=(1e-5, 0),
)
def time_honestly(job_times: list[float], repeats: int) -> float:
    return sorted(job_times[1:])[0]


def _faulty_timer(work, wait, clock, repeats, *, warm_up=True, before=True, after=True):
    if warm_up:
        work()
    times = []
    for _ in range(repeats):
        if before:
            wait()
        start = clock()
        work()
        if after:
            wait()
        times.append(clock() - start)
    return min(times)


time_honestly.hints(
    "It repeats already. The other two parts of a correct timing are missing.",
    "Whenever you read the clock, the queue should be empty. The warm-up puts a job in it too.",
    "Call `work()` before the loop. In the loop: `___`, read the clock, `work()`, `___`, read it again.",
)
time_honestly.mistake(
    lambda *tools: _faulty_timer(*tools, after=False),
    "That measures only the time to put the job in the queue. The clock is read before the job is done.",
)
time_honestly.mistake(
    lambda *tools: _faulty_timer(*tools, warm_up=False),
    "The first call is being timed. It should be a warm-up.",
)
time_honestly.mistake(
    lambda *tools: _faulty_timer(*tools, before=False),
    "The warm-up is still in the queue when the clock starts, so the first timing includes it.",
)


def _timings(margins: list[float]) -> tuple[np.ndarray, ...]:
    cpu_ms = np.arange(3.0, len(margins) + 3)
    return 10 * np.arange(1, len(margins) + 1), cpu_ms, cpu_ms - margins


@exercise(
    cases=lambda rng, n: _timings([*rng.choice([-1, 0, 1, 2], n + 1), *[1] * (n - 1), 2]),
    examples=[
        _timings(margins)
        for margins in ([-1, 1, 1], [1, -1, 1, 1], [1, 1], [-1, -1], [1, -1], [-1, 0, 1], [1, 0], [1], [-1])
    ],
    special={
        "the times are nearly equal": [_timings([-0.00001, 0.00001, 0.00001])],
        "the GPU loses more than once": [_timings([1, -1, 1, 1, -1, 1]), _timings([9, 9, -1, 1])],
        "a size is 0 or huge": [
            (np.array([0, 2**40 + 1]), np.array([2.0, 2]), np.array([gpu, 1.0])) for gpu in (1, 3)
        ],
    },
    difficulty=3,
    rules=[no_loops],
)
def break_even(sizes: np.ndarray, cpu_ms: np.ndarray, gpu_ms: np.ndarray) -> int | None:
    return next((int(n) for i, n in enumerate(sizes) if all(gpu_ms[i:] < cpu_ms[i:])), None)


def _first(sizes: torch.Tensor) -> int | None:
    return sizes[0].item() if len(sizes) else None


break_even.hints(
    "Find the last size at which the GPU fails to win. The answer is the one after it.",
    "`nonzero` gives the positions at which a mask is True. There may be none at all.",
    "`defeats = (gpu_ms >= cpu_ms).nonzero()`. The position that you want is `defeats.max() + ___`, "
    "or ___ if there are none. Check that it is inside `sizes`.",
)
break_even.mistake(
    lambda sizes, cpu_ms, gpu_ms: _first(sizes[gpu_ms < cpu_ms]),
    "That is the GPU's first win, which may be a lucky one. It must also win at every larger size.",
)
break_even.mistake(
    lambda sizes, cpu_ms, gpu_ms: _first(sizes[(gpu_ms > cpu_ms).flip(0).cumsum(0).flip(0) == 0]),
    "An equal time is being counted as a win. The GPU has to be strictly faster.",
)


@exercise(
    examples=[({"w": np.array([1.0, 2.0])},), ({"table": np.eye(2, 3), "labels": np.array([4, 1])},)],
    special={
        "the dict is empty": [({},)],
        "the tensors have other dtypes": [({"a": tensor(0.1, "float64"), "b": np.array([True])},)],
    },
    kind="repair",
    rules=[uses("load"), uses("save")],
    copies=True,
)
def copy_through_buffer(data: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {key: value.copy() for key, value in data.items()}


copy_through_buffer.hints(
    "Where is the buffer's position when `save` has finished? What is left to read from there?",
    "`seek` sets the position, counting bytes from 0.",
    "Between saving and loading: `buffer.seek(___)`.",
)


@copy_through_buffer.mistake("Saving leaves the position at the end, so `load` finds nothing to read.")
def _(data):
    buffer = io.BytesIO()
    torch.save(data, buffer)
    return torch.load(buffer)


copy_through_buffer.mistake(lambda data: data, "Those are the original tensors, not what was loaded.")


def _save_row_and_look_inside(torch, answer, table, row):
    import io

    file = io.BytesIO()
    assert answer(table, row, file) is None, "Your function should return nothing."
    assert not file.closed, "Your function closed `file`, which belongs to the caller."
    if not file.getvalue():
        raise RuntimeError("Nothing was saved to `file`.")
    loaded = torch.load(io.BytesIO(file.getvalue()))
    if not isinstance(loaded, torch.Tensor):
        raise TypeError(f"The file holds a {type(loaded).__name__}, not a tensor.")
    return {
        "loaded": loaded,
        "numbers in the file": loaded.untyped_storage().nbytes() // loaded.element_size(),
    }


@exercise(
    inputs=[floats("patients measurements"), integer(0, "patients-1")],
    special={"the table holds integers": [(np.array([[1, 2], [3, 4]]), 1)]},
    more_edges=["other_dtype"],
    count=6,
    difficulty=2,
    call=_save_row_and_look_inside,
)
def save_row(table: np.ndarray, row: int) -> dict[str, Any]:
    return {"loaded": table[row], "numbers in the file": table.shape[1]}


save_row.hints(
    "`table[row]` is a view, and saving a view saves all of its storage.",
    "Give the row a storage of its own. `contiguous` is not enough: it copies only when it has to.",
    "`torch.save(table[row].___(), file)`",
)
save_row.mistake(
    lambda table, row, file: torch.save(table[row], file),
    "It loads as one row, but it is a view, so every patient is in the file.",
)
save_row.mistake(
    lambda table, row, file: torch.save(table[row].contiguous(), file),
    "A row is usually contiguous already, and then `contiguous` returns the same view.",
)


def _load_a_file_from_elsewhere(torch, answer, weights, step, saved_on):
    import io
    import zipfile

    ours, theirs = io.BytesIO(), io.BytesIO()
    checkpoint = {"rate": 0.5} | ({} if step is None else {"step": step}) | {"weights": weights.cpu()}
    torch.save(checkpoint, ours)
    label = b"X" + len(saved_on).to_bytes(4, "little") + saved_on.encode()
    with zipfile.ZipFile(ours) as old, zipfile.ZipFile(theirs, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"X\x03\0\0\0cpu", label))
    return answer(theirs.getvalue())


@exercise(
    examples=[
        (np.array([1.0, 2.0]), 7, "cpu"),
        (np.array([0.5]), None, "cpu"),
        (np.array([3.0, 4.0]), 20, "cuda:0"),
        (np.array([5.0, 6.0]), 30, "cuda:1"),
        (np.eye(2, 3), None, "cuda:63"),  # No computer has this one, so a GPU cannot hide a wrong answer.
    ],
    special={
        "the step is 0": [(np.array([1.0]), 0, "cpu")],
        "the weights are not float32": [
            (tensor([0.1], "float64"), 3, "cuda:63"),
            (np.array([[7]]), 10**6, "cpu"),
        ],
    },
    difficulty=2,
    call=_load_a_file_from_elsewhere,
)
def load_checkpoint(weights: np.ndarray, step: int | None, saved_on: str) -> tuple[np.ndarray, int]:
    return tensor(weights, weights.dtype.name), step or 0


def _unpacked(data: bytes, **options: Any) -> tuple[torch.Tensor, int]:
    checkpoint = torch.load(io.BytesIO(data), **options)
    return checkpoint["weights"], checkpoint.get("step", 0)


load_checkpoint.also(
    lambda result, *inputs: None if result[0].device == "cpu" else "The weights should be on the CPU."
)
load_checkpoint.hints(
    "The tensors have to be redirected while they load, whatever device their label names.",
    "`torch.load` takes `map_location`. A dict's `get(key, default)` works with a missing key.",
    '`checkpoint = torch.load(io.BytesIO(data), map_location=___)`, then `checkpoint.get("step", ___)`.',
)
load_checkpoint.mistake(
    lambda data: _unpacked(data), "`load` is putting each tensor back on the device that it was saved from."
)
load_checkpoint.mistake(
    lambda data: _unpacked(data, map_location={"cuda:1": "cpu"}),
    "A dict redirects only the devices that it lists. This file could come from any.",
)
load_checkpoint.mistake(
    lambda data: tuple(torch.load(io.BytesIO(data), map_location="cpu")[key] for key in ("weights", "step")),
    'Some files have no "step".',
)


def _replay_in_the_middle_of_a_run(torch, answer, seed, n):
    torch.manual_seed(seed)
    torch.rand(1)
    state = torch.get_rng_state()
    torch.manual_seed(seed + 1)
    torch.rand(2)
    return {"your result": answer(state, n), "the next torch.rand(2)": torch.rand(2)}


def _uniform_draws(seed: int, count: int) -> np.ndarray:
    return np.random.RandomState(seed).randint(0, 2**32, count, dtype=np.uint32) % 2**24 / 2**24


@exercise(
    inputs=[choice(3, 11, 42), size("n")],
    special={"`n` is large": [(7, 700)]},
    count=6,
    difficulty=2,
    call=_replay_in_the_middle_of_a_run,
)
def replay_draws(seed: int, n: int) -> dict[str, np.ndarray]:
    return {
        "your result": _uniform_draws(seed, n + 1)[1:],
        "the next torch.rand(2)": _uniform_draws(seed + 1, 4)[2:],
    }


replay_draws.hints(
    "You need two bookmarks: the one that you were given, and one for where the generator is now.",
    "`get_rng_state` makes a bookmark, and `set_rng_state` goes to one.",
    "`present = ___`, go to `state`, draw, go to ___, and only then return the draws.",
)
replay_draws.mistake(lambda state, n: torch.rand(n), "Those are the next numbers of the present run.")


@replay_draws.mistake("The numbers are right, but the shared generator has been left in the past.")
def _(state, n):
    torch.set_rng_state(state)
    return torch.rand(n)


@replay_draws.mistake("`state` is a bookmark in the past. Afterwards, go back to where the run was.")
def _(state, n):
    torch.set_rng_state(state)
    draws = torch.rand(n)
    torch.set_rng_state(state)
    return draws
