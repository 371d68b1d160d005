"""Giving the site a tagger for another language, with no restart."""

from django.db import transaction

from corpora.models import Annotation, Tagger, Text
from corpora.tagging import tag_in_background, taggers
from projects.access import require
from projects.jobs.queue import cancel, start_jobs
from projects.jobs.runner import UnitContext, action
from projects.models import Job, User
from stylolib.errors import Refusal
from stylolib.text.tagging.catalogue import offer_of
from stylolib.text.tagging.tagger import try_model


@transaction.atomic
def add_language(*, user: User, model: str) -> Tagger:
    """A worker fetches and tries the model, and only then does the site use it."""
    require(user.is_superuser)
    if (offer := offer_of(model)) is None:
        raise Refusal(f"“{model}” is not one of spaCy's models: name it in STYLOSITE_MODELS.")
    if (present := taggers().get(offer.code, model)) != model:
        raise Refusal(f"{offer.language} is tagged by {present} already.")
    layers = Annotation.objects.filter(layer=Annotation.Layer.TAGGED, language=offer.code)
    used = [own for own in offer.models if layers.filter(tool__regex=rf"^{own} [\d.]+$").exists()]
    if used and model not in used:
        raise Refusal(
            f"Some {offer.language} texts were tagged by {used[0]}, and two models' differences could pass for "
            "style: add that model."
        )
    tagger, _ = Tagger.objects.select_for_update().get_or_create(language=offer.code)
    if tagger.job and not tagger.job.is_finished:
        if tagger.model == model:
            return tagger
        cancel(tagger.job)
    (tagger.job,) = start_jobs("fetch_tagger", [{}], priority=Job.Priority.IMPORT)
    tagger.model = model
    tagger.save()
    return tagger


@transaction.atomic
def remove_language(*, user: User, language: str) -> None:
    """Tags that exist stay, since runs rest on them."""
    require(user.is_superuser)
    for tagger in Tagger.objects.select_for_update().filter(language=language):
        if tagger.job:
            cancel(tagger.job)
        tagger.delete()


@action
def fetch_tagger(context: UnitContext) -> None:
    own = Tagger.objects.filter(job=context.job)
    if tagger := own.first():
        try_model(tagger.model)
        with transaction.atomic():
            if own.update(is_ready=True):
                tag_in_background(Text.objects.filter(language=tagger.language))
