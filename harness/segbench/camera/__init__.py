"""Reads a glass from photographs, films and a live camera. It needs the extra `camera`."""

from importlib.util import find_spec

from segbench.support.errors import InputError

if not (find_spec("cv2") and find_spec("av")):
    raise InputError(
        'photographs, films and cameras need the extra camera; run `pip install ".[camera]"` '
        "in segbench's clone"
    )
