"""The playground as a reader uses it. Its numbers are compared with svmlib in CPython."""

import re
from html import unescape
from urllib.parse import parse_qsl, quote, unquote, urljoin

import numpy as np
import pytest
from playwright.sync_api import expect

import svmlib
from svmlib import datasets

PAGE = "book/study/playground.html"
VIEWS = ("#pg-plane", "#pg-hinge", "#pg-alpha")
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


def wait_for(page, state="ready"):
    expect(page.locator("#pg-app")).to_have_attribute("data-state", state)


def visit(page, fragment="", state="ready"):
    page.goto(f"{PAGE}#{fragment}")
    wait_for(page, state)


def follow(page, fragment):
    """Go to another scene, without loading the page and Python again."""
    page.evaluate(
        """fragment => new Promise(done => {
            addEventListener("hashchange", () => done(), { once: true });
            history.replaceState(null, "", "#elsewhere");
            location.hash = fragment;
        })""",
        fragment,
    )


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    wait_for(page)


def text(page, name):
    return page.locator(f"#pg-{name}").inner_text()


def address_of(page):
    """Playwright's own copy of the address can lag behind the page."""
    return page.evaluate("location.href")


def number(shown):
    """Read a number such as −1.5 × 10⁻⁷."""
    plain = shown.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    return float(plain.replace(" × 10", "e").replace("∞", "inf"))


def scene_in(address):
    """The arguments of svmlib.fit for an address, as the page's guide describes them."""
    fields = dict(parse_qsl(address.partition("#")[2]))
    if "points" in fields:
        rows = np.array([row.split(",") for row in fields["points"].split(";")], dtype=float)
        X, y = rows[:, :2], rows[:, 2]
    else:
        X, y = getattr(datasets, fields.get("preset", "separable"))()
    gamma, coef0 = float(fields.get("gamma", 1)), float(fields.get("coef0", 1))
    kernels = {
        "linear": svmlib.Linear(),
        "poly": svmlib.Polynomial(int(fields.get("degree", 2)), coef0, gamma),
        "rbf": svmlib.RBF(gamma),
    }
    return X, y, kernels[fields.get("kernel", "linear")], float(fields.get("C", 1))


def assert_shows(page, model):
    wait_for(page)
    # The width is shown to four digits. The objectives have six, but an address rounds the points.
    assert number(text(page, "width")) == pytest.approx(model.margin_width, rel=6e-4)
    assert number(text(page, "primal")) == pytest.approx(model.certificate.primal, rel=1e-4)
    assert number(text(page, "dual")) == pytest.approx(model.certificate.dual, rel=1e-4)
    assert text(page, "support") == f"{len(model.support)} of {len(model.y)}"
    assert int(text(page, "bound")) == np.sum(model.alpha == model.C)
    assert int(text(page, "mistakes")) == np.sum(model.predict(model.X) != model.y)
    for view in VIEWS:
        assert page.locator(f"{view} .pg-point:is(.pg-free, .pg-bound)").count() == len(
            model.support
        )


def centres(page, selector):
    """Where the centres of some markers are on the screen."""
    script = "all => all.map(e => e.getScreenCTM()).map(m => [m.e, m.f])"
    return np.array(page.locator(selector).evaluate_all(script))


