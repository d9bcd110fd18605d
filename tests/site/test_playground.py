"""The playground as a reader uses it. Its numbers are compared with svmlib in CPython.

Python takes seconds to start, so the tests that ask for `app` share one page.
"""

import json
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
PHONE = {"width": 375, "height": 700}


@pytest.fixture(scope="module")
def loaded(browser, site, guard):
    """The page with Python ready, and the list of what has gone wrong in it."""
    context = browser.new_context(base_url=site, permissions=["clipboard-read", "clipboard-write"])
    problems = []
    guard(context, problems)
    page = context.new_page()
    page.goto(PAGE)
    wait_for(page)
    yield page, problems
    context.close()


@pytest.fixture
def app(loaded):
    """The shared page on a laptop, rid of what the last test may have left."""
    page, problems = loaded
    page.set_viewport_size({"width": 1366, "height": 768})
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    page.evaluate(
        """() => {
            document.querySelector("#pg-dialog").close();
            document.documentElement.style.fontSize = "";
            document.activeElement.blur();
            scrollTo({ top: 0, behavior: "instant" });
        }"""
    )
    page.get_by_role("radio", name="Add +1").check()
    yield page
    found, problems[:] = problems.copy(), []
    assert found == []


@pytest.fixture
def touch(app):
    """Turn the shared page into a phone, and give the session that sends it touches."""
    app.set_viewport_size(PHONE)
    session = app.context.new_cdp_session(app)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    yield session
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
    session.detach()


def wait_for(page, state="ready"):
    page.wait_for_function(f"document.querySelector('#pg-app').dataset.state === '{state}'")


def visit(page, fragment):
    """Go to another scene, without loading the page and Python again."""
    page.evaluate(
        """fragment => new Promise(done => {
            addEventListener("hashchange", () => done(), { once: true });
            history.replaceState(null, "", "#elsewhere");
            location.hash = fragment;
        })""",
        fragment,
    )
    wait_for(page)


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
    shown = page.evaluate(
        """() => Object.fromEntries(
            [...document.querySelectorAll(".pg-readouts dd")].map(e => [e.id, e.innerText]))"""
    )
    # The width is shown to four digits. The objectives have six, but an address rounds the points.
    assert number(shown["pg-width"]) == pytest.approx(model.margin_width, rel=6e-4)
    assert number(shown["pg-primal"]) == pytest.approx(model.certificate.primal, rel=1e-4)
    assert number(shown["pg-dual"]) == pytest.approx(model.certificate.dual, rel=1e-4)
    assert shown["pg-support"] == f"{len(model.support)} of {len(model.y)}"
    assert int(shown["pg-bound"]) == np.sum(model.alpha == model.C)
    assert int(shown["pg-mistakes"]) == np.sum(model.predict(model.X) != model.y)
    rings = "views => views.map(view => view.querySelectorAll('.pg-free, .pg-bound').length)"
    assert page.locator(", ".join(VIEWS)).evaluate_all(rings) == [len(model.support)] * 3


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


def test_the_mouse_drags_adds_relabels_and_deletes_and_each_can_be_undone(app):
    visit(app, "preset=outlier&kernel=linear&C=10")
    X, y = datasets.outlier()
    original = svmlib.fit(X, y, C=10)
    assert_shows(app, original)
    screen = screen_map(app, X)

    drag(app, screen(X[-1]), screen([-1.5, -0.6]))
    X[-1] = scene_in(address_of(app))[0][-1]
    np.testing.assert_allclose(X[-1], [-1.5, -0.6], atol=0.02)  # a pixel
    assert_shows(app, svmlib.fit(X, y, C=10))

    app.get_by_role("radio", name="Add −1").check()
    app.mouse.click(*screen([0.2, -1.5]))
    added = np.vstack([X, scene_in(address_of(app))[0][-1]])
    np.testing.assert_allclose(added[-1], [0.2, -1.5], atol=0.02)
    assert_shows(app, svmlib.fit(added, [*y, -1], C=10))
    press(app, "Relabel")
    assert_shows(app, svmlib.fit(added, [*y, 1], C=10))
    press(app, "Delete")
    assert_shows(app, svmlib.fit(X, y, C=10))

    for _ in range(4):
        press(app, "Undo")
    assert_shows(app, original)
    assert address_of(app).endswith("#preset=outlier&kernel=linear&C=10")


