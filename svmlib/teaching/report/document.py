"""The report: the facts of a finished project, filled into `report.html` and saved."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sklearn
from jinja2 import Environment, StrictUndefined
from sklearn.metrics import RocCurveDisplay, get_scorer, r2_score

import svmlib
from svmlib import plot
from svmlib.teaching.report import figures, intervals
from svmlib.teaching.tables import Table

SVM = "SVM"


class Saved(str):
    """The name of a saved report. A notebook shows it as a link that downloads the report."""

    def _repr_html_(self) -> str:
        content = b64encode(Path(self).read_bytes()).decode()
        link = f'<a download="{escape(Path(self).name)}" href="data:text/html;base64,{content}">'
        return f"<p>Saved as {link}{escape(self)}</a>.</p>"


def save(
    file: str | Path,
    table: Table,
    *,
    rows: Mapping[str, pd.Index],
    searches: Mapping[str, Any],
    fitted: Mapping[str, Any],
    predicted: pd.DataFrame,
    alone: pd.Series,
    giveaways: pd.Index,
    drops: pd.DataFrame,
    leans: Mapping[str, list[str]] | None = None,
    author: str = "",
    about: str = "",
    discussion: str = "",
) -> Saved:
    """Write the report as one HTML file. The project template shows what each argument holds.

    In `searches`, "SVM" comes first and "no skill" is a baseline. A name that starts with "SVM
    without" lacks the `giveaways`, and the columns that a model or a formula `leans` on.
    """
    y, X, model = table.y[predicted.index], table.X.loc[predicted.index], fitted[SVM]
    results = _judge(y, predicted, table.groups[y.index], searches)
    drop, svm = drops.mean(axis=1), getattr(model[-1], "regressor_", model[-1])
    axes = {"search": figures.search_figure(searches[SVM])}
    axes["errors"] = figures.errors_figure(y, predicted[SVM])
    axes["drops"] = plot.importances(drops, list(drops.index), most=8)
    if table.regression:
        results["mae"] = predicted.sub(y, axis=0).abs().mean()
        results["r2"] = [r2_score(y, predicted[name]) for name in predicted]
    else:
        results["accuracy"] = predicted.eq(y, axis=0).mean()
    if not table.regression and table.y.nunique() == y.nunique() == 2:
        results["auc"] = [get_scorer("roc_auc")(fitted[name], X, y) for name in results.index]
        axes["roc"] = ax = plot.panels(size=(3.6, 3.4))
        RocCurveDisplay.from_estimator(model, X, y, name=SVM, ax=ax, plot_chance_level=True)
        ax.set(xlabel="false positive rate", ylabel="true positive rate")
    whole = [name for name in table.numeric if not (table.X[name] % 1).any()]
    facts = {
        "source": "" if isinstance(read := table.reader.settings.file, pd.DataFrame) else read,
        "n": {name: len(index) for name, index in rows.items()} | {"test": len(y)},
        "optimal": all(each.optimal for each in np.ravel(svm.certificate_)),
        "used": {str(name): step for _, step, name in model[0].transformers_},
        "leading": drop[(drop > drops.std(axis=1)) & (drop > drop.max() / 5)].nlargest(3),
        "coded": [name for name in whole if 2 < table.X[name].nunique() <= 10],
        "classes": None if table.regression else _by_class(table.y, predicted[SVM]),
        "pictures": {name: _picture(ax) for name, ax in axes.items()},
        "versions": f"svmlib {svmlib.__version__} and scikit-learn {sklearn.__version__}",
    }
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    jinja.filters |= {"count": "{:,.0f}".format, "base": lambda path: Path(str(path)).name}
    jinja.filters["share"] = lambda value: f"{value:z.3f}".replace("-", "−")
    quantity = jinja.filters["quantity"] = lambda value: figures.digits(value).replace("-", "−")
    jinja.filters["score"] = quantity if table.regression else jinja.filters["share"]
    template = jinja.from_string((files(__package__) / "report.html").read_text("utf-8"))
    facts |= {"table": table, "y": y, "predicted": predicted, "results": results, "alone": alone}
    facts |= {"giveaways": list(giveaways), "leans": leans or {}, "svm": svm, "rules": intervals}
    page = template.render(facts, author=author, about=about, discussion=discussion)
    Path(file).write_text(page, "utf-8")
    return Saved(file)


def _judge(y: pd.Series, predicted: Any, groups: pd.Series, searches: Any) -> pd.DataFrame:
    """Each model's scores. The first is "better" or "worse" only if folds and test agree."""
    tuning = pd.DataFrame([_tuning(searches[name]) for name in predicted], predicted.columns)
    results, scores = intervals.compare(y, predicted, groups), np.array([*tuning.folds])
    lead, test = scores[0] - scores, np.sign(results.lead_low) + np.sign(results.lead_high)
    agree = ((lead.T * test.values > 0).mean(axis=0) >= 3 / 4) & (lead.mean(axis=1) * test > 0)
    side = pd.Series(np.where(test > 0, "better", "worse"), dtype=object)
    verdict = np.select([abs(test) < 2, agree], ["level", side], side + " in the test")
    return results.assign(**tuning, verdict=verdict, won=(lead > 0).sum(axis=1))


def _tuning(search: Any) -> dict[str, Any]:
    """What a search tried and chose, the choice's score in each fold, and if it wants more room."""
    grid, best = figures.tried(search), search.best_index_
    grid = grid.loc[:, grid.nunique() > 1].rename(columns={"gamma": "γ", "epsilon": "ε"})
    folds = pd.DataFrame(search.cv_results_).filter(regex=r"^split\d+_test_score")
    rivals = (folds.loc[best] - folds).pipe(lambda lead: lead.mean(axis=1) <= 2 * lead.sem(axis=1))
    return {
        "folds": folds.loc[best].to_numpy(float),
        "chosen": ", ".join(f"{name} = {values[best]:.4g}" for name, values in grid.items()),
        "tried": ", ".join(f"{name} from {min(v):.4g} to {max(v):.4g}" for name, v in grid.items()),
        "at_edge": any({*v[rivals]} in ({min(v)}, {max(v)}) for _, v in grid.items()),
    }


def _by_class(y: pd.Series, predicted: pd.Series) -> pd.DataFrame:
    """For each class: its rows, its test rows, those found, and how often it was predicted."""
    truth = y[predicted.index]
    labels = {"rows": y, "tested": truth, "found": truth[truth == predicted], "called": predicted}
    counts = pd.DataFrame({name: each.value_counts() for name, each in labels.items()}).fillna(0)
    counts["low"], counts["high"] = intervals.wilson(counts.found / counts.tested, counts.tested)
    return counts.loc[figures.in_order(set(y))]


def _picture(ax: Any) -> str:
    """The figure as an address that holds it."""
    ax.figure.savefig(png := BytesIO(), format="png", dpi=150)
    plt.close(ax.figure)
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
