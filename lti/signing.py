"""RS256 keys and tokens, for Sameface and for whatever plays a platform."""

import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm


@dataclass(frozen=True)
class Signer:
    kid: str
    private_pem: bytes

    @classmethod
    def generate(cls) -> "Signer":
        key = rsa.generate_private_key(65537, 2048)
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        return cls(secrets.token_hex(8), key.private_bytes(*form))

    def sign(self, claims: Mapping[str, Any], seconds: int = 300) -> str:
        now = int(time.time())
        stamped = {"iat": now, "exp": now + seconds, **claims}
        return jwt.encode(stamped, _loaded(self.private_pem), "RS256", {"kid": self.kid})

    @property
    def public_jwk(self) -> dict[str, Any]:
        numbers = RSAAlgorithm.to_jwk(_loaded(self.private_pem).public_key(), as_dict=True)
        return {"kty": "RSA", "n": numbers["n"], "e": numbers["e"], "kid": self.kid, "alg": "RS256", "use": "sig"}


def key_set(signers: Iterable[Signer]) -> dict[str, Any]:
    return {"keys": [signer.public_jwk for signer in signers]}


@lru_cache(16)
def _loaded(pem: bytes) -> rsa.RSAPrivateKey:
    """Loading a key costs a hundred times more than signing with it."""
    key = serialization.load_pem_private_key(pem, None)
    assert isinstance(key, rsa.RSAPrivateKey)
    return key
