import re
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import tensorlab as torch
from tensorlab.course import check, show

model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.ReLU())
x = torch.randn(4, 3, dtype=torch.float32, requires_grad=True)
loss = (x.view(2, -1)[:, ::2] * 2 + 1).sigmoid().sum(dim=0, keepdim=True).mean()
loss.backward()
torch.optim.SGD(model.parameters(), lr=0.1).step()
rows: int = torch.zeros(size=(2, 3)).shape[0]
values, positions = x.sort(1)
show(values)


def doubled(x: torch.Tensor) -> torch.Tensor:
    return torch.cat([x, 2 * x.add_(1)], dim=1)


check(doubled)
x.sum(keep_dim=True)  # wrong
torch.zores(2)  # wrong
x.unsqueeze("0")  # wrong
name: str = x.exp()  # wrong
"""


def test_a_learners_script_type_checks_and_its_mistakes_are_found(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT, encoding="utf-8")
    command = [sys.executable, "-m", "mypy", str(script)]
    report = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True).stdout
    flagged = set(re.findall(r"(\w+\.pyi?:\d+): error", report))
    wrong = {f"script.py:{number}" for number, line in enumerate(SCRIPT.splitlines(), 1) if "# wrong" in line}
    assert flagged == wrong, report
