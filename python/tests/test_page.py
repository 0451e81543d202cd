"""The page of `xtrain serve`, in a real browser."""

import itertools
import json
import os
import re
import shutil
import socket
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

PAGE = Path(__file__).resolve().parents[2] / "apps" / "xtrain" / "server" / "page"
MODELS = {
    "translator": "v1",
    "pipeline": "v1-pipeline",
    "amr": "v1-amr",
    "tagger": "v1-encoder",
    "tagged": "v1-tags",
    "nested": "v1-treebank",
    "phrases": "v1-brackets",
}
N_BEST = [f"model.inference.search_strategy.{it}" for it in ("beam_size=3", "one_best=false")]
MARKUP = "<img src=x onerror=alert(1)> <b>Ann</b> &amp; <script>alert(2)</script> barks."
LANGUAGE_MODEL = """
!Experiment
name: lm
exp_global: !ExpGlobal {model_file: lm.mod, log_file: lm.log, default_layer_dim: 8}
model: !LanguageModel {src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: vocab}}}
train: !SimpleTrainingRegimen {src_file: text.src, trg_file: text.src, run_for_epochs: 1}
"""
NO_BACKGROUND_TRAFFIC = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}


def start_firefox(dead_port, preferences=()):
    """Whatever the browser still sends beyond this machine goes to `dead_port`, and fails."""
    firefox, geckodriver = shutil.which("firefox"), shutil.which("geckodriver")
    assert firefox and geckodriver, "firefox and geckodriver must be on PATH"
    options = webdriver.FirefoxOptions()
    # conda-forge's `firefox` is a script, and the program does not look in the environment's lib.
    packaged = Path(firefox).parent / "FirefoxApp" / "firefox"
    options.binary_location = str(packaged) if packaged.exists() else firefox
    environment = os.environ | {
        "MOZ_CRASHREPORTER_DISABLE": "1",
        "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
    }
    if packaged.exists():
        folders = [os.environ.get("LD_LIBRARY_PATH"), str(packaged.parents[2] / "lib")]
        environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 1)
    for scheme in ("http", "ssl"):
        options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
        options.set_preference(f"network.proxy.{scheme}_port", dead_port)
    for name, value in (NO_BACKGROUND_TRAFFIC | dict(preferences)).items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(executable_path=geckodriver, env=environment)
    return webdriver.Firefox(options, service)