def test_the_keyboard_alone_does_the_same(app):
    def tab_to(name):
        for _ in range(20):
            app.keyboard.press("Tab")
            if app.evaluate("document.activeElement.id") == f"pg-{name}":
                return
        pytest.fail(f"Tab does not reach {name}.")

    def type_keys(*keys):
        for key in keys:
            app.keyboard.press(key)

    visit(app, "points=0,0,-1;1,0,1;0,1,1;1,1,1&C=inf")
    app.locator("h1 .headerlink").focus()
    tab_to("plane")
    type_keys("n", "ArrowLeft", "ArrowLeft", "Shift+ArrowDown")
    X, y = [[-0.2, -0.01], [1, 0], [0, 1], [1, 1]], [-1, 1, 1, 1]
    assert_shows(app, svmlib.fit(X, y, C=np.inf))
    assert number(text(app, "width")) == pytest.approx(1.21 / np.sqrt(2), abs=1e-4)  # by hand

    type_keys("a", "r")
    assert_shows(app, svmlib.fit([*X, [0.1, -0.01]], [*y, -1], C=np.inf))
    type_keys("Delete", "p", "Delete")
    assert_shows(app, svmlib.fit(X[:3], y[:3], C=np.inf))
    type_keys("Control+z")

    tab_to("C")
    type_keys("ArrowLeft")
    tab_to("linear")
    type_keys("ArrowRight", "Tab", "ArrowRight")
    assert_shows(app, svmlib.fit(X, y, svmlib.Polynomial(3, coef0=1), C=1000))


def test_on_a_phone_a_finger_drags_a_point_and_scrolls_elsewhere(app, touch):
    def swipe(start, end, rest=0):
        for k, (x, y) in enumerate(np.linspace(start, end, 6)):
            kind = "touchMove" if k else "touchStart"
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        app.wait_for_timeout(rest)
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    visit(app, "preset=outlier&kernel=poly&ask=" + "w" * 100)
    assert app.evaluate("document.documentElement.scrollWidth") <= 375
    X, y = datasets.outlier()
    screen = screen_map(app, X)

    swipe(screen(X[-1]), screen([-1, 2]))
    expect(app).to_have_url(re.compile("#points="))
    X[-1] = scene_in(address_of(app))[0][-1]
    np.testing.assert_allclose(X[-1], [-1, 2], atol=0.03)  # a pixel
    assert_shows(app, svmlib.fit(X, y, svmlib.Polynomial(2, coef0=1)))
    assert app.evaluate("scrollY") == 0

    swipe(screen([2, -2]), screen([2, -2]))
    expect(app.locator("#pg-support")).to_contain_text("of 32")
    # The finger rests before it lifts, or the page would glide on into the next test.
    swipe(screen([0.7, -2]), screen([0.7, 2]), rest=300)
    app.wait_for_function("scrollY > 0")
    assert len(scene_in(address_of(app))[1]) == 32


def test_on_a_phone_the_plane_and_the_objectives_stay_in_view_of_the_controls(app, touch):
    visit(app, "preset=moons&kernel=rbf")
    plane = app.locator("#pg-plane")

    def expect_below_the_plane(name):
        expect(app.locator(name)).to_be_in_viewport(ratio=1)
        expect(plane).to_be_in_viewport(ratio=1)
        app.wait_for_function(
            """name => document.querySelector(name).getBoundingClientRect().top
                >= document.querySelector("#pg-plane").getBoundingClientRect().bottom""",
            arg=name,
        )

    app.locator("#pg-smo").focus()
    expect_below_the_plane("#pg-smo")
    app.keyboard.press("Enter")
    expect(app.locator("#pg-next")).to_be_focused()
    wait_for(app)
    for name in ("#pg-next", "#pg-objectives", "#pg-message"):
        expect_below_the_plane(name)
    primal, dual, gap = (text(app, name) for name in ("primal", "dual", "gap"))
    assert text(app, "objectives") == f"Primal {primal}, dual {dual}\nDuality gap {gap}"


