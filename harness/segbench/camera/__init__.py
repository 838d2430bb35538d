"""Reads a glass from photographs, films and a live camera. It needs the extra `camera`."""

from importlib.util import find_spec

from segbench.support.errors import InputError

if not all(map(find_spec, ("av", "cv2", "pillow_heif"))):
    raise InputError(
        'photographs, films and cameras need the extra camera; run `pip install ".[camera]"` '
        "in segbench's clone"
    )
