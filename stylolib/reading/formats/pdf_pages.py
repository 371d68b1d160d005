"""Writes the text of each page of the PDF on standard input, as JSON.

This runs as a process of its own: PDFium is not thread-safe, and only so can its time and memory be capped.
"""

import json
import resource
import sys
from contextlib import suppress

import pypdfium2
from pypdfium2 import raw

from stylolib.reading import limits


def extract(data: bytes) -> dict[str, object]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        return {"locked": error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)}
    pages, pictures, length = [], 0, 0
    for page in document:
        text = page.get_textpage().get_text_range()
        if len(text) < 100 and next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None):
            pictures += 1
        page.close()
        pages.append(text)
        length += len(text)
        if length > limits.TEXT_CHARACTERS:
            break
    properties = {key.lower(): document.get_metadata_value(key) for key in ("Author", "Title")}
    return {"pages": pages, "pictures": pictures, "properties": properties}


if __name__ == "__main__":
    with suppress(ValueError):  # a lower cap is already in force
        resource.setrlimit(resource.RLIMIT_AS, (limits.PDF_MEMORY_BYTES, limits.PDF_MEMORY_BYTES))
    json.dump(extract(sys.stdin.buffer.read()), sys.stdout)
