"""Evening out the light, so that a dim room or a dark skin costs nothing in recognition."""

import cv2
import numpy as np

WELL_LIT = 170  # the level, of 255, to which the brightest tenth of a picture is raised
MOST_GAIN = 12
NOISY_GAIN = 2.5
LEAST_COLOUR_SPREAD = 2
BLACK_LEVEL = 24  # some drivers send 16 for black
BLACK_CONTRAST = 4


def highlight(image: np.ndarray) -> int:
    """The level that the brightest tenth of the picture reaches."""
    step = max(1, min(image.shape[:2]) // 24)
    sample = image[::step, ::step].ravel()
    rank = len(sample) * 9 // 10
    return int(np.partition(sample, rank)[rank])


def _gain(image: np.ndarray) -> float:
    return min(max(WELL_LIT / max(highlight(image), 1), 1), MOST_GAIN)


def brightened(image: np.ndarray) -> np.ndarray:
    """The image with enough gain to light it well."""
    gain = _gain(image)
    return cv2.convertScaleAbs(image, alpha=gain) if gain > 1 else image


def relit(view: np.ndarray) -> np.ndarray:
    """A square view of a face, with the gain that its middle needs, and without the noise that the gain brings out."""
    side = len(view)
    gain = _gain(view[side * 2 // 7 : side * 6 // 7, side // 4 : side * 3 // 4])
    view = cv2.convertScaleAbs(view, alpha=gain)
    if gain < NOISY_GAIN:
        return view
    # In the dark, JPEG leaves little of colour but blotches.
    smooth = cv2.cvtColor(cv2.GaussianBlur(view, (0, 0), side / 224 * gain**0.5), cv2.COLOR_BGR2YCrCb)
    smooth[..., 1:] = cv2.blur(smooth, (side // 4, side // 4))[..., 1:]
    return cv2.cvtColor(smooth, cv2.COLOR_YCrCb2BGR)


def is_black(image: np.ndarray) -> bool:
    """Whether the picture shows nothing but the sensor's noise, as behind a shutter."""
    cells = cv2.resize(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (16, 12), interpolation=cv2.INTER_AREA)
    return bool(cells.max() <= BLACK_LEVEL and np.ptp(cells) <= BLACK_CONTRAST)


def has_colour(image: np.ndarray) -> bool:
    """False for a monochrome or infrared camera."""
    sample = image[::8, ::8]
    return bool(np.std(sample[..., 2].astype(np.int16) - sample[..., 0]) > LEAST_COLOUR_SPREAD)
