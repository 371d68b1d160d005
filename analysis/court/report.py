"""The whole report, in the order in which a court reads it."""

import json
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format

from analysis.archive.one_run import obstacle as archive_obstacle
from analysis.court import evaluation
from analysis.court.case import Case
from analysis.court.disclosure import disclosure
from analysis.court.exhibits import QUESTIONED, Exhibit, exhibits_of
from analysis.court.items import Items, attachment, terms
from analysis.exports import methods
from analysis.exports.layout import laid_out
from analysis.exports.typesetting import typeset
from analysis.models import Run
from analysis.runs.repeating import agreement
from projects.models import Job
from stylolib.errors import Refusal
from stylolib.reports.schema import Block, Paragraph, Report, Section, Table
from stylolib.wording import listed

TITLE = "Evaluative report on authorship"
TOO_OLD = (
    "This run was made by an earlier release, which did not keep the reference writers and the trials that a "
    "court's report needs: run it again, and report on the new run."
)
LIMITS = (
    "A ratio says nothing of who had the device or account, of who dictated, edited or "
    "sent a text, or of whether what the text says is true.",
    "The known texts are taken to be by the authors named, and by them alone. The program cannot check that.",
    "A writer's style varies with genre, addressee, subject, device and time. The trials compare known texts with "
    "known texts, so where a questioned text differs from them in these ways, errors may be commoner than shown.",
    "The trials include no deliberate imitation or disguise, no joint writing, and no text that a program rewrote.",
)


def obstacle(run: Run) -> str:
    """Why the run can have no such report, if that is so."""
    if run.kind != "verify":
        return "A court's report needs a likelihood ratio: ask “Did this author write it?”, and report on that run."
    if run.job.state != Job.State.DONE:
        return f"The run has no result: it is {run.job.state}."
    if not (results := run.report.data.get("results")):
        return "This run's figures are withheld, since they could give away a text that the project may not read."
    return "" if all("calibration_id" in result for result in results) else TOO_OLD


def reservations(run: Run, exhibits: list[Exhibit]) -> list[str]:
    """What the analyst should know before signing. The first page says it too."""
    told = []
    if missing := Case.model_validate(run.case).missing():
        told.append(f"This is a draft, since these details are not given: {listed(missing).lower()}.")
    if "computed" in run.libraries:
        told.append(
            "This result was imported from an archive, which anyone can edit. This server did not compute it: "
            "repeat the run, and report on the repeat."
        )
    asked = sum(exhibit.role == QUESTIONED for exhibit in exhibits)
    if run.spec.get("only_text") and asked > 1:
        told.append(
            f"The analyst chose one of the {asked:,} questioned texts, and this run answers for it alone."
        )
    for gap in dict.fromkeys(exhibit.gap for exhibit in exhibits if exhibit.gap):
        labels = [exhibit.label for exhibit in exhibits if exhibit.gap == gap]
        told.append(f"The record of files and cuts is incomplete for {listed(labels)} ({gap}).")
    return told


def exhibits_in(run: Run) -> list[Exhibit]:
    return exhibits_of(run, {results[0]["candidate"] for results in evaluation.by_text(run.report.data)})


def as_pdf(run: Run) -> bytes:
    if why := obstacle(run):
        raise Refusal(why)
    return typeset(json.dumps(_content(run), ensure_ascii=False))


def _content(run: Run) -> dict[str, Any]:
    data, case, exhibits = run.report.data, Case.model_validate(run.case), exhibits_in(run)
    findings, items = evaluation.findings_of(data, exhibits), Items(exhibits)
    other_runs, every_run, runs_file = disclosure(run, exhibits)
    conclusion = evaluation.conclusion(findings, case)
    conclusion.blocks += [Paragraph(text=text, caution=True) for text in reservations(run, exhibits)]
    conclusion.blocks.append(Paragraph(text=f"{other_runs} The limits below are part of this conclusion."))
    method, *references, settings = methods.sections(run)
    method.blocks.insert(0, evaluation.what_was_compared(findings))
    main = [
        conclusion,
        _case(run, case),
        evaluation.propositions(findings, case),
        items.received(case),
        items.preparation(run),
        evaluation.population(findings, exhibits, case),
        method,
        evaluation.meaning(findings),
        evaluation.validation(findings, data),
        _limits(run.report),
        every_run,
    ]
    appendix = [
        _reproduction(run, settings),
        evaluation.observations(findings, run.report),
        evaluation.rivals(findings),
        items.other_texts(),
        items.other_preparation(),
        *references,
    ]
    ratios = [
        ["Exhibit", "Text", "Author", "Likelihood ratio", "Doubt", "Scores"],
        *evaluation.every_ratio(findings),
    ]
    today = date_format(timezone.localdate(), "j F Y")
    head = ["DRAFT" * bool(case.missing()), case.reference, TITLE, f"run {run.pk}", today]
    return {
        "title": TITLE,
        "byline": " · ".join(filter(None, [case.reference, case.analyst, today])),
        "question": "",
        "answer": evaluation.answer(findings),
        "sections": laid_out(main),
        "appendix": laid_out(appendix),
        "court": {
            "head": " · ".join(filter(None, head)),
            "declaration": case.declaration,
            "signer": case.analyst or "Analyst",
            "files": [
                *items.attachments(),
                attachment("ratios.csv", "Every ratio, unrounded", ratios),
                runs_file,
            ],
        },
    }


def _case(run: Run, case: Case) -> Section:
    asked = date_format(timezone.localtime(run.created), "j F Y, H:i T") + f", by {run.asked_by}" * bool(
        run.asked_by
    )
    rows = case.stated("reference", "instructed_by", "analyst", "organisation", "qualifications")
    rows.append(
        ("Analysis", f"Run {run.pk}, “{run.name}”, of the project “{run.project.name}”. Asked on {asked}.")
    )
    return Section(title="Case and analyst", blocks=terms(rows))


def _limits(report: Report) -> Section:
    blocks: list[Block] = [Paragraph(text=text, caution=True) for text in report.data.get("cautions", [])]
    blocks.append(Paragraph(text=report.answer[-1]))
    return Section(title="Limits", blocks=[*blocks, *(Paragraph(text=text) for text in LIMITS)])


def _reproduction(run: Run, settings: Section) -> Section:
    how = archive_obstacle(run) or (
        "The run's archive, which the analyst can supply, holds the texts as they were read, their labels, tokens and "
        "tags, the settings and the result. On any other server with the versions below, “stylosite reproduce "
        "ARCHIVE” computes every number again and compares it. So does “Repeat” on the site, once the "
        "archive is imported."
    )
    attached = "This PDF has four files attached: exhibits.csv, cuts.csv, ratios.csv and runs.csv."
    blocks: list[Block] = [Paragraph(text=f"{how} {attached}")]
    if repeated := agreement(run):
        blocks.append(Paragraph(text=repeated[1], caution=not repeated[0]))
    tables = [block for block in settings.blocks if isinstance(block, Table)]
    return Section(title=settings.title, blocks=[*blocks, *tables])
