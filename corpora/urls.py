from django.urls import URLPattern, path

from corpora.views import bulk, corpus, held, search, selections, splitting, texts, uploads


def _tabs(prefix: str, kind: str) -> list[URLPattern]:
    views = {
        "texts": corpus.text_list,
        "concordance": search.concordance,
        "frequencies": search.frequencies,
        "export": search.export,
    }
    return [
        path(f"{prefix}/<int:pk>/", corpus.dashboard, {"kind": kind}, name=kind),
        *(
            path(f"{prefix}/<int:pk>/{tab}/", view, {"kind": kind}, name=f"{kind}-{tab}")
            for tab, view in views.items()
        ),
    ]


urlpatterns = [
    path("projects/<int:pk>/corpora/new/", corpus.new_corpus, name="new-corpus"),
    *_tabs("corpora", "corpus"),
    path("corpora/<int:pk>/checks/", corpus.checks, name="corpus-checks"),
    path("corpora/<int:pk>/edit/", corpus.edit_corpus, name="edit-corpus"),
    path("corpora/<int:pk>/delete/", corpus.delete_corpus, name="delete-corpus"),
    path("corpora/<int:pk>/deleted/", held.deleted_texts, name="deleted-texts"),
    path("corpora/<int:pk>/retag/", corpus.retag, name="retag"),
    path("corpora/<int:pk>/change/", bulk.change_texts, name="change-texts"),
    path("corpora/<int:pk>/merge/", bulk.merge_authors, name="merge-authors"),
    path("corpora/<int:pk>/upload/", uploads.upload, name="upload"),
    path("corpora/<int:pk>/paste/", uploads.paste, name="paste"),
    path("uploads/<int:pk>/", uploads.batch, name="batch"),
    path("uploads/<int:pk>/columns/", uploads.columns, name="change-columns"),
    path("texts/<int:pk>/", texts.text, name="text"),
    path("texts/<int:pk>/cuts/", texts.text_cuts, name="text-cuts"),
    path("texts/<int:pk>/original/", texts.original, name="text-original"),
    path("texts/<int:pk>/edit/", texts.edit_text, name="edit-text"),
    path("texts/<int:pk>/cut/", texts.cut, name="cut-text"),
    path("texts/<int:pk>/restore/", texts.restore, name="restore-cut"),
    path("texts/<int:pk>/back/", texts.go_back, name="revert-text"),
    path("texts/<int:pk>/mark/", splitting.mark, name="mark-part"),
    path("texts/<int:pk>/split/", splitting.split, name="split-text"),
    path("texts/<int:pk>/undo-split/", splitting.undo, name="undo-split"),
    path("texts/<int:pk>/unpool/", texts.unpool, name="unpool"),
    path("projects/<int:pk>/selections/new/", selections.new_selection, name="new-selection"),
    *_tabs("selections", "selection"),
    path("selections/<int:pk>/edit/", selections.edit_selection, name="edit-selection"),
    path("selections/<int:pk>/delete/", selections.delete_selection, name="delete-selection"),
]