@pytest.mark.parametrize("width", [390, 1000, 1366])
def test_enlarged_text_stays_inside_the_playground(app, width):
    app.set_viewport_size({"width": width, "height": 768})
    visit(app, "preset=moons&kernel=poly&C=1000000")
    spills = """all => [all, ...all.querySelectorAll("div, dl, dt, dd, button")]
        .filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.outerHTML.slice(0, 60))"""
    for size in ("125%", "150%", "200%"):
        app.evaluate("size => document.documentElement.style.fontSize = size", size)
        assert app.locator("#pg-app").evaluate(spills) == [], size


def test_the_three_views_are_visible_together_and_show_one_fit(app):
    visit(app, "preset=moons&kernel=rbf&C=2&gamma=0.5&ask=Why%3F")
    model = svmlib.fit(*scene_in(address_of(app)))
    for name in ("plane", "hinge", "alpha", "C", "python", "gap", "message"):
        expect(app.locator(f"#pg-{name}")).to_be_in_viewport(ratio=1)

    # The drawn curves are level sets of f.
    origin, along = np.array([screen_map(app, model.X)(x) for x in ([0, 0], [1, 1])])
    trace = """path => [...Array(200).keys()]
        .map(k => path.getPointAtLength(k / 200 * path.getTotalLength()))
        .filter(p => p.x > 0 && p.x < 480 && p.y > 0 && p.y < 400)
        .map(p => p.matrixTransform(path.getScreenCTM())).map(p => [p.x, p.y])"""
    for curve, level in ((".pg-boundary", 0), (".pg-margin", 1)):
        on_curve = (app.locator(curve).evaluate(trace) - origin) / (along - origin)
        np.testing.assert_allclose(
            np.abs(model.decision_function(on_curve)), level, atol=0.02
        )  # a pixel

    # Both charts have y f(x) across, and their own quantity upwards.
    margin = model.y * model.decision_function(model.X)
    for view, height in (("#pg-hinge", np.maximum(0, 1 - margin)), ("#pg-alpha", model.alpha)):
        across, down = centres(app, f"{view} .pg-point").T
        assert np.corrcoef(across, margin)[0, 1] > 0.9999
        assert np.corrcoef(down, height)[0, 1] < -0.9999

    worst = margin.argmin()
    places = [centres(app, f"{view} .pg-point")[worst] for view in VIEWS]
    for place in places:
        app.locator("#pg-plane").press("Escape")
        expect(app.locator(".pg-chosen")).to_have_count(0)
        app.mouse.click(*place)
        np.testing.assert_allclose(centres(app, ".pg-chosen"), places, atol=0.5)
        assert re.match(rf"Point {worst + 1} .* wrong side:\n.* α = 2 = C", text(app, "selection"))


def test_dropping_says_what_it_changed_and_ctrl_z_takes_it_back(app):
    visit(app, "preset=overlapping")
    X, y = datasets.overlapping()
    model = svmlib.fit(X, y)
    press(app, "Drop the other points and refit")
    assert "The fit is the same with and without" in text(app, "message")
    assert app.locator(".pg-dropped").count() == len(y) - len(model.support)
    assert_shows(app, svmlib.fit(X[model.support], y[model.support]))
    shared = address_of(app).partition("#")[2]
    press(app, "Bring the points back")
    assert_shows(app, model)

    press(app, "Drop the other points and refit")
    app.keyboard.press("Control+z")
    assert_shows(app, model)

    visit(app, shared.replace("C=1", "C=0.01"))
    assert "The fit is not the same" in text(app, "message")
    visit(app, "preset=outlier&C=5")
    press(app, "Drop the other points and refit")
    assert re.search("w is the same .* b is not unique", text(app, "message"))


