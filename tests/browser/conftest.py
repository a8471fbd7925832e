"""A server for the site, and browsers with and without WebGPU. Any console error fails a test."""

import contextlib
import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright
from tab import PATIENCE, SITE, Tab

FOLDER = "/some/folder/"

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
FLAGS = {
    "webgpu": [
        "--enable-unsafe-webgpu",
        "--enable-features=Vulkan",
        "--use-vulkan=swiftshader",
        "--use-angle=swiftshader",
    ],
    "webgl": ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    "neither": ["--disable-gpu", "--disable-3d-apis"],
}

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    # The same layout in a quarter of the pixels, which a software driver draws much sooner.
    "coarse": {"viewport": {"width": 1280, "height": 720}, "device_scale_factor": 0.5},
    **{
        f"{width}x{height}": {
            "viewport": {"width": width, "height": height},
            "device_scale_factor": 0.5,
            "has_touch": True,
            "is_mobile": True,
        }
        for width, height in [(390, 844), (360, 640), (844, 390)]
    },
    "phone": {
        "viewport": {"width": 390, "height": 844},
        "device_scale_factor": 2,
        "has_touch": True,
        "is_mobile": True,
    },
}


class Host(SimpleHTTPRequestHandler):
    """A plain static host, on which the site is in a folder."""

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(FOLDER) if path.startswith(FOLDER) else "/elsewhere")

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Host, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{FOLDER}"
        server.shutdown()


@pytest.fixture(scope="session")
def address():
    with serving(SITE) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "the tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield functools.cache(
            lambda graphics, *flags: playwright.chromium.launch(
                executable_path=path, args=[*QUIET, *FLAGS[graphics], *flags]
            )
        )


@pytest.fixture
def new_tab(browser, address):
    """Each has storage of its own, as another person's browser would."""
    contexts, faults = [], []
    sites = [address, "blob:"]

    def watch(page):
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(tuple(sites)) or faults.append(sent.url))

    def make(
        graphics="webgl", screen="coarse", permissions=("clipboard-read", "clipboard-write"), site=address, **options
    ):
        sites.append(site)
        # An emulated density is not applied to a canvas's pixels unless the browser has it too.
        density = SCREENS[screen].get("device_scale_factor", 1)
        context = browser(graphics, f"--force-device-scale-factor={density}").new_context(
            permissions=permissions, **{"service_workers": "block", **SCREENS[screen], **options}
        )
        context.set_default_timeout(PATIENCE)
        context.on("page", watch)
        contexts.append(context)
        return Tab(context.new_page(), site)

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture(params=["webgpu", "webgl"])
def graphics(request):
    return request.param


@pytest.fixture
def each_tab(new_tab, graphics):
    return new_tab(graphics)
