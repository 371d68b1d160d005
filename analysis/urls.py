from django.urls import include, path

from analysis.views import jobs, overview, reading, results, runs

urlpatterns = [
    path("projects/<int:pk>/", overview.project, name="project"),
    path("projects/<int:pk>/", include(jobs.urlpatterns)),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/cancel/", runs.cancel_run, name="cancel-run"),
    path("", include(reading.urlpatterns)),
    path("", include(results.urlpatterns)),
]
