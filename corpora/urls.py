from django.urls import path

from corpora.views import corpus, texts, uploads

urlpatterns = [
    path("projects/<int:pk>/corpora/new/", corpus.new_corpus, name="new-corpus"),
    path("corpora/<int:pk>/", corpus.corpus, name="corpus"),
    path("corpora/<int:pk>/label/", corpus.label_texts, name="label-texts"),
    path("corpora/<int:pk>/upload/", uploads.upload, name="upload"),
    path("uploads/<int:pk>/", uploads.batch, name="batch"),
    path("texts/<int:pk>/", texts.text, name="text"),
]
