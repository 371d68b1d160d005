from django.urls import path

from analysis.views import jobs, overview, runs

urlpatterns = [
    path("projects/<int:pk>/", overview.project, name="project"),
    path("projects/<int:pk>/ask/", jobs.questions, name="questions"),
    path("projects/<int:pk>/ask/<slug:kind>/", jobs.new_run, name="new-run"),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/cancel/", runs.cancel_run, name="cancel-run"),
    path("runs/<int:pk>/texts/<int:position>/", runs.run_text, name="run-text"),
    path("runs/<int:pk>/shading/<int:section>/<int:block>/", runs.shading, name="shading"),
    path("vega.js", runs.chart_library, name="chart-library"),
]