def screen_map(page, X):
    """From the plane to the screen, worked out from where the page has drawn the points X."""
    drawn = centres(page, "#pg-plane .pg-point")
    affine = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), drawn)[0]
    assert affine[0, 0] == pytest.approx(-affine[1, 1], rel=1e-2)  # equal scales, and x₂ points up
    return lambda x: tuple(float(pixel) for pixel in np.append(x, 1) @ affine)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def test_the_mouse_drags_adds_relabels_and_deletes_and_each_can_be_undone(page):
    visit(page, "preset=outlier&kernel=linear&C=10")
    X, y = datasets.outlier()
    original = svmlib.fit(X, y, C=10)
    assert_shows(page, original)
    screen = screen_map(page, X)

    drag(page, screen(X[-1]), screen([-1.5, -0.6]))
    X[-1] = scene_in(address_of(page))[0][-1]
    np.testing.assert_allclose(X[-1], [-1.5, -0.6], atol=0.02)  # a pixel
    assert_shows(page, svmlib.fit(X, y, C=10))

    page.get_by_role("radio", name="Add −1").check()
    page.mouse.click(*screen([0.2, -1.5]))
    added = np.vstack([X, scene_in(address_of(page))[0][-1]])
    np.testing.assert_allclose(added[-1], [0.2, -1.5], atol=0.02)
    assert_shows(page, svmlib.fit(added, [*y, -1], C=10))
    press(page, "Relabel")
    assert_shows(page, svmlib.fit(added, [*y, 1], C=10))
    press(page, "Delete")
    assert_shows(page, svmlib.fit(X, y, C=10))

    for _ in range(4):
        press(page, "Undo")
    assert_shows(page, original)
    assert address_of(page).endswith("#preset=outlier&kernel=linear&C=10")


def test_the_keyboard_alone_does_the_same(page):
    def tab_to(name):
        for _ in range(200):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.id") == f"pg-{name}":
                return
        pytest.fail(f"Tab does not reach {name}.")

    def type_keys(*keys):
        for key in keys:
            page.keyboard.press(key)

    visit(page, "points=0,0,-1;1,0,1;0,1,1;1,1,1&C=inf")
    tab_to("plane")
    type_keys("n", "ArrowLeft", "ArrowLeft", "Shift+ArrowDown")
    X, y = [[-0.2, -0.01], [1, 0], [0, 1], [1, 1]], [-1, 1, 1, 1]
    assert_shows(page, svmlib.fit(X, y, C=np.inf))
    assert number(text(page, "width")) == pytest.approx(1.21 / np.sqrt(2), abs=1e-4)  # by hand

    type_keys("a", "r")
    assert_shows(page, svmlib.fit([*X, [0.1, -0.01]], [*y, -1], C=np.inf))
    type_keys("Delete", "p", "Delete")
    assert_shows(page, svmlib.fit(X[:3], y[:3], C=np.inf))
    type_keys("Control+z")

    tab_to("C")
    type_keys("ArrowLeft")
    tab_to("linear")
    type_keys("ArrowRight", "Tab", "ArrowRight")
    assert_shows(page, svmlib.fit(X, y, svmlib.Polynomial(3, coef0=1), C=1000))


def test_on_a_phone_a_finger_drags_a_point_and_scrolls_elsewhere(new_page):
    page = new_page(**PHONE)
    touch = page.context.new_cdp_session(page)

    def swipe(start, end):
        for k, (x, y) in enumerate(np.linspace(start, end, 6)):
            kind = "touchMove" if k else "touchStart"
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    visit(page, "preset=outlier&kernel=poly&ask=" + "w" * 100)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    X, y = datasets.outlier()
    screen = screen_map(page, X)

    swipe(screen(X[-1]), screen([-1, 2]))
    expect(page).to_have_url(re.compile("#points="))
    X[-1] = scene_in(address_of(page))[0][-1]
    np.testing.assert_allclose(X[-1], [-1, 2], atol=0.03)  # a pixel
    assert_shows(page, svmlib.fit(X, y, svmlib.Polynomial(2, coef0=1)))
    assert page.evaluate("scrollY") == 0

    page.touchscreen.tap(*screen([2, -2]))
    expect(page.locator("#pg-support")).to_contain_text("of 32")
    swipe(screen([0.7, -2]), screen([0.7, 2]))
    page.wait_for_function("scrollY > 0")
    assert len(scene_in(address_of(page))[1]) == 32


def test_on_a_phone_the_plane_stays_in_view_of_its_controls(new_page):
    page = new_page(**PHONE)
    visit(page, "preset=moons&kernel=rbf")
    plane = page.locator("#pg-plane")

    def expect_below_the_plane(name):
        expect(page.locator(name)).to_be_in_viewport(ratio=1)
        expect(plane).to_be_in_viewport(ratio=1)
        page.wait_for_function(
            """name => document.querySelector(name).getBoundingClientRect().top
                >= document.querySelector("#pg-plane").getBoundingClientRect().bottom""",
            arg=name,
        )

    page.locator("#pg-smo").focus()
    expect_below_the_plane("#pg-smo")
    page.keyboard.press("Enter")
    expect(page.locator("#pg-next")).to_be_focused()
    expect_below_the_plane("#pg-message")


