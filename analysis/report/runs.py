from datetime import timedelta

from analysis.results import refresh_results
from annotation.background import Progress, handler
from annotation.models import Run


@handler("aggregate", "results", every=timedelta(seconds=3))
def aggregate(run: Run, progress: Progress) -> None:
    refresh_results(run.job)
