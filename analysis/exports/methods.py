"""What was done, in a paragraph for a paper, and how to do it again."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic.fields import FieldInfo

from analysis.models import Run
from stylolib.editions.options import EditionOptions
from stylolib.editions.respelling import Respelling
from stylolib.errors import Refusal
from stylolib.features.options import VectorOptions
from stylolib.methods.delta import Delta
from stylolib.methods.distances import TITLES
from stylolib.options import Options
from stylolib.questions import specs
from stylolib.questions.base import Experiment, MethodExperiment
from stylolib.questions.sweep import Sweep
from stylolib.reports.exports.references import WORKS, cited
from stylolib.reports.schema import Block, Cell, Paragraph, Section, Table
from stylolib.validation.splitting import DESCRIPTIONS
from stylolib.wording import counted, listed

LONGEST_ARGUMENT = 200
COMPARED = {"profile": "author's known texts taken together", "text": "known text"}
UNITS = {"form": "word forms", "lemma": "lemmas", "character": "characters", "tag": "part-of-speech tags"}
# By the name of a method or job type; a job type's may quote its options.
DETAILS = {
    "auto": "It weighs together ridge regressions on short blocks' words, character runs, neighbouring words or "
    "tags, common words with the rest masked, punctuation and, where parsed, syntactic labels. It calibrates its "
    "probabilities on known works that it holds out whole, and attributes a text only if its lines of evidence "
    "agree. It tests for an outsider by the fit of known works whose author is withheld, and by who else writes "
    "on the text's subject.",
    "attribute": "The method was tested on known works held out whole, at the questioned texts' length.",
    "verify": "The verifier was “{verifier}”. Its scores became ratios by a logistic regression on held-out known "
    "passages, and were kept within those trials' empirical lower and upper bounds.",
    "cluster": "Terms and scales were taken from all the texts, and trees were grown with the linkage “{linkage}”.",
    "contrast": "Texts were cut into equal segments, and terms whose Zeta lay more than {threshold} from zero were "
    "taken as markers. Questioned texts had no part in the choice.",
    "rolling": "Windows of {window:,} words were scored along each text and joined by a hidden Markov model, whose "
    "scale and cost of a change of hand were set on held-out known texts. Where a text has scenes or chapters, half of "
    "the changes were expected at their beginnings.",
    "sweep": "Works were held out in up to {folds} folds, and the best setting's accuracy was estimated by nested "
    "cross-validation. Terms and scales were chosen anew in each fold.",
}


def sections(run: Run) -> list[Section]:
    try:
        experiment = specs.parse(run.kind, run.spec)
    except Refusal:
        # A run outlives the options that it was made with.
        experiment = None
    works = cited(run.kind, run.spec)
    sentences = [f"The texts were analysed with Stylosite {run.libraries.get('stylosite', '')}."]
    sentences += _sentences(experiment) if experiment else []
    if regular := run.report.data.get("regularised_texts"):
        sentences.append(
            f"Words were counted in the regularised forms of the TEI in {counted(regular, 'text')}."
        )
    if (run.report.data.get("validation") or run.report.data).get("interval"):
        sentences.append("The interval of an accuracy is Wilson's, widened where passages share a work.")
        works.append("Wilson 1927")
    sentences += [f"For the methods and their background, see {listed(works, len(works))}."] if works else []
    references: list[Block] = [Paragraph(text=WORKS[work]) for work in sorted(works, key=str.lower)]
    return [
        Section(title="Methods", blocks=[Paragraph(text=" ".join(sentences))]),
        *([Section(title="References", blocks=references)] if works else []),
        Section(title="To reproduce this", blocks=_reproduction(run, _fields(experiment))),
    ]


def _sentences(experiment: Experiment) -> Iterator[str]:
    yield f"To answer “{experiment.question}”, it {_continued(experiment.description())}"
    options: Options = experiment
    if isinstance(experiment, MethodExperiment):
        options = experiment.method
        # A Delta's description is that of its default distance.
        is_told_below = isinstance(options, Delta) or options.name in DETAILS
        about = "." if is_told_below else f": {_continued(options.description())}"
        yield f"The method was {options.title}{about}"
        yield from [DETAILS[options.name]] if options.name in DETAILS else []
    yield from [f"The texts were limited to {experiment.limit}."] if experiment.limit else []
    yield from filter(None, [Respelling(experiment).description()])
    if isinstance(options, EditionOptions):
        yield from _editions(options)
    if getattr(experiment, "closed_set", False):
        yield "The author was taken to be one of the candidates, so no verdict allows for an outsider."
    distance = getattr(options, "distance", None)
    if isinstance(options, VectorOptions) and not isinstance(options, Sweep) and distance != "labbe":
        yield from _features(options)
        if isinstance(experiment, MethodExperiment):
            yield "Terms and scales were taken from the known texts alone."
    if isinstance(options, Delta):
        yield f"Each text was compared with each {COMPARED[options.compare]}."
    elif distance:
        yield f"Texts were compared by {TITLES[distance]}."
    if experiment.name in DETAILS:
        yield DETAILS[experiment.name].format_map(dict(experiment))
    if protocol := getattr(experiment, "protocol", None):
        yield DESCRIPTIONS[protocol]


def _continued(description: str) -> str:
    text = " ".join(description.split())
    return text[:1].lower() + text[1:]


def _editions(options: EditionOptions) -> Iterator[str]:
    yield (
        "Any conventions of spelling or punctuation that divided the known texts along their authors were levelled "
        "in every text, or left out."
    )
    masked = {"stop word": options.stop_words(), "name": options.masked_names()}
    if lists := [counted(len(words), noun) for noun, words in masked.items() if words]:
        yield f"The analyst had {listed(lists)} masked."
    if (typing := getattr(options, "typing", "editor")) != "editor" and options.use_punctuation:
        when = "" if typing == "writer" else ", if the known texts showed that no editor had typed them"
        yield f"Support vector machines also read short stretches as typed{when}."
    if not options.use_punctuation:
        yield "Punctuation was ignored."


def _features(options: VectorOptions) -> Iterator[str]:
    if "words" in options.features:
        terms = (
            UNITS[options.unit] if options.ngram == 1 else f"{options.ngram}-grams of {UNITS[options.unit]}"
        )
        source = f"{terms} from the top of a given list" if options.word_list else f"most frequent {terms}"
        limits = {
            f"from rank {options.start_rank}": options.start_rank > 1,
            f"culled at {options.culling}%": options.culling,
            "without pronouns": options.drop_pronouns,
            "less a stop list": options.stop_list,
        }
        applied = "".join(f", {limit}" for limit, holds in limits.items() if holds)
        yield f"The features were the relative frequencies of up to {options.mfw:,} {source}{applied}."
    if others := [name for name in options.features if name != "words"]:
        yield f"These feature sets were counted: {listed(others, len(others))}."
    if options.sampling != "none":
        yield f"Texts were replaced by {options.sampling} samples of {options.sample_size:,} words."
    elif options.block:
        yield f"Texts were cut into blocks of about {options.block:,} words."


def _fields(experiment: Experiment | None) -> dict[str, FieldInfo]:
    method = specs.fields_of(type(experiment.method)) if isinstance(experiment, MethodExperiment) else {}
    return method | (specs.fields_of(type(experiment)) if experiment else {})


def _reproduction(run: Run, fields: Mapping[str, FieldInfo]) -> list[Block]:
    values = {key: _as_typed(value) for key, value in run.spec.items()}
    arguments = ["stylosite", "run", run.kind, "FOLDER"]
    files: list[Block] = []
    for key, value in values.items():
        if key not in fields or value != _as_typed(fields[key].default):
            # The command would take a leading @ for a file's name, and a page would run lines and spaces together.
            if len(value) > LONGEST_ARGUMENT or value.startswith("@") or value != " ".join(value.split()):
                files.append(_file(key, value))
                value, values[key] = f"@{key}.txt", f"see {key}.txt"
            arguments += ["--set", f"{key}={value}"]
    settings: list[list[Cell]] = [
        [fields[key].title if key in fields else key.title(), key, value or None]
        for key, value in sorted(values.items())
    ]
    how = (
        "Put the texts listed under “The corpus” in one folder, with a metadata.csv that gives their authors and "
        "works, and run this with the versions below. The same texts and settings give the same numbers."
    )
    if files:
        how += " Save each list below, line for line, in the file that its title names."
    return [
        Paragraph(text=how),
        Paragraph(text=shlex.join(arguments)),
        Table(title="Settings", columns=["Setting", "Option", "Value"], rows=settings),
        *files,
        Table(
            title="Software", columns=["Program", "Version"], rows=[[*pair] for pair in run.libraries.items()]
        ),
    ]


def _file(key: str, value: str) -> Table:
    """A list of thousands of words would fill pages with a word a line, and reads the same with commas."""
    lines = [line.strip() for line in value.splitlines() if line.strip()]
    if key == "replacements":
        # A page shows a tab as a space, which parts only single words.
        lines = [line.replace("\t", " -> ") for line in lines]
    elif all(map(str.isalpha, lines)):
        lines = [", ".join(lines)]
    return Table(title=f"{key}.txt", columns=["Line"], rows=[[line] for line in lines])


def _as_typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(_as_typed, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)
