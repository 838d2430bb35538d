"""The manual's pages, and the blocks of code in them."""

import re

from tests.outside import ROOT


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
