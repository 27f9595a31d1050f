"""Bytes come back as the text that was saved."""

import pytest

from tensorlab.course.base.decoding import decode

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
TEXTS = {
    "Western names": ("Name,ID\nJürgen Müller,1\nFrançois Côté,2\nSøren Åberg,3\n", ["cp1252"]),
    "Chinese names": ("姓名,学号\n张三,1\n李玥,2\n", ["gb18030"]),
    "a comment": ("def double(x):\n    return x * 2  # it’s × 2\n", ["cp1252"]),
    "accents that would pass for Chinese": ("TWO = len('éé')\n", []),
    "more signs than words": ("k = 0\n" + "k += 1\n" * 400, []),
    "naming another encoding": ("open('é', encoding='gb18030')  # créé\n", []),
    "several alphabets": ("Иван Петров\nΓιώργος\nNguyễn Thị\nمحمد\n", []),
}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        pytest.param(text, encoding, id=f"{name}, {encoding}")
        for name, (text, others) in TEXTS.items()
        for encoding in UNICODE + others
    ],
)
def test_text_is_read_back(text, encoding):
    assert decode(text.encode(encoding)).text == text


def test_bytes_that_fit_no_encoding_cost_only_themselves():
    assert decode("x = 2  # 两倍".encode() + b"\x81\xff\x81\xff\xdc\xdc", among=["utf_8"]).text.startswith(
        "x = 2  # 两倍\ufffd"
    )
