from django.urls import path

from stylosite.operating import views

urlpatterns = [
    path("health", views.health, name="health"),
    path("operations/", views.operations, name="operations"),
]
