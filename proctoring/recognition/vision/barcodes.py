"""What a card's barcodes say. OpenCV reads only the codes of shops, and student cards seldom use those."""

import cv2
import numpy as np
import zxingcpp
from zxingcpp import BarcodeFormat

# Not PDF417, in which a driving licence gives its holder's address.
FORMATS = zxingcpp.BarcodeFormats([BarcodeFormat.AllLinear, BarcodeFormat.QRCode, BarcodeFormat.DataMatrix])


def read_codes(image: np.ndarray) -> list[str]:
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    for gain in (0, 1.5, 4):  # a webcam blurs thin bars
        sharper = cv2.addWeighted(grey, 1 + gain, cv2.GaussianBlur(grey, (0, 0), 2), -gain, 0)
        if codes := zxingcpp.read_barcodes(sharper, FORMATS):
            return [code.text for code in codes]
    return []
