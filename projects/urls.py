from django.urls import path

from projects import views

urlpatterns = [
    path("", views.home, name="home"),
    path("projects/new/", views.new_project, name="new-project"),
    path("projects/<int:pk>/edit/", views.edit_project, name="edit-project"),
    path("sign-in/<int:pk>/<str:token>/", views.sign_in_link, name="sign-in-link"),
]