def test_smo_shows_each_pair_and_ends_with_the_exact_finish(app):
    visit(app, "preset=rings&kernel=rbf&C=10&gamma=0.5")
    scene = scene_in(address_of(app))
    model, steps = svmlib.fit(*scene), list(svmlib.smo_steps(*scene))

    def assert_shows_step(step):
        i, j, so_far = steps[step - 1]
        change = so_far.alpha - (steps[step - 2][2].alpha if step > 1 else 0)
        moves = re.findall(r"point (\d+) (rises|falls) by (.+?) to", text(app, "message"))
        shown = {int(k) - 1: number(by) * (1 if way == "rises" else -1) for k, way, by in moves}
        assert shown == pytest.approx({i: change[i], j: change[j]}, rel=0.05)  # two digits or more
        assert app.locator(".pg-flag").count() == 2 * len(VIEWS)
        assert number(text(app, "gap")) == pytest.approx(so_far.certificate.gap, rel=1e-5)

    press(app, "Step through SMO")
    for step in (1, 2, 3):
        assert_shows_step(step)
        press(app, "Next")
    press(app, "Play")
    expect(app.locator("#pg-message")).not_to_contain_text(re.compile("Step [45] "))
    app.get_by_role("slider", name="Step").press("End")
    assert_shows(app, model)
    assert re.search(r"is the exact finish.* to 0\.$", text(app, "message"))
    assert text(app, "gap") == "0, to rounding"
    press(app, "Back")
    assert_shows_step(len(steps))
    assert "so SMO stops" in text(app, "message")
    press(app, "Leave SMO")
    assert_shows(app, model)


def test_smo_says_how_it_finds_the_primal_of_a_hard_margin(app):
    # By hand, the first step pairs (0, 0) with (0.002, 0), so w = (1000, 0). The boundary lies
    # midway between the first point and the third, which both get y f = 500 x.
    for x, words, primal in [
        (0.0006, "divided by that: 500000 / 0.3².", "5.55556 × 10⁶"),
        (-0.001, "the least is −0.5. No rescaling helps", "∞"),
    ]:
        visit(app, f"points=0,0,-1;0.002,0,1;{x},0.003,1&C=inf")
        press(app, "Step through SMO")
        assert words in text(app, "message")
        assert text(app, "primal") == primal


def test_a_scene_without_a_boundary_explains_itself(app):
    visit(app, "preset=overlapping")
    app.get_by_role("slider", name="Cost C").press("End")
    wait_for(app)
    assert re.search("no line separates these classes.* or lower C", text(app, "message"))
    assert app.locator(".pg-boundary").count() == 0
    assert app.locator(".pg-flag").count() > 0
    expect(app.locator("#pg-python")).to_be_disabled()

    app.get_by_label("Points", exact=True).select_option("XOR")
    expect(app.locator("#pg-message")).to_contain_text("for ever. Try the RBF kernel.")
    app.get_by_role("radio", name="RBF").check()
    assert_shows(app, svmlib.fit(*datasets.xor(), svmlib.RBF(1), np.inf))
    for fragment, advice in {
        "preset=xor": "w = 0.* Try the RBF kernel.$",
        "points=1,1,1;1,1,-1&kernel=rbf": "w = 0.* Move one of them.$",
        "points=1,1,1;1,1,-1&kernel=rbf&C=inf": "no hard margin.* Move one of them.$",
    }.items():
        visit(app, fragment)
        assert re.search(advice, text(app, "message"))
    app.get_by_label("Points", exact=True).select_option("empty")
    expect(app.locator("#pg-message")).to_contain_text("needs both classes")
    expect(app.locator("#pg-python")).to_be_disabled()


def test_changing_the_kernel_keeps_gamma(app):
    visit(app, "preset=xor&kernel=rbf&gamma=3")
    for kernel in ("Polynomial", "Linear", "RBF"):
        app.get_by_role("radio", name=kernel).check()
    assert address_of(app).endswith("#preset=xor&kernel=rbf&C=1&gamma=3")


def test_a_link_within_the_page_leaves_the_scene_in_the_address(app):
    scene = "points=0,0,-1;2,0,1&kernel=linear&C=5"
    visit(app, scene)
    for target in ("#main-content", "#", "#sharing-a-scene"):
        app.locator(f"a[href='{target}']").first.evaluate(
            """link => new Promise(done => {
                addEventListener("hashchange", () => done(), { once: true });
                link.click();
            })"""
        )
        assert address_of(app).endswith(f"#{scene}"), target
    expect(app.locator("#sharing-a-scene h2")).to_be_in_viewport()


