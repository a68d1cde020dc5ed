"""Drives a real browser as a reader would: Chromium, or Firefox if WARPSIM_BROWSER says so."""
import base64
import importlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from harness import Case, wait_until

# Debian's Selenium has no complete types.
webdriver: Any = importlib.import_module("selenium.webdriver")
Keys = webdriver.Keys
IS_FIREFOX = os.environ.get("WARPSIM_BROWSER") == "firefox"

LISTEN = """<script>
window.problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));
</script>"""


def start_browser(downloads: Path) -> Any:
    if IS_FIREFOX:
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("general.smoothScroll", False)
        service = webdriver.firefox.service.Service(
            shutil.which("geckodriver"), log_path=os.devnull, service_args=["--allow-system-access"])
        return webdriver.Firefox(options=options, service=service)
    options = webdriver.ChromeOptions()
    for word in ["--headless", "--disable-gpu", "--disable-smooth-scrolling", "--disable-dev-shm-usage",
                 *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(word)
    options.add_experimental_option("prefs", {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1})
    return webdriver.Chrome(options=options, service=webdriver.chrome.service.Service("chromedriver"))


class BrowserCase(Case):
    """The tests of a class share a browser. Each ends by checking that its page met no error."""
    browser: Any
    downloads: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.downloads = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="warpsim-test-")))
        cls.browser = start_browser(cls.downloads)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_window_size(1300, 800)

    def tearDown(self) -> None:
        self.text()
        self.browser.switch_to.default_content()

    def open(self, source: str, place: str = "") -> None:
        self.warpsim("report", source, "--out", "page.html")
        self.write("page.html", self.read("page.html").replace("<body>", "<body>" + LISTEN, 1))
        self.browser.get("about:blank")
        self.browser.get(f"file://{self.folder}/page.html{place}")

    def script(self, expression: str, *arguments: Any) -> Any:
        return self.browser.execute_script("return " + expression, *arguments)

    def all(self, selector: str) -> list[Any]:
        return list(self.browser.find_elements("css selector", selector))

    def control(self, key: str) -> Any:
        return self.browser.find_element("css selector", f'[data-key="{key}"]')

    def click(self, key: str) -> None:
        self.script("arguments[0].scrollIntoView({block: 'center'})", self.control(key))
        webdriver.ActionChains(self.browser, duration=0).click(self.control(key)).perform()

    def choose(self, menu: str, text: str) -> None:
        self.control("menu " + menu).find_element("xpath", f"option[. = '{text}']").click()

    def press(self, *keys: str) -> None:
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def press_with_control(self, key: str) -> None:
        held = webdriver.ActionChains(self.browser).key_down(Keys.CONTROL)
        held.send_keys(key).key_up(Keys.CONTROL).perform()

    def focus(self) -> str:
        return str(self.script("document.activeElement.dataset.key"))

    def text(self, selector: str = "body") -> str:
        problems, text = self.script("[problems.concat([...document.images].map(String)), "
                                     "[...document.querySelectorAll(arguments[0])]"
                                     ".map((one) => one.innerText ?? one.textContent).join('\\n')]", selector)
        self.assertEqual(problems, [])
        self.assertNotRegex(text, r"NaN|undefined|Infinity|null|false|\[object")
        return str(text)

    def is_in_sight(self, key: str) -> bool:
        top = self.script("arguments[0].getBoundingClientRect().top", self.control(key))
        return bool(0 <= top < self.script("innerHeight") - 20)

    def save(self, kind: str, title: str) -> str:
        """Presses a card's button, and returns the file that it gives."""
        self.click(f"{kind} {title}")
        wait_until(lambda: [file for file in self.downloads.glob(f"*.{kind}") if file.stat().st_size > 0])
        [file] = self.downloads.glob(f"*.{kind}")
        text = file.read_text()
        file.unlink()
        return text

    def set_dark(self, is_dark: bool) -> None:
        if IS_FIREFOX:
            with self.browser.context("chrome"):
                self.script(f"Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', "
                            f"{0 if is_dark else 1})")
        else:
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
                "features": [{"name": "prefers-color-scheme", "value": "dark" if is_dark else "light"}]})
        wait_until(lambda: self.script("matchMedia('(prefers-color-scheme: dark)').matches") == is_dark)

    def narrow_to(self, width: int) -> None:
        """In a frame, since a window can't be as narrow as a phone."""
        self.browser.switch_to.default_content()
        self.write("frame.html", f'<iframe src="page.html" width="{width}" height="700"></iframe>')
        self.browser.get(f"file://{self.folder}/frame.html")
        self.browser.switch_to.frame(0)

    def printed(self) -> tuple[str, bytes]:
        """The text of the printed pages, and their pixels."""
        pdf = base64.b64decode(self.browser.print_page())
        text, pixels = (subprocess.run(command, input=pdf, capture_output=True, check=True).stdout
                        for command in (["pdftotext", "-layout", "-", "-"],
                                        ["pdftoppm", "-r", "40", "-l", "1"]))
        return text.decode(), pixels
