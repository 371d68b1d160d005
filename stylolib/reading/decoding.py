import chardet

from stylolib.errors import Refusal


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise Refusal("The file is binary, not text. Save it as plain text, DOCX, HTML or PDF.")
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise Refusal(f"The file is damaged: it is not valid {encoding}. Save it again as UTF-8.") from error
