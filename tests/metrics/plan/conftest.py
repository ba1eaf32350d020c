import pytest

from metrics.plan.model import Sampling
from tests.metrics.plan.simulation import make_site, planned_study


@pytest.fixture
def site():
    return make_site(1, cameras=3, days=8, events_a_day=12)


@pytest.fixture
def study(tmp_path, site):
    """With a draft plan whose test period is all of the site's days."""
    with planned_study(tmp_path, site, sampling=Sampling(sweep_share=0.1, alert_clip_share=0.2)) as study:
        yield study