def test_the_three_views_are_visible_together_and_show_one_fit(page):
    visit(page, "preset=moons&kernel=rbf&C=2&gamma=0.5&ask=Why%3F")
    model = svmlib.fit(*scene_in(address_of(page)))
    for name in ("plane", "hinge", "alpha", "C", "python", "gap", "message"):
        expect(page.locator(f"#pg-{name}")).to_be_in_viewport(ratio=1)

    # The drawn curves are level sets of f.
    origin, along = np.array([screen_map(page, model.X)(x) for x in ([0, 0], [1, 1])])
    trace = """path => [...Array(200).keys()]
        .map(k => path.getPointAtLength(k / 200 * path.getTotalLength()))
        .filter(p => p.x > 0 && p.x < 480 && p.y > 0 && p.y < 400)
        .map(p => p.matrixTransform(path.getScreenCTM())).map(p => [p.x, p.y])"""
    for curve, level in ((".pg-boundary", 0), (".pg-margin", 1)):
        on_curve = (page.locator(curve).evaluate(trace) - origin) / (along - origin)
        np.testing.assert_allclose(np.abs(model.score(on_curve)), level, atol=0.02)  # a pixel

    # Both charts have y f(x) across, and their own quantity upwards.
    margin = model.y * model.score(model.X)
    for view, height in (("#pg-hinge", np.maximum(0, 1 - margin)), ("#pg-alpha", model.alpha)):
        across, down = centres(page, f"{view} .pg-point").T
        assert np.corrcoef(across, margin)[0, 1] > 0.9999
        assert np.corrcoef(down, height)[0, 1] < -0.9999

    worst = margin.argmin()
    places = [centres(page, f"{view} .pg-point")[worst] for view in VIEWS]
    for place in places:
        page.locator("#pg-plane").press("Escape")
        expect(page.locator(".pg-chosen")).to_have_count(0)
        page.mouse.click(*place)
        np.testing.assert_allclose(centres(page, ".pg-chosen"), places, atol=0.5)
        assert re.match(rf"Point {worst + 1} .* wrong side:\n.* α = 2 = C", text(page, "selection"))


def test_dropping_moves_nothing_and_smo_shows_each_pair(page):
    visit(page, "preset=overlapping")
    X, y = datasets.overlapping()
    model = svmlib.fit(X, y)
    press(page, "Drop the other points and refit")
    assert "nothing moved" in text(page, "message")
    assert page.locator(".pg-dropped").count() == len(y) - len(model.support)
    assert_shows(page, svmlib.fit(X[model.support], y[model.support]))
    shared = address_of(page).partition("#")[2]
    press(page, "Bring the points back")
    assert_shows(page, model)

    steps = list(svmlib.smo_steps(X, y))
    press(page, "Step through SMO")
    for i, j, so_far in steps[:3]:
        assert re.search(rf"point {i + 1} from .* point {j + 1} from", text(page, "message"))
        assert page.locator(".pg-flag").count() == 2 * len(VIEWS)
        assert number(text(page, "gap")) == pytest.approx(so_far.certificate.gap, rel=6e-3)
        press(page, "Next")
    press(page, "Play")
    expect(page.locator("#pg-message")).not_to_contain_text(re.compile("Step [45] "))
    page.get_by_role("slider", name="Step").press("End")
    expect(page.locator("#pg-message")).to_contain_text("so SMO stops")
    press(page, "Leave SMO")
    assert_shows(page, model)

    follow(page, shared.replace("C=1", "C=0.01"))
    expect(page.locator("#pg-message")).to_contain_text("the dropped points make a difference")


