"""CSV, TSV and TXT files as cells."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import chain, islice

import numpy as np

from msa5.loader.cells.sheet import MAX_CELLS, Sheet
from msa5.text.decoding import open_text
from msa5.text.errors import InputError
from msa5.text.messages import msg
from msa5.text.pool import Codes, Pool, too_many_cells

MAX_LINES = 4_200_000  # Room for an empty line after each of 2 million ratings
_LONGEST_LINE = 5_000_000  # Characters; a row of the widest sheet that Excel has is far shorter.
_SAMPLE_CHARACTERS, _SAMPLE_LINES = 30_000, 100  # Enough of a file to tell its separator
_BLOCK = 100_000  # Characters read at a time
_SEPARATORS = "\t;,|"  # Of two that are equally frequent, the first is taken: a comma may be a decimal mark.
_CELL_TEXT = re.compile(f'"[^"]*"|[^{_SEPARATORS}]')
_CHUNK = 500  # Rows at a time: few enough that the garbage collector never finds many alive


def read_text_file(content: bytes, encoding: str) -> tuple[Sheet, str, str]:
    """The cells, the encoding and the separator."""
    stream = open_text(content, encoding)
    try:
        separator, declared = _separator(stream)
        pool = Pool()
        codes, lines = _grid(stream, separator, pool)
    except UnicodeError:
        problem = msg(
            'The file is not text in {encoding}. Name its code page, as in encoding = "cp1250".',
            encoding=stream.encoding,
        )
        raise InputError(problem, "encoding") from None
    if declared:
        codes[0] = 0
    sheet = Sheet.of("", "text", pool, codes, lines.astype(np.intp))
    return sheet, "ascii" if content.isascii() and not encoding else stream.encoding, separator


def _separator(stream: TextIOWrapper) -> tuple[str, bool]:
    """The separator, and whether Excel's "sep=" line declares it."""
    start = stream.read(_SAMPLE_CHARACTERS).lstrip("\ufeff").replace("\0", "")
    stream.seek(0)
    if declared := re.match(r'"?sep=([^\w\r\n"])', start, re.IGNORECASE):
        return declared[1], True
    *whole, last = start.splitlines() or [""]
    lines = whole if whole and len(start) > _SAMPLE_CHARACTERS // 2 else [*whole, last]  # The last may be cut off.
    # The sniffer gives up on a title or a header block, so its sample is the commonest row, without the cells' text.
    rows = Counter(filter(None, (_CELL_TEXT.sub("", line) for line in lines[:_SAMPLE_LINES])))
    sample = max(rows, key=lambda row: (rows[row], len(row)), default=",")
    sniffer = csv.Sniffer()
    # Of two marks that the sample has equally often, one that stands inside cells is missing from the header.
    rank = {mark: (sample.count(mark), sum(rows[row] for row in rows if mark in row)) for mark in _SEPARATORS}
    sniffer.preferred = sorted(rank, key=rank.__getitem__, reverse=True)
    return sniffer.sniff(sample, _SEPARATORS).delimiter, False


def _grid(stream: TextIOWrapper, separator: str, pool: Pool) -> tuple[Codes, Codes]:
    """The cells, and the line on which each row starts."""
    lines = chain.from_iterable(_blocks(stream))
    # A lenient reader would let one stray quote swallow the lines after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    codes: list[Codes] = []
    widths: list[int] = []
    heights = [0]
    width = 0
    while True:
        chunk: list[list[str]] = []
        start = reader.line_num
        try:
            chunk.extend(islice(reader, _CHUNK))
        except csv.Error:
            line = start + sum(map(_height, chunk)) + 1
            raise InputError(msg("line {row}: A quotation mark is not closed where its cell ends.", row=line)) from None
        if not chunk:
            break
        widths += map(len, chunk)
        heights += [1] * len(chunk) if reader.line_num - start == len(chunk) else map(_height, chunk)
        width = max(width, max(widths[-len(chunk) :]))
        if len(widths) > MAX_LINES or len(widths) * width > MAX_CELLS:
            raise too_many_cells()
        codes.append(pool.add(chain.from_iterable(chunk)))
    cells = np.concatenate([np.empty(0, np.int32), *codes])
    if len(cells) < len(widths) * width:
        ragged, cells = cells, np.zeros(len(widths) * width, np.int32)
        cells[(np.arange(width) < np.array(widths)[:, None]).ravel()] = ragged
    return cells.reshape(len(widths), width), np.fromiter(heights, np.int32).cumsum(dtype=np.int32)[:-1]


def _height(row: list[str]) -> int:
    return 1 + len(re.findall(r"\r\n?|\n", ",".join(row)))


def _blocks(stream: TextIOWrapper) -> Iterator[list[str]]:
    while lines := stream.readlines(_BLOCK):
        if len(lines[-1]) > _LONGEST_LINE:
            raise too_many_cells()
        # A strict reader takes no space after a closing quote.
        yield [line.rstrip(" \r\n") + "\n" for line in lines] if '" ' in "".join(lines) else lines