class Page:
    """What a user does and sees."""

    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script

    def open(self, url, form="#ask"):
        self.browser.get(url + "/")
        self.wait(self.find(form).is_displayed)
        return self

    def wait(self, condition):
        return WebDriverWait(self.browser, 30, poll_frequency=0.02).until(lambda _: condition())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def each(self, selector, expression):
        code = f"return [...document.querySelectorAll(arguments[0])].map(it => {expression})"
        return self.script(code, selector)

    def texts(self, selector):
        return self.each(selector, "it.textContent")

    def boxes(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def send(self, text, model=None):
        if model:
            self.find(f"#model [value={model}]").click()
        self.script("document.getElementById('text').value = arguments[0]", text)
        self.find("#run").click()

    def settle(self):
        self.wait(lambda: self.all("#results[aria-busy=false]"))

    def run(self, text, model=None):
        self.send(text, model)
        self.settle()

    def unfold(self, selector):
        self.find(f"{selector} summary").click()
        self.wait(lambda: self.all(f"{selector} summary + *"))

    def copied(self):
        self.find(".copy").click()
        box = self.find("#text")
        box.clear()
        box.send_keys(Keys.CONTROL, "v")
        return self.wait(lambda: box.get_property("value"))


@pytest.fixture(scope="module")
def browser():
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        with start_firefox(dead_end.getsockname()[1]) as firefox:
            firefox.set_window_size(1200, 900)
            yield firefox


@pytest.fixture(scope="module")
def files(fixtures):
    return {name: fixtures / folder / "out" / "tiny.mod" for name, folder in MODELS.items()}


@pytest.fixture(scope="module")
def server(serving, files):
    models = [f"{name}={file}" for name, file in files.items()]
    models += [f"{name}={files['translator']}" for name in ("best", "short")]
    settings = [f"best:{it}" for it in N_BEST] + ["short:model.inference.max_src_len=1"]
    with serving(*models, *(f"--set={it}" for it in settings)) as process:
        yield process


@pytest.fixture
def page(browser, server):
    """The page with its first model chosen. Loading takes a while, so tests share it."""
    page = Page(browser)
    if browser.current_url != server.url + "/":
        return page.open(server.url)
    page.script("""
        document.getElementById("ask").reset();
        document.getElementById("model").dispatchEvent(new Event("change"));""")
    return page


@pytest.fixture
def predict(command, files):
    """The results that the command gives as JSON."""

    def results(model, text, *options):
        output = command("predict", files[model], "--json", "--threads", "1", *options, text=text)
        return [json.loads(line) for line in output.splitlines()]

    return results


@pytest.fixture
def proxy(server):
    """Serves the server under /a/b/. `on_post` may hold back or replace an answer."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            relay.paths.append(self.path)
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            connection = HTTPConnection(server.url.removeprefix("http://"))
            connection.request(self.command, self.path.removeprefix("/a/b"), sent, self.headers)
            answer = connection.getresponse()
            status, body = answer.status, answer.read()
            connection.close()
            if sent:
                status, body = relay.on_post(status, body)
            self.send_response(status)
            for name in ("Content-Type", "Content-Security-Policy"):
                self.send_header(name, answer.headers[name])
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = forward  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as relay:
        relay.url = f"http://127.0.0.1:{relay.server_port}/a/b"
        relay.paths = []
        relay.on_post = lambda status, body: (status, body)
        threading.Thread(target=relay.serve_forever, args=[0.02]).start()
        yield relay
        relay.shutdown()


def overlap(a, b):
    sides = (("left", "right"), ("top", "bottom"))
    return all(a[low] < b[high] and b[low] < a[high] for low, high in sides)


def test_translates_side_by_side_as_the_command_does(page, predict):
    text = "😀 A b! B 𝒞 a? C c\n\n  - c a"
    results = predict("translator", text, "--document")
    page.run(text, "translator")
    assert page.texts(".source") == [it["source"] for it in results if it["source"]]
    assert page.texts(".target") == [it["text"] for it in results if it["source"]]
    assert page.texts(".source .segment") == [
        it["source"][part["start"] : part["end"]] for it in results for part in it["segments"]
    ]
    source, target = page.boxes(".source")[0], page.boxes(".target")[0]
    assert source["right"] < target["left"] and source["top"] == target["top"]
    assert page.copied() == "\n".join(it["text"] for it in results)


def test_the_pointer_and_the_keyboard_mark_counterparts(page):
    page.find("#text").send_keys("A b! B c a!", Keys.CONTROL, Keys.ENTER)
    sources = page.wait(lambda: page.all(".source .segment"))
    targets = page.all(".target .segment")
    ActionChains(page.browser, duration=0).move_to_element(targets[1]).perform()
    assert page.all(".marked") == [sources[1], targets[1]]
    ActionChains(page.browser, duration=0).move_to_element(page.find("h1")).perform()
    page.find(".copy").send_keys(Keys.TAB)
    assert page.all(".marked") == [sources[0], targets[0]]


def test_shows_the_n_best(page, predict):
    [result] = predict("translator", "b c a", "--document", *(f"--set={it}" for it in N_BEST))
    page.run("b c a", "best")
    assert len(result["candidates"]) > 1
    assert page.texts(".candidates .passage") == [it["text"] for it in result["candidates"]]


def test_sends_the_source_tag(page, predict):
    page.run("a b", "tagged")
    assert "src_tag" in page.find("#error").text
    page.find("#tag").send_keys("<2>")
    page.run("a b")
    assert page.texts(".target") == [predict("tagged", "a b", "--src-tag", "<2>")[0]["text"]]
    assert page.texts("#error") == [""]


def test_draws_the_trees_of_the_command(page, predict):
    text = "Ann's dogs bark. New York sleeps."
    [result] = predict("pipeline", text)
    words = [word for sentence in result["sentences"] for word in sentence["words"]]
    page.run(text, "pipeline")
    for part, column in [("form", "form"), ("tag", "upos"), ("label", "deprel")]:
        assert page.texts(f".tree .{part}") == [word[column] for word in words]

    middles = page.each(".tree .form", "+it.getAttribute('x')")
    ends = page.each(
        ".arc path:first-child", "[0, it.getTotalLength()].map(at => it.getPointAtLength(at).x)"
    )
    for i, (word, (start, end)) in enumerate(zip(words, ends, strict=True)):
        head = i + word["head"] - word["id"] if word["head"] else i
        assert start == pytest.approx(middles[head], abs=8)
        assert end == pytest.approx(middles[i], abs=1)

    page.unfold(".raw")
    assert page.texts("pre") == [result["conllu"]]
    assert page.copied() == result["conllu"]


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("Ann saw שלום in WWWWWWWWWWWWWWWWWWWWWWWW i i i", "ltr"),
        ("Ann ראתה את הכלב הגדול בבית", "rtl"),
        ("الكلب الكبير ينبح في البيت", "rtl"),
    ],
)
def test_words_run_in_their_direction_and_nothing_overlaps(page, text, direction):
    page.run(text, "pipeline")
    assert set(page.each(".entities", "it.dir")) == {direction}
    lefts = [box["left"] for box in page.boxes(".sentence:first-child .form")]
    assert len(lefts) > 2 and lefts == sorted(lefts, reverse=direction == "rtl")
    assert not any(overlap(*two) for two in itertools.combinations(page.boxes(".tree text"), 2))


def test_a_long_tree_scrolls_from_its_first_word_in_a_narrow_window(page):
    page.browser.set_window_size(450, 800)
    try:
        page.run("הכלב הגדול נובח " * 10, "pipeline")
        box, first = page.boxes(".scroll")[0], page.boxes(".form")[0]
        assert page.boxes(".tree")[0]["width"] > box["width"]
        assert box["left"] <= first["left"] < first["right"] <= box["right"]
        assert page.each("html", "it.scrollWidth <= it.clientWidth") == [True]
    finally:
        page.browser.set_window_size(1200, 900)


def test_marks_entities_after_astral_characters(page, predict):
    text = "😀𐌰𐌱 Ann barks. 𝒜 New York sleeps."
    sentences = predict("pipeline", text)[0]["sentences"]
    entities = [entity for sentence in sentences for entity in sentence["entities"]]
    page.run(text, "pipeline")
    assert any(entity["start"] > 3 for entity in entities)
    marks = page.each("mark", "[...it.childNodes].map(node => node.textContent)")
    assert marks == [[entity["text"], entity["type"]] for entity in entities]
    page.each(".type", "it.remove()")
    assert page.texts(".entities") == [sentence["text"] for sentence in sentences]


def test_gives_nested_entities_a_line_for_each_depth(page, fixtures):
    page.run((fixtures / "v1-treebank" / "text.src").read_text().split("\n\n")[0], "nested")
    types = page.each(".entities", "[...it.querySelectorAll('.type')].map(n => n.textContent)")
    assert types == [["A", "A"], ["B"]]


def test_indents_the_phrases_of_a_tree(page):
    page.run("el mar sube", "phrases")
    assert page.texts(".sentence pre") == ["(S\n  (NP (D el) (N mar))\n  (VP (V sube)))"]


def test_takes_annotated_sentences(page, predict, fixtures):
    text = (fixtures / "v1-pipeline" / "text.src").read_text()
    page.run(text, "tagger")
    assert [line.split() for line in page.texts(".entities")] == [
        [word["form"] for word in sentence["words"]]
        for result in predict("tagger", text)
        for sentence in result["sentences"]
    ]


def test_a_tagger_has_a_table(page, predict):
    words = predict("tagger", "Ann barks .")[0]["sentences"][0]["words"]
    page.run("Ann barks .", "tagger")
    assert page.texts("th") == ["id", "form", "upos"]
    assert page.texts("td") == [str(word[it]) for word in words for it in ("id", "form", "upos")]
    assert not page.all(".tree")


def test_shows_graphs(page, predict):
    text = "Dogs barked.\nAnn barks."
    graphs = [result["text"] for result in predict("amr", text)]
    page.run(text, "amr")
    assert page.texts("pre") == [graph[graph.index("(") :].strip() for graph in graphs]
    assert page.copied() == "".join(graphs)


def test_shows_the_scores_of_a_language_model(browser, serving, command, fixtures, monkeypatch):
    monkeypatch.chdir(fixtures / "v1")
    Path("lm.yaml").write_text(LANGUAGE_MODEL)
    command("lm.yaml", "--threads", "1")
    scores = command("predict", "lm.mod", text="a b\nc c a\n").split()
    with serving("lm=lm.mod") as process:
        page = Page(browser).open(process.url)
        page.run("a b\n\nc c a")
    shown = [float(text.replace("−", "-")) for text in page.texts(".score")]
    assert shown == pytest.approx([float(score) for score in scores], abs=0.006)


@pytest.mark.parametrize("model", ["translator", "pipeline", "tagger", "amr"])
def test_markup_stays_text(page, model):
    page.run(MARKUP, model)
    assert not page.all("#results :is(img, b, script)")
    page.each(".type", "it.remove()")
    assert "".join(page.texts(".source, .entities")).replace(" ", "") == MARKUP.replace(" ", "")


def test_notes_what_was_skipped(page):
    page.run("abc", "short")
    assert "1 skipped" in page.find("#status").text
    assert [note.split(":")[0] for note in page.texts(".note")] == ["Skipped"]


def test_notes_what_was_cropped(browser, proxy):
    proxy.on_post = lambda status, body: (status, body.replace(b'"ok"', b'"cropped"'))
    page = Page(browser).open(proxy.url)
    page.run("Ann barks.", "pipeline")
    assert page.find(".note").text.startswith("Cropped")


@pytest.mark.parametrize(
    ("model", "text", "selector"),
    [("translator", "A b! " * 300, ".source .segment"), ("tagger", "a " * 600, "tbody tr")],
    ids=["sentences", "words"],
)
def test_long_results_come_in_pages(page, model, text, selector):
    total = text.count("!") or text.count("a")
    page.run(text, model)
    assert 0 < len(page.texts(selector)) < total
    page.find(".more:not([hidden])").click()
    assert len(page.texts(selector)) == total
    assert not page.all(".more:not([hidden])")


def test_a_late_answer_does_not_replace_a_newer_one(page):
    # The first answer has arrived, so aborting cannot stop it, but the page gets it last.
    page.script("""
        const read = Response.prototype.json;
        Response.prototype.json = async function () {
          Response.prototype.json = read;
          const body = await read.call(this);
          return new Promise(resolve => { window.release = () => resolve(body); });
        };""")
    page.send("a b")
    page.wait(lambda: page.script("return 'release' in window"))
    page.run("c c")
    page.browser.execute_async_script("window.release(); setTimeout(arguments[0])")
    assert page.texts(".source") == ["c c"]


def test_asks_for_the_key_and_keeps_it_only_in_memory(browser, serving, files):
    with serving(f"t={files['translator']}", "--api-key", "sésame-ключ") as process:
        page = Page(browser).open(process.url, "#unlock")
        assert not page.find("#ask").is_displayed() and page.texts("#error") == [""]
        page.find("#key").send_keys("wrong", Keys.ENTER)
        page.wait(lambda: "wrong" in page.find("#error").text)
        page.find("#key").send_keys("sésame-ключ", Keys.ENTER)
        page.wait(page.find("#ask").is_displayed)
        page.run("a b")
        assert page.all(".target") and not page.find("#unlock").is_displayed()
        assert page.script("return localStorage.length + sessionStorage.length") == 0
        assert not browser.get_cookies() and browser.current_url == process.url + "/"
        page.open(process.url, "#unlock")


def test_explains_failures(browser, serving, files, proxy):
    with serving(f"t={files['translator']}", "--max-request-bytes", "200") as process:
        page = Page(browser).open(process.url)
        page.run("a " * 200)
        assert "--max-request-bytes" in page.find("#error").text
    page.run("a b")
    assert "cannot be reached" in page.find("#error").text

    proxy.on_post = lambda status, body: (502, b"<h1>Bad Gateway</h1>")
    page.open(proxy.url).run("a b")
    assert "HTTP 502" in page.find("#error").text


def test_works_under_a_path_and_asks_no_other_origin(browser, proxy):
    page = Page(browser).open(proxy.url)
    for model in ("translator", "amr", "pipeline"):
        page.run(MARKUP, model)
        assert page.all(".passage")
    urls = page.script("return performance.getEntriesByType('resource').map(it => it.name)")
    assert urls and all(url.startswith(proxy.url + "/") for url in urls)
    assert all(path.startswith("/a/b/") for path in proxy.paths)


def test_the_files_name_no_other_site_and_parse_no_markup():
    for file in PAGE.iterdir():
        text = file.read_text().replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"://|[\"'(]//|(inner|outer|Adjacent)HTML|\bstyle\s*[=:>]", text), file


def test_every_control_has_a_name(page):
    page.run("Ann barks.", "pipeline")
    controls = page.all("button, input, select, textarea, summary, .scroll, .tree")
    assert all(control.accessible_name for control in controls if control.is_displayed())
