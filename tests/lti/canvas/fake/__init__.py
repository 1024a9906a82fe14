"""A stand-in for Canvas, on a real socket. It is not Canvas: each route names the source that it was written from.

Paths are in the repository instructure/canvas-lms. New Quizzes is closed source, so its routes follow Instructure's
API docs, and the shape of its report follows what a published client recorded.
"""

from tests.lti.canvas.fake import lti, pages, rest  # noqa: F401 - they add their routes
from tests.lti.canvas.fake.state import FakeCanvas

__all__ = ["FakeCanvas"]
