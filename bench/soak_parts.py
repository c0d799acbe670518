"""The processes of a soak: PostgreSQL, the stand-ins of SAP and Domino, and two nodes."""
import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request

from harness import ROOT, SMALL_HEAP, Postgres, free_port, jdk, output


def http(url, authorization=None, body=None, method=None):
    headers = {"Content-Type": "application/json", "Authorization": authorization or ""}
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(url, data, headers, method=method), timeout=60) as reply:
        return json.loads(reply.read() or "null")


class Server:
    """A command of Sluice that listens on a port of loopback."""

    def __init__(self, log, env, arguments):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = log
        self.env = {**env, "SLUICE_CONSOLE_PORT": str(self.port)}
        self.command = [ROOT / "sluice", *(word.format(port=self.port) for word in arguments)]
        self.process = None

    def start(self):
        with open(self.log, "a", encoding="utf-8") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log)

    def is_alive(self):
        return self.process is not None and self.process.poll() is None

    def is_ready(self):
        with socket.socket() as probe:
            return self.is_alive() and probe.connect_ex(("127.0.0.1", self.port)) == 0

    def await_ready(self):
        while not self.is_ready():
            if not self.is_alive():
                sys.exit(f"{self.command} has ended; see {self.log}")
            time.sleep(0.2)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


class Cluster(contextlib.ExitStack):
    """The victim is killed and started again. The steady node is not, so that a leak would show in it."""

    def __init__(self, home):
        super().__init__()
        self.home = home
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("SLUICE_")}
        self.env.update(SLUICE_HOME=str(home), JAVA_OPTS=f"{SMALL_HEAP} {self.env.get('JAVA_OPTS', '')}")
        self.postgres = self.enter_context(Postgres(home / "postgres"))
        self.sap = self.server("sap", "stand-in", "sap", "--port", "{port}")
        self.domino = self.server("domino", "stand-in", "domino", "--port", "{port}")
        self.env.update(SAP=self.sap.url, DOMINO=self.domino.url)
        self.steady = self.server("steady", "run")
        self.victim = self.server("victim", "run")

    def server(self, name, *arguments):
        env = {**self.env, "SLUICE_DATABASE_URL": f"{self.postgres.url}&ApplicationName={name}"}
        server = Server(self.home / f"{name}.log", env, arguments)
        self.callback(server.kill)
        return server

    def start_nodes(self):
        servers = (self.sap, self.domino, self.steady, self.victim)
        for server in servers:
            server.start()
        for server in servers:
            server.await_ready()

    def supervise(self):
        if not self.steady.is_alive():
            sys.exit(f"the steady node has ended; see {self.steady.log}")
        if not self.victim.is_alive():
            self.victim.start()

    def sluice(self, *arguments):
        return output(ROOT / "sluice", *arguments, env=self.steady.env)

    def measure_steady(self):
        pid = self.steady.process.pid
        # The histogram collects the garbage first.
        live_bytes = re.search(r"Total +\d+ +(\d+)", output(jdk("jcmd"), pid, "GC.class_histogram"))[1]
        connections = "select count(*) from pg_stat_activity where application_name = 'steady'"
        return {"heap MB": int(live_bytes) / 1e6,
                "threads": len(os.listdir(f"/proc/{pid}/task")),
                "connections": int(self.postgres.rows(connections)[0]),
                "open files": len(os.listdir(f"/proc/{pid}/fd"))}
