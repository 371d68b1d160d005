from django.urls import include, path

from analysis.views import (
    archives,
    comments,
    court,
    jobs,
    overview,
    publishing,
    reading,
    results,
    run_lists,
    runs,
)

urlpatterns = [
    path("projects/<int:pk>/", overview.project, name="project"),
    path("projects/<int:pk>/delete/", overview.delete_project, name="delete-project"),
    path("projects/<int:pk>/runs/", run_lists.runs, name="runs"),
    path("projects/<int:pk>/runs/compare/", run_lists.compare, name="compare-runs"),
    path("projects/<int:pk>/texts/<int:text>/comments/", comments.comment_on_text, name="comment-on-text"),
    path("projects/<int:pk>/", include(jobs.urlpatterns)),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/edit/", runs.edit_run, name="edit-run"),
    path("runs/<int:pk>/delete/", runs.delete_run, name="delete-run"),
    path("runs/<int:pk>/cancel/", runs.cancel_run, name="cancel-run"),
    path("runs/<int:pk>/retry/", runs.retry_run, name="retry-run"),
    path("runs/<int:pk>/repeat/", runs.repeat_run, name="repeat-run"),
    path("runs/<int:pk>/pin/", runs.pin_run, name="pin-run"),
    path("runs/<int:pk>/publish/", publishing.publish, name="publish-run"),
    path("runs/<int:pk>/unpublish/", publishing.unpublish, name="unpublish-run"),
    path("runs/<int:pk>/comments/", comments.comment_on_run, name="comment-on-run"),
    path("comments/<int:pk>/delete/", comments.delete_comment, name="delete-comment"),
    path("published/<str:token>/", publishing.published, name="published"),
    path("", include(archives.urlpatterns)),
    path("", include(court.urlpatterns)),
    path("", include(reading.urlpatterns)),
    path("", include(results.urlpatterns)),
]
