"""A camera or a photo that lies on its side or upside down. The models import this, so it must not load OpenCV."""

from enum import IntEnum


class Orientation(IntEnum):
    """The degrees by which a picture must be rotated clockwise to be upright."""

    UPRIGHT = 0
    CLOCKWISE = 90
    UPSIDE_DOWN = 180
    ANTICLOCKWISE = 270
