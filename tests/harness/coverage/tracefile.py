from collections import defaultdict
from pathlib import Path


def read_lcov(path):
    """By test name and file name, each kind of record's values."""
    sections = {}
    for text in path.read_text().split("end_of_record\n")[:-1]:
        records = defaultdict(list)
        for line in text.splitlines():
            kind, _, values = line.partition(":")
            records[kind].append(values)
        records["lines"] = dict(tuple(map(int, each.split(","))) for each in records["DA"])
        sections[records["TN"][0], Path(records["SF"][0]).name] = records
    return sections
