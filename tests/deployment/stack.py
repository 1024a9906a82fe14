"""The Compose file's services as processes on loopback: its commands, variables, health checks and Caddyfile."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import boto3
import requests
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from sameface.throwaway.databases import databases
from sameface.throwaway.processes import ServerProcess, free_port, listens, says
from sameface.throwaway.site import SAMEFACE, ThrowawaySite
from tests import needs
from tests.kit.servers import Server

DOCKER = needs.ROOT / "docker"
BUCKET = "evidence"


def compose_services(folder, site, **settings):
    """As Compose itself reads the file, beside a .env made as the manual says."""
    shutil.copy(DOCKER / "compose.yaml", folder)
    (folder / ".env").write_text(site.run("make_secrets") + "".join(f"{k}={v}\n" for k, v in settings.items()))
    command = [needs.program("docker-compose"), "--profile", "manage", "config", "--format", "json"]
    done = subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout.replace("$$", "$"))["services"]


class S3:
    """SeaweedFS, checking signatures."""

    def __init__(self, folder):
        folder.mkdir()
        port, key, secret = free_port(), "sameface", secrets.token_hex(16)
        identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        ports = {
            f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        }
        options = ports | {"s3.port": port, "s3.port.iceberg": 0, "s3.config": "s3.json", "dir": "."}
        options |= {"ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.ip.bind": "127.0.0.1", "master.telemetry": "false"}
        options |= {"master.peers": "none", "s3.localSocket": "s3.sock", "filer.localSocket": "filer.sock"}
        options |= {"master.volumeSizeLimitMB": 16, "volume.minFreeSpace": "16MiB", "volume.max": 32}
        command = [needs.program("weed"), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        self.process = ServerProcess(command, folder / "s3.log", self._has_bucket, stop_signal=signal.SIGKILL)
        endpoint = f"http://127.0.0.1:{port}"
        self.env = {
            "SAMEFACE_S3_BUCKET": BUCKET,
            "SAMEFACE_S3_ENDPOINT": endpoint,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        config = Config(retries={"total_max_attempts": 1})
        self.client = boto3.Session(key, secret, region_name="us-east-1").client(
            "s3", endpoint_url=endpoint, config=config
        )

    def _has_bucket(self, process):
        with suppress(BotoCoreError, ClientError):
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket=BUCKET)
            self.client.put_object(Bucket=BUCKET, Key="first", Body=b"1")
            return self.client.delete_object(Bucket=BUCKET, Key="first")

    def contents(self):
        names = [item["Key"] for item in self.client.list_objects_v2(Bucket=BUCKET).get("Contents", [])]
        return {name: self.client.get_object(Bucket=BUCKET, Key=name)["Body"].read() for name in names}


class Stack(Server):
    def get(self, path, **options):
        """Through the proxy, checking its certificate."""
        return requests.get(self.url + path, verify=self.env["REQUESTS_CA_BUNDLE"], timeout=60, **options)

    def ask_web(self, name, path, **options):
        return requests.get(f"http://127.0.0.1:{self.ports[name]}{path}", timeout=60, **options)

    def command(self, *arguments, typed="", **env):
        options = {"input": typed, "env": self.env | env, "cwd": self.folder, "capture_output": True, "text": True}
        return subprocess.run([*SAMEFACE, *arguments], timeout=180, **options)

    def is_healthy(self, name):
        kind, *words = self._on_loopback(name, self.services[name]["healthcheck"]["test"])
        env = self.running[name].env | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        return subprocess.run(words, shell=kind == "CMD-SHELL", env=env, capture_output=True).returncode == 0

    def add_service(self, name, copy=""):
        command = [*SAMEFACE, *self._on_loopback(name, self.services[name]["command"])]
        pulse = self.folder / f"{name}{copy}.pulse"
        is_ready = listens(self.ports[name]) if name in self.ports else lambda process: pulse.exists()
        env = self.env | {"SAMEFACE_PULSE_FILE": str(pulse)}
        self.running[name + copy] = ServerProcess(
            command, self.folder / f"{name}{copy}.log", is_ready, env, stop_signal=signal.SIGKILL
        )

    def add_proxy(self):
        home = self.folder / "proxy"
        env = self.services["proxy"]["environment"] | {"HOME": str(home), "XDG_DATA_HOME": str(home)}
        env |= {"PROXY_BIND": "127.0.0.1", "PROXY_HTTP_PORT": str(self.http_port)}
        for name, port in self.ports.items():
            env["PROXY_UPSTREAMS"] = env["PROXY_UPSTREAMS"].replace(f"{name}:8000", f"127.0.0.1:{port}")
        command = [needs.program("caddy"), "run", "--config", DOCKER / "Caddyfile"]
        self.running["proxy"] = ServerProcess(command, self.folder / "proxy.log", says("certificate obtained"), env)
        self.env["REQUESTS_CA_BUNDLE"] = str(home / "caddy/pki/authorities/local/root.crt")

    def _on_loopback(self, name, words):
        return [word.replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.ports.get(name))) for word in words]


@contextmanager
def running_stack(folder):
    needs.program("redis-server")
    models = {"SAMEFACE_MODELS": str(needs.model_folder())}
    with ExitStack() as exits:
        s3 = S3(folder / "s3")
        exits.callback(s3.process.stop)
        s3.process.start(wait=False)
        stack = exits.enter_context(Stack(folder / "tool", models))
        stack.s3, stack.running, stack.http_port = s3, {}, free_port()
        stack.ports = {"web-1": free_port(), "web-2": free_port()}
        host = f"localhost:{stack.port}"
        stack.services = compose_services(folder, stack, SAMEFACE_HOST=host, PROXY_TLS="internal", **s3.env)
        stack.databases = exits.enter_context(databases())
        stack.env |= stack.services["manage"]["environment"] | stack.databases.env
        del stack.env["SAMEFACE_PULSE_FILE"]
        stack.add_proxy()

        trusting = {name: stack.env[name] for name in ("SAMEFACE_URL", "REQUESTS_CA_BUNDLE")}
        trusting["SSL_CERT_FILE"] = trusting["REQUESTS_CA_BUNDLE"]
        lms = exits.enter_context(ThrowawaySite(folder / "lms", models | trusting))
        stack.lms_url = lms.env["SAMEFACE_PRACTICE_URL"] = f"http://127.0.0.1:{lms.port}"
        lms.web("demo", "--no-samples").start(wait=False)

        stack.before_migrating = stack.command(*stack.services["worker"]["command"])
        stack.run(*stack.services["migrate"]["command"])
        for name in ("web-1", "web-2", "jobs", "beat"):
            stack.add_service(name)
        for copy in range(stack.services["worker"]["deploy"]["replicas"]):
            stack.add_service("worker", "+" * copy)
        stack.processes += stack.running.values()
        services = [process for name, process in stack.running.items() if name != "proxy"]
        for process in services:
            process.start(wait=False)
        stack.ask(f"from sameface.demo.install import *; register_practice_lms({stack.lms_url!r})")
        for process in [*services, *lms.processes, s3.process]:
            process.wait_until_ready()
        stack.running["proxy"].start()
        yield stack
