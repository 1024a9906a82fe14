import atexit
import os
import shutil
import tempfile

os.environ["SAMEFACE_HOME"] = tempfile.mkdtemp(prefix="sameface-tests-")
atexit.register(shutil.rmtree, os.environ["SAMEFACE_HOME"], ignore_errors=True)

from sameface.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