def test_copied_python_and_a_copied_link_repeat_the_fit(app):
    def clipboard():
        expect(app.locator("#pg-copied")).to_have_text("Copied to the clipboard.")
        return app.evaluate("navigator.clipboard.readText()")

    def copied_model():
        press(app, "Copy as Python")
        names = {}
        exec(clipboard(), names)
        press(app, "Close")
        return names["model"]

    visit(app, "preset=rings&kernel=poly&degree=4&gamma=0.5&coef0=2&C=inf")
    assert_shows(app, copied_model())
    visit(app, "preset=moons&kernel=rbf&gamma=3&C=5")
    for key in ("s", "ArrowUp", "r"):
        app.locator("#pg-plane").press(key)
    edited = copied_model()
    assert_shows(app, edited)

    question = "Is α = C (100% sure) & y = +1?"
    press(app, "Copy link")
    app.get_by_label("A question").fill(question)
    link = clipboard()
    app.keyboard.press("Enter")
    expect(app.locator("#pg-dialog")).to_be_hidden()
    expect(app.locator("#pg-ask")).to_have_text(question)
    assert address_of(app) == link

    press(app, "Copy link")
    app.get_by_label("A question").fill("Kept?")
    app.keyboard.press("Escape")
    expect(app.locator("#pg-ask")).to_have_text("Kept?")

    visit(app, "preset=xor")
    visit(app, link.partition("#")[2])
    assert_shows(app, edited)
    assert text(app, "ask") == question


def test_the_format_of_a_link_never_changes(app):
    """Teachers keep links in this format, so every later release must pass this test."""
    link = (
        "points=0,0,-1;1.5,-0.25,1;0,2,1;3,3,-1&dropped=4&kernel=poly&C=2.5&degree=3&gamma=0.5"
        "&coef0=2&ask=Is%20%CE%B1%20%3D%20C%20%28here%29%3F"
    )
    visit(app, link)
    kernel = svmlib.Polynomial(degree=3, coef0=2, gamma=0.5)
    assert_shows(app, svmlib.fit([[0, 0], [1.5, -0.25], [0, 2]], [-1, 1, 1], kernel, C=2.5))
    assert text(app, "ask") == "Is α = C (here)?"
    press(app, "Copy link")
    assert app.locator("#pg-export").input_value().endswith(f"/{PAGE}#{link}")
    press(app, "Close")

    example = "points=0,0,-1;2,0,1;0,2,1&C=inf&ask=How%20wide%3F"
    expect(app.locator("#sharing-a-scene pre")).to_have_text(f"playground.html#{example}")
    visit(app, example)
    expect(app.locator("#pg-width")).to_have_text("1.414")  # from (0, 0) to (1, 1)
    app.get_by_label("Points", exact=True).select_option("Rings")
    assert address_of(app).endswith("#preset=rings&kernel=linear&C=inf")


def test_every_scene_that_the_book_links_to_opens(app, site, site_folder):
    links = {
        urljoin(site + path.relative_to(site_folder).as_posix(), unescape(link))
        for path in site_folder.glob("book/**/*.html")
        for link in re.findall(
            r'href="([^"]*playground[^"#]*#[^"]*=[^"]*)"', path.read_text("utf-8")
        )
    }
    assert links
    for link in sorted(links):
        address, _, fragment = link.partition("#")
        assert address == site + PAGE
        visit(app, fragment)
        assert text(app, "notice") == "", link
        assert text(app, "ask") == unquote(fragment.partition("ask=")[2].partition("&")[0])
        try:
            model = svmlib.fit(*scene_in(link))
        except svmlib.NotSeparableError:
            assert "There is no hard margin" in text(app, "message"), link
        else:
            if np.ptp(model.decision_function(model.X)) < 1e-9:
                assert "w = 0" in text(app, "message"), link
            else:
                assert_shows(app, model)


def test_a_damaged_link_says_what_is_wrong_and_markup_stays_text(app):
    markup = "<b>bold</b>"
    visit(app, "kernel=cubic")
    assert "one of linear, poly, rbf, but it is “cubic”" in text(app, "notice")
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
        visit(app, fragment)
        assert complaint in text(app, "notice")
        assert app.locator("#pg-preset").input_value() == "separable"
    assert_shows(app, svmlib.fit(*datasets.separable()))
    expect(app.locator("#pg-notice")).to_be_in_viewport(ratio=1)

    plane = app.locator("#pg-plane").bounding_box()
    app.locator("#pg-plane").click(position={"x": 20, "y": 20})
    assert (text(app, "notice"), app.locator("#pg-plane").bounding_box()) == ("", plane)

    visit(app, "preset=xor&ask=" + quote(markup))
    visit(app, "things-to-try")  # a heading, which leaves the scene alone
    assert (text(app, "notice"), text(app, "ask")) == ("", markup)

    visit(app, "points=" + ";".join(f"{k / 100},0,{1 if k > 99 else -1}" for k in range(200)))
    app.locator("#pg-plane").press("a")
    assert "holds 200 points" in text(app, "notice")


