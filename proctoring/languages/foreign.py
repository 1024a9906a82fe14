"""Sentences of the recognition core, which knows no Django. Listed here, they are translated like any other."""

from django.utils.translation import gettext_noop

BAD_PHOTOS = (
    gettext_noop("The photo is larger than 30 MB."),
    gettext_noop("The photo has more than 64 megapixels."),
    gettext_noop("The file is not a JPEG, PNG, GIF, BMP, WebP, TIFF or HEIC image."),
    gettext_noop("The photo is damaged or cut short."),
)
