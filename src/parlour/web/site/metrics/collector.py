"""Reads the counts that the hall keeps anyway, so that metrics cost a move nothing."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, GCCollector, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, SummaryMetricFamily
from prometheus_client.registry import Collector

from parlour.hall.time import SECOND
from parlour.web.site.shared import Site


def registry_for(site: Site) -> CollectorRegistry:
    """Its own, since a surrounding application may be using the global one."""
    registry = CollectorRegistry()
    registry.register(_Hall(site))
    ProcessCollector(registry=registry)
    GCCollector(registry)
    return registry


class _Hall(Collector):
    def __init__(self, site: Site) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        hall = self._site.hall
        tally = hall.dispatcher.totals
        yield SummaryMetricFamily(
            "parlour_commit_seconds",
            "Group commits, and the time that they took.",
            count_value=tally.commits,
            sum_value=tally.commit_seconds,
        )
        for name, meaning, total in (
            ("steps", "Moves, deadlines and changes of seats that were committed.", tally.steps),
            ("conflicts", "Tries repeated after a race or a repeated key.", tally.conflicts),
            ("failed_batches", "Batches that were answered with 503.", tally.failed_batches),
        ):
            yield CounterMetricFamily(f"parlour_{name}", meaning, total)

        refusals = CounterMetricFamily(
            "parlour_refusals", "Requests that a match refused.", labels=["status"]
        )
        for status, total in sorted(tally.refusals.items()):
            refusals.add_metric([str(status)], total)
        yield refusals

        for name, meaning, level in (
            ("sockets", "Open WebSockets.", self._site.sockets_by_address.total()),
            ("watched_matches", "Matches with a watcher here.", len(hall.audience.matches())),
            ("database_up", "0 while moves cannot be committed.", hall.time.is_healthy),
            ("parked_matches", "Matches set aside, on all nodes.", tally.parked),
            ("downtime_seconds", "Time given back to clocks so far.", hall.time.downtime / SECOND),
        ):
            yield GaugeMetricFamily(f"parlour_{name}", meaning, float(level))