def test_axe_finds_nothing_serious_while_it_is_in_use(app, axe):
    visit(app, "preset=xor&kernel=poly&ask=Why%3F")
    press(app, "Step through SMO")
    app.locator("#pg-plane").press("n")
    for scheme in ("light", "dark"):
        app.emulate_media(color_scheme=scheme)
        expect(app.locator("html")).to_have_attribute("data-theme", scheme)
        assert axe(app) == []
        press(app, "Copy link")
        assert axe(app) == []
        press(app, "Close")


def test_a_download_shows_progress_and_can_be_tried_again_if_it_stalls_or_fails(
    page, problems, site_folder
):
    static = site_folder / "_static"
    wheels = [static / name for name in json.loads((static / "wheels.json").read_text("utf-8"))]
    megabytes = {file.name: file.stat().st_size / 1e6 for file in static.glob("runtime/py*")}
    megabytes |= {wheel.name: wheel.stat().st_size / 1e6 for wheel in wheels}
    numpy, wasm = next(name for name in megabytes if "numpy" in name), "pyodide.asm.wasm"
    total, held = sum(megabytes.values()), {}

    def expect_all_but_the_held():
        done = total - sum(megabytes[name] for name in held)
        expect(page.locator("#pg-message")).to_contain_text(f"{int(done)} of {round(total)} MB")
        share = page.locator("#pg-progress").evaluate("bar => bar.value")
        assert share == pytest.approx(done / total, abs=0.1)

    def hold(route):
        held[route.request.url.rpartition("/")[2]] = route

    for name in (numpy, wasm):
        page.context.route(f"**/{name}", hold, times=1)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto(PAGE)
    while len(held) < 2:
        page.locator("#pg-message").text_content()  # lets Playwright hand over the requests
    expect_all_but_the_held()
    model = svmlib.fit(*datasets.separable())  # on show before Python is
    assert number(text(page, "width")) == pytest.approx(model.margin_width, rel=6e-4)
    expect(page.locator(".pg-boundary")).to_be_visible()

    page.clock.fast_forward("00:20")
    held.pop(wasm).continue_()
    expect_all_but_the_held()
    page.clock.fast_forward("00:20")
    assert "Python is loading" in text(page, "message")  # slow, but not stalled
    for _ in range(5):  # the last bytes of another file may still wind up the watchdog
        page.clock.fast_forward("00:31")
    expect(page.locator("#pg-message")).to_contain_text("the download stalled")

    page.clock.resume()
    page.context.route(f"**/{numpy}", lambda route: route.fulfill(status=503), times=1)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#pg-message")).to_contain_text(re.compile("could not run .* status 503"))
    press(page, "Try again")
    assert_shows(page, model)
    problems[:] = [problem for problem in problems if "503" not in problem]


def test_a_site_without_the_runtime_says_how_to_get_it(page):
    page.route("**/wheels.json", lambda route: route.fulfill(json=[]))
    page.route("**/runtime/**", lambda route: route.fulfill(status=404))
    page.goto(f"{PAGE}#preset=rings")
    wait_for(page, "missing")
    assert "install Node.js and run “make book”" in text(page, "message")
    assert page.locator("#pg-plane .pg-point").count() == 80


def test_without_scripts_the_page_says_so(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(PAGE)
    expect(page.get_by_text("The playground has not started")).to_be_visible()


def test_no_other_page_has_the_playgrounds_scripts(site_folder):
    script = re.compile(r"<script[^>]*(/runtime/|js/(python|playground)/)")
    pages = site_folder.glob("book/**/*.html")
    assert {path.stem for path in pages if script.search(path.read_text("utf-8"))} == {"playground"}
