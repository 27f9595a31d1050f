"""How an exercise is declared."""

import builtins
import dis
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

import numpy as np

from tensorlab.course.checking.cases import DEFAULT_EDGES, Recipe
from tensorlab.course.checking.inputs import Bound, as_spec
from tensorlab.course.checking.plain_data import Function, exception_names, names_in_code
from tensorlab.course.checking.rules import Rule, WrittenDown

TIME_LIMIT = 5.0
KINDS = ("write", "repair", "build")
DIFFICULTIES = (1, 2, 3)


@dataclass
class Mistake:
    function: Function
    message: str


@dataclass(eq=False)
class Exercise:
    """An exercise: its cases, an independent statement of its task, its hints and its known mistakes."""

    reference: Function
    recipe: Recipe
    kind: str
    difficulty: int
    rules: Sequence[Rule] = ()
    shares: str | None = None
    copies: bool = False
    tracked: bool | None = None
    backward: bool = False
    raises: type[Exception] | None = None
    tolerance: tuple[float, float] | None = None
    call: Function | None = None
    time_limit: float = TIME_LIMIT
    chapter: str = ""
    hint_texts: tuple[str, ...] = ()
    mistakes: list[Mistake] = field(default_factory=list)
    acceptance: Function | None = None
    expected_gradients: Function | None = None
    further_tests: list[Function] = field(default_factory=list)
    has_further_cases: bool = False  # A teacher's own has cases that are never handed out.
    sample: dict[str, Any] | None = None  # In a hand-out, all that a checker would work out.
    extra: bool = False  # It is checked like any other, but counts in a total only if the teacher asks.

    def __post_init__(self) -> None:
        self.name: str = self.reference.__name__
        self.parameters = list(inspect.signature(self.reference).parameters)
        if self.difficulty not in DIFFICULTIES:
            raise ValueError(f"{self.name}: difficulty is 1, 2 or 3, not {self.difficulty!r}.")
        if self.shares is not None and self.shares not in self.parameters:
            raise ValueError(f"{self.name}: shares={self.shares!r} names none of {self.parameters}.")
        if self.call and (outer := _outer_names(self.call)):
            raise ValueError(f"{self.name}: call= runs apart from this file, so it cannot use {outer}.")
        if self.call and (self.call.__defaults__ or self.call.__kwdefaults__):
            raise ValueError(f"{self.name}: call= runs apart from this file, so it cannot have defaults.")

    @property
    def stars(self) -> str:
        return ("★" * self.difficulty).ljust(max(DIFFICULTIES), "☆")

    def hints(self, idea: str, tool: str, outline: str) -> None:
        """Give the three hints: the idea, the tool, and the shape of the answer."""
        self.hint_texts = (idea, tool, outline)

    def mistake(self, wrong: Any, message: str | None = None) -> Any:
        """Add a wrong function (for a prediction, a wrong value) and its message. Also a decorator."""
        if message is None:
            return lambda function: self.mistake(function, wrong)
        self.mistakes.append(Mistake(wrong if inspect.isfunction(wrong) else self._guessing(wrong), message))
        return wrong

    def _guessing(self, wrong: Any) -> Function:
        """A wrong prediction as a function. A dict need only hold its wrong entries."""

        @functools.wraps(self.reference)
        def guess() -> Any:
            truth = self.reference() if isinstance(wrong, dict) else None
            return truth | wrong if isinstance(truth, dict) else wrong

        return guess

    def accepts(self, test: Function) -> Function:
        """Judge values by `test(result, *inputs)`, which returns a message if they are wrong."""
        self.acceptance = test
        return test

    def gradients(self, expected: Function) -> Function:
        """State each input's `.grad` afterwards, as a dict by parameter name."""
        self.expected_gradients = expected
        return expected

    def also(self, test: Function) -> Function:
        """Add a test of the records of the result and the inputs, which returns a message if it fails."""
        self.further_tests.append(test)
        return test


def exercise(
    *,
    inputs: Any = (),
    cases: Callable[[np.random.Generator, int], Any] | None = None,
    examples: Sequence[Any] = (),
    special: Mapping[str, Sequence[Any]] | None = None,
    held_back: Sequence[Any] = (),
    sizes: Mapping[str, Bound | tuple[Bound, Bound]] | None = None,
    ranks: Sequence[int] = (2, 1, 3, 0),
    edges: Sequence[str] = DEFAULT_EDGES,
    more_edges: Sequence[str] = (),
    where: Function | None = None,
    count: int = 8,
    kind: str = "write",
    difficulty: int = 1,
    rules: Sequence[Rule] = (),
    shares: str | None = None,
    copies: bool = False,
    tracked: bool | None = None,
    backward: bool = False,
    raises: type[Exception] | None = None,
    tolerance: tuple[float, float] | None = None,
    call: Function | None = None,
    time_limit: float = TIME_LIMIT,
    extra: bool = False,
) -> Callable[[Function], Exercise]:
    """Declare an exercise by a function that states its task on ndarrays. See docs/exercises.md."""
    if kind not in KINDS:
        raise ValueError(f"kind is one of {KINDS}, not {kind!r}. For a prediction, use @prediction().")
    specs = [as_spec(value) for value in (inputs if isinstance(inputs, list | tuple) else [inputs])]

    def declare(reference: Function) -> Exercise:
        name, all_edges = reference.__name__, [*edges, *more_edges]
        recipe = Recipe(
            name,
            specs,
            sizes or {},
            ranks,
            all_edges,
            count,
            where,
            cases,
            examples,
            special or {},
            held_back,
        )
        return Exercise(
            reference,
            recipe,
            kind,
            difficulty,
            rules=rules,
            shares=shares,
            copies=copies,
            tracked=tracked,
            backward=backward,
            raises=raises,
            tolerance=tolerance,
            call=call,
            time_limit=time_limit,
            extra=extra,
        )

    return declare


def prediction(
    *, difficulty: int = 1, tolerance: tuple[float, float] | None = None, extra: bool = False
) -> Callable[[Function], Exercise]:
    """Declare a prediction by a function that runs the code in question."""

    def declare(code: Function) -> Exercise:
        recipe, rules = Recipe(code.__name__), [WrittenDown()]
        return Exercise(code, recipe, "predict", difficulty, rules, tolerance=tolerance, extra=extra)

    return declare


def outcome(code: Callable[[], Any]) -> Any:
    """What the code returns, or else the name of the exception that it raises."""
    try:
        return code()
    except Exception as error:
        return exception_names(error)[0]


def names_used_by(function: Function, depth: int = 2) -> set[str]:
    """The global names and attributes in a function, and in the helpers from its file that it names."""
    names = set(names_in_code(getattr(function, "__code__", None)))
    namespace: dict[str, Any] = getattr(function, "__globals__", {})
    named = [namespace.get(name) for name in names]
    helpers = [value for value in named if inspect.isfunction(value) and value.__globals__ is namespace]
    return names.union(*(names_used_by(helper, depth - 1) for helper in helpers if depth))


def _outer_names(function: Function) -> list[str]:
    """The names that a function takes from its file or from the functions around it."""

    def globals_of(code: CodeType) -> set[str]:
        used = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
        return used.union(*(globals_of(inner) for inner in code.co_consts if isinstance(inner, CodeType)))

    return sorted((globals_of(function.__code__) - set(vars(builtins))) | set(function.__code__.co_freevars))
