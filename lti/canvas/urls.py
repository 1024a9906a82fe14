from django.urls import path

from lti.canvas.views import setup, studying, teaching

app_name = "canvas"

urlpatterns = [
    path("lti/canvas/configuration.json", setup.configuration, name="configuration"),
    path("manage/canvas/", setup.sites, name="sites"),
    path("manage/canvas/<int:platform_id>/", setup.api_key, name="api-key"),
    path("courses/<int:course_id>/canvas/", teaching.quizzes, name="quizzes"),
    path("courses/<int:course_id>/canvas/authorise/", teaching.authorise, name="authorise"),
    path("courses/<int:course_id>/canvas/many/", teaching.switch_many, name="switch-many"),
    path("courses/<int:course_id>/canvas/<slug:kind>/<int:canvas_id>/", teaching.switch, name="switch"),
    path("exams/<int:exam_id>/canvas/", teaching.quiz, name="quiz"),
    path("exams/<int:exam_id>/canvas/compare/", teaching.compare, name="compare"),
    path("canvas/authorised/", teaching.authorised, name="authorised"),
    path("courses/<int:course_id>/canvas/choose/", studying.choose, name="choose"),
    path("exams/<int:exam_id>/canvas/start/", studying.start, name="start"),
    path("canvas/trial/", studying.trial, name="trial"),
]
