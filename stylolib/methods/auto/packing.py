"""The library's plain objects as arrays and a JSON outline. Unlike a pickle, reading it calls nothing that it names."""

import io
import json
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from stylolib.text.samples import Sample

_CONTAINERS: dict[str, type] = {kind.__name__: kind for kind in (list, tuple, frozenset)}
_SPARSE: dict[str, type] = {"csr": sparse.csr_array, "csc": sparse.csc_array}
_PLAIN = frozenset({str, int, float, bool, type(None)})


def packed(value: object, given: Sequence[object], most_bytes: int) -> bytes:
    """The objects of `given` are only referred to, by their places. It is empty if the arrays are too large."""
    places = {id(own): place for place, own in enumerate(given)}
    seen: list[object] = list(given)
    arrays: list[np.ndarray] = []

    def outline(value: Any) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if id(value) in places:
            return ["same", places[id(value)]]
        if kind is list and value and all(type(own) is Sample for own in value):
            return ["samples", outline(np.array([(places[id(n.document)], n.start, n.end) for n in value]))]
        if kind in _CONTAINERS.values():
            if _PLAIN.issuperset(map(type, value)):
                return ["plain", kind.__name__, list(value)]
            return ["container", kind.__name__, *map(outline, value)]
        if kind is dict:
            return ["dict", outline(list(value)), outline(list(value.values()))]
        if kind is bytes:
            return ["bytes", value.hex()]
        if isinstance(value, np.ndarray | np.generic):
            arrays.append(np.asarray(value))
            return ["array", len(arrays) - 1]
        if kind in _SPARSE.values():
            return ["sparse", value.format, outline((value.data, value.indices, value.indptr)), value.shape]
        name = [kind.__module__, kind.__name__]
        if _own_class(*name) is not kind:
            raise TypeError(f"{kind} cannot be packed")
        if isinstance(value, tuple):
            return ["record", name, *map(outline, value)]
        state = {
            k: v for k, v in vars(value).items() if not isinstance(getattr(kind, k, None), cached_property)
        }
        parts = ["object", name, outline(state)]
        places[id(value)] = len(seen)
        seen.append(value)
        return parts

    tree = outline(value)
    if sum(array.nbytes for array in arrays) > most_bytes:
        return b""
    buffer = io.BytesIO()
    text = np.frombuffer(json.dumps(tree, ensure_ascii=False).encode(), np.uint8)
    np.savez(buffer, text, *arrays, allow_pickle=False)
    return buffer.getvalue()


def unpacked(data: bytes, given: Sequence[Any]) -> Any:
    with np.load(io.BytesIO(data)) as archive:
        text, *arrays = archive.values()
    seen = list(given)

    def built(node: Any) -> Any:
        match node:
            case ["same", place]:
                return seen[place]
            case ["samples", rows]:
                return [Sample(seen[text], start, end) for text, start, end in built(rows).tolist()]
            case ["plain", kind, items]:
                return _CONTAINERS[kind](items)
            case ["container", kind, *items]:
                return _CONTAINERS[kind](map(built, items))
            case ["dict", keys, values]:
                return dict(zip(built(keys), built(values), strict=True))
            case ["bytes", digits]:
                return bytes.fromhex(digits)
            case ["array", number]:
                return arrays[number][()]
            case ["sparse", kind, parts, shape]:
                return _SPARSE[kind](built(parts), shape)
            case ["record", name, *items]:
                return tuple.__new__(_own_class(*name), map(built, items))
            case ["object", name, state]:
                value: object = object.__new__(_own_class(*name))
                vars(value).update(built(state))
                seen.append(value)
                return value
        return node

    return built(json.loads(text.tobytes()))


def _own_class(module: str, name: str) -> Any:
    return getattr(sys.modules.get(module), name, None) if module.startswith("stylolib.") else None
