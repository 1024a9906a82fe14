from django.urls import path

from lti.registration import views

app_name = "registration"

urlpatterns = [
    path("manage/platforms/", views.platforms, name="platforms"),
    path("manage/platforms/invite/", views.invite, name="invite"),
    path("manage/platforms/manual/", views.manual, name="manual"),
    path("manage/platforms/<int:platform_id>/", views.status, name="status"),
    path("manage/platforms/<int:platform_id>/invite/", views.invite, name="invite"),
    path("manage/platforms/<int:platform_id>/manual/", views.manual, name="manual"),
    path("manage/platforms/<int:platform_id>/delete/", views.delete, name="delete"),
    path("manage/registrations/<int:registration_id>/", views.edit, name="edit"),
    path("manage/registrations/<int:registration_id>/remove/", views.remove, name="remove"),
    path("lti/register/<str:secret>/", views.register, name="register"),
]
