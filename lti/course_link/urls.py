from django.urls import path

from lti.course_link import views

app_name = "course_link"

urlpatterns = [path("courses/<int:course_id>/class-list/", views.students, name="students")]
