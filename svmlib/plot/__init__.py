"""The book's figures. Each function draws on given or new axes, and returns them."""

from svmlib.plot.curves import *
from svmlib.plot.evaluation import *
from svmlib.plot.flowchart import *
from svmlib.plot.lift import *
from svmlib.plot.margins import *
from svmlib.plot.multipliers import *
from svmlib.plot.plane import *
from svmlib.plot.spectra import *
from svmlib.plot.style import *