def test_a_scene_without_a_boundary_explains_itself(page):
    visit(page, "preset=overlapping")
    page.get_by_role("slider", name="Cost C").press("End")
    expect(page.locator("#pg-message")).to_contain_text("no line separates these classes")
    assert page.locator(".pg-boundary").count() == 0
    assert page.locator(".pg-flag").count() > 0

    page.get_by_label("Points", exact=True).select_option("XOR")
    page.get_by_role("radio", name="RBF").check()
    assert_shows(page, svmlib.fit(*datasets.xor(), svmlib.RBF(1), np.inf))
    follow(page, "preset=xor")
    expect(page.locator("#pg-message")).to_contain_text("w = 0")
    page.get_by_label("Points", exact=True).select_option("empty")
    expect(page.locator("#pg-message")).to_contain_text("needs both classes")


def test_copied_python_and_a_copied_link_repeat_the_fit(new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])

    def clipboard():
        expect(page.locator("#pg-copied")).to_have_text("Copied to the clipboard.")
        copied = page.evaluate("navigator.clipboard.readText()")
        press(page, "Close")
        return copied

    def copied_model():
        press(page, "Copy as Python")
        names = {}
        exec(clipboard(), names)
        return names["model"]

    visit(page, "preset=rings&kernel=poly&degree=4&gamma=0.5&coef0=2&C=inf")
    assert_shows(page, copied_model())
    follow(page, "preset=moons&kernel=rbf&gamma=3&C=5")
    wait_for(page)
    for key in ("s", "ArrowUp", "r"):
        page.locator("#pg-plane").press(key)
    edited = copied_model()
    assert_shows(page, edited)

    question = "Is α = C (100% sure) & y = +1?"
    press(page, "Copy link")
    page.get_by_label("A question").fill(question)
    press(page, "Copy")
    link = clipboard()
    follow(page, "preset=xor")
    follow(page, link.partition("#")[2])
    assert_shows(page, edited)
    assert text(page, "ask") == question


def test_the_format_of_a_link_never_changes(page):
    """Teachers keep links in this format, so every later release must pass this test."""
    link = (
        "points=0,0,-1;1.5,-0.25,1;0,2,1;3,3,-1&dropped=4&kernel=poly&C=2.5&degree=3&gamma=0.5"
        "&coef0=2&ask=Is%20%CE%B1%20%3D%20C%20%28here%29%3F"
    )
    visit(page, link)
    kernel = svmlib.Polynomial(degree=3, coef0=2, gamma=0.5)
    assert_shows(page, svmlib.fit([[0, 0], [1.5, -0.25], [0, 2]], [-1, 1, 1], kernel, C=2.5))
    assert text(page, "ask") == "Is α = C (here)?"
    press(page, "Copy link")
    assert page.locator("#pg-export").input_value().endswith(f"/{PAGE}#{link}")
    press(page, "Close")

    example = "points=0,0,-1;2,0,1;0,2,1&C=inf&ask=How%20wide%3F"
    expect(page.locator("#sharing-a-scene pre")).to_have_text(f"playground.html#{example}")
    follow(page, example)
    expect(page.locator("#pg-width")).to_have_text("1.414")  # from (0, 0) to (1, 1)
    page.get_by_label("Points", exact=True).select_option("Rings")
    assert address_of(page).endswith("#preset=rings&kernel=linear&C=inf")


def test_every_scene_that_the_book_links_to_opens(page, site, site_folder):
    links = {
        urljoin(site + path.relative_to(site_folder).as_posix(), unescape(link))
        for path in site_folder.glob("book/**/*.html")
        for link in re.findall(
            r'href="([^"]*playground[^"#]*#[^"]*=[^"]*)"', path.read_text("utf-8")
        )
    }
    assert links
    visit(page)
    for link in sorted(links):
        address, _, fragment = link.partition("#")
        assert address == site + PAGE
        follow(page, fragment)
        wait_for(page)
        assert text(page, "notice") == "", link
        assert text(page, "ask") == unquote(fragment.partition("ask=")[2].partition("&")[0])
        try:
            model = svmlib.fit(*scene_in(link))
        except ValueError:
            assert "There is no hard margin" in text(page, "message"), link
        else:
            if np.ptp(model.score(model.X)) < 1e-9:
                assert "w = 0" in text(page, "message"), link
            else:
                assert_shows(page, model)


