"""A real JupyterLab on loopback, with settings of its own."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager, suppress


@contextmanager
def jupyterlab(folder, theme="JupyterLab Light"):
    """Serve a folder. Yields a function from a notebook's name to its address."""
    home, token = folder / ".jupyter", secrets.token_hex()
    settings = {
        "apputils-extension/themes": {"theme": theme},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }
    for name, values in settings.items():
        path = home / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    folders = dict.fromkeys(
        ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], str(home)
    )
    options = (
        f"--no-browser --allow-root --ip=127.0.0.1 --port=0 --IdentityProvider.token={token} "
        "--LabApp.extension_manager=readonly --LabApp.expose_app_in_browser=True "
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --log-level=ERROR"
    )
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(command, cwd=folder, env=os.environ | folders) as server:
        try:
            port = _port(home, server)
            yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}"
        finally:
            server.terminate()


def _port(home, server):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, ValueError):
            return json.loads((home / f"jpserver-{server.pid}.json").read_bytes())["port"]
        time.sleep(0.2)
    raise RuntimeError("JupyterLab did not start")


def run_notebook(page, address):
    page.set_default_timeout(120_000)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
