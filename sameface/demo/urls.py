from django.urls import path

from sameface.demo import quiz_views, views

app_name = "practice"

urlpatterns = [
    path("", views.welcome, name="welcome"),
    path("course/", views.course, name="course"),
    path("sameface/", views.sameface, name="sameface"),
    path("authorise/", views.authorise, name="authorise"),
    path("keys/", views.keys, name="keys"),
    path("quizzes/", views.add_quiz, name="add-quiz"),
    path("quizzes/<int:quiz_id>/", quiz_views.quiz, name="quiz"),
    path("quizzes/<int:quiz_id>/switch/", views.switch, name="switch"),
    path("quizzes/<int:quiz_id>/results/", views.sameface, name="results"),
    path("submissions/<int:submission_id>/", quiz_views.shell, name="shell"),
    path("submissions/<int:submission_id>/start/", quiz_views.start, name="start"),
    path("submissions/<int:submission_id>/lease/", quiz_views.lease, name="lease"),
    path("submissions/<int:submission_id>/<int:number>/", quiz_views.question, name="question"),
]