def test_a_damaged_link_says_what_is_wrong_and_markup_stays_text(page):
    markup = "<b>bold</b>"
    visit(page, "kernel=cubic")
    assert "one of linear, poly, rbf, but it is “cubic”" in text(page, "notice")
    for fragment, complaint in {
        "preset=constructor": "The preset must be one of",
        "preset=" + quote(markup): markup,
        "pres": "A setting must be one of",
        "C=": "C must be inf or a number",
        "C=-1": "C must be inf or a number",
        "C=1&C=2": "sets C twice",
        "gamma=inf": "gamma must be a number",
        "degree=2.5": "degree must be a whole number",
        "points=0,0,1;1,1": "Point 2 must be",
        "points=0,0,2": "Point 1 must be",
        "points=1e999,0,1": "Point 1 must be",
        "points=0,0,1&preset=xor": "both a preset and points",
        "points=" + ";".join(["0,0,1"] * 201): "201 points, and the limit is 200",
        "preset=xor&dropped=5": "dropped must list",
        "ask=Why%3": "broken % code",
        "ask=" + "x" * 401: "longer than 400",
    }.items():
        follow(page, fragment)
        assert complaint in text(page, "notice")
        assert_shows(page, svmlib.fit(*datasets.separable()))

    follow(page, "preset=xor&ask=" + quote(markup))
    follow(page, "things-to-try")  # a heading, which leaves the scene alone
    assert (text(page, "notice"), text(page, "ask")) == ("", markup)

    follow(page, "points=" + ";".join(f"{k / 100},0,{1 if k > 99 else -1}" for k in range(200)))
    page.locator("#pg-plane").press("a")
    assert "holds 200 points" in text(page, "notice")


def test_a_fit_is_on_show_while_python_loads_and_a_failed_load_can_be_tried_again(page, problems):
    held = []
    page.context.route("**/numpy-*.whl", lambda route: held.append(route), times=1)
    with page.context.expect_event("request", lambda request: "numpy-" in request.url):
        visit(page, state="loading")
    model = svmlib.fit(*datasets.separable())
    assert "Python is loading" in text(page, "message")
    assert number(text(page, "width")) == pytest.approx(model.margin_width, rel=6e-4)
    expect(page.locator(".pg-boundary")).to_be_visible()

    held[0].fulfill(status=503)
    wait_for(page, "failed")
    assert re.search("could not run .* status 503", text(page, "message"))
    press(page, "Try again")
    assert_shows(page, model)
    problems[:] = [problem for problem in problems if "503" not in problem]


def test_a_site_without_the_runtime_says_how_to_get_it(page):
    page.route("**/wheels.json", lambda route: route.fulfill(json=[]))
    page.route("**/runtime/**", lambda route: route.fulfill(status=404))
    visit(page, "preset=rings", state="missing")
    assert "install Node.js and run “make book”" in text(page, "message")
    assert page.locator("#pg-plane .pg-point").count() == 80


def test_without_scripts_the_page_says_so(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(PAGE)
    expect(page.get_by_text("The playground has not started")).to_be_visible()


def test_only_the_pages_that_run_python_have_its_scripts(site_folder):
    script = re.compile(r"<script[^>]*(/runtime/|js/(python|playground|lab)/)")
    pages = site_folder.glob("book/**/*.html")
    found = {path.stem for path in pages if script.search(path.read_text("utf-8"))}
    assert found - {"build-your-own"} == {"playground"}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_while_it_is_in_use(new_page, axe, scheme):
    page = new_page(color_scheme=scheme)
    visit(page, "preset=xor&kernel=poly&ask=Why%3F")
    press(page, "Step through SMO")
    page.locator("#pg-plane").press("n")
    assert axe(page) == []
    press(page, "Copy link")
    assert axe(page) == []
