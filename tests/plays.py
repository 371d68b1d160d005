"""A small play, in TEI and as plain text."""

from tests.building import prose

PROSE_SPEECH = prose(0, 99, 36)


def verse(style, seed, lines):
    words = prose(style, seed, 12 * lines).replace(".", "").lower().split()
    return "\n".join(
        " ".join(words[6 * n : 6 * n + 6]).capitalize() + ("." if n == lines - 1 else "," * (n % 2))
        for n in range(lines)
    )


def scene(style, seed, speeches=6, lines=4):
    return [(["Miller", "Old Widow"][n % 2], verse(style, 1000 * seed + n, lines)) for n in range(speeches)]


SCENES = [scene(0, 1), [*scene(0, 2), ("Miller", PROSE_SPEECH)], scene(0, 3)]


def spoken(scenes, speaker=None):
    return [
        word for own in scenes for name, speech in own if speaker in (None, name) for word in speech.split()
    ]


def as_text(scenes=SCENES, label="{NAME}.\n{speech}"):
    """Two scenes to an act."""
    blocks = ["DRAMATIS PERSONAE", "MILLER, a poor man.\nOLD WIDOW, his neighbour."]
    for number, speeches in enumerate(scenes):
        blocks += [] if number % 2 else [f"ACT {'I' * (number // 2 + 1)}"]
        blocks += [f"SCENE {'I' * (number % 2 + 1)}. A room in the mill.", "Enter the Miller and the Widow."]
        blocks += [label.format(NAME=name.upper(), name=name, speech=speech) for name, speech in speeches]
        blocks.append("[_Exeunt._]")
    return "\n\n".join(blocks)


def as_tei(scenes=SCENES):
    def speech(name, text):
        body = "".join(f"<l>{line}</l>" for line in text.split("\n")) if "\n" in text else f"<p>{text}</p>"
        return f'<sp who="#{name[0]}"><speaker>{name[:3]}.</speaker>{body}</sp>'

    divisions = [
        f'<div type="scene"><stage>Enter.</stage>{"".join(speech(*own) for own in speeches)}</div>'
        for speeches in scenes
    ]
    acts = "".join(f'<div type="act">{"".join(divisions[n : n + 2])}</div>' for n in range(0, len(scenes), 2))
    people = "".join(
        f'<person xml:id="{n[0]}"><persName>{n}</persName></person>' for n in ("Miller", "Old Widow")
    )
    header = f"<teiHeader><profileDesc><particDesc>{people}</particDesc></profileDesc></teiHeader>"
    return f"<TEI>{header}<text><body>{acts}</body></text></TEI>"
