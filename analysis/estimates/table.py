import pandas as pd

from analysis.frames import Study
from annotation.models import Job


def estimates_table(job: Job, study: Study) -> pd.DataFrame:
    raise NotImplementedError
