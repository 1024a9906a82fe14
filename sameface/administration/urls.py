from django.conf import settings
from django.urls import path

from sameface.administration import logins

app_name = "administration"

urlpatterns = [
    path("manage/login/", logins.ask_for_password, name="login"),
    path("manage/login/code/", logins.ask_for_code, name="code"),
    path("manage/logout/", logins.sign_out, name="logout"),
]
if settings.SAMEFACE_EMBEDDED:
    urlpatterns.append(path("manage/demo/", logins.enter_the_demo, name="demo"))
