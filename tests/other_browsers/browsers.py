"""Starting the system's Firefox and WebKit, and ending every process that they start.

The drivers are started here, so Selenium only speaks to them, and never looks for a browser or downloads one.
"""

import contextlib
import os
import shutil
import time

import psutil
from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.support.browser import needed

PATIENCE = 60
"""Seconds to wait for anything, on a machine that may be very busy."""

_FIREFOX_PREFERENCES = {
    # Firefox looks up no name, and so calls nobody.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    # Processes that it would start in case they are wanted.
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "fission.autostart": False,
    "media.rdd-process.enabled": False,
    "network.process.enabled": False,
    # Less to draw.
    "ui.caretBlinkTime": 0,
    "ui.prefersReducedMotion": 1,
    # A mouse, which a browser with no window would not report.
    "ui.primaryPointerCapabilities": 6,
}
_GTK_FILES = {
    # Otherwise the toolbar keeps the window wider than a phone.
    "gtk.css": "button, entry { min-width: 0; padding: 0; margin: 0; }",
    "settings.ini": "[Settings]\ngtk-enable-animations = false\ngtk-cursor-blink = false",
}


class Browser:
    """A running browser. Each kind has `start`, and `resize` for the page in the current tab."""

    def __init__(self, folder):
        self._folder, self._log, self._stack = folder, folder / "output.log", contextlib.ExitStack()
        # Nothing of the user's: no profile, no proxy, no display and no desktop bus.
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "LANG": "C.UTF-8",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "NO_AT_BRIDGE": "1",
        }
        folder.mkdir()

    def stop(self):
        self._stack.close()

    def _run(self, *command, **options):
        with self._log.open("ab") as log:
            process = psutil.Popen(command, env=self._environment, stdout=log, stderr=log, **options)
        self._stack.callback(_end, process)
        return process

    def _connect(self, process, options):
        """Open a session with a driver that was told to listen on any free port."""
        deadline = time.monotonic() + PATIENCE
        while not (ports := [each.laddr.port for each in process.net_connections() if each.status == "LISTEN"]):
            assert process.poll() is None, self._log.read_text()
            assert time.monotonic() < deadline, "the driver never listened"
            time.sleep(0.01)
        options.timeouts = {"script": 2000 * PATIENCE, "pageLoad": 1000 * PATIENCE}
        config = ClientConfig(
            f"http://127.0.0.1:{ports[0]}",
            proxy=webdriver.Proxy({"proxyType": "direct"}),
            timeout=3 * PATIENCE,
            websocket_timeout=PATIENCE,
            websocket_interval=0.01,
        )
        self.driver = webdriver.Remote(RemoteConnection(client_config=config), options=options)
        # A file to choose is on this machine, and need not be uploaded.
        self.driver.file_detector = UselessFileDetector()
        self._stack.callback(self.driver.command_executor.close)


class Firefox(Browser):
    def start(self):
        options = webdriver.FirefoxOptions()
        options.binary_location = needed(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
        geckodriver = needed(shutil.which("geckodriver"), "geckodriver on the PATH")
        options.add_argument("-headless")
        options.enable_bidi = True
        for name, value in _FIREFOX_PREFERENCES.items():
            options.set_preference(name, value)
        self._connect(self._run(geckodriver, "--port=0", "--websocket-port=0"), options)

    def resize(self, width, height):
        tab = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=tab, viewport={"width": width, "height": height})


class WebKit(Browser):
    def start(self):
        driver = needed(shutil.which("WebKitWebDriver"), "WebKitWebDriver, from Debian's webkit2gtk-driver")
        self._environment |= {
            "DISPLAY": self._display(),
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "WEBKIT_DISABLE_DMABUF_RENDERER": "1",
        }
        settings = self._folder / ".config" / "gtk-3.0"
        settings.mkdir(parents=True)
        for name, text in _GTK_FILES.items():
            (settings / name).write_text(text)
        options = webdriver.WebKitGTKOptions()
        for argument in ("--automation", "--enable-media=false"):
            options.add_argument(argument)
        self._connect(self._run(driver, "--port=0"), options)

    def resize(self, width, height):
        toolbar = self.driver.execute_script("return outerHeight - innerHeight")
        self.driver.set_window_size(width, height + toolbar)

    def _display(self):
        """Start an X server, which picks a free display and names it once it is ready."""
        xvfb = needed(shutil.which("Xvfb"), "Xvfb")
        reading, writing = os.pipe()
        with os.fdopen(reading) as answer:
            screen = ("-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-extension", "GLX")
            self._run(xvfb, "-displayfd", str(writing), *screen, pass_fds=[writing])
            os.close(writing)
            number = answer.readline().strip()
        assert number, self._log.read_text()
        return f":{number}"


def _end(process):
    """End a process and all that it started. Asking first lets Xvfb take its socket away."""
    family = [process]
    with contextlib.suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
        family += process.children(recursive=True)
        process.terminate()
        process.wait(PATIENCE)
    for each in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            each.kill()
