from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from corpora.browsing import overview
from corpora.browsing.criteria import Criteria
from corpora.forms import SelectionForm
from corpora.models import Corpus, Selection, Text
from corpora.views.scope import get_selection
from projects.access import Request, get_project
from projects.activity import record


def new_selection(request: Request, pk: int) -> HttpResponse:
    """A filter in the query string is taken as the starting point."""
    project = get_project(request, pk, to_edit=True)
    criteria = Criteria.from_query(request.GET).model_copy(update={"keep_questioned": True})
    corpora = request.GET.getlist("corpora") or [str(own.pk) for own in Corpus.objects.for_project(project)]
    form = SelectionForm(
        request.POST or None, instance=Selection(project=project), initial={"corpora": corpora}
    )
    # A new record has no one else's changes to overwrite.
    del form.fields["seen"]
    return _fill_in(request, form, criteria)


@transaction.atomic
def edit_selection(request: Request, pk: int) -> HttpResponse:
    selection = get_selection(request, pk, to_edit=True)
    return _fill_in(request, SelectionForm(request.POST or None, instance=selection), selection.rule)


def _fill_in(request: Request, form: SelectionForm, criteria: Criteria) -> HttpResponse:
    selection, project = form.instance, form.instance.project
    if form.is_bound:
        criteria = Criteria.from_query(request.POST)
    if form.is_valid():
        selection.criteria = criteria.model_dump(exclude_defaults=True)
        record(project=project, user=request.user, did="saved the selection", what=form.save())
        return redirect(selection)
    facets = overview.facets(Text.objects.filter(corpus__in=Corpus.objects.for_project(project)), criteria)
    context = {
        "form": form,
        "selection": selection,
        "project": project,
        "criteria": criteria,
        "facets": facets,
    }
    return render(request, "corpora/selection_form.html", context)


@require_POST
def delete_selection(request: Request, pk: int) -> HttpResponse:
    selection = get_selection(request, pk, to_edit=True)
    selection.delete()
    record(project=selection.project, user=request.user, did="deleted the selection", what=selection.name)
    messages.success(request, f"Deleted the selection {selection.name}. Its texts and runs remain.")
    return redirect(selection.project)
